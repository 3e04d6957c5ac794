//! From verdicts to marks: weights, credit, lateness, overrides, and what the reports then say.

use crate::downloads::{HALF_RIGHT, RIGHT, canvas};
use crate::lab::*;

/// One student, `s01`, who passes the cases `a1` and `b1` and fails `a2`.
fn with_second_of_three_failing() -> Lab {
    let lab = Lab::new();
    lab.case("a1", "x", "x");
    lab.case("a2", "y", "x");
    lab.case("b1", "x", "x");
    lab.write("class/s01.sh", ECHOES);
    lab
}

#[test]
fn jutges_scores_divide_the_mark_until_the_settings_give_groups_or_weights() {
    let lab = with_second_of_three_failing();
    lab.write(
        "cases/scores.yml",
        "- {part: First, prefix: a, points: 70}\n- {part: Second, prefix: b, points: 30}\n",
    );
    assert_eq!(lab.grade("").column("score"), "s01=30.0");
    lab.write(
        "cases/fleetgrade.toml",
        "[[groups]]\nname = 'small'\ncases = ['a*']\npoints = 3\n",
    );
    assert_eq!(lab.grade("").column("score"), "s01=25.0");
    lab.write(
        "cases/fleetgrade.toml",
        "max-score = 5\ncompare = 'Tokens'\n[weights]\nb1 = 3\n",
    );
    assert_eq!(lab.grade("--out out").column("score"), "s01=4.0");
    lab.shell("cat out/feedback/s01.txt")
        .says(&["Points: 4 of 5 a1: 1 of 1 a2: 0 of 1 b1: 3 of 3"]);
}

#[test]
fn marks_lost_to_spacing_alone_are_counted_and_can_be_credited() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("class/s01.sh", "#!/bin/sh\necho O K\n");
    assert_eq!(
        lab.grade("")
            .says(&["1 submission lost marks to spacing", "--pe-credit"])
            .column("score"),
        "s01=0.0"
    );
    assert_eq!(
        lab.grade("--pe-credit 0.5 --max-score 10").column("score"),
        "s01=5.0"
    );
}

#[test]
fn a_corrected_case_changes_the_computed_marks_and_leaves_an_override() {
    let lab = with_second_of_three_failing();
    lab.write("class/s02.sh", "#!/bin/sh\necho x\n");
    lab.write("class/s03.sh", SAYS_OK);
    lab.grade("--out out").exits(0);
    lab.write(
        "mine.csv",
        "\u{FEFF}ID;Score;Comment\r\ns03;40,5;Nearly there\r\n",
    );
    lab.run("report out --overrides mine.csv")
        .exits(0)
        .says(&["s03: 0 -> 40.5", "override; computed 0"]);
    lab.write("cases/a2.out", "y");
    let run = lab
        .grade("--out out")
        .exits(0)
        .says(&["2 marks changed: s01: 66.67 -> 100 s02: 100 -> 66.67"]);
    assert_eq!(run.column("score"), "s01=100.0 s02=66.67 s03=40.5");
    lab.shell("cat out/feedback/s03.txt")
        .says(&["40.5 of 100, set by your teacher", "Nearly there"]);
}

#[test]
fn a_bad_override_is_an_error_with_its_line() {
    let lab = with_second_of_three_failing();
    for (overrides, complaint) in [
        (
            "id,score\n\ns99,5\n",
            "mine.csv:3: the override for `s99` matches nobody",
        ),
        ("id,score\ns01,101\n", "from 0 to 100"),
        ("id,score\ns01,7,5\n", "more cells than the header"),
        ("id,scroe\ns01,5\n", "`scroe` is not a column"),
        ("format,id,later\n2,s01,5\n", "has format 2"),
    ] {
        lab.write("mine.csv", overrides);
        assert_eq!(
            lab.grade("--overrides mine.csv")
                .exits(2)
                .says(&[complaint])
                .stdout,
            ""
        );
    }
}

#[test]
fn an_override_waives_lateness_and_settles_a_je() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", canvas());
    lab.write("mine.csv", "id,score,waive-late\n102,,yes\n104,60,\n");
    let run = lab
        .run(
            "grade download.zip --cases cases --late-penalty 50 --overrides mine.csv --format json",
        )
        .exits(0);
    assert_eq!(
        run.column("score"),
        "101=100.0 102=100.0 103=50.0 104=60.0 105=0.0"
    );
}

#[test]
fn diff_finds_one_student_in_a_download() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", canvas());
    lab.run("diff download.zip --only 103 --cases cases")
        .exits(1)
        .says(&["103: WA", "expected `ok`, got `no`"]);
}

#[test]
fn only_regrades_one_student_and_keeps_the_other_rows() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("class/s01.sh", HALF_RIGHT);
    lab.write("class/s02.sh", HALF_RIGHT);
    lab.grade("--out out").exits(0);
    lab.write("class/s01.sh", RIGHT);
    lab.write("class/s02.sh", RIGHT);
    lab.grade("--out out --only s02")
        .exits(0)
        .has_verdicts("s01=WA s02=AC");
    lab.grade("--out out --only s09")
        .exits(2)
        .says(&["s01, s02"]);
}

#[test]
fn an_edited_report_is_never_overwritten_without_force() {
    let lab = with_second_of_three_failing();
    lab.grade("--out out").exits(0);
    for file in ["out/grades.csv", "out/feedback/s01.txt"] {
        lab.write(file, "my own words");
        lab.grade("--out out").exits(2).says(&["--force"]);
        lab.run("report out").exits(2).says(&["--force"]);
        assert_eq!(lab.read(file), "my own words");
        lab.run("report out --force").exits(0);
        assert!(lab.read(file).contains("s01"));
    }
}

#[test]
fn feedback_never_holds_a_hidden_case_and_the_teachers_report_does() {
    let lab = Lab::new();
    lab.case("hidden", "MARKER42\n", "ok\n");
    lab.write(
        "class/s01.sh",
        "#!/bin/sh\nread line; echo $line; echo $line >&2\n",
    );
    lab.write("class/s02.sh", "#!/bin/sh\ncat >&2; exit 1\n");
    lab.grade("--out out").has_verdicts("s01=WA s02=RE");
    for (id, other_id) in [("s01", "s02"), ("s02", "s01")] {
        let feedback = lab.read(&format!("out/feedback/{id}.txt"));
        let for_gradescope = lab
            .run(&format!("report out --gradescope {id}"))
            .exits(0)
            .stdout;
        let shown_to_student = feedback + &for_gradescope;
        assert!(shown_to_student.contains("hidden"), "{shown_to_student}");
        assert!(!shown_to_student.contains("MARKER42"), "{shown_to_student}");
        assert!(!shown_to_student.contains(other_id), "{shown_to_student}");
    }
    assert!(lab.read("out/report.html").contains("MARKER42"));
}

#[test]
fn a_hidden_case_that_is_already_smallest_stays_out_of_the_feedback() {
    let lab = Lab::new();
    lab.write("class/s07.c", source("demo/class/s07.c"));
    // The first input shrinks to the second, so only for the first may the smallest input be shown.
    for (input, is_shown) in [
        ("3 5\n.....\n..SS.\n.....\n\nb2\nb2\n", true),
        ("3 4\n....\n.SS.\n....\n\nb1\nb1\n", false),
    ] {
        lab.write("cases/hidden.in", input);
        lab.run("solve cases --force").exits(0);
        lab.grade("--out out").has_verdicts("s07=WA");
        assert_eq!(lab.read("out/feedback/s07.txt").contains(".SS."), is_shown);
    }
}

#[test]
fn no_cell_of_the_csv_is_a_formula_and_excel_is_told_its_encoding() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/=1+1.sh", SAYS_OK);
    lab.write("roster.csv", "id,name\n=1+1,@é;=2\n");
    lab.grade("--out out --roster roster.csv").exits(0);
    let grades = lab.read("out/grades.csv");
    assert!(
        grades.starts_with("\u{FEFF}id,name,") && grades.contains("\n'=1+1,'@é;'=2,AC,100,"),
        "{grades}"
    );
}

#[test]
fn a_regrade_that_leaves_out_the_late_penalty_says_so() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/sone_LATE_101_9001_hw.sh", SAYS_OK);
    lab.grade("--out out --late-penalty 20").exits(0);
    lab.grade("--out out")
        .exits(0)
        .says(&["101: 80 -> 100", "had --late-penalty 20"]);
}

#[test]
fn the_adjustments_of_two_markers_add_up_after_lateness() {
    let lab = with_second_of_three_failing();
    lab.write(
        "a.csv",
        "id,adjust,comment,handed-in,due\ns01,-5,Style.,2026-03-04 10:00,2026-03-03\n",
    );
    lab.write("b.csv", "id,adjust,comment\ns01,+2,Tests.\n");
    let row = lab
        .grade("--out out --due 2026-03-01 --late-per-day 10 --overrides a.csv --overrides b.csv")
        .row("s01");
    assert_eq!([&row["computed_score"], &row["score"]], [66.67, 57.0]);
    assert_eq!(row["override"]["comment"], "Style.\nTests.");
}

#[test]
fn overrides_that_could_mean_two_marks_are_refused() {
    let lab = with_second_of_three_failing();
    lab.write("b.csv", "id,score\ns01,60\n");
    for (sheet, complaint) in [
        ("id,score\ns01,+2\n", "adjust"),
        ("id,score\ns01,1\nS01,2\n", "has a row already"),
        ("id,score\ns01,70\n", "another `score`"),
    ] {
        lab.write("a.csv", sheet);
        lab.grade("--overrides a.csv --overrides b.csv")
            .exits(2)
            .says(&[complaint]);
    }
}

#[test]
fn a_score_whose_computed_mark_has_since_changed_is_a_doubt() {
    let lab = with_second_of_three_failing();
    lab.write("mine.csv", "id,score\ns01,70\n");
    assert!(lab.grade("--out out --overrides mine.csv").row("s01")["doubts"][0].is_null());
    lab.write("cases/fleetgrade.toml", "[weights]\na2 = 0\n");
    assert_eq!(
        lab.grade("--out out").row("s01")["doubts"][0]["kind"],
        "override"
    );
}
