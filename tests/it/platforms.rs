//! From each platform's download to its filled sheet, and back to the students.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;
use crate::manual::code_blocks;

const LATE: &str = "--due 2026-03-01T23:59:00+01:00 --late-per-day 10";

/// Two cases whose answer is `ok`, and a `download.zip` with these files.
pub fn with_download(entries: &[(&str, &[u8])]) -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", zip(entries));
    folder
}

pub fn grade_download(folder: &TestFolder, flags: &str) -> Run {
    folder.run(&format!(
        "grade download.zip --cases cases --out out --format json {flags}"
    ))
}

/// A sheet has `@` where a mark goes. This fills those places in order, and leaves the rest empty.
pub fn fill_placeholders(sheet: &str, marks: &[&str]) -> String {
    let mut filled_sheet = sheet.to_owned();
    for mark in marks {
        filled_sheet = filled_sheet.replacen('@', mark, 1);
    }
    filled_sheet.replace('@', "")
}

/// Grades with the sheet as the roster, and then fills it.
fn filled(folder: &TestFolder, sheet: &str, flags: &str) -> String {
    folder.write("sheet.csv", fill_placeholders(sheet, &[]));
    grade_download(folder, &format!("--roster sheet.csv {flags}")).exits(0);
    folder
        .run("report out --gradebook sheet.csv")
        .exits(0)
        .stdout
}

struct FeedbackFile {
    name: String,
    text: String,
}

/// Writes the zip of feedback for the platform, and reads its files back.
fn feedback_zip(folder: &TestFolder) -> Vec<FeedbackFile> {
    folder.run("report out --feedback-zip back.zip").exits(0);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(folder.path("back.zip")).unwrap()).unwrap();
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).unwrap();
        let name = entry.name().unwrap().to_string();
        let text = std::io::read_to_string(entry).unwrap();
        files.push(FeedbackFile { name, text });
    }
    files
}

/// The numbers among the parts of a name: 1001 and 5001 for `teama_1001_5001_main.sh`.
fn numbers_in(name: &str) -> Vec<u32> {
    name.split('_').flat_map(str::parse).collect()
}

#[test]
fn canvas_goes_round_with_a_late_student_a_no_show_and_a_group() {
    let folder = with_download(&[
        ("teama_1001_5001_main.sh", RIGHT_SCRIPT),
        ("threes_LATE_1003_5003_link-list.sh", RIGHT_SCRIPT),
        ("fives_1005_text.html", b"<p>sorry</p>"),
    ]);
    let sheet = "Student,ID,SIS User ID,Section,Ships (8)\n    Points Possible,,,,10\n\"One, S\",1001,,A,@\n\
        \"Two, S\",1002,,A,@\n\"Three, S\",1003,,A,@\n\"Four, S\",1004,,A,@\n";
    // The gradebook alone does not say who else is in the group.
    assert_eq!(
        filled(&folder, sheet, "--late-penalty 20"),
        fill_placeholders(sheet, &["10", "", "8", ""])
    );
    folder
        .run("report out --gradebook sheet.csv")
        .says(&["left as they were: 1002, 1004"]);

    folder.write(
        "groups.csv",
        "id,name,group\n1001,S One,Team A\n1002,S Two,Team A\n1003,S Three,\n1004,S Four,\n1005,S Five,\n",
    );
    grade_download(&folder, "--roster groups.csv --late-penalty 20");
    assert_eq!(
        folder.run("report out --gradebook sheet.csv").stdout,
        fill_placeholders(sheet, &["10", "10", "8", "0"])
    );

    let files = feedback_zip(&folder);
    let numbers: Vec<Vec<u32>> = files.iter().map(|file| numbers_in(&file.name)).collect();
    assert_eq!(numbers, [[1001, 5001], [1003, 5003]]);
    // Canvas takes a file whose last part starts with `link` for a submitted address.
    for file in &files {
        assert!(!file.name.rsplit('_').next().unwrap().starts_with("link"));
    }
    assert!(files[1].text.contains("Canvas calls it link-list.sh"));
    assert!(files[1].text.contains("80"));
}

#[test]
fn moodle_goes_round_with_a_late_team_a_no_show_and_a_team_whose_number_is_a_strangers() {
    let folder = with_download(&[
        ("TP1G2_13_assignsubmission_file/hw.sh", HALF_RIGHT_SCRIPT),
        ("TP1G3_11_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
        ("Default group_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
    ]);
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)\n\
        Participant 11,S_One,TP1/G2,@,10,\"Sunday, 1 March 2026, 11:00 PM\"\n\
        Participant 12,S Two,TP1/G2,@,10,\"Sunday, 1 March 2026, 11:00 PM\"\n\
        Participant 13,S Three,TP1/G3,@,10,\"Tuesday, 3 March 2026, 9:05 AM\"\n\
        Participant 14,S Four,TP1/G4,@,10,-\n\
        Participant 15,S Five,Default group,@,10,\"Sunday, 1 March 2026, 9:00 AM\"\n";
    assert_eq!(
        filled(&folder, sheet, LATE),
        fill_placeholders(sheet, &["5", "5", "8", "0", "10"])
    );
    folder
        .run("report out --gradebook sheet.csv")
        .says(&["Allow updating records"]);

    let mut files = feedback_zip(&folder);
    assert_eq!(files.len(), 4);
    files.sort_by_key(|file| numbers_in(&file.name));
    let participants_and_marks = [(11, 50), (12, 50), (13, 80), (15, 100)];
    for (FeedbackFile { name, text }, (participant, mark)) in
        files.iter().zip(participants_and_marks)
    {
        let (_student_name, ending) = name.split_once('_').unwrap();
        assert_eq!(
            ending,
            format!("{participant}_assignsubmission_file/feedback.txt")
        );
        assert!(text.contains(&format!("{mark} of 100")), "{name}: {text}");
    }
}

#[test]
fn blackboard_goes_round_with_a_late_student_and_a_no_show() {
    let folder = with_download(&[
        (
            "Lab_1_s01_attempt_2026-03-01-23-58-00_hw.sh",
            HALF_RIGHT_SCRIPT,
        ),
        ("Lab_1_s02_attempt_2026-03-02-00-10-00_hw.sh", RIGHT_SCRIPT),
    ]);
    let sheet = "Last Name\tFirst Name\tUsername\tLab 1 [Total Pts: 20 Score] |664617\nOne\tS\ts01\t@\nTwo\tS\ts02\t@\nThree\tS\ts03\t@\n";
    assert_eq!(
        filled(&folder, sheet, LATE),
        fill_placeholders(sheet, &["10", "18", "0"])
    );
    let table = folder.read("out/grades.csv");
    assert!(
        table.lines().next().unwrap().contains("deduction"),
        "{table}"
    );
    grade_download(&folder, "--late-penalty 50").says(&["--due"]);
    folder
        .run("report out --feedback-zip back.zip")
        .exits(2)
        .says(&["Moodle or Canvas"]);
}

#[test]
fn brightspace_goes_round_with_a_later_attempt_and_a_no_show() {
    let folder = with_download(&[
        ("index.html", b"<html>"),
        ("70-9 - S One - Feb 27, 2026 905 AM - hw.sh", RIGHT_SCRIPT),
        (
            "70-9 - S One - Mar 1, 2026 1159 PM - hw.sh",
            HALF_RIGHT_SCRIPT,
        ),
        ("71-9 - S Two - Mar 4, 2026 1201 AM/hw.sh", RIGHT_SCRIPT),
    ]);
    let sheet = "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n\
        #71,One,S,@,#\n#72,Two,S,@,#\n#70,Three,S,@,#\n";
    assert_eq!(
        filled(&folder, sheet, LATE),
        fill_placeholders(sheet, &["5", "7", "0"])
    );
}

#[test]
fn gradescopes_export_gives_each_member_of_a_team_a_row_and_a_time() {
    let entry = |number: u32, ids: &[&str], time: &str| {
        let people: String = ids
            .iter()
            .map(|id| format!("  - :name: S {id}\n    :sid: '{id}'\n"))
            .collect();
        format!("submission_{number}:\n  :submitters:\n{people}  :created_at: {time}.000000000 Z\n")
    };
    let metadata = entry(7, &["s01", "s02"], "2026-03-01 22:58:00")
        + &entry(8, &["s03"], "2026-03-01 23:30:00");
    let folder = with_download(&[
        (
            "assignment_1_export/submission_metadata.yml",
            metadata.as_bytes(),
        ),
        ("assignment_1_export/submission_7/hw.sh", HALF_RIGHT_SCRIPT),
        ("assignment_1_export/submission_8/hw.sh", RIGHT_SCRIPT),
    ]);
    assert_eq!(
        grade_download(&folder, LATE)
            .says(&["Gradescope"])
            .column("score"),
        "s01=50.0 s02=50.0 s03=90.0"
    );
}

#[test]
fn the_gradescope_recipe_grades_any_file_name_and_gives_no_score_without_its_guards() {
    let recipe = &code_blocks("docs/platforms.md", "bash")[0];
    let run_recipe = |folder: TestFolder| {
        std::fs::create_dir_all(folder.path("source")).unwrap();
        std::fs::create_dir_all(folder.path("results")).unwrap();
        std::fs::rename(folder.path("cases"), folder.path("source/cases")).unwrap();
        folder.write(
            "source/fleetgrade",
            format!("#!/bin/sh\nexec {} \"$@\"\n", folder.binary().display()),
        );
        folder.write("submission/lab_3_2026_sol.sh", RIGHT_SCRIPT);
        folder.write("submission/.git/HEAD", "ref: refs/heads/main\n");
        folder.write("run_autograder", recipe.replace("cd /autograder", ""));
        folder.shell("bash run_autograder || true");
        std::fs::read_to_string(folder.path("results/results.json")).unwrap_or_default()
    };
    assert!(run_recipe(TestFolder::new().with_ok_cases(2)).contains("\"score\": 100"));
    assert_eq!(
        run_recipe(
            TestFolder::new()
                .with_ok_cases(2)
                .disabling("landlock,namespaces")
        ),
        ""
    );
}

#[test]
fn ambiguous_canvas_names_are_settled_by_the_roster() {
    let long = format!("fours_44_5004_{}.sh", "long".repeat(70));
    let folder = with_download(&[
        ("ones_42_5001_20261234_lab.sh", RIGHT_SCRIPT),
        ("team_101_77_5002_hw.sh", HALF_RIGHT_SCRIPT),
        // This program opens `factor-1.txt`, so that `-1` is not one that Canvas added.
        ("threes_43_5003_hw.sh", b"#!/bin/sh\ncat factor-1.txt\n"),
        ("threes_43_5009_factor-1.txt", b"ok\n"),
        (&long, RIGHT_SCRIPT),
    ]);
    folder.write(
        "roster.csv",
        "id,name,group\n42,S One,\n77,S Two,Team_101\n43,S Three,\n44,S Four,\n",
    );
    assert_eq!(
        grade_download(&folder, "--roster roster.csv").column("score"),
        "42=100.0 43=100.0 44=100.0 77=50.0"
    );

    // This roster has other ids than Canvas, so the students are matched by name.
    folder.write(
        "roster.csv",
        "id,name\n9001,S One\n9003,S Three\n9004,S Four\n",
    );
    assert_eq!(
        grade_download(&folder, "--roster roster.csv").rows().len(),
        4
    );
    folder
        .run("grade download.zip --cases cases --roster roster.csv --only 'S Three' --format json")
        .has_verdicts("43=AC");
}

#[test]
fn anonymous_names_give_nobody_a_zero() {
    let folder = with_download(&[("anon_Ab3xZ_5001_hw.sh", RIGHT_SCRIPT)]);
    folder.write("roster.csv", "id,name\n1,S One\n2,S Two\n");
    assert_eq!(
        grade_download(&folder, "--roster roster.csv")
            .says(&["anonymous"])
            .rows()
            .len(),
        1
    );
}

#[test]
fn a_no_shows_zero_stays_off_a_stranger_with_the_same_number() {
    let folder = with_download(&[("S One_11_assignsubmission_file/hw.sh", RIGHT_SCRIPT)]);
    let sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,S One,@,10\nParticipant 13,S Three,@,10\n";
    folder.write("sheet.csv", fill_placeholders(sheet, &[]));
    folder.write("roster.csv", "id,name\nu1,S One\n13,S Absent\n");
    grade_download(&folder, "--roster roster.csv");
    assert_eq!(
        folder.run("report out --gradebook sheet.csv").stdout,
        fill_placeholders(sheet, &["10"])
    );
}

#[test]
fn a_student_whose_name_may_be_on_a_submission_gets_no_zero() {
    for (file, roster) in [
        (
            "onetwo_1001_5001_hw.sh",
            "id,name\n1001,Aa One\n1002,Bb Two\n",
        ),
        (
            "103-55 - Aa Bb - Mar 1, 2026 905 AM - hw.sh",
            "id,name\n1,Bb Aa Cc\n",
        ),
    ] {
        let folder = with_download(&[(file, RIGHT_SCRIPT)]);
        folder.write("roster.csv", roster);
        assert_eq!(
            grade_download(&folder, "--roster roster.csv").rows().len(),
            1,
            "{file}"
        );
    }
}

#[test]
fn a_newer_worksheet_brings_its_extensions_and_its_teams() {
    let folder = with_download(&[
        ("Red_5_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
        ("Blue_6_assignsubmission_file/hw.sh", HALF_RIGHT_SCRIPT),
    ]);
    let first_sheet = worksheet("Red", "");
    assert_eq!(
        filled(&folder, &first_sheet, LATE),
        fill_placeholders(&first_sheet, &["90", "90", "45"])
    );

    let extension = "\"Submitted - Extension granted until: Friday, 6 March 2026, 11:59 PM\"";
    let newer_sheet = worksheet("Blue", extension);
    folder.write("sheet.csv", fill_placeholders(&newer_sheet, &[]));
    assert_eq!(
        folder.run("report out --gradebook sheet.csv").stdout,
        fill_placeholders(&newer_sheet, &["90", "50", "50"])
    );
}

/// A Moodle worksheet of three students who all handed in a day late.
fn worksheet(team_of_12: &str, status_of_13: &str) -> String {
    let time = "\"Monday, 2 March 2026, 9:00 AM\"";
    format!(
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 11,S 11,,Red,@,100,{time}\n\
         Participant 12,S 12,,{team_of_12},@,100,{time}\n\
         Participant 13,S 13,{status_of_13},Blue,@,100,{time}\n"
    )
}
