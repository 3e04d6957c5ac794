//! Tests of any other framework, which are known by the report of the teacher's command.

use super::{first_doubts, verdicts_by_name};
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

#[test]
fn text_that_a_program_prints_into_the_report_is_a_doubt() {
    if lacks_tools(&["make"]) {
        return;
    }
    let printing = |text: &str| {
        format!(
            "#include <stdio.h>\n{}",
            edited(RIGHT, "return", &format!("printf(\"{text}\"); return"))
        )
    };
    let folder = with_command(&[
        ("s01/src/calc.c", RIGHT),
        ("s02/src/calc.c", &printing("a < b: ")),
    ]);
    assert_eq!(first_doubts(&folder.grade("")), "s01=null s02=prompts");

    folder.write(
        "cases/tests/check.c",
        "#include <stdio.h>\nint add(int, int);\n\
         int main(void) { puts(add(1, 2) == 3 ? \"ok 1 - adds\" : \"not ok 1 - adds\"); }\n",
    );
    folder.write("class/s03/src/calc.c", printing("ok\\n"));
    assert_eq!(
        first_doubts(&folder.grade("")),
        "s01=null s02=prompts s03=prompts"
    );
}

#[test]
fn a_requirement_is_not_broken_for_lack_of_a_caller_that_only_the_command_builds() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let plain = "class Calc { static int add(int a, int b) { return a + b; } }\n";
    let recursive = edited(plain, "a + b", "b == 0 ? a : add(a + 1, b - 1)");
    let folder = TestFolder::new();
    folder.write(
        "cases/fleetgrade.toml",
        "tests = \"Check.java\"\nsubmit = \"Calc.java\"\nsolution = \"solution\"\nbuild = \"javac Calc.java\"\n\
         test-command = \"javac Check.java && java Check > report.tap\"\ntest-report = \"report.tap\"\n\
         [[rules]]\nrequire = \"@recursion\"\npenalty = 50\n",
    );
    folder.write(
        "cases/Check.java",
        "class Check { public static void main(String[] words) {\n\
         System.out.println(Calc.add(1, 2) == 3 ? \"ok 1\" : \"not ok 1\"); } }\n",
    );
    folder.write("cases/solution/Calc.java", &recursive);
    folder.write_class(&[("s01/Calc.java", &recursive), ("s02/Calc.java", plain)]);
    let run = folder.grade("").has_marks("s01=100.0 s02=50.0");
    assert_eq!(first_doubts(&run), "s01=rule s02=null");
}

#[test]
fn a_misnamed_file_or_a_second_main_is_explained_and_is_a_doubt() {
    if lacks_tools(&["make"]) {
        return;
    }
    let with_main = format!("{RIGHT}int main(void) {{ return 0; }}\n");
    let folder = with_command(&[
        ("s01/src/calc.c", RIGHT),
        ("s02/src/Calc.c", RIGHT),
        ("s03/src/calc.c", &with_main),
    ]);
    let run = folder.grade("--out results");
    assert_eq!(
        first_doubts(&run),
        "s01=null s02=chosen-file s03=chosen-file"
    );
    assert_contains(&folder.read("results/feedback/s02.txt"), "src/calc.c");
    assert_contains(&folder.read("results/feedback/s03.txt"), "main");
}
