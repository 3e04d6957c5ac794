//! Tests grading an assignment of several problems again, after its problems have changed.
//!
//! The assignment is marked out of 8. At first `ex1`, a sum, is worth 2, and `ex2`, a product, is
//! worth 6. An "override" is a mark that the teacher sets by hand. A "kept row" is the earlier result
//! of a student whom `--only` leaves out. The verdict `NS` means that a problem has no program, and
//! `JE` that fleetgrade gives no mark.

use crate::choosing::doubt_kinds;
use crate::harness::*;
use crate::labs::{PRODUCT_SH, SUM_SH, grade_assignment, with_sum_and_product};

const SETTINGS: &str = "lab/fleetgrade.toml";

/// Returns a test folder that has been graded once. s01 has `ex1` half wrong, and an override gives
/// it the full 2 marks. s02 hands in only `ex1`.
fn graded_with_an_override() -> TestFolder {
    let folder = with_sum_and_product(&[
        ("s01/ex1.sh", PRODUCT_SH),
        ("s01/ex2.sh", PRODUCT_SH),
        ("s02/ex1.sh", SUM_SH),
    ]);
    folder.write("overrides.csv", "id,problem,score\ns01,ex1,2\n");
    grade_assignment(&folder, "--overrides overrides.csv").has_marks("s01=8.0 s02=2.0");
    folder
}

/// Gives `ex1` 9 points against the 3 points of `ex2`, so that `ex1` is worth 6 of the 8 marks.
fn raise_points_of_ex1(folder: &TestFolder) {
    folder.edit(SETTINGS, "name = 'ex1'", "name = 'ex1'\npoints = 9");
}

/// Renames the problem `ex1`. The students' files for it keep their names.
fn rename_ex1(folder: &TestFolder, new_name: &str) {
    std::fs::rename(
        folder.path("lab/ex1"),
        folder.path(&format!("lab/{new_name}")),
    )
    .unwrap();
    let new_entry = format!("name = '{new_name}'\nsubmit = 'ex1.*'");
    folder.edit(SETTINGS, "name = 'ex1'", &new_entry);
}

/// Adds a problem `ex3`, which asks a program to print its input.
fn add_ex3(folder: &TestFolder) {
    folder.write("lab/ex3/1.in", "1\n");
    folder.write("lab/ex3/1.out", "1\n");
    folder.append(SETTINGS, "[[problems]]\nname = 'ex3'\n");
}

#[test]
fn an_override_of_full_marks_stays_full_when_the_problems_points_change() {
    let folder = graded_with_an_override();
    raise_points_of_ex1(&folder);

    let row = grade_assignment(&folder, "").row("s01");
    assert_eq!(row["problems"][0]["score"], 6.0);
    assert_eq!(row["problems"][0]["max_score"], 6.0);
    assert_eq!(row["score"], 8.0);
    assert!(row["doubts"].is_null(), "{}", row["doubts"]);
}

/// A doubt tells the teacher that a mark deserves a look.
#[test]
fn passing_the_old_overrides_again_after_the_points_change_raises_a_doubt() {
    let folder = graded_with_an_override();
    raise_points_of_ex1(&folder);

    // The score of 2 meant full marks, and now means a third. Grading again leaves the doubt there.
    for flags in ["--overrides overrides.csv", "--overrides overrides.csv", ""] {
        let run = grade_assignment(&folder, flags);
        assert_eq!(doubt_kinds(&run), "s01=override s02=");
    }

    // Passing the file to `report` confirms it.
    let report = folder.run("report out --overrides overrides.csv --format json");
    assert_eq!(doubt_kinds(&report), "s01= s02=");
}

#[test]
fn an_override_follows_a_renamed_problem() {
    for new_name in ["Ex1", "sums"] {
        let folder = graded_with_an_override();
        rename_ex1(&folder, new_name);
        for flags in ["--only s02", ""] {
            let marks = grade_assignment(&folder, flags).column("score");
            assert_eq!(marks, "s01=8.0 s02=2.0", "{new_name} {flags}");
        }
    }
}

#[test]
fn an_override_is_reported_if_both_the_name_and_the_cases_of_its_problem_change() {
    let folder = graded_with_an_override();
    rename_ex1(&folder, "sums");
    folder.write("lab/sums/more.in", "1 1\n");
    folder.write("lab/sums/more.out", "2\n");

    grade_assignment(&folder, "").says(&[
        "the override of s01 for ex1 does not apply",
        "out/history/001",
    ]);
}

#[test]
fn an_override_does_not_reach_a_problem_of_the_same_name_in_another_assignment() {
    // In the second week, `ex1` asks for a difference.
    let folder = graded_with_an_override();
    folder.shell("mkdir week2; cp -r lab week2");
    folder.write("week2/lab/ex1/sample.out", "0\n");
    folder.write("week2/lab/ex1/other.out", "-2\n");

    folder
        .run("grade class --problem week2/lab --out out --format json")
        .says(&["out/history/001"])
        .has_marks("s01=6.0 s02=0.0");
}

#[test]
fn a_kept_row_says_why_it_has_no_mark_for_an_added_problem() {
    let folder = graded_with_an_override();
    add_ex3(&folder);

    grade_assignment(&folder, "--only s02")
        .exits(2)
        .has_verdicts("s01=JE s02=NS")
        .says(&[
            "no mark for s01 (JE): ex3: this problem was added after the submission was graded",
        ]);
}

#[test]
fn a_kept_row_whose_only_file_is_for_an_added_problem_gets_no_zero() {
    // s02 hands in only a program for the future `ex3`, and s03 hands in nothing.
    let folder = with_sum_and_product(&[("s01/ex1.sh", SUM_SH), ("s02/ex3.sh", ECHOES_INPUT)]);
    folder.write("roster.csv", "id\ns01\ns02\ns03\n");
    grade_assignment(&folder, "--roster roster.csv").has_verdicts("s01=NS s02=NS s03=NS");

    add_ex3(&folder);
    grade_assignment(&folder, "--only s01").has_verdicts("s01=NS s02=JE s03=NS");
}

#[test]
fn a_kept_row_keeps_the_advice_in_its_feedback() {
    // s01 makes a known mistake in the built-in problem `ships`.
    let folder = TestFolder::new();
    folder.write(SETTINGS, "[[problems]]\nname = 'ex1'\nproblem = 'ships'\n");
    folder.write("class/s01/ex1.c", read_repository_file("demo/class/s07.c"));
    folder.write("class/s02/ex1.c", read_repository_file("demo/class/s01.c"));
    grade_assignment(&folder, "").has_verdicts("s01=WA s02=AC");
    let feedback = folder.read("out/feedback/s01.txt");
    assert_contains(&feedback, "A second shot at the same cell");

    grade_assignment(&folder, "--only s02").exits(0);
    assert_eq!(folder.read("out/feedback/s01.txt"), feedback);
}

#[test]
fn a_new_submission_that_lacks_an_earlier_program_is_reported() {
    let folder = graded_with_an_override();
    std::fs::remove_file(folder.path("class/s02/ex1.sh")).unwrap();
    folder.write("class/s02/ex2.sh", PRODUCT_SH);

    // The message also says where the earlier marks are kept.
    grade_assignment(&folder, "").says(&[
        "their present submission lacks",
        "s02 (ex1)",
        "out/history/001",
    ]);
}

#[test]
fn stored_results_with_negative_points_are_refused() {
    let folder = graded_with_an_override();
    folder.edit("out/results.json", r#""points": 3.0"#, r#""points": -3.0"#);

    folder
        .run("report out")
        .exits(2)
        .says(&["out/results.json", "out of range"]);
}
