//! Tests grading a lab, which is an assignment of several problems with one submission for them all.
//!
//! The verdict `NS` means that a problem has no program, which scores zero. `JE` means that
//! fleetgrade gives no mark and asks the teacher, and the command then exits with 2.

use crate::coursework::recipe;
use crate::lab::*;
use crate::manual::follow;

/// A right script for `ex1`.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
/// A right script for `ex2`.
pub const PRODUCT_SH: &str = "#!/bin/sh\nread a b\necho $((a * b))\n";
/// A program in a language that fleetgrade cannot run.
const KOTLIN_PROGRAM: &str = "fun main() {}\n";

/// Returns a test folder with these students' files, and an assignment in `lab/` that is marked out
/// of 8. `ex1` asks for a sum and is worth 2 marks. `ex2` asks for a product and is worth 6 marks.
/// Each has two cases, and a program for the other problem passes the sample, since 2 + 2 = 2 * 2.
pub fn with_sum_and_product(class_files: &[(&str, &str)]) -> Lab {
    let settings = "\
max-score = 8
[[problems]]
name = 'ex1'
[[problems]]
name = 'ex2'
points = 3
";
    let lab = Lab::new();
    lab.write("lab/fleetgrade.toml", settings);
    for (case, input, answer) in [
        ("ex1/sample", "2 2\n", "4\n"),
        ("ex1/other", "3 5\n", "8\n"),
        ("ex2/sample", "2 2\n", "4\n"),
        ("ex2/other", "3 5\n", "15\n"),
    ] {
        lab.write(&format!("lab/{case}.in"), input);
        lab.write(&format!("lab/{case}.out"), answer);
    }
    lab.write_class(class_files);
    lab
}

/// Grades `class/` on the assignment in `lab/`, and writes the reports into `out/`.
pub fn grade_assignment(lab: &Lab, flags: &str) -> Run {
    lab.run(&format!(
        "grade class --problem lab --out out --format json {flags}"
    ))
}

/// Returns a test folder where students name their files in many ways.
fn with_mixed_file_names() -> Lab {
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
    let lab = with_mixed_file_names();
    let run = grade_assignment(&lab, "")
        .exits(2)
        .has_verdicts("s01=AC s02=WA s03=AC s04=NS s05=RE s06=JE")
        .has_marks("s01=8.0 s02=1.0 s03=8.0 s04=6.0 s05=2.0 s06=null");

    let second_problem = &run.row("s02")["problems"][1];
    assert_eq!(second_problem["problem"], "ex2");
    assert_eq!(second_problem["verdict"], "NS");
    assert_contains(&lab.read("out/feedback/s03.txt"), "took ex2 (1).sh for ex2");
}

#[test]
fn every_report_shows_each_problem_apart() {
    let lab = with_mixed_file_names();
    let run = grade_assignment(&lab, "");
    assert_eq!(run.row("s03")["cases"][2]["name"], "ex2/sample");
    assert_contains(&lab.read("out/feedback/s03.txt"), "ex2\n===\nMark: 6 of 6.");

    // The last columns are the marks for `ex1` and `ex2`.
    let grades = lab.read("out/grades.csv");
    let line = grades
        .lines()
        .find(|line| line.starts_with("s04,"))
        .unwrap();
    assert!(line.ends_with(",0,6"), "{line}");

    lab.run("report out").says(&["passed ex1 ex2 score"]);
    lab.run("diff class --only s02 --problem lab")
        .exits(1)
        .says(&["s02 on ex1: WA", "s02 on ex2: NS"]);
}

#[test]
fn an_override_sets_one_problem_or_the_total_and_scales_with_the_highest_score() {
    let lab = with_sum_and_product(&[
        ("s01/ex1.sh", SUM_SH),
        ("s01/ex2.kt", KOTLIN_PROGRAM),
        ("s02/ex2.sh", PRODUCT_SH),
    ]);
    lab.write("roster.csv", "id\ns01\ns02\ns03\n");
    let overrides = "\
id,problem,score,comment
s01,EX2,4.5,Read by hand
s03,,1,
";
    lab.write("overrides.csv", overrides);
    grade_assignment(&lab, "--roster roster.csv --overrides overrides.csv")
        .exits(0)
        .has_marks("s01=6.5 s02=6.0 s03=1.0");
    assert_contains(&lab.read("out/feedback/s01.txt"), "Read by hand");

    // Only s02 is graded again, but every mark is now out of 16.
    lab.write("class/s02/ex1.sh", SUM_SH);
    grade_assignment(&lab, "--only s02 --max-score 16").has_marks("s01=13.0 s02=16.0 s03=2.0");

    // `ex1` is now worth 4 marks, so an override cannot give it 5.
    lab.write("overrides.csv", "id,problem,score\ns01,ex1,5\n");
    lab.run("report out --overrides overrides.csv")
        .exits(2)
        .says(&["overrides.csv:2", "from 0 to 4"]);
}

#[test]
fn gen_audit_and_hunt_work_on_every_problem_at_once() {
    // In the manual's settings, `ex1` is the teacher's problem and `ex2` is the built-in `ships`.
    let lab = Lab::new();
    lab.run("new lab/ex1").exits(0);
    lab.write("lab/fleetgrade.toml", recipe("docs/labs.md", "lab"));
    // The student has `ex1` right and `ex2` wrong.
    lab.write("class/s01/ex1.c", lab.read("lab/ex1/solution.c"));
    lab.write("class/s01/ex2.c", source("demo/class/s07.c"));

    lab.run("gen --problem lab --seed 1 --count 30")
        .exits(0)
        .says(&["ex1/cases", "lab/ex2"]);
    lab.run("audit --problem lab")
        .says(&["ex1/starts-from-zero", "ex2/rehit-counts-twice"]);
    lab.run("hunt class --problem lab --seed 1 --count 10")
        .exits(0)
        .says(&["fail 0 of the 1"]);

    // The cases of both problems can also go into a separate folder.
    lab.run("gen --problem lab --seed 2 --count 12 --out sets")
        .exits(0);
    let row = grade_assignment(&lab, "--cases sets")
        .has_verdicts("s01=WA")
        .row("s01");
    assert_eq!(row["total"], 2 * 12);
    assert_eq!(row["problems"][0]["score"], 4.0);
}

#[test]
fn the_commands_in_the_manual_turn_a_download_into_a_filled_gradebook() {
    if lacks(&["python3"]) {
        return;
    }
    let output = follow("docs/labs.md");
    assert_contains(&output, "s01,101,,s01,A,10\n");
    assert_contains(&output, "s04,104,,s04,A,3\n");
}

#[test]
fn a_program_may_import_another_problems_file_which_is_not_graded_in_its_place() {
    if lacks(&["python3"]) {
        return;
    }
    let sum = "\
def read():
    return map(int, input().split())
if __name__ == '__main__':
    print(sum(read()))
";
    let product = "from ex1 import read\na, b = read()\nprint(a * b)\n";
    let lab = with_sum_and_product(&[
        ("s01/ex1/ex1.py", sum),
        ("s01/ex1/ex2.py", product),
        ("s02/ex1.py", sum),
    ]);

    grade_assignment(&lab, "")
        .has_verdicts("s01=AC s02=NS")
        .has_marks("s01=8.0 s02=2.0");
}
