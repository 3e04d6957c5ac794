//! Tests grading a part of a class, into a results folder that already holds the other students.
//!
//! A "download" is a zip of submissions from a learning platform, and a "roster" is the teacher's
//! list of students. A "row" is one entry of the results. The verdict `NS` means that a student
//! handed in nothing, which scores zero. Each test grades `download.zip` into `out/`.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;
use crate::platforms::{grade_download, with_download};

// Moodle gives these names to the files of participants 11 and 12.
const FILE_OF_11: &str = "S One_11_assignsubmission_file/hw.sh";
const FILE_OF_12: &str = "S Two_12_assignsubmission_file/hw.sh";
const DEADLINE_FLAGS: &str = "--due 2026-03-01 --late-penalty 20";

/// Returns a test folder with a graded Moodle download. Participant 11 is late, and only the roster
/// in `roster.csv` says so.
fn graded_with_a_late_student() -> TestFolder {
    let roster = r#"Identifier,Full name,Last modified (submission)
Participant 11,S One,"Monday, 2 March 2026, 9:00 AM"
Participant 12,S Two,"Sunday, 1 March 2026, 9:00 AM"
"#;
    let folder = with_download(&[(FILE_OF_11, RIGHT_SCRIPT), (FILE_OF_12, RIGHT_SCRIPT)]);
    folder.write("roster.csv", roster);
    grade_download(&folder, &format!("--roster roster.csv {DEADLINE_FLAGS}"))
        .has_marks("11=80.0 12=100.0");
    folder
}

fn replace_download(folder: &TestFolder, files: &[(&str, &[u8])]) {
    folder.write("download.zip", zip(files));
}

#[test]
fn a_download_of_only_the_late_students_keeps_the_other_students_rows() {
    let folder = with_download(&[("s01.sh", RIGHT_SCRIPT), ("s02.sh", HALF_RIGHT_SCRIPT)]);
    folder.write("roster.csv", "id\ns01\ns02\ns03\ns04\n");
    grade_download(&folder, "--roster roster.csv").has_verdicts("s01=AC s02=WA s03=NS s04=NS");

    replace_download(&folder, &[("s03.sh", RIGHT_SCRIPT)]);
    grade_download(&folder, "--roster roster.csv")
        .exits(0)
        .says(&["keep the rows that they had: s01, s02"])
        .has_marks("s01=100.0 s02=50.0 s03=100.0 s04=0.0");
    assert_contains(&folder.read("out/feedback/s02.txt"), "50 of 100");
}

#[test]
fn a_late_download_gives_no_zero_to_a_student_who_may_be_in_an_earlier_team() {
    // Canvas names a team's file with the id of one member, so 1002 may be in that team.
    let folder = with_download(&[("teama_1001_5001_hw.sh", RIGHT_SCRIPT)]);
    folder.write(
        "roster.csv",
        "Student,ID,Section\nS One,1001,A\nS Two,1002,A\nS Three,1003,A\n",
    );
    grade_download(&folder, "--roster roster.csv").has_verdicts("1001=AC");

    replace_download(&folder, &[("threes_LATE_1003_5003_hw.sh", RIGHT_SCRIPT)]);
    grade_download(&folder, "--roster roster.csv")
        .has_verdicts("1001=AC 1003=AC")
        .says(&["no row and no zero", "1002"]);
}

#[test]
fn a_student_stays_late_when_regraded_alone_without_the_roster() {
    let folder = graded_with_a_late_student();
    grade_download(&folder, "--only 11").has_marks("11=80.0 12=100.0");

    // The earlier time applies even to a changed program.
    replace_download(&folder, &[(FILE_OF_11, HALF_RIGHT_SCRIPT)]);
    grade_download(&folder, "--only 11")
        .says(&["keeps the time of the earlier submission"])
        .has_marks("11=40.0 12=100.0");
}

#[test]
fn a_full_regrade_without_the_roster_keeps_the_times_of_unchanged_submissions_only() {
    let folder = graded_with_a_late_student();
    replace_download(
        &folder,
        &[(FILE_OF_11, RIGHT_SCRIPT), (FILE_OF_12, HALF_RIGHT_SCRIPT)],
    );

    let warning = "may be late by an unknown time, \
        so the penalty for lateness cannot be applied in full: 12.";
    grade_download(&folder, DEADLINE_FLAGS)
        .says(&[warning])
        .has_marks("11=80.0 12=50.0");
}

#[test]
fn a_late_download_keeps_the_earlier_late_penalty_until_flags_lift_it() {
    let folder = graded_with_a_late_student();
    replace_download(&folder, &[(FILE_OF_11, RIGHT_SCRIPT)]);

    grade_download(&folder, "--roster roster.csv")
        .says(&["the earlier terms of lateness still apply"]);
    grade_download(
        &folder,
        "--roster roster.csv --late-penalty 0 --late-per-day 0",
    )
    .has_marks("11=100.0 12=100.0");
}

/// Returns the students whose feedback contains the text.
fn students_shown(folder: &TestFolder, text: &str) -> Vec<&'static str> {
    ["s01", "s02", "s03"]
        .into_iter()
        .filter(|id| {
            folder
                .read(&format!("out/feedback/{id}.txt"))
                .contains(text)
        })
        .collect()
}

#[test]
fn revealing_a_hidden_case_to_one_student_reveals_it_to_nobody_else() {
    let folder = TestFolder::new();
    folder.write_case("hidden", "MARKER42\n", "ok\n");
    for id in ["s01", "s02", "s03"] {
        folder.write(&format!("class/{id}.sh"), "#!/bin/sh\necho no\n");
    }
    folder.grade("--out out").exits(0);

    folder.grade("--out out --only s03 --reveal").exits(0);
    assert_eq!(students_shown(&folder, "MARKER42"), ["s03"]);

    // Later commands neither spread the case nor hide it again.
    folder.grade("--out out --only s01").exits(0);
    folder.run("report out").exits(0);
    assert_eq!(students_shown(&folder, "MARKER42"), ["s03"]);
}

#[test]
fn a_student_who_was_in_an_earlier_download_but_has_no_row_gets_no_zero() {
    // There are two ways for s01 to end up with no row. Either `--only` leaves s01 out of the first
    // grading, or a second grading without a roster replaces all the rows.
    for (first_flags, second_flags) in [("--only s02", "--roster roster.csv"), ("", "")] {
        let folder = with_download(&[("s01.sh", RIGHT_SCRIPT), ("s02.sh", RIGHT_SCRIPT)]);
        folder.write("roster.csv", "id\ns01\ns02\ns03\n");
        grade_download(&folder, first_flags).exits(0);
        replace_download(&folder, &[("s02.sh", RIGHT_SCRIPT)]);
        grade_download(&folder, second_flags).exits(0);

        grade_download(&folder, "--roster roster.csv")
            .has_verdicts("s02=AC s03=NS")
            .says(&["an earlier download had their work", ": s01"]);
    }
}

#[test]
fn the_teacher_is_told_when_a_team_with_an_override_changes_its_members() {
    // The override names s02, so it changes the mark of that student's team, t1.
    let folder = with_download(&[("t1.sh", RIGHT_SCRIPT), ("t2.sh", RIGHT_SCRIPT)]);
    folder.write("roster.csv", "id,group\ns01,t1\ns02,t1\ns03,t2\n");
    folder.write("overrides.csv", "id,adjust\ns02,-30\n");
    grade_download(&folder, "--roster roster.csv --overrides overrides.csv").exits(0);

    folder.edit("roster.csv", "s02,t1", "s02,t2");
    grade_download(&folder, "--roster roster.csv")
        .says(&["the override for t1 stays with that team, though s02 joined or left it"]);
}
