//! Grading a part of a class into a folder that holds the rest.

use crate::downloads::{HALF_RIGHT, RIGHT};
use crate::lab::*;
use crate::platforms::{graded, with_download};

const WORKSHEET: &str = "Identifier,Full name,Last modified (submission)\n\
    Participant 11,S One,\"Monday, 2 March 2026, 9:00 AM\"\nParticipant 12,S Two,\"Sunday, 1 March 2026, 9:00 AM\"\n";
const LATE: &str = "--due 2026-03-01 --late-penalty 20";

/// Participant 11 is late, which only the worksheet says.
fn graded_with_the_worksheet() -> Lab {
    let lab = with_download(&[
        ("S One_11_assignsubmission_file/hw.sh", RIGHT),
        ("S Two_12_assignsubmission_file/hw.sh", RIGHT),
    ]);
    lab.write("sheet.csv", WORKSHEET);
    assert_eq!(
        graded(&lab, &format!("--roster sheet.csv {LATE}")).column("score"),
        "11=80.0 12=100.0"
    );
    lab
}

#[test]
fn a_download_of_the_late_students_alone_leaves_the_others_their_rows() {
    let lab = with_download(&[("s01.sh", RIGHT), ("s02.sh", HALF_RIGHT)]);
    lab.write("roster.csv", "id\ns01\ns02\ns03\ns04\n");
    graded(&lab, "--roster roster.csv").has_verdicts("s01=AC s02=WA s03=NS s04=NS");
    lab.write("download.zip", zip(&[("s03.sh", RIGHT)]));
    let run = graded(&lab, "--roster roster.csv")
        .exits(0)
        .says(&["keep the rows that they had: s01, s02"]);
    assert_eq!(run.column("score"), "s01=100.0 s02=50.0 s03=100.0 s04=0.0");
    assert!(lab.read("out/feedback/s02.txt").contains("50 of 100"));
}

#[test]
fn a_late_download_gives_no_zero_to_the_unknown_members_of_an_earlier_group() {
    let lab = with_download(&[("teama_1001_5001_hw.sh", RIGHT)]);
    lab.write(
        "sheet.csv",
        "Student,ID,Section\nS One,1001,A\nS Two,1002,A\nS Three,1003,A\n",
    );
    graded(&lab, "--roster sheet.csv").has_verdicts("1001=AC");
    lab.write(
        "download.zip",
        zip(&[("threes_LATE_1003_5003_hw.sh", RIGHT)]),
    );
    graded(&lab, "--roster sheet.csv")
        .has_verdicts("1001=AC 1003=AC")
        .says(&["no row and no zero", "1002"]);
}

#[test]
fn the_worksheets_time_stays_when_one_student_is_regraded_without_it() {
    let lab = graded_with_the_worksheet();
    assert_eq!(
        graded(&lab, "--only 11").column("score"),
        "11=80.0 12=100.0"
    );
    lab.write(
        "download.zip",
        zip(&[("S One_11_assignsubmission_file/hw.sh", HALF_RIGHT)]),
    );
    let run = graded(&lab, "--only 11").says(&["keeps the time of the earlier submission"]);
    assert_eq!(run.column("score"), "11=40.0 12=100.0");
}

#[test]
fn a_whole_regrade_without_the_worksheet_keeps_the_time_of_unchanged_work_alone() {
    let lab = graded_with_the_worksheet();
    let files = [
        ("S One_11_assignsubmission_file/hw.sh", RIGHT),
        ("S Two_12_assignsubmission_file/hw.sh", HALF_RIGHT),
    ];
    lab.write("download.zip", zip(&files));
    let run = graded(&lab, LATE).says(&[
        "may be late by an unknown time, so the penalty for lateness cannot be applied in full: 12.",
    ]);
    assert_eq!(run.column("score"), "11=80.0 12=50.0");
}

#[test]
fn revealing_to_one_student_reveals_to_nobody_else() {
    let lab = Lab::new();
    lab.case("hidden", "MARKER42\n", "ok\n");
    for id in ["s01", "s02", "s03"] {
        lab.write(&format!("class/{id}.sh"), "#!/bin/sh\necho no\n");
    }
    let who_is_shown = || {
        ["s01", "s02", "s03"].map(|id| {
            lab.read(&format!("out/feedback/{id}.txt"))
                .contains("MARKER42")
        })
    };
    lab.grade("--out out").exits(0);
    lab.grade("--out out --only s03 --reveal").exits(0);
    assert_eq!(who_is_shown(), [false, false, true]);
    lab.grade("--out out --only s01").exits(0);
    lab.run("report out").exits(0);
    assert_eq!(who_is_shown(), [false, false, true]);
}

#[test]
fn a_late_download_gives_no_zero_to_work_that_was_seen_and_has_no_row() {
    for (first_flags, second_flags) in [("--only s02", "--roster roster.csv"), ("", "")] {
        let lab = with_download(&[("s01.sh", RIGHT), ("s02.sh", RIGHT)]);
        lab.write("roster.csv", "id\ns01\ns02\ns03\n");
        graded(&lab, first_flags).exits(0);
        lab.write("download.zip", zip(&[("s02.sh", RIGHT)]));
        graded(&lab, second_flags).exits(0);
        graded(&lab, "--roster roster.csv")
            .has_verdicts("s02=AC s03=NS")
            .says(&["an earlier download had their work", ": s01"]);
    }
}

#[test]
fn a_late_download_says_that_it_keeps_the_terms_of_lateness() {
    let lab = graded_with_the_worksheet();
    lab.write(
        "download.zip",
        zip(&[("S One_11_assignsubmission_file/hw.sh", RIGHT)]),
    );
    graded(&lab, "--roster sheet.csv").says(&["the earlier terms of lateness still apply"]);
    let lifted = graded(&lab, "--roster sheet.csv --late-penalty 0 --late-per-day 0");
    assert_eq!(lifted.column("score"), "11=100.0 12=100.0");
}

#[test]
fn an_override_of_a_team_whose_members_change_is_named() {
    let lab = with_download(&[("t1.sh", RIGHT), ("t2.sh", RIGHT)]);
    lab.write("roster.csv", "id,group\ns01,t1\ns02,t1\ns03,t2\n");
    lab.write("mine.csv", "id,adjust\ns02,-30\n");
    graded(&lab, "--roster roster.csv --overrides mine.csv").exits(0);
    lab.write("roster.csv", "id,group\ns01,t1\ns02,t2\ns03,t2\n");
    graded(&lab, "--roster roster.csv")
        .says(&["the override for t1 stays with that team, though s02 joined or left it"]);
}
