//! A team is one team, whoever uploads and whichever member the teacher names.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;
use crate::platforms::{grade_download, with_download};

/// 107 has handed in late for the team of 107 and 108.
fn canvas_team() -> TestFolder {
    let folder = with_download(&[
        ("reds_LATE_107_5001_hw.sh", HALF_RIGHT_SCRIPT),
        ("nines_109_5002_hw.sh", RIGHT_SCRIPT),
    ]);
    folder.write(
        "roster.csv",
        "id,name,group\n107,S Seven,Reds\n108,S Eight,Reds\n109,S Nine,\n",
    );
    folder
}

fn with_overrides(folder: &TestFolder, sheet: &str) -> Run {
    folder.write("mine.csv", sheet);
    grade_download(
        folder,
        "--roster roster.csv --overrides mine.csv --late-penalty 50",
    )
}

#[test]
fn an_override_for_one_member_says_that_it_changes_the_team() {
    let run = with_overrides(&canvas_team(), "id,score\n107,70\n");
    let run = run.says(&["the override for 107 changes all of Reds, a team of 2: 107, 108"]);
    assert_eq!(run.column("name"), "107=Reds, a team of 2 109=S Nine");
    assert_eq!(run.row("107")["score"], 70.0);
}

#[test]
fn an_extension_for_either_member_is_the_teams() {
    let folder = canvas_team();
    assert_eq!(
        with_overrides(&folder, "id,comment\n107,Late\n").row("107")["score"],
        25.0
    );
    assert_eq!(
        with_overrides(&folder, "id,due\n108,2026-03-09\n")
            .exits(0)
            .row("107")["score"],
        50.0
    );
}

#[test]
fn an_adjustment_for_each_member_is_refused_and_not_doubled() {
    with_overrides(&canvas_team(), "id,adjust\n107,-5\n108,-5\n")
        .exits(2)
        .says(&["mine.csv:3", "107 and 108 have one submission"]);
}

#[test]
fn a_team_keeps_its_one_row_and_its_adjustment_when_another_member_uploads() {
    for flags in [
        "--roster roster.csv",
        "--roster roster.csv --only 107",
        "--only 108",
        "",
        "--overrides mine.csv",
    ] {
        let folder = canvas_team();
        with_overrides(&folder, "id,adjust\n107,-5\n").exits(0);
        folder.write(
            "download.zip",
            zip(&[
                ("reds_108_5003_hw.sh", RIGHT_SCRIPT),
                ("nines_109_5002_hw.sh", RIGHT_SCRIPT),
            ]),
        );
        let run = grade_download(&folder, flags).says(&["108: 20 -> 95"]);
        assert_eq!(run.column("score"), "108=95.0 109=100.0", "{flags}");
        assert!(!folder.path("out/feedback/107.txt").exists(), "{flags}");
        assert!(!folder.path("out/history").exists(), "{flags}");
    }
}

#[test]
fn a_folder_or_a_repository_with_a_groups_name_is_its_members() {
    for (team_name, marker) in [("team-a", "notes.txt"), ("hw1-Team-A", ".git/HEAD")] {
        let folder = TestFolder::new().with_ok_cases(2);
        folder.write(&format!("class/{team_name}/hw.sh"), HALF_RIGHT_SCRIPT);
        folder.write(&format!("class/{team_name}/{marker}"), "");
        folder.write(
            "roster.csv",
            "id,name,group\n107,S Seven,team-a\n108,S Eight,team-a\n109,S Nine,team-b\n",
        );
        let run = folder
            .grade("--roster roster.csv --out out")
            .has_verdicts(&format!("109=NS {team_name}=WA"));
        assert!(!run.stderr.contains("match nobody"), "{}", run.stderr);

        // Each `@` stands where a mark will go.
        let sheet = "Student,ID,Section,Week\nPoints Possible,,,10\nS Seven,107,A,@\nS Eight,108,A,@\nS Nine,109,A,@\n";
        folder.write("sheet.csv", sheet.replace('@', ""));
        assert_eq!(
            folder.run("report out --gradebook sheet.csv").stdout,
            crate::platforms::fill_placeholders(sheet, &["5", "5", "0"])
        );
    }
}

/// The roster has a row `id,group` for each of the space-separated `rows`.
fn write_roster(folder: &TestFolder, rows: &str) {
    let lines = rows.replace(' ', "\n");
    folder.write("roster.csv", format!("id,group\n{lines}\n"));
}

#[test]
fn a_member_who_changes_teams_is_among_the_changed_marks() {
    for (new_rows, change) in [
        (
            "s00, s01,reds s02,blues s03,blues",
            "s02: 100 (row reds) -> 50 (row blues)",
        ),
        (
            "s00, s01,reds s02, s03,blues",
            "s02: 100 (row reds) -> 0 (row s02)",
        ),
        (
            "s00,reds s01,reds s02,reds s03,blues",
            "s00: 0 (row s00) -> 100 (row reds)",
        ),
    ] {
        let folder = TestFolder::new().with_ok_cases(2);
        folder.write("class/reds/hw.sh", RIGHT_SCRIPT);
        folder.write("class/blues/hw.sh", HALF_RIGHT_SCRIPT);
        write_roster(&folder, "s00, s01,reds s02,reds s03,blues");
        folder.grade("--roster roster.csv --out out").exits(0);

        write_roster(&folder, new_rows);
        folder.run("grade out").says(&["1 mark changed:", change]);
    }
}

#[test]
fn the_partner_of_a_student_who_handed_in_alone_gets_no_silent_zero() {
    const WARNING: &str = "one other member of their group handed in";
    let folder = TestFolder::new().with_ok_cases(2);
    for id in ["s01", "s03", "s04"] {
        folder.write(&format!("class/{id}.sh"), RIGHT_SCRIPT);
    }
    // Several in `monday` have handed in, and nobody in `blues`.
    write_roster(
        &folder,
        "s01,reds s02,reds s03,monday s04,monday s05,monday s06,blues s07,",
    );
    folder
        .grade("--roster roster.csv --out out")
        .says(&[&format!("{WARNING}: s02. If")]);

    folder.run("grade class/s01.sh --as s02 --out out").exits(0);
    let run = folder.run("grade out --format json");
    assert_eq!(run.row("s02")["score"], 100.0);
    assert_omits(&run.stderr, WARNING);
}
