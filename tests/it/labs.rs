//! Tests grading a lab, which is an assignment of several problems with one submission for them all.
//!
//! The verdict `NS` means that a problem has no program, which scores zero. `JE` means that
//! fleetgrade gives no mark and asks the teacher, and the command then exits with 2.

use crate::coursework::settings_from_manual;
use crate::harness::*;
use crate::manual::run_commands_in_page;

/// A right script for `ex1`.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
/// A right script for `ex2`.
pub const PRODUCT_SH: &str = "#!/bin/sh\nread a b\necho $((a * b))\n";
/// A program in a language that fleetgrade cannot run.
const KOTLIN_PROGRAM: &str = "fun main() {}\n";

/// Returns a test folder with these students' files, and an assignment in `lab/` that is marked out
/// of 8. `ex1` asks for a sum and is worth 2 marks. `ex2` asks for a product and is worth 6 marks.
/// Each has two cases, and a program for the other problem passes the sample, since 2 + 2 = 2 * 2.
pub fn with_sum_and_product(class_files: &[(&str, &str)]) -> TestFolder {
    let settings = "\
max-score = 8
[[problems]]
name = 'ex1'
[[problems]]
name = 'ex2'
points = 3
";
    let folder = TestFolder::new();
    folder.write("lab/fleetgrade.toml", settings);
    for (case, input, answer) in [
        ("ex1/sample", "2 2\n", "4\n"),
        ("ex1/other", "3 5\n", "8\n"),
        ("ex2/sample", "2 2\n", "4\n"),
        ("ex2/other", "3 5\n", "15\n"),
    ] {
        folder.write(&format!("lab/{case}.in"), input);
        folder.write(&format!("lab/{case}.out"), answer);
    }
    folder.write_class(class_files);
    folder
}

/// Grades `class/` on the assignment in `lab/`, and writes the reports into `out/`.
pub fn grade_assignment(folder: &TestFolder, flags: &str) -> Run {
    folder.run(&format!(
        "grade class --problem lab --out out --format json {flags}"
    ))
}

/// Returns a test folder where students name their files in many ways.
fn with_mixed_file_names() -> TestFolder {
    with_sum_and_product(&[
        ("s01/EX1.sh", SUM_SH),
        ("s01/ex2/main.sh", PRODUCT_SH),
        // Both files of s02 are named for `ex1`, so neither goes to `ex2`.
        ("s02/ex1.sh", PRODUCT_SH),
        ("s02/ex1 (1).sh", SUM_SH),
        ("s03/first.sh", SUM_SH),
        ("s03/ex2 (1).sh", PRODUCT_SH),
        ("s04/work.sh", PRODUCT_SH),
        // The number in its name sends this failing script to `ex2`.
        ("s05/exercise2.sh", "#!/bin/sh\nexit 1\n"),
        ("s05/ex1.sh", SUM_SH),
        // The Kotlin file may be meant for `ex2`, so s06 gets no mark.
        ("s06/second.kt", KOTLIN_PROGRAM),
        ("s06/ex1.sh", SUM_SH),
    ])
}

#[test]
fn each_file_goes_to_its_problem_by_name_or_else_by_behaviour() {
    let folder = with_mixed_file_names();
    let run = grade_assignment(&folder, "")
        .exits(2)
        .has_verdicts("s01=AC s02=WA s03=AC s04=NS s05=RE s06=JE")
        .has_marks("s01=8.0 s02=1.0 s03=8.0 s04=6.0 s05=2.0 s06=null");

    let second_problem = &run.row("s02")["problems"][1];
    assert_eq!(second_problem["problem"], "ex2");
    assert_eq!(second_problem["verdict"], "NS");
    assert_contains(
        &folder.read("out/feedback/s03.txt"),
        "took ex2 (1).sh for ex2",
    );
}

#[test]
fn every_report_shows_each_problem_apart() {
    let folder = with_mixed_file_names();
    let run = grade_assignment(&folder, "");
    assert_eq!(run.row("s03")["cases"][2]["name"], "ex2/sample");
    assert_contains(
        &folder.read("out/feedback/s03.txt"),
        "ex2\n===\nMark: 6 of 6.",
    );

    // The last columns are the marks for `ex1` and `ex2`.
    let grades = folder.read("out/grades.csv");
    let line = grades
        .lines()
        .find(|line| line.starts_with("s04,"))
        .unwrap();
    assert!(line.ends_with(",0,6"), "{line}");

    folder.run("report out").says(&["passed ex1 ex2 score"]);
    folder
        .run("diff class --only s02 --problem lab")
        .exits(1)
        .says(&["s02 on ex1: WA", "s02 on ex2: NS"]);
}

#[test]
fn an_override_sets_one_problem_or_the_total_and_scales_with_the_highest_score() {
    let folder = with_sum_and_product(&[
        ("s01/ex1.sh", SUM_SH),
        ("s01/ex2.kt", KOTLIN_PROGRAM),
        ("s02/ex2.sh", PRODUCT_SH),
    ]);
    folder.write("roster.csv", "id\ns01\ns02\ns03\n");
    let overrides = "\
id,problem,score,comment
s01,EX2,4.5,Read by hand
s03,,1,
";
    folder.write("overrides.csv", overrides);
    grade_assignment(&folder, "--roster roster.csv --overrides overrides.csv")
        .exits(0)
        .has_marks("s01=6.5 s02=6.0 s03=1.0");
    assert_contains(&folder.read("out/feedback/s01.txt"), "Read by hand");

    // Only s02 is graded again, but every mark is now out of 16.
    folder.write("class/s02/ex1.sh", SUM_SH);
    grade_assignment(&folder, "--only s02 --max-score 16").has_marks("s01=13.0 s02=16.0 s03=2.0");

    // `ex1` is now worth 4 marks, so an override cannot give it 5.
    folder.write("overrides.csv", "id,problem,score\ns01,ex1,5\n");
    folder
        .run("report out --overrides overrides.csv")
        .exits(2)
        .says(&["overrides.csv:2", "from 0 to 4"]);
}

#[test]
fn gen_audit_and_hunt_work_on_every_problem_at_once() {
    // In the manual's settings, `ex1` is the teacher's problem and `ex2` is the built-in `ships`.
    let folder = TestFolder::new();
    folder.run("new lab/ex1").exits(0);
    folder.write(
        "lab/fleetgrade.toml",
        settings_from_manual("docs/labs.md", "lab"),
    );
    // The student has `ex1` right and `ex2` wrong.
    folder.write("class/s01/ex1.c", folder.read("lab/ex1/solution.c"));
    folder.write("class/s01/ex2.c", read_repository_file("demo/class/s07.c"));

    folder
        .run("gen --problem lab --seed 1 --count 30")
        .exits(0)
        .says(&["ex1/cases", "lab/ex2"]);
    folder
        .run("audit --problem lab")
        .says(&["ex1/starts-from-zero", "ex2/rehit-counts-twice"]);
    folder
        .run("hunt class --problem lab --seed 1 --count 10")
        .exits(0)
        .says(&["fail 0 of the 1"]);

    // The cases of both problems can also go into a separate folder.
    folder
        .run("gen --problem lab --seed 2 --count 12 --out sets")
        .exits(0);
    let row = grade_assignment(&folder, "--cases sets")
        .has_verdicts("s01=WA")
        .row("s01");
    assert_eq!(row["total"], 2 * 12);
    assert_eq!(row["problems"][0]["score"], 4.0);
}

#[test]
fn the_commands_in_the_manual_turn_a_download_into_a_filled_gradebook() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let output = run_commands_in_page("docs/labs.md");
    assert_contains(&output, "s01,101,,s01,A,10\n");
    assert_contains(&output, "s04,104,,s04,A,3\n");
}

#[test]
fn a_program_may_import_another_problems_file_which_is_not_graded_in_its_place() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let sum = "\
def read():
    return map(int, input().split())
if __name__ == '__main__':
    print(sum(read()))
";
    let product = "from ex1 import read\na, b = read()\nprint(a * b)\n";
    let folder = with_sum_and_product(&[
        ("s01/ex1/ex1.py", sum),
        ("s01/ex1/ex2.py", product),
        ("s02/ex1.py", sum),
    ]);

    grade_assignment(&folder, "")
        .has_verdicts("s01=AC s02=NS")
        .has_marks("s01=8.0 s02=2.0");
}
