//! What users stored with earlier releases. The fixtures are as those releases wrote them, and are never
//! regenerated.

use serde_json::Value;

use crate::harness::*;

/// A test folder that starts as a copy of one of the fixtures.
fn stored(fixture: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.shell(&format!(
        "cp -r {:?}/. .",
        repository_path("tests/fixtures").join(fixture)
    ));
    folder
}

/// The places at which `now` lacks or has changed something that `before` holds. It may hold more.
fn lost_from(before: &Value, now: &Value, place: &str) -> Vec<String> {
    let mut lost = Vec::new();
    match (before, now) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, value) in fields {
                lost.extend(lost_from(value, &now[name], &format!("{place}.{name}")));
            }
        }
        (Value::Array(values), Value::Array(values_now)) if values.len() == values_now.len() => {
            for (index, value) in values.iter().enumerate() {
                lost.extend(lost_from(value, &now[index], &format!("{place}[{index}]")));
            }
        }
        _ if before == now => {}
        _ => lost.push(format!("{place}: {before} is now {now}")),
    }
    lost
}

/// The stored results give these marks, and have lost nothing but the `meant_changes`.
#[track_caller]
fn assert_opens_whole(folder: &TestFolder, scores: &str, meant_changes: &[&str]) {
    let before: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let reopened = folder.run("report out --format json").exits(0);
    assert_eq!(reopened.column("score"), scores);
    assert_eq!(lost_from(&before, &reopened.json(), ""), meant_changes);
}

#[track_caller]
fn assert_regrades_to(folder: &TestFolder, grade: &str, scores: &str) {
    let run = folder
        .run(&format!("{grade} --out out --format json"))
        .exits(0)
        .says(&["no mark changed"]);
    assert_eq!(run.column("score"), scores);
    assert!(
        !run.stderr.contains("warning: these marks") && !folder.path("out/history").exists(),
        "{}",
        run.stderr
    );
    assert!(!folder.read("out/results.json").contains("\"doubts\""));
}

#[test]
fn a_download_of_23e7ccd_with_a_driver_a_rule_a_team_and_a_waiting_override_keeps_its_marks() {
    let folder = stored("release-23e7ccd/single");
    let scores = "101=8.0 102=6.0 103=6.0 105=0.0";
    assert_opens_whole(
        &folder,
        scores,
        &[r#".submissions[2].name: "teama" is now "team-a, a team of 2""#],
    );
    let grade = "grade class --problem sums --cases cases --roster roster.csv";
    assert_regrades_to(&folder, &format!("{grade} --only 102"), scores);
    assert_regrades_to(&folder, grade, scores);

    folder.write("roster.csv", folder.read("roster.csv") + "106,\n");
    let with_late = folder
        .run("grade late --problem sums --cases cases --roster roster.csv --out out --format json");
    assert_eq!(
        with_late.exits(0).column("score"),
        format!("{scores} 106=4.0")
    );
}

#[test]
fn a_lab_of_23e7ccd_keeps_its_marks() {
    let folder = stored("release-23e7ccd/lab");
    let scores = "s01=4.0 s02=4.9 s03=9.0";
    assert_opens_whole(&folder, scores, &[]);
    assert_regrades_to(&folder, "grade class --problem lab --only s01", scores);
    assert_regrades_to(&folder, "grade class --problem lab", scores);
    assert_regrades_to(
        &folder,
        "grade class --problem lab --overrides overrides.csv",
        scores,
    );
}

#[test]
fn the_sets_of_23e7ccd_are_made_again_byte_for_byte() {
    for (fixture, set, arguments) in [
        (
            "release-23e7ccd/single",
            "cases",
            "--problem sums --count 3",
        ),
        (
            "release-23e7ccd/lab",
            "lab/ex2",
            "--problem ships --count 5 --generator-version 1",
        ),
    ] {
        let folder = stored(fixture);
        folder
            .run(&format!("gen {arguments} --seed 1 --out again"))
            .exits(0);
        assert_eq!(folder.read_files("again"), folder.read_files(set), "{set}");
    }
}

#[test]
fn stored_files_of_format_1_open() {
    let folder = stored("format-1");
    let before: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let reread = folder.run("report out --format json").exits(0);
    assert_eq!(reread.json(), before);
    folder.write("class/s07.c", read_repository_file("demo/class/s07.c"));
    assert_eq!(
        folder
            .grade("--overrides overrides.csv")
            .exits(0)
            .column("computed_score"),
        reread.column("computed_score")
    );
}

#[test]
fn stored_files_of_a_newer_format_are_refused() {
    let folder = stored("format-1");
    for (file, command) in [
        ("out/results.json", "report out"),
        ("cases/manifest.json", "audit cases"),
    ] {
        folder.write(
            file,
            folder
                .read(file)
                .replacen("\"format\": 1", "\"format\": 2", 1),
        );
        folder
            .run(command)
            .exits(2)
            .says(&["has format 2", "newer fleetgrade"]);
    }
}

#[test]
fn the_first_releases_results_keep_their_override_through_a_regrade() {
    let folder = stored("format-1");
    let before = folder.run("report out --format json").exits(0);
    folder.write("class/s07.c", read_repository_file("demo/class/s07.c"));
    let again = folder
        .grade("--out out")
        .exits(0)
        .says(&["keeping 1 override", "no mark changed"]);
    assert_eq!(again.json()["cases_hash"], before.json()["cases_hash"]);
    assert!(!again.stderr.contains("earlier marks had") && !folder.path("out/history").exists());
}

#[test]
fn stored_overrides_that_meet_other_answers_get_a_warning() {
    let folder = stored("release-23e7ccd/lab");
    folder.write("lab/ex1/sample.out", "0\n");
    folder.write("lab/ex1/other.out", "-1\n");
    folder
        .run("grade class --problem lab --out out")
        .says(&["most answers have changed", "out/history/001"]);
}
