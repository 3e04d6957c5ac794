//! From verdicts to marks: weights, credit, lateness, overrides, and what the reports then say.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT, canvas_download};
use crate::harness::*;

/// One student, `s01`, who passes the cases `a1` and `b1` and fails `a2`.
fn with_second_of_three_failing() -> TestFolder {
    let folder = TestFolder::new();
    folder.write_case("a1", "x", "x");
    folder.write_case("a2", "y", "x");
    folder.write_case("b1", "x", "x");
    folder.write("class/s01.sh", ECHOES_INPUT);
    folder
}

#[test]
fn jutges_scores_divide_the_mark_until_the_settings_give_groups_or_weights() {
    let folder = with_second_of_three_failing();
    folder.write(
        "cases/scores.yml",
        "- {part: First, prefix: a, points: 70}\n- {part: Second, prefix: b, points: 30}\n",
    );
    assert_eq!(folder.grade("").column("score"), "s01=30.0");
    folder.write(
        "cases/fleetgrade.toml",
        "[[groups]]\nname = 'small'\ncases = ['a*']\npoints = 3\n",
    );
    assert_eq!(folder.grade("").column("score"), "s01=25.0");
    folder.write(
        "cases/fleetgrade.toml",
        "max-score = 5\ncompare = 'Tokens'\n[weights]\nb1 = 3\n",
    );
    assert_eq!(folder.grade("--out out").column("score"), "s01=4.0");
    folder
        .shell("cat out/feedback/s01.txt")
        .says(&["Points: 4 of 5 a1: 1 of 1 a2: 0 of 1 b1: 3 of 3"]);
}

#[test]
fn marks_lost_to_spacing_alone_are_counted_and_can_be_credited() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("class/s01.sh", "#!/bin/sh\necho O K\n");
    assert_eq!(
        folder
            .grade("")
            .says(&["1 submission lost marks to spacing", "--pe-credit"])
            .column("score"),
        "s01=0.0"
    );
    assert_eq!(
        folder
            .grade("--pe-credit 0.5 --max-score 10")
            .column("score"),
        "s01=5.0"
    );
}

#[test]
fn a_corrected_case_changes_the_computed_marks_and_leaves_an_override() {
    let folder = with_second_of_three_failing();
    folder.write("class/s02.sh", "#!/bin/sh\necho x\n");
    folder.write("class/s03.sh", PRINTS_OK);
    folder.grade("--out out").exits(0);
    folder.write(
        "mine.csv",
        "\u{FEFF}ID;Score;Comment\r\ns03;40,5;Nearly there\r\n",
    );
    folder
        .run("report out --overrides mine.csv")
        .exits(0)
        .says(&["s03: 0 -> 40.5", "override; computed 0"]);
    folder.write("cases/a2.out", "y");
    let run = folder
        .grade("--out out")
        .exits(0)
        .says(&["2 marks changed: s01: 66.67 -> 100 s02: 100 -> 66.67"]);
    assert_eq!(run.column("score"), "s01=100.0 s02=66.67 s03=40.5");
    folder
        .shell("cat out/feedback/s03.txt")
        .says(&["40.5 of 100, set by your teacher", "Nearly there"]);
}

#[test]
fn a_bad_override_is_an_error_with_its_line() {
    let folder = with_second_of_three_failing();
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
        folder.write("mine.csv", overrides);
        assert_eq!(
            folder
                .grade("--overrides mine.csv")
                .exits(2)
                .says(&[complaint])
                .stdout,
            ""
        );
    }
}

#[test]
fn an_override_waives_lateness_and_settles_a_je() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", canvas_download());
    folder.write("mine.csv", "id,score,waive-late\n102,,yes\n104,60,\n");
    let run = folder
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
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", canvas_download());
    folder
        .run("diff download.zip --only 103 --cases cases")
        .exits(1)
        .says(&["103: WA", "expected `ok`, got `no`"]);
}

#[test]
fn only_regrades_one_student_and_keeps_the_other_rows() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("class/s01.sh", HALF_RIGHT_SCRIPT);
    folder.write("class/s02.sh", HALF_RIGHT_SCRIPT);
    folder.grade("--out out").exits(0);
    folder.write("class/s01.sh", RIGHT_SCRIPT);
    folder.write("class/s02.sh", RIGHT_SCRIPT);
    folder
        .grade("--out out --only s02")
        .exits(0)
        .has_verdicts("s01=WA s02=AC");
    folder
        .grade("--out out --only s09")
        .exits(2)
        .says(&["s01, s02"]);
}

#[test]
fn an_edited_report_is_never_overwritten_without_force() {
    let folder = with_second_of_three_failing();
    folder.grade("--out out").exits(0);
    for file in ["out/grades.csv", "out/feedback/s01.txt"] {
        folder.write(file, "my own words");
        folder.grade("--out out").exits(2).says(&["--force"]);
        folder.run("report out").exits(2).says(&["--force"]);
        assert_eq!(folder.read(file), "my own words");
        folder.run("report out --force").exits(0);
        assert!(folder.read(file).contains("s01"));
    }
}

#[test]
fn feedback_never_holds_a_hidden_case_and_the_teachers_report_does() {
    let folder = TestFolder::new();
    folder.write_case("hidden", "MARKER42\n", "ok\n");
    folder.write(
        "class/s01.sh",
        "#!/bin/sh\nread line; echo $line; echo $line >&2\n",
    );
    folder.write("class/s02.sh", "#!/bin/sh\ncat >&2; exit 1\n");
    folder.grade("--out out").has_verdicts("s01=WA s02=RE");
    for (id, other_id) in [("s01", "s02"), ("s02", "s01")] {
        let feedback = folder.read(&format!("out/feedback/{id}.txt"));
        let for_gradescope = folder
            .run(&format!("report out --gradescope {id}"))
            .exits(0)
            .stdout;
        let shown_to_student = feedback + &for_gradescope;
        assert!(shown_to_student.contains("hidden"), "{shown_to_student}");
        assert!(!shown_to_student.contains("MARKER42"), "{shown_to_student}");
        assert!(!shown_to_student.contains(other_id), "{shown_to_student}");
    }
    assert!(folder.read("out/report.html").contains("MARKER42"));
}

#[test]
fn a_hidden_case_that_is_already_smallest_stays_out_of_the_feedback() {
    let folder = TestFolder::new();
    folder.write("class/s07.c", read_repository_file("demo/class/s07.c"));
    // The first input shrinks to the second, so only for the first may the smallest input be shown.
    for (input, is_shown) in [
        ("3 5\n.....\n..SS.\n.....\n\nb2\nb2\n", true),
        ("3 4\n....\n.SS.\n....\n\nb1\nb1\n", false),
    ] {
        folder.write("cases/hidden.in", input);
        folder.run("solve cases --force").exits(0);
        folder.grade("--out out").has_verdicts("s07=WA");
        assert_eq!(
            folder.read("out/feedback/s07.txt").contains(".SS."),
            is_shown
        );
    }
}

#[test]
fn no_cell_of_the_csv_is_a_formula_and_excel_is_told_its_encoding() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/=1+1.sh", PRINTS_OK);
    folder.write("roster.csv", "id,name\n=1+1,@é;=2\n");
    folder.grade("--out out --roster roster.csv").exits(0);
    let grades = folder.read("out/grades.csv");
    assert!(
        grades.starts_with("\u{FEFF}id,name,") && grades.contains("\n'=1+1,'@é;'=2,AC,100,"),
        "{grades}"
    );
}

#[test]
fn a_regrade_that_leaves_out_the_late_penalty_says_so() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/sone_LATE_101_9001_hw.sh", PRINTS_OK);
    folder.grade("--out out --late-penalty 20").exits(0);
    folder
        .grade("--out out")
        .exits(0)
        .says(&["101: 80 -> 100", "had --late-penalty 20"]);
}

#[test]
fn the_adjustments_of_two_markers_add_up_after_lateness() {
    let folder = with_second_of_three_failing();
    folder.write(
        "a.csv",
        "id,adjust,comment,handed-in,due\ns01,-5,Style.,2026-03-04 10:00,2026-03-03\n",
    );
    folder.write("b.csv", "id,adjust,comment\ns01,+2,Tests.\n");
    let row = folder
        .grade("--out out --due 2026-03-01 --late-per-day 10 --overrides a.csv --overrides b.csv")
        .row("s01");
    assert_eq!([&row["computed_score"], &row["score"]], [66.67, 57.0]);
    assert_eq!(row["override"]["comment"], "Style.\nTests.");
}

#[test]
fn overrides_that_could_mean_two_marks_are_refused() {
    let folder = with_second_of_three_failing();
    folder.write("b.csv", "id,score\ns01,60\n");
    for (sheet, complaint) in [
        ("id,score\ns01,+2\n", "adjust"),
        ("id,score\ns01,1\nS01,2\n", "has a row already"),
        ("id,score\ns01,70\n", "another `score`"),
    ] {
        folder.write("a.csv", sheet);
        folder
            .grade("--overrides a.csv --overrides b.csv")
            .exits(2)
            .says(&[complaint]);
    }
}

#[test]
fn a_score_whose_computed_mark_has_since_changed_is_a_doubt() {
    let folder = with_second_of_three_failing();
    folder.write("mine.csv", "id,score\ns01,70\n");
    assert!(folder.grade("--out out --overrides mine.csv").row("s01")["doubts"][0].is_null());
    folder.write("cases/fleetgrade.toml", "[weights]\na2 = 0\n");
    assert_eq!(
        folder.grade("--out out").row("s01")["doubts"][0]["kind"],
        "override"
    );
}
