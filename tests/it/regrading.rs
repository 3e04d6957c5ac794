//! Grading again into a folder that holds marks.

use std::process::Stdio;

use crate::downloads::HALF_RIGHT_SCRIPT;
use crate::harness::*;

/// Two students with half of the marks, of whom the teacher gives s01 80.
fn graded_with_an_override() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("class/s01.sh", HALF_RIGHT_SCRIPT);
    folder.write("class/s02.sh", HALF_RIGHT_SCRIPT);
    folder.write("mine.csv", "id,score,comment\ns01,80,Week one only\n");
    assert_eq!(
        folder
            .grade("--out out --overrides mine.csv")
            .exits(0)
            .column("score"),
        "s01=80.0 s02=50.0"
    );
    folder
}

fn stored_scores(folder: &TestFolder, results: &str) -> String {
    folder
        .run(&format!("report {results} --format json"))
        .exits(0)
        .column("score")
}

#[test]
fn an_override_stays_with_its_problem_through_corrections_and_other_weeks() {
    let folder = graded_with_an_override();
    folder.write("cases/2.out", "no\n");
    folder.write_case("3", "3\n", "no\n");
    assert_eq!(
        folder.grade("--out out").column("score"),
        "s01=80.0 s02=100.0"
    );
    assert!(!folder.path("out/history").exists());

    // Next week's cases, graded into the same folder, get none of the override.
    for name in ["1", "2", "3"] {
        folder.write(&format!("week2/{name}.in"), format!("another {name}\n"));
        folder.write(&format!("week2/{name}.out"), "ok\n");
    }
    let next = folder
        .run("grade class --cases week2 --out out --format json")
        .says(&["another problem", "out/history/001"]);
    assert_eq!(next.column("score"), "s01=0.0 s02=0.0");
    assert!(!next.stderr.contains("no mark changed"));
    assert!(!folder.read("out/feedback/s01.txt").contains("Week one"));
    assert_eq!(
        stored_scores(&folder, "out/history/001"),
        "s01=80.0 s02=100.0"
    );

    // Going back to the first week brings the override back.
    let back = folder
        .grade("--out out")
        .says(&["keeping 1 override from out/history/001"]);
    assert_eq!(back.column("score"), "s01=80.0 s02=100.0");
}

#[test]
fn an_override_follows_a_named_problem_to_a_new_set_and_no_other() {
    let folder = TestFolder::new();
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("mine.csv", "id,score\ns01,80\n");
    for (problem, seed, flags, score) in [
        ("abc184-a", 1, "--overrides mine.csv", 80),
        ("abc184-a", 2, "", 80),
        ("abc184-b", 2, "", 0),
    ] {
        folder
            .run(&format!(
                "gen --problem {problem} --seed {seed} --count 12 --out cases --force"
            ))
            .exits(0);
        assert_eq!(
            folder.grade(&format!("--out out {flags}")).column("score"),
            format!("s01={score}.0")
        );
    }
}

#[test]
fn a_late_batch_keeps_the_other_rows_in_the_history_and_their_overrides_for_later() {
    let folder = graded_with_an_override();
    folder.write("late/s03.sh", PRINTS_OK);
    folder
        .run("grade late --cases cases --out out")
        .exits(0)
        .says(&["s01, s02", "--only", "out/history/001"]);
    assert!(
        folder
            .read("out/history/001/feedback/s01.txt")
            .contains("Week one only")
    );
    assert_eq!(
        stored_scores(&folder, "out/history/001"),
        "s01=80.0 s02=50.0"
    );
    assert_eq!(
        folder.grade("--out out").column("score"),
        "s01=80.0 s02=50.0"
    );
}

#[test]
fn overrides_that_are_replaced_are_kept_in_the_history() {
    let folder = graded_with_an_override();
    folder.write("mine.csv", "id,score\ns02,60\n");
    folder
        .run("report out --overrides mine.csv")
        .exits(0)
        .says(&["overrides of s01 are replaced"]);
    assert_eq!(
        stored_scores(&folder, "out/history/001"),
        "s01=80.0 s02=50.0"
    );
}

#[test]
fn whatever_force_replaces_is_kept_in_the_history() {
    let folder = graded_with_an_override();
    let newer = folder
        .read("out/results.json")
        .replacen("\"format\": 1", "\"format\": 2", 1);
    let spoilt = [
        ("results.json", "{ cut off"),
        ("results.json", &newer),
        ("feedback/s02.txt", "my own words"),
    ];
    for (number, (name, content)) in (1..).zip(spoilt) {
        folder.write(&format!("out/{name}"), content);
        folder.grade("--out out").exits(2);
        folder
            .grade("--out out --force")
            .exits(0)
            .says(&[&format!("out/history/00{number}")]);
        assert_eq!(
            folder.read(&format!("out/history/00{number}/{name}")),
            content
        );
    }
}

#[test]
fn marking_terms_apply_to_every_row_and_run_nothing() {
    let folder = TestFolder::new().with_ok_cases(2).tracing();
    let misspaced = "#!/bin/sh\nread n; [ $n = 1 ] && echo ok || echo OK\n";
    folder.write("class/s01.sh", misspaced);
    folder.write("class/s02.sh", misspaced);
    folder.grade("--out out").exits(0);
    assert!(folder.take_trace().contains("run"));
    assert_eq!(
        folder
            .grade("--out out --only s01 --pe-credit 1")
            .column("score"),
        "s01=100.0 s02=100.0"
    );
    folder.write(
        "cases/fleetgrade.toml",
        "max-score = 10\nlate-penalty = 5\n[weights]\n1 = 3\n",
    );
    let run = folder
        .grade("--out out --only s01")
        .says(&["other weights or groups", "had --pe-credit 1"]);
    assert_eq!(run.column("score"), "s01=7.5 s02=7.5");
    folder.write("mine.csv", "id,score\ns01,9\n");
    folder.grade("--out out --overrides mine.csv").exits(0);
    assert!(!folder.take_trace().contains("run"));
}

#[test]
fn rows_from_other_limits_or_cases_say_so_until_they_are_graded_again() {
    let folder = graded_with_an_override();
    let warning = ["1 submission kept the runs of an earlier grading", "s02"];
    let run = folder
        .grade("--out out --only s01 --time-limit 7")
        .exits(0)
        .says(&warning);
    assert_eq!(run.row("s02")["ran_under"]["time_limit"], 2.0);
    folder.run("report out").says(&warning);
    folder.write_case("3", "3\n", "ok\n");
    assert_eq!(
        folder
            .grade("--out out --only s01")
            .says(&warning)
            .column("computed_score"),
        "s01=33.33 s02=50.0"
    );
    assert!(!folder.grade("--out out").stderr.contains("kept the runs"));
}

#[test]
fn a_regrade_names_each_term_that_it_forgot() {
    let folder = graded_with_an_override();
    folder.write("roster.csv", "id\ns01\ns02\ns03\n");
    let run = folder.grade("--out out --max-score 10 --roster roster.csv");
    assert_eq!(run.column("score"), "s01=8.0 s02=5.0 s03=0.0");
    folder.grade("--out out").says(&[
        "had --max-score 10, and these have 100",
        "had --roster",
        "no longer have a row: s03",
    ]);
}

#[test]
fn an_override_that_goes_into_a_gradebook_is_saved() {
    let folder = graded_with_an_override();
    folder.write("mine.csv", "id,score\ns02,70\n");
    folder.write(
        "sheet.csv",
        "Student,ID,Week\nPoints Possible,,100\nS Two,s02,\n",
    );
    folder.write("out/feedback/s01.txt", "my own words");
    folder
        .run("report out --overrides mine.csv --gradebook sheet.csv")
        .exits(0)
        .says(&["s02,70", "feedback/s01.txt"]);
    assert_eq!(
        folder.run("report out --gradescope s02").json()["score"],
        70.0
    );
    assert!(folder.read("out/grades.csv").contains("s02,,WA,70"));
    assert!(folder.read("out/feedback/s01.txt") == "my own words");
}

#[test]
fn a_score_that_is_edited_in_the_results_is_reported_and_does_not_count() {
    let folder = graded_with_an_override();
    folder.write(
        "out/results.json",
        folder
            .read("out/results.json")
            .replace("score\": 50.0", "score\": 950.0"),
    );
    let run = folder
        .run("report out --format json")
        .exits(0)
        .says(&["gives s02 950", "--overrides"]);
    assert_eq!(run.column("score"), "s01=80.0 s02=50.0");
    assert!(
        folder
            .read("out/feedback/s02.txt")
            .contains("Mark: 50 of 100")
    );
    folder.run("report out --overrides mine.csv").exits(0);
    assert!(folder.read("out/history/001/results.json").contains("950"));
    assert!(!folder.read("out/results.json").contains("950.0"));
}

#[test]
fn a_second_grading_into_one_folder_waits_for_the_first() {
    let folder = graded_with_an_override();
    for id in ["s01", "s02"] {
        folder.write(
            &format!("class/{id}.sh"),
            format!("#!/bin/sh\nsleep 0.3; echo ok # {id}\n"),
        );
    }
    let graders = ["s01", "s02"].map(|id| {
        let mut command =
            folder.command(&format!("grade class --cases cases --out out --only {id}"));
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    for mut grader in graders {
        assert!(grader.wait().unwrap().success());
    }
    folder
        .run("report out --format json")
        .has_verdicts("s01=AC s02=AC");
}

const ACCEPTS_OK: &str = "#!/bin/sh\ngrep -q ok \"$2\"\n";

#[test]
fn one_checker_for_two_weeks_does_not_make_them_one_problem() {
    let folder = graded_with_an_override();
    folder.write("check.sh", ACCEPTS_OK);
    folder.write(
        "check.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    assert_eq!(
        folder
            .grade("--out out --config check.toml")
            .column("score"),
        "s01=80.0 s02=50.0"
    );
    folder.write("week2/a.in", "another\n");
    folder.write("week2/a.out", "ok\n");
    let next = folder.run("grade class --cases week2 --config check.toml --out out --format json");
    assert_eq!(
        next.says(&["another problem"]).column("score"),
        "s01=0.0 s02=0.0"
    );
}

#[test]
fn rows_kept_from_another_checker_or_other_flags_say_so() {
    let folder = graded_with_an_override();
    folder.write("class/s03.c", "int main() { return LATER; }");
    folder.write("cases/check.sh", ACCEPTS_OK);
    let settings = "checker = 'check.sh'\nchecker-convention = 'testlib'\n";
    folder.write("cases/fleetgrade.toml", settings);
    folder
        .grade("--out out")
        .has_verdicts("s01=WA s02=WA s03=CE");
    folder.write("cases/check.sh", "#!/bin/sh\ntrue\n");
    folder
        .grade("--out out --only s01")
        .says(&["another checker", "other settings: s02. "]);
    folder.write(
        "cases/fleetgrade.toml",
        format!("{settings}[languages.c]\nflags = '-DLATER=0'\n"),
    );
    folder
        .grade("--out out --only s01")
        .says(&["other [languages]", "other settings: s02, s03. "]);
}

#[test]
fn an_override_edited_out_of_range_does_not_count() {
    let folder = graded_with_an_override();
    folder.write(
        "out/results.json",
        folder.read("out/results.json").replace("80.0", "950.0"),
    );
    let run = folder
        .run("report out --format json")
        .says(&["gives s01 950", "--overrides"]);
    assert_eq!(run.column("score"), "s01=50.0 s02=50.0");
}

#[test]
fn regrading_one_student_with_one_term_of_lateness_keeps_the_others() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("class/s02.sh", PRINTS_OK);
    folder.write("times.csv", "id,handed-in\ns02,2026-03-03T12:00:00Z\n");
    let first = folder
        .grade("--out out --overrides times.csv --due 2026-03-01T23:59:00Z --late-per-day 10");
    assert_eq!(first.column("score"), "s01=100.0 s02=80.0");
    assert_eq!(
        folder
            .grade("--out out --only s01 --late-per-day 20")
            .column("score"),
        "s01=100.0 s02=60.0"
    );
}

#[test]
fn the_same_inputs_with_other_answers_in_another_folder_are_another_problem() {
    let folder = graded_with_an_override();
    for number in 1..=2 {
        folder.write(&format!("week2/cases/{number}.in"), format!("{number}\n"));
        folder.write(&format!("week2/cases/{number}.out"), "another answer\n");
    }
    let next = folder.run("grade class --cases week2/cases --out out --format json");
    assert_eq!(
        next.says(&["another problem", "out/history/001"])
            .column("score"),
        "s01=0.0 s02=0.0"
    );
}

#[test]
fn an_override_waits_for_its_student_though_another_id_differs_only_in_case() {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("first/S01/hw.sh", HALF_RIGHT_SCRIPT);
    folder.write("first/s01/hw.sh", HALF_RIGHT_SCRIPT);
    if skips_unless(
        folder.read_files("first").len() == 2,
        "a disk that tells letter case apart",
    ) {
        return;
    }
    folder.write("second/s01/hw.sh", HALF_RIGHT_SCRIPT);
    folder.write("mine.csv", "id,score\nS01,80\n");
    let grade = |download: &str, flags: &str| {
        folder.run(&format!(
            "grade {download} --cases cases --out out --format json {flags}"
        ))
    };
    assert_eq!(
        grade("first", "--overrides mine.csv").column("score"),
        "S01=80.0 s01=50.0"
    );
    assert_eq!(
        grade("second", "")
            .says(&["wait, since they have no row: S01"])
            .column("score"),
        "s01=50.0"
    );
    assert_eq!(
        grade("second", "--overrides mine.csv").column("score"),
        "s01=50.0"
    );
    assert_eq!(grade("first", "").column("score"), "S01=80.0 s01=50.0");
}

#[test]
fn an_override_whose_students_id_has_changed_is_named_and_not_counted_as_kept() {
    let folder = graded_with_an_override();
    std::fs::rename(folder.path("class/s01.sh"), folder.path("class/u4711.sh")).unwrap();
    let run = folder
        .grade("--out out")
        .says(&["overrides of these students wait, since they have no row: s01"]);
    assert!(!run.stderr.contains("keeping"), "{}", run.stderr);
}

#[test]
fn an_override_follows_a_student_to_the_id_that_a_download_gives_them() {
    let folder = crate::platforms::with_download(&[(
        "S Two_12_assignsubmission_file/hw.sh",
        HALF_RIGHT_SCRIPT,
    )]);
    folder.write("roster.csv", "id,name\nu1,S One\nu2,S Two\n");
    folder.write("mine.csv", "id,adjust\nu1,-5\n");
    crate::platforms::grade_download(&folder, "--roster roster.csv --overrides mine.csv")
        .has_verdicts("12=WA u1=NS");
    folder.write(
        "download.zip",
        zip(&[("S One_11_assignsubmission_file/hw.sh", HALF_RIGHT_SCRIPT)]),
    );
    let run = crate::platforms::grade_download(&folder, "--roster roster.csv")
        .says(&["the override for u1 now changes 11"]);
    assert_eq!(run.column("score"), "11=45.0 12=50.0");
}

#[test]
fn an_override_comes_back_whole_from_a_coarser_scale() {
    let folder = graded_with_an_override();
    folder.write("mine.csv", "id,score\ns01,77.77\n");
    folder.grade("--out out --overrides mine.csv").exits(0);
    assert_eq!(
        folder.grade("--out out --max-score 1").row("s01")["score"],
        0.78
    );
    assert_eq!(folder.grade("--out out").row("s01")["score"], 77.77);
}

#[test]
fn a_kept_row_says_so_after_any_setting_of_the_recipe_has_changed() {
    for setting in ["submit = 'sum.*'", "join-driver = true"] {
        let folder = graded_with_an_override();
        folder.write("cases/fleetgrade.toml", setting);
        folder.grade("--out out --only s01").says(&[
            "other settings for what is handed in",
            "other settings: s02. ",
        ]);
    }
}
