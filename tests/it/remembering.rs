//! Tests the results folder that remembers its hand-ins and its flags.

use serde_json::Value;

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;

const WRONG_SCRIPT: &[u8] = b"#!/bin/sh\necho no\n";
const FIRST_MARKS: &str = "101=100.0 102=50.0 103=0.0";

/// Grades a Canvas download into `out/`. The roster lists s03 too, who has handed in nothing.
fn with_graded_week(flags: &str) -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    write_download(&folder, HALF_RIGHT_SCRIPT);
    folder.write("roster.csv", "id,name\n101,s01\n102,s02\n103,s03\n");
    folder.write("mail.sh", RIGHT_SCRIPT);
    run_for_json(
        &folder,
        &format!("grade download.zip --cases cases --roster roster.csv --out out {flags}"),
    );
    folder
}

fn write_download(folder: &TestFolder, script_of_s02: &[u8]) {
    let files = [
        ("s01_101_9001_hw.sh", RIGHT_SCRIPT),
        ("s02_102_9002_hw.sh", script_of_s02),
    ];
    folder.write("download.zip", zip(&files));
}

#[track_caller]
fn run_for_json(folder: &TestFolder, arguments: &str) -> Run {
    folder.run(&format!("{arguments} --format json")).exits(0)
}

fn edit_results(folder: &TestFolder, edit: impl Fn(&mut Value)) {
    let mut results: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    edit(&mut results);
    folder.write("out/results.json", results.to_string());
}

#[test]
fn the_folder_needs_no_download_no_roster_and_no_flag() {
    let folder = with_graded_week("--max-score 10");
    let first_feedback = folder.read_files("out/feedback");
    folder.shell("rm download.zip roster.csv");
    run_for_json(&folder, "grade out")
        .has_marks("101=10.0 102=5.0 103=0.0")
        .says(&[
            "out remembers --cases cases --max-score 10.0 --roster roster.csv",
            "so its copy",
        ]);
    assert_eq!(folder.read_files("out/feedback"), first_feedback);
    folder
        .run("diff out --only s02")
        .exits(1)
        .says(&["expected `ok`, got `no`"]);
    folder
        .run("diff out --only 103")
        .exits(2)
        .says(&["keeps no hand-in of 103"]);
    folder
        .run("report out --feedback-zip back.zip")
        .says(&["2 feedback files"]);
}

#[test]
fn a_course_can_move_as_a_whole_and_have_every_answer_corrected() {
    let folder = with_graded_week("");
    folder.write("mine.csv", "id,adjust\n101,5\n");
    folder.run("report out --overrides mine.csv").exits(0);
    folder.shell("mkdir moved; mv cases out roster.csv moved; sed -i s/ok/no/ moved/cases/*.out");
    let run = run_for_json(&folder, "grade moved/out").has_marks("101=5.0 102=50.0 103=0.0");
    assert_omits(&run.stderr, "another problem");
}

#[test]
fn cases_that_are_gone_are_named_and_can_be_given_anew() {
    let folder = with_graded_week("");
    folder.shell("mv cases tests; rm download.zip");
    for command in ["grade out", "diff out --only 101"] {
        let phrases = [
            "graded with cases, which is no longer there",
            "out/kept-hand-ins",
        ];
        folder.run(command).exits(2).says(&phrases);
    }
    run_for_json(
        &folder,
        "grade out/kept-hand-ins --cases tests --roster roster.csv",
    );
    run_for_json(&folder, "grade out").has_marks(FIRST_MARKS);
}

#[test]
fn a_folder_that_is_moved_beside_other_cases_is_not_graded_on_them() {
    let folder = with_graded_week("");
    folder.write("week2/cases/1.in", "other\n");
    folder.write("week2/cases/1.out", "ok\n");
    folder.shell("mv out week2");
    folder
        .run("grade week2/out")
        .exits(2)
        .says(&["of another assignment"]);
}

#[test]
fn each_file_is_kept_once_and_tar_can_open_it() {
    let folder = with_graded_week("");
    let kept_files = folder.read_files("out/kept-hand-ins");
    run_for_json(&folder, "grade download.zip --out out");
    run_for_json(&folder, "grade out");
    assert_eq!(folder.read_files("out/kept-hand-ins"), kept_files);

    // The mailed file is the same as that of s01, and the new one of s02 is not.
    run_for_json(&folder, "grade mail.sh --as s03 --out out");
    write_download(&folder, WRONG_SCRIPT);
    run_for_json(&folder, "grade download.zip --out out");
    let listing =
        folder.shell("for pack in out/kept-hand-ins/*.gz; do tar tf $pack; done | grep -v json");
    assert_eq!(listing.stdout, "101/hw.sh\n102/hw.sh\n102/hw.sh\n");
}

#[test]
fn an_added_hand_in_counts_until_the_students_own_changes() {
    let folder = with_graded_week("");
    run_for_json(&folder, "grade mail.sh --as s03 --out out")
        .has_marks("101=100.0 102=50.0 103=100.0");
    run_for_json(&folder, "grade mail.sh --as 102 --out out");
    folder.shell("rm mail.sh");
    for regrade in [
        "grade out",
        "grade download.zip --out out",
        "grade download.zip --cases cases --out out",
        "grade download.zip --cases cases --roster roster.csv --out out",
    ] {
        let run = run_for_json(&folder, regrade).has_marks("101=100.0 102=100.0 103=100.0");
        assert_contains(
            &run.row("102")["notes"].to_string(),
            "mail.sh, which the teacher added",
        );
    }
    folder.run("diff out --only 102").exits(0);

    write_download(&folder, WRONG_SCRIPT);
    let run = run_for_json(&folder, "grade download.zip --out out")
        .has_marks("101=100.0 102=0.0 103=100.0")
        .says(&["after you added a hand-in, which no longer counts: 102"]);
    assert_eq!(run.row("102")["hand_ins"].as_array().unwrap().len(), 3);
    assert_contains(&folder.read("out/feedback/102.txt"), "mail.sh");
}

#[test]
fn an_added_hand_in_has_no_time_until_the_teacher_gives_one() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write(
        "class/s11_11_assignsubmission_file/hw.sh",
        HALF_RIGHT_SCRIPT,
    );
    folder.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n\
         Participant 11,s11,,10,2026-02-27 09:00\n",
    );
    folder.write("mail.sh", RIGHT_SCRIPT);
    let warning = "may be late by an unknown time";
    folder.grade("--roster sheet.csv --due 2026-03-01 --late-per-day 10 --out out");
    folder
        .run("grade mail.sh --as 11 --out out")
        .says(&[warning]);
    folder
        .run("report out --gradebook sheet.csv")
        .says(&[warning]);

    folder.write("mine.csv", "id,handed-in\n11,2026-03-03 10:00\n");
    folder.run("report out --overrides mine.csv");
    let run = run_for_json(&folder, "grade out").has_marks("11=80.0");
    assert_omits(&run.stderr, warning);
}

#[test]
fn a_hand_in_can_be_added_for_a_team() {
    let folder = with_graded_week("");
    folder.write(
        "roster.csv",
        "id,name,group\n101,s01,\n102,s02,\n103,s03,Reds\n104,s04,Reds\n",
    );
    run_for_json(&folder, "grade out");
    let team_marks = "101=100.0 102=50.0 Reds=100.0";
    folder.shell("cp -r out copy");
    run_for_json(&folder, "grade mail.sh --as 104 --out copy").says(&["counts for 104 alone"]);
    folder
        .run("grade mail.sh --as Reds --out copy")
        .exits(2)
        .says(&["of their own: 104"]);
    run_for_json(&folder, "grade mail.sh --as reds --out out").has_marks(team_marks);
    let run = run_for_json(&folder, "grade download.zip --out out").has_marks(team_marks);
    assert_eq!(run.row("Reds")["name"], "Reds, a team of 2");

    // A member's own upload counts for them, and the team's upload counts for all.
    folder.shell("rm -r copy; cp -r out copy");
    folder.write("download.zip", zip(&[("s03_103_9003_hw.sh", WRONG_SCRIPT)]));
    run_for_json(&folder, "grade download.zip --out copy")
        .has_marks("101=100.0 102=50.0 103=0.0 Reds=100.0");

    folder.write(
        "download.zip",
        zip(&[("reds_103_9003_hw.sh", HALF_RIGHT_SCRIPT)]),
    );
    run_for_json(&folder, "grade download.zip --out out").has_marks("101=100.0 102=50.0 103=50.0");
}

#[test]
fn a_hand_in_for_nobody_or_of_nothing_changes_nothing() {
    let folder = with_graded_week("");
    folder.write("broken.zip", "PK\x03\x04");
    let files_before = folder.read_files("out");
    for (arguments, cause) in [
        (
            "mail.sh --as s09 --out out",
            "names nobody in the results or on the roster",
        ),
        ("missing.sh --as s03 --out out", "cannot open"),
        ("broken.zip --as s02 --out out", "cannot unpack"),
        (
            "mail.sh --as s03 --out new",
            "grade the class into it first",
        ),
        ("mail.sh --out out", "say whose it is with --as"),
        ("out --cases cases --out out", "name out/kept-hand-ins"),
        ("out --out new", "graded into itself"),
        ("download.zip", "--cases or --tests"),
    ] {
        folder
            .run(&format!("grade {arguments}"))
            .exits(2)
            .says(&[cause]);
    }
    assert_eq!(folder.read_files("out"), files_before);
}

#[test]
fn only_the_flags_for_the_whole_class_are_remembered() {
    let folder = with_graded_week("--reveal --sandbox off --sources copies --pe-credit 0.5");
    run_for_json(&folder, "grade out --only s02 --time-limit 9");
    folder
        .run("diff out --only s02")
        .says(&["a command of its own, with --time-limit 9"]);
    run_for_json(&folder, "grade out --compare tokens");
    folder.run("report out --late-penalty 5").exits(0);

    let results = run_for_json(&folder, "grade out").json();
    let expected = r#"{"cases": "../cases", "roster": "../roster.csv", "compare": "tokens",
                       "pe-credit": 0.5, "late-penalty": 5.0}"#;
    assert_eq!(results["remembered"], expected.parse::<Value>().unwrap());
    assert_eq!(results["reveal"], Value::Null);

    // A command that names the cases has only the flags that it gives.
    let released_run = run_for_json(&folder, "grade download.zip --cases cases --out out");
    assert_eq!(released_run.json()["settings"]["compare"], "lines");
}

#[test]
fn a_remembered_flag_that_hides_a_setting_gets_a_warning() {
    let folder = with_graded_week("--max-score 10 --time-limit 2");
    folder.write("cases/fleetgrade.toml", "max-score = 20\ntime-limit = 2\n");
    let run = folder
        .run("grade out")
        .says(&["the remembered --max-score hides what cases/fleetgrade.toml says"]);
    assert_omits(&run.stderr, "--time-limit hides");
}

#[test]
fn a_repeated_command_prints_only_what_is_new() {
    let folder = with_graded_week("");
    folder.write("mail.sh", "#!/bin/sh\necho OK\n");
    let added = folder
        .run("grade mail.sh --as s03 --out out")
        .says(&["Look at 103"]);
    assert_omits(&added.stdout, "s01");

    let unchanged = folder
        .run("grade out")
        .says(&["no mark changed", "as before, 1 mark in doubt"]);
    assert_eq!(
        unchanged.stdout,
        "3 submissions, 1 fully right; mean 50 of 100\n"
    );
    assert_omits(&unchanged.stderr, "Look at");

    let changed = folder
        .run("grade out --pe-credit 0.5")
        .says(&["103: 0 -> 50"]);
    assert_contains(&changed.stdout, "s03");
    assert_omits(&changed.stdout, "s02");
    for whole in [
        "grade out --format table",
        "report out",
        "grade download.zip --cases cases --out out",
    ] {
        assert_contains(&folder.run(whole).stdout, "s01");
    }
}

#[test]
fn a_folder_of_an_earlier_release_says_what_it_lacks() {
    let folder = with_graded_week("");
    folder.shell("rm -r out/kept-hand-ins");
    edit_results(&folder, |results| {
        results.as_object_mut().unwrap().remove("remembered");
        for row in results["submissions"].as_array_mut().unwrap() {
            row.as_object_mut().unwrap().remove("hand_ins");
        }
    });
    for command in [
        "grade out",
        "diff out --only 101",
        "grade mail.sh --as 103 --out out",
    ] {
        folder
            .run(command)
            .exits(2)
            .says(&["kept neither the hand-ins nor the flags"]);
    }

    // A later download of only some students leaves the others' rows as they are.
    folder.write("download.zip", zip(&[("s02_102_9002_hw.sh", RIGHT_SCRIPT)]));
    run_for_json(
        &folder,
        "grade download.zip --cases cases --roster roster.csv --out out --force",
    );
    run_for_json(&folder, "grade out")
        .has_marks("101=100.0 102=100.0 103=0.0")
        .says(&["lacks the hand-ins of these students", "again: 101"]);
}

#[test]
fn damaged_hand_ins_cost_no_mark_and_the_download_mends_them() {
    let folder = with_graded_week("");
    run_for_json(&folder, "grade mail.sh --as s03 --out out");
    folder.shell("truncate -s 90 out/kept-hand-ins/001-*");
    folder
        .run("grade out")
        .exits(2)
        .says(&["is damaged", "keeps no hand-ins"]);
    run_for_json(&folder, "grade download.zip --out out");
    run_for_json(&folder, "grade out").has_marks("101=100.0 102=50.0 103=100.0");

    folder.shell("rm out/kept-hand-ins/002-*");
    folder
        .run("grade download.zip --out out --format json")
        .has_verdicts("101=AC 102=WA 103=JE");
}

#[test]
fn a_folder_from_somebody_else_can_bring_in_no_command() {
    let mut folder = with_graded_week("");
    edit_results(&folder, |results| {
        results["remembered"]["build"] = "touch built".into();
    });
    folder
        .run("grade out")
        .exits(2)
        .says(&["nothing that a results folder can remember"]);
    folder = folder.tracing();
    folder.run("report out").exits(0);
    assert!(folder.take_trace().is_empty());
}

#[test]
fn no_program_can_read_what_the_folder_keeps() {
    let folder = with_graded_week("");
    let kept_folder = folder.path("out/kept-hand-ins");
    let script = format!("#!/bin/sh\ncat {kept_folder:?}/*.gz >/dev/null && echo ok\n");
    folder.write("mail.sh", script);
    let confined = run_for_json(&folder, "grade mail.sh --as s03 --out out");
    if skips_unless(
        !confined.json()["confinement"]["guards"][0]["mechanism"].is_null(),
        "a guard for reading",
    ) {
        return;
    }
    confined.has_marks(FIRST_MARKS);
    folder.run("diff out --only s03").exits(1);
    folder.run("diff out --only s03 --sandbox off").exits(0);
}

#[test]
fn a_student_whom_a_later_download_dropped_comes_back_only_when_asked_for() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("class/s01.sh", RIGHT_SCRIPT);
    folder.write("class/s02.sh", HALF_RIGHT_SCRIPT);
    folder.grade("--out out");
    folder.shell("rm class/s02.sh");
    folder.grade("--out out");
    run_for_json(&folder, "grade out")
        .has_marks("s01=100.0")
        .says(&["keeps of one: s02"]);
    run_for_json(&folder, "grade out --only s02").has_marks("s01=100.0 s02=50.0");
}

#[test]
fn an_earlier_download_undoes_no_added_hand_in_but_the_students_own_file_does() {
    let folder = with_graded_week("");
    folder.shell("cp download.zip first.zip");
    write_download(&folder, WRONG_SCRIPT);
    run_for_json(&folder, "grade download.zip --out out");
    run_for_json(&folder, "grade mail.sh --as 102 --out out");
    run_for_json(&folder, "grade first.zip --out out").has_marks("101=100.0 102=100.0 103=0.0");

    folder.write("hw.sh", WRONG_SCRIPT);
    let undone = run_for_json(&folder, "grade hw.sh --as 102 --out out");
    assert_eq!(undone.row("102")["hand_ins"][3]["from"], "download.zip");
    assert_omits(&undone.stderr, "no longer counts");
    run_for_json(&folder, "grade first.zip --out out")
        .has_marks(FIRST_MARKS)
        .says(&["102: the download has an earlier hand-in again"]);
}

#[test]
fn new_files_with_the_time_of_the_old_ones_get_a_lasting_warning() {
    let folder = TestFolder::new().with_ok_cases(2);
    let program = "class/s11_11_assignsubmission_file/hw.sh";
    let sheet =
        "Identifier,Full name,Last modified (submission)\nParticipant 11,s11,2026-02-27 09:00\n";
    let warning = "still had the time of the hand-in before: 11";
    folder.write(program, HALF_RIGHT_SCRIPT);
    folder.write("sheet.csv", sheet);
    folder.grade("--roster sheet.csv --due 2026-03-01 --late-per-day 10 --out out");
    folder.write(program, RIGHT_SCRIPT);
    folder.run("grade class --out out").says(&[warning]);
    run_for_json(&folder, "grade out").says(&[warning]);
    folder.edit("sheet.csv", "02-27", "03-02");
    assert_omits(
        &run_for_json(&folder, "grade out")
            .has_marks("11=90.0")
            .stderr,
        warning,
    );

    folder.write("mine.csv", "id,handed-in\n11,2026-03-01 10:00\n");
    folder.run("report out --overrides mine.csv");
    folder.write("mail.sh", WRONG_SCRIPT);
    folder
        .run("grade mail.sh --as 11 --out out")
        .says(&[warning]);
}

#[test]
fn a_mail_with_only_one_problem_of_a_lab_gets_a_lasting_warning() {
    let folder = TestFolder::new();
    folder.write(
        "cases/fleetgrade.toml",
        "[[problems]]\nname = 'ex1'\n[[problems]]\nname = 'ex2'\n",
    );
    folder.write_case("ex1/1", "1\n", "ok\n");
    folder.write_case("ex2/1", "2\n", "no\n");
    folder.write("class/s01/ex1.sh", RIGHT_SCRIPT);
    folder.write("ex2.sh", WRONG_SCRIPT);
    folder.grade("--out out");
    run_for_json(&folder, "grade ex2.sh --as s01 --out out");
    let warning = "the hand-in you added lacks: s01";
    folder.run("report out").says(&[warning]);

    folder.shell("tar xf out/kept-hand-ins/001-*; cp ex2.sh s01");
    let run = run_for_json(&folder, "grade s01 --as s01 --out out").has_marks("s01=100.0");
    assert_omits(&run.stderr, warning);
}

#[test]
fn hand_ins_that_a_stopped_command_left_behind_are_named() {
    let folder = with_graded_week("");
    folder.shell("cp -r out stopped");
    write_download(&folder, WRONG_SCRIPT);
    run_for_json(&folder, "grade download.zip --out out");
    folder.shell("cp out/kept-hand-ins/002-* stopped/kept-hand-ins");
    run_for_json(&folder, "grade mail.sh --as s03 --out stopped");
    run_for_json(&folder, "grade stopped").says(&["kept-hand-ins/002-", "did not finish"]);
}

#[test]
fn an_appeal_can_be_answered_from_the_history() {
    let folder = with_graded_week("");
    folder.write("week2/1.in", "other\n");
    folder.write("week2/1.out", "no\n");
    write_download(&folder, WRONG_SCRIPT);
    run_for_json(&folder, "grade download.zip --cases week2 --out out");
    folder
        .run("diff out/history/001 --only 102")
        .says(&["1 of 2 cases passed"]);
}
