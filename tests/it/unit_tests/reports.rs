//! Tests of any other framework, which are known by the report of the teacher's command.

use super::verdicts_by_name;
use crate::coursework::settings_from_manual;
use crate::harness::*;

const RIGHT: &str = "int add(int a, int b) { return a + b; }\n";
const MAKEFILE: &str = "check:\n\tcc tests/check.c src/calc.c -o check\n\t./check > report.xml\n";
const TESTS: &str = r#"#include <stdio.h>
int add(int a, int b);
static void check(const char *name, int got, int wanted) {
    printf("<testcase classname='calc' name='%s'>", name);
    if (got != wanted) printf("<failure message='got %d for %d'/>", got, wanted);
    puts("</testcase>");
}
int main(void) {
    puts("<testsuite>");
    check("sample", add(1, 2), 3);
    check("large", add(4711, 0), 4711);
    puts("<testcase name='later'><skipped/></testcase></testsuite>");
}
"#;

fn with_command(class_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write(
        "cases/fleetgrade.toml",
        settings_from_manual("docs/unit-tests.md", "report"),
    );
    folder.write("cases/Makefile", MAKEFILE);
    folder.write("cases/tests/check.c", TESTS);
    folder.write("cases/solution/src/calc.c", RIGHT);
    folder.write_class(class_files);
    folder
}

#[test]
fn the_solutions_report_lists_the_cases_and_the_teachers_build_counts() {
    if lacks_tools(&["make"]) {
        return;
    }
    let forged = "<testsuite><testcase classname='calc' name='sample'/></testsuite>";
    let folder = with_command(&[
        ("s01/work/src/calc.c", RIGHT),
        ("s02/src/calc.c", &edited(RIGHT, "a + b", "a - b")),
        ("s03/src/calc.c", "int add(int a, int b) { return c; }\n"),
        ("s03/report.xml", forged),
        (
            "s03/GNUmakefile",
            &format!("check:\n\techo \"{forged}\" > report.xml\n"),
        ),
        (
            "s04/src/calc.c",
            "#include <stdlib.h>\nint add(int a, int b) { exit(0); }\n",
        ),
    ]);

    let run = folder
        .grade("--out results")
        .has_marks("s01=100.0 s02=50.0 s03=0.0 s04=0.0")
        .says(&["are no cases: later"]);
    assert_eq!(
        verdicts_by_name(&run, "s02"),
        ["calc/large=AC", "calc/sample=WA"]
    );
    assert_contains(&folder.read("results/feedback/s02.txt"), "got -1 for 3");
    assert_contains(&folder.read("results/feedback/s03.txt"), "src/calc.c:1:");
}

#[test]
fn no_compilers_message_quotes_a_hidden_test() {
    if lacks_tools(&["make"]) {
        return;
    }
    let folder = with_command(&[(
        "s01/src/calc.c",
        "#define check(...) 1 1\n#include \"../tests/check.c\"\n",
    )]);
    folder.grade("--out results").has_marks("s01=0.0");
    assert_omits(&folder.read("results/feedback/s01.txt"), "4711");
}

#[test]
fn a_solution_that_fails_or_writes_no_report_stops_the_grading() {
    if lacks_tools(&["make"]) {
        return;
    }
    let folder = with_command(&[("s01/src/calc.c", RIGHT)]);
    folder.edit("cases/solution/src/calc.c", "a + b", "3");
    folder
        .grade("")
        .exits(2)
        .says(&["the solution fails the test calc/large"]);
    folder.edit("cases/Makefile", "> report.xml", "> other.xml");
    folder.grade("").exits(2).says(&["wrote no report.xml"]);
    folder.edit("cases/fleetgrade.toml", "solution = ", "# solution = ");
    folder
        .grade("")
        .exits(2)
        .says(&["`test-command` needs a `solution`"]);
}
