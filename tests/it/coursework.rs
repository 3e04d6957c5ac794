//! Tests the kinds of assignment that go beyond comparing stdin with stdout: functions, command-line
//! tools, Makefiles, prompts, and rules about the source.
//!
//! Each test takes its settings from a recipe in `docs/recipes.md`, so the manual is tested too. A
//! "driver" is the teacher's `main`, which calls a student's function.

use serde_json::json;

use crate::choosing::{SUM_C, SUM_PY, doubt_kinds, with_sum_cases};
use crate::harness::*;
use crate::manual::code_blocks;

const ADD_C: &str = "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";
/// A C expression that crashes the program.
const NULL_DEREFERENCE: &str = "*(volatile int *)0";

/// Returns the TOML block of a page of the manual whose first line is the comment `# name`.
pub fn settings_from_manual(page: &str, name: &str) -> String {
    let first_line = format!("# {name}\n");
    code_blocks(page, "toml")
        .into_iter()
        .find(|block| block.starts_with(&first_line))
        .unwrap()
}

/// Returns a test folder with a recipe's settings, these students' files, and three cases that ask
/// for the sum of two numbers.
fn with_recipe(name: &str, class_files: &[(&str, &str)]) -> TestFolder {
    let folder = with_sum_cases(class_files);
    folder.write(
        "cases/fleetgrade.toml",
        settings_from_manual("docs/recipes.md", name),
    );
    folder
}

/// Returns a test folder where students write a function `add`, with drivers in C and Python.
fn with_drivers(class_files: &[(&str, &str)]) -> TestFolder {
    let main_calling_add = SUM_C.replace("a + b", "add(a, b)");
    let python_driver = "from add import add\nprint(add(*map(int, input().split())))\n";

    let folder = with_recipe("functions", class_files);
    folder.write("cases/add.h", "int add(int a, int b);\n");
    folder.write(
        "cases/driver.c",
        format!("#include \"add.h\"\n{main_calling_add}"),
    );
    folder.write("cases/driver.py", python_driver);
    folder
}

#[test]
fn a_driver_calls_the_students_function() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let c_with_a_main = format!("{ADD_C}int main(void) {{ return add(1, 2); }}\n");
    let python_with_a_main = format!("{ADD_PY}if __name__ == '__main__':\n    print(add(1, 2))\n");
    let folder = with_drivers(&[
        // The teacher's `main` and header take the place of the student's.
        ("s01/add.c", &c_with_a_main),
        ("s01/add.h", "#error the student's own header\n"),
        ("s02.c", &ADD_C.replace('+', "*")),
        ("s03.c", &ADD_C.replace("a + b", NULL_DEREFERENCE)),
        ("s04.c", &ADD_C.replace("int add", "int ad")),
        ("s05/Homework (1).py", &python_with_a_main),
        ("s06.py", &ADD_PY.replace("add", "Add")),
        // There is no driver in Rust, so this student gets no mark (`JE`).
        ("s07.rs", "fn add(a: i32, b: i32) -> i32 { a + b }\n"),
    ]);

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=CE s05=AC s06=RE s07=JE");
    assert_eq!(run.row("s05")["entry"], "Homework (1).py");
    assert_eq!(run.row("s01")["sources"].as_array().unwrap().len(), 1);
    // A misnamed function is reported with the name that it should have.
    assert_contains(&as_text(&run.row("s04")["message"]), "add'");
    assert_contains(&folder.read("out/feedback/s06.txt"), "found no `add`");
}

#[test]
fn a_driver_that_fails_with_the_solution_stops_the_grading() {
    let folder = with_drivers(&[("s01.c", ADD_C)]);
    folder.write("cases/solution.c", ADD_C);
    folder.append("cases/fleetgrade.toml", "solution = 'solution.c'\n");
    folder.grade("").has_verdicts("s01=AC");

    folder.edit("cases/driver.c", "add(a", "plus(a");
    let run = folder
        .grade("")
        .exits(2)
        .says(&["nobody was graded", "plus"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn a_case_of_python_calls_runs_as_at_the_interactive_prompt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let with_leftover_trials = format!("{ADD_PY}print('trying', add(1, 1))\nadd(input(), 'x')\n");
    let class_files: &[(&str, &str)] = &[
        ("s01.py", &with_leftover_trials),
        // Swapping the arguments is wrong only for strings.
        ("s02.py", &ADD_PY.replace("a + b", "b + a")),
        ("s03.py", &ADD_PY.replace("a + b", "a[9]")),
        ("s04.py", &ADD_PY.replace("add", "plus")),
        ("s05.py", "def add(a, b)\n"),
    ];
    let folder = with_sum_cases(class_files);
    let settings = settings_from_manual("docs/python.md", "calls");
    folder.write("cases/fleetgrade.toml", settings);
    folder.shell("rm cases/*.in cases/*.out");
    let calls = "\
x = add(1, 2)
x
add('a', 'b')
for n in [1]:
    add(n, n)
";
    folder.write_case("sample", calls, "3\n'ab'\n2\n");
    folder.write("cases/solution.py", ADD_PY);
    folder.append("cases/fleetgrade.toml", "solution = 'solution.py'\n");

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=RE s05=CE");
    // The failing case is shrunk to the one call that fails.
    assert_eq!(run.row("s02")["smallest"]["input"], "add('a', 'b')\n");
    assert_contains(&as_text(&run.row("s04")["message"]), "no `add`");
}

/// A tool that sorts the file in its first argument into the file in its second.
const SORT_TOOL: &str = r#"#!/bin/sh
[ -f "$1" ] || exit 3
sort "$1" > "$2"
echo done
"#;

/// Returns a test folder with two cases for the sorting tool, whose answers `solve` has filled in.
/// In the case `missing`, the file to sort does not exist.
fn with_solved_sorting_cases(class_files: &[(&str, &str)]) -> TestFolder {
    let folder = with_recipe("tools", class_files);
    folder.shell("rm cases/*.in cases/*.out");
    folder.write("cases/solution.sh", SORT_TOOL);
    // This case is saved as on Windows, with a byte order mark and CRLF.
    folder.write("cases/sample.args", "\u{FEFF}'a list.in' sorted.txt\r\n");
    folder.write("cases/sample.files/a list.in", "a\r\nd\r\nc\r\ne\r\n");
    folder.write("cases/missing.args", "nowhere out\n");
    folder.run("solve cases").exits(0).says(&["2 written"]);
    folder
}

#[test]
fn solve_records_the_files_and_the_exit_code_that_a_tool_must_give() {
    let folder = with_solved_sorting_cases(&[]);

    let sorted_file = ("sorted.txt".to_owned(), b"a\nc\nd\ne\n".to_vec());
    assert_eq!(folder.read_files("cases/sample.expect"), [sorted_file]);
    assert_eq!(folder.read("cases/missing.exit"), "3\n");
    folder.run("solve --check cases").exits(0);
}

#[test]
fn a_tool_is_graded_on_the_files_and_the_exit_code_that_it_gives() {
    let does_not_sort = SORT_TOOL.replace("sort ", "cat ");
    let wrong_exit_code = SORT_TOOL.replace("exit 3", "exit 0");
    let writes_a_link = SORT_TOOL.replace(r#"> "$2""#, r#"> real; ln -s real "$2""#);
    let crashes = SORT_TOOL.replace("echo done", "kill -SEGV $$");
    let writes_too_much = SORT_TOOL.replace(r#"sort "$1""#, "head -c 9000000 /dev/zero");
    let folder = with_solved_sorting_cases(&[
        ("s01.sh", SORT_TOOL),
        ("s02.sh", &does_not_sort),
        ("s03.sh", &wrong_exit_code),
        ("s04.sh", &writes_a_link),
        ("s05.sh", &crashes),
        ("s06.sh", &writes_too_much),
    ]);
    // A wrong solution of the teacher's gives its name to the same mistake of a student's.
    folder.write("cases/wrong/does-not-sort.sh", &does_not_sort);
    folder.append("cases/fleetgrade.toml", "wrong-solutions = 'wrong'\n");
    folder.run("audit cases").exits(0);

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA s05=RE s06=OLE")
        .says(&[
            "exit code 0, and not with 3",
            "did not write the file sorted.txt",
        ]);
    let unsorted_row = run.row("s02");
    assert_eq!(unsorted_row["mistakes"][0], "does-not-sort");
    assert_eq!(
        unsorted_row["smallest"]["failure"]["files"][0]["text"],
        "d\nc\n"
    );

    let feedback = folder.read("out/feedback/s02.txt");
    assert_contains(&feedback, "PROGRAM 'a list.in' sorted.txt");
    assert_contains(&feedback, "sorted.txt differs");
}

#[test]
fn named_files_can_take_the_place_of_stdin_and_stdout() {
    let right = "#!/bin/sh\nread a b < sum.in\necho chatter\necho $((a + b)) > sum.out\n";
    let class_files: &[(&str, &str)] = &[
        ("s01.sh", right),
        ("s02.sh", &right.replace('+', "*")),
        ("s03.sh", &right.replace("echo chatter", "exit 1")),
        // s04 prints to stdout, and hands in a `sum.out` with the answer to the first case.
        ("s04/main.c", SUM_C),
        ("s04/sum.out", "4\n"),
    ];
    let folder = with_recipe("streams", class_files);

    let run = folder
        .grade("")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA")
        .says(&["in sum.out, line 1"]);
    assert_eq!(run.row("s04")["passed"], 0);
}

#[test]
fn a_students_makefile_builds_and_their_binary_is_not_trusted() {
    if lacks_tools(&["make"]) {
        return;
    }
    // The Makefile has Windows line ends, and needs a folder `obj` that nobody handed in.
    let makefile = "prog: sum.c\r\n\
        \tcc -c sum.c -o obj/sum.o\r\n\
        \tcc obj/sum.o -o prog\r\n";
    let folder = with_recipe("make", &[]);
    for (id, program) in [
        ("s01", SUM_C),
        ("s02", &SUM_C.replace('+', "*")),
        ("s03", &SUM_C.replace("a + b", NULL_DEREFERENCE)),
        ("s04", "broken"),
        ("s05", SUM_C),
    ] {
        folder.write(&format!("class/{id}/week 2/sum.c"), program);
        folder.write(&format!("class/{id}/week 2/Makefile"), makefile);
    }
    // s02 hands in a right binary beside the wrong source, and s05 builds under another name.
    folder.shell("cc 'class/s01/week 2/sum.c' -o 'class/s02/week 2/prog'");
    folder.edit("class/s05/week 2/Makefile", "prog", "other");

    let expected_verdicts = "s01=AC s02=WA s03=RE s04=CE s05=CE";
    folder
        .grade("")
        .has_verdicts(expected_verdicts)
        .says(&["no program named prog"]);

    // A new case makes the programs run again, this time with their builds from the cache.
    folder.write_case("4", "5 6\n", "11\n");
    folder
        .grade("")
        .has_verdicts(expected_verdicts)
        .says(&["no program named prog"]);
}

/// Returns a test folder with five scripts that print more than the sum. Its settings look for
/// the answer within each output.
fn with_chatty_scripts() -> TestFolder {
    let script_printing = |line: &str| format!("#!/bin/sh\nread a b\necho \"{line}\"\n");
    let class_files: &[(&str, &str)] = &[
        (
            "s01.sh",
            &script_printing("Enter 2 numbers: $a + $b = $((a + b))."),
        ),
        ("s02.sh", &script_printing("Numbers: $((a * b))")),
        ("s03.sh", "#!/bin/sh\necho Numbers:\nexit 1\n"),
        // s04 prints the answers to all three cases, and s05 hedges between two guesses.
        ("s04.sh", &script_printing("4 17 42")),
        ("s05.sh", &script_printing("$((a * b + 1)) or $((a + b))")),
    ];
    let folder = with_sum_cases(class_files);
    folder.write("cases/fleetgrade.toml", "compare = 'contains'");
    folder
}

/// Settings that compare only the last number of each output with that of the answer.
const EXTRACT_LAST_NUMBER: &str = "extract = '(\\d+)\\.?$'\n";

#[test]
fn contains_passes_prompts_but_not_a_list_of_every_answer() {
    let run = with_chatty_scripts()
        .grade("")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA s05=AC");
    assert_eq!(run.column("passed"), "s01=3 s02=1 s03=0 s04=0 s05=3");
    assert_eq!(doubt_kinds(&run), "s01= s02= s03= s04= s05=prompts");
}

#[test]
fn comparing_numbers_fails_an_output_with_extra_numbers() {
    with_chatty_scripts()
        .grade("--compare numbers")
        .has_verdicts("s01=WA s02=WA s03=RE s04=WA s05=WA");
}

#[test]
fn failing_by_a_prompt_suggests_contains() {
    with_chatty_scripts()
        .grade("--compare lines --only s01")
        .says(&[r#"`compare = "contains"` allows that"#]);
}

#[test]
fn a_pattern_can_extract_the_answer_from_an_output() {
    let folder = with_chatty_scripts();
    folder.write("cases/fleetgrade.toml", EXTRACT_LAST_NUMBER);
    assert_eq!(
        folder.grade("").column("passed"),
        "s01=3 s02=1 s03=0 s04=1 s05=3"
    );
}

#[test]
fn a_pattern_that_loses_part_of_an_answer_is_reported() {
    let folder = with_chatty_scripts();
    folder.write("cases/fleetgrade.toml", EXTRACT_LAST_NUMBER);

    // The answer to case 1 is `4`, which the pattern cannot tell from `YES 4`.
    folder.write_case("4", "0 0\n", "YES 4\n");
    folder
        .grade("")
        .says(&["different answers to 1 and 4 alike"]);

    folder.write_case("4", "0 0\n", "none\n");
    folder
        .grade("")
        .exits(2)
        .says(&["leaves nothing of the answer to 4"]);
}

/// The recipe forbids `sum` and requires recursion, with a penalty of 50%.
#[test]
fn a_broken_rule_costs_its_penalty_once() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let keeps_the_rule = "\
# no sum here
def total(a):
    return a[0] + total(a[1:]) if a else 0
print(total([*map(int, input().split())]))
";
    let class_files: &[(&str, &str)] = &[
        ("s01.py", keeps_the_rule),
        // s02 breaks both parts of the rule.
        ("s02.py", "\nprint(sum(map(int, input().split())))\n"),
        ("s03.py", &SUM_PY.replace("a + b", "a * b")),
        ("s04.py", "raise SystemExit(1)\n"),
        // Rules cannot be checked in a shell script, so s05 gets no mark.
        ("s05.sh", "#!/bin/sh\nread a b\necho $((a + b))\n"),
    ];
    let folder = with_recipe("rules", class_files);

    let expected_marks = "s01=100.0 s02=50.0 s03=16.67 s04=0.0 s05=null";
    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=AC s03=WA s04=RE s05=JE")
        .has_marks(expected_marks);
    let first_breach = &run.row("s02")["breaches"][0];
    assert_eq!(first_breach["rule"], "sum");
    assert_eq!(first_breach["file"], "s02.py");
    assert_eq!(first_breach["line"], 2);
    assert_contains(
        &folder.read("out/feedback/s02.txt"),
        "s02.py:2 uses `sum`\n  s02.py does not use recursion",
    );

    // The stored results give the same marks.
    folder
        .run("report out --format json")
        .has_marks(expected_marks);
}

#[test]
fn a_misspelt_rule_is_refused_with_a_suggestion() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[("s01.py", SUM_PY)]);
    folder.write("cases/fleetgrade.toml", "[[rules]]\nforbid = '@lop'\n");
    folder
        .grade("")
        .exits(2)
        .says(&["cannot check `@lop`", "@loop"]);
}

#[test]
fn the_example_lab_that_new_writes_works_in_every_language() {
    for (language, tool) in [
        ("c", "cc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("rust", "rustc"),
    ] {
        if lacks_tools(&[tool]) {
            continue;
        }
        let folder = TestFolder::new();
        folder
            .run(&format!("new lab --language {language} --kind lab"))
            .exits(0);
        folder.run("gen --problem lab --seed 1 --count 12").exits(0);

        // One student hands in the example's solutions, and another its wrong solutions.
        for (id, program) in [
            ("solution", "solution"),
            ("starts-from-zero", "wrong/starts-from-zero"),
        ] {
            for problem in ["ex1", "ex2"] {
                let destination = format!("class/{id}/{problem}");
                folder.shell(&format!(
                    "mkdir -p {destination}; cp lab/{problem}/{program}.* {destination}"
                ));
            }
        }

        let run = folder
            .run("grade class --problem lab --format json")
            .has_verdicts("solution=AC starts-from-zero=WA");
        let one_mistake_for_each_problem = json!(["starts-from-zero", "starts-from-zero"]);
        assert_eq!(
            run.row("starts-from-zero")["mistakes"],
            one_mistake_for_each_problem
        );
    }
}
