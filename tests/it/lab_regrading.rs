//! Grading a lab again after its problems have changed.

use crate::choosing::doubts;
use crate::lab::*;
use crate::labs::{PRODUCT, SUM, grade, two_problems};

/// s01 has `ex1` wrong but for the case that both problems share, and the teacher gives it full marks.
fn with_an_override_for_ex1() -> Lab {
    let lab = two_problems(&[
        ("s01/ex1.sh", PRODUCT),
        ("s01/ex2.sh", PRODUCT),
        ("s02/ex1.sh", SUM),
    ]);
    lab.write("mine.csv", "id,problem,score\ns01,ex1,2\n");
    assert_eq!(
        grade(&lab, "--overrides mine.csv").column("score"),
        "s01=8.0 s02=2.0"
    );
    lab
}

fn change_settings(lab: &Lab, from: &str, to: &str) {
    lab.write(
        "lab/fleetgrade.toml",
        lab.read("lab/fleetgrade.toml").replace(from, to),
    );
}

fn rename_ex1(lab: &Lab, name: &str) {
    std::fs::rename(lab.path("lab/ex1"), lab.path(&format!("lab/{name}"))).unwrap();
    change_settings(
        lab,
        "name = 'ex1'",
        &format!("name = '{name}'\nsubmit = 'ex1.*'"),
    );
}

#[test]
fn an_override_for_one_problem_keeps_its_share_under_other_points() {
    let lab = with_an_override_for_ex1();
    change_settings(&lab, "name = 'ex1'", "name = 'ex1'\npoints = 9");
    let row = grade(&lab, "").row("s01");
    assert_eq!(
        [
            &row["problems"][0]["score"],
            &row["problems"][0]["max_score"],
            &row["score"]
        ],
        [6.0, 6.0, 8.0]
    );
    assert!(row["doubts"].is_null(), "{}", row["doubts"]);
}

#[test]
fn an_override_follows_a_renamed_problem() {
    for name in ["Ex1", "sums"] {
        let lab = with_an_override_for_ex1();
        rename_ex1(&lab, name);
        assert_eq!(
            grade(&lab, "--only s02").column("score"),
            "s01=8.0 s02=2.0",
            "{name}"
        );
        assert_eq!(grade(&lab, "").column("score"), "s01=8.0 s02=2.0", "{name}");
    }
}

#[test]
fn an_override_for_a_problem_that_cannot_be_followed_is_named() {
    let lab = with_an_override_for_ex1();
    rename_ex1(&lab, "sums");
    lab.write("lab/sums/more.in", "1 1\n");
    lab.write("lab/sums/more.out", "2\n");
    grade(&lab, "").says(&[
        "the override of s01 for ex1 does not apply",
        "out/history/001",
    ]);
}

#[test]
fn a_kept_row_says_truly_why_it_has_no_mark_for_an_added_problem() {
    let lab = with_an_override_for_ex1();
    lab.write("lab/ex3/1.in", "1\n");
    lab.write("lab/ex3/1.out", "1\n");
    change_settings(
        &lab,
        "points = 3\n",
        "points = 3\n[[problems]]\nname = 'ex3'\n",
    );
    let run = grade(&lab, "--only s02").exits(2);
    run.has_verdicts("s01=JE s02=NS").says(&[
        "no mark for s01 (JE): ex3: this problem was added after the submission was graded",
    ]);
}

#[test]
fn a_kept_row_keeps_its_advice() {
    let lab = Lab::new();
    lab.write(
        "lab/fleetgrade.toml",
        "[[problems]]\nname = 'ex1'\nproblem = 'ships'\n",
    );
    lab.write("class/s01/ex1.c", source("demo/class/s07.c"));
    lab.write("class/s02/ex1.c", source("demo/class/s01.c"));
    grade(&lab, "").has_verdicts("s01=WA s02=AC");
    let feedback = lab.read("out/feedback/s01.txt");
    assert!(
        feedback.contains("A second shot at the same cell"),
        "{feedback}"
    );
    grade(&lab, "--only s02").exits(0);
    assert_eq!(lab.read("out/feedback/s01.txt"), feedback);
}

#[test]
fn the_same_override_under_other_points_is_a_doubt_until_it_is_confirmed() {
    let lab = with_an_override_for_ex1();
    change_settings(&lab, "name = 'ex1'", "name = 'ex1'\npoints = 9");
    for flags in ["--overrides mine.csv", "--overrides mine.csv", ""] {
        assert_eq!(doubts(&grade(&lab, flags)), "s01=override s02=");
    }
    assert_eq!(
        doubts(&lab.run("report out --overrides mine.csv --format json")),
        "s01= s02="
    );
}

#[test]
fn a_kept_row_with_no_program_yet_gets_no_zero_for_an_added_problem() {
    let lab = two_problems(&[("s01/ex1.sh", SUM), ("s02/ex3.sh", "#!/bin/sh\ncat\n")]);
    lab.write("roster.csv", "id\ns01\ns02\ns03\n");
    grade(&lab, "--roster roster.csv").has_verdicts("s01=NS s02=NS s03=NS");
    lab.write("lab/ex3/1.in", "1\n");
    lab.write("lab/ex3/1.out", "1\n");
    change_settings(
        &lab,
        "points = 3\n",
        "points = 3\n[[problems]]\nname = 'ex3'\n",
    );
    grade(&lab, "--only s01").has_verdicts("s01=NS s02=JE s03=NS");
}

#[test]
fn a_later_hand_in_that_lacks_a_program_is_named_and_the_earlier_marks_are_kept() {
    let lab = with_an_override_for_ex1();
    std::fs::remove_file(lab.path("class/s02/ex1.sh")).unwrap();
    lab.write("class/s02/ex2.sh", PRODUCT);
    grade(&lab, "").says(&[
        "their present submission lacks",
        "s02 (ex1)",
        "out/history/001",
    ]);
}

#[test]
fn an_override_does_not_reach_another_problem_of_its_name_in_next_weeks_lab() {
    let lab = with_an_override_for_ex1();
    lab.shell("mkdir week2; cp -r lab week2");
    lab.write("week2/lab/ex1/sample.out", "0\n");
    lab.write("week2/lab/ex1/other.out", "-2\n");
    let run = lab
        .run("grade class --problem week2/lab --out out --format json")
        .says(&["out/history/001"]);
    assert_eq!(run.column("score"), "s01=6.0 s02=0.0");
}

#[test]
fn results_with_negative_points_are_refused() {
    let lab = with_an_override_for_ex1();
    lab.write(
        "out/results.json",
        lab.read("out/results.json")
            .replace("\"points\": 3.0", "\"points\": -3.0"),
    );
    lab.run("report out")
        .exits(2)
        .says(&["out/results.json", "out of range"]);
}
