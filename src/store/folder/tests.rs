//! Tests of what a results folder keeps, replaces and refuses.

use std::fs;
use std::os::unix::fs::MetadataExt;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::log::SilentLog;
use crate::results::examples::{graded, terms_with_cases};

fn open(folder: &TempDir) -> ResultsFolder<'static> {
    ResultsFolder::open(folder.path(), EditPolicy::Refuse, &SilentLog).unwrap()
}

fn reports_for(results: &Results) -> Reports {
    Reports {
        member_feedback: Vec::new(),
        grades_csv: "marks".to_owned(),
        html_page: "page".to_owned(),
        feedback: vec!["feedback".to_owned(); results.rows.len()],
    }
}

fn save(folder: &TempDir, results: &Results) {
    let marked = MarkedResults::without_doubts(results);
    open(folder).save(&marked, reports_for(results)).unwrap();
}

/// Saves the results of an assignment that has two cases with these inputs.
fn save_another_assignment(folder: &TempDir, inputs: &str) {
    let mut results = graded(&["s09 WA WA"]);
    results.terms = terms_with_cases(inputs);
    save(folder, &results);
}

/// Saves what an interrupted grading finished, and returns the file's path.
fn save_interrupted_grading(folder: &TempDir) -> PathBuf {
    let mut results = graded(&["s01 AC WA"]);
    results.is_complete = false;
    let marked = MarkedResults::without_doubts(&results);
    open(folder).save_partial(&marked).unwrap()
}

#[test]
fn an_assignment_gets_its_own_rows_back_from_the_history() {
    let folder = tempdir().unwrap();
    let first_week = graded(&["s01 AC AC"]);
    save(&folder, &first_week);
    save_another_assignment(&folder, "c d");
    save_another_assignment(&folder, "e f");

    let earlier = open(&folder)
        .find_earlier_grading(&first_week.terms)
        .unwrap();
    assert_eq!(earlier.backup_path, Some(folder.path().join("history/001")));
    assert_eq!(earlier.results.rows.len(), 1);
    assert_eq!(earlier.results.rows[0].owner.id, "s01");
}

#[test]
fn after_the_results_are_deleted_a_backup_tells_who_handed_in_but_gives_no_rows() {
    let folder = tempdir().unwrap();
    let mut first_week = graded(&["s01 AC AC", "s02 NS NS"]);
    first_week.rows[1].problems[0].cases = Vec::new().into();
    save(&folder, &first_week);
    save_another_assignment(&folder, "c d");
    fs::remove_file(folder.path().join("results.json")).unwrap();

    let earlier = open(&folder)
        .find_earlier_grading(&first_week.terms)
        .unwrap();
    assert!(earlier.results.rows.is_empty());
    assert_eq!(earlier.results.owners_without_row.len(), 2);
    assert_eq!(Vec::from_iter(earlier.results.ungraded_ids), ["s01"]);
}

#[test]
fn the_check_before_grading_fails_if_feedback_cannot_be_written() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("feedback"), "a file, not a folder").unwrap();
    let error = open(&folder).check_can_save(&["s01"]).unwrap_err();
    assert!(error.to_string().starts_with("cannot write in"));
}

#[test]
fn the_check_before_grading_makes_no_feedback_folder() {
    let folder = tempdir().unwrap();
    open(&folder).check_can_save(&["s01"]).unwrap();
    assert!(!folder.path().join("feedback").exists());
}

#[test]
fn a_report_that_has_not_changed_is_not_written_again() {
    let folder = tempdir().unwrap();
    let report = folder.path().join("report.html");
    save(&folder, &graded(&["s01 AC AC"]));
    // Writing puts a new file in the old one's place, and the new file has another inode.
    let first_inode = report.metadata().unwrap().ino();
    save(&folder, &graded(&["s01 AC AC"]));
    assert_eq!(report.metadata().unwrap().ino(), first_inode);
}

#[test]
fn feedback_is_removed_only_if_its_student_has_gone_and_it_is_unedited() {
    let folder = tempdir().unwrap();
    let feedback = folder.path().join("feedback");
    save(&folder, &graded(&["s01 AC AC", "s02 AC AC", "s03 AC AC"]));
    fs::write(feedback.join("s03.txt"), "my own words").unwrap();

    save(&folder, &graded(&["s01 AC AC"]));
    assert!(feedback.join("s01.txt").exists());
    assert!(!feedback.join("s02.txt").exists());
    assert_eq!(
        fs::read_to_string(feedback.join("s03.txt")).unwrap(),
        "my own words"
    );
}

#[test]
fn partial_results_stay_until_a_grading_is_complete() {
    let folder = tempdir().unwrap();
    let results = graded(&["s01 AC AC"]);
    save(&folder, &results);
    let partial_results = save_interrupted_grading(&folder);

    let marked = MarkedResults::without_doubts(&results);
    open(&folder)
        .rewrite_reports(&marked, reports_for(&results))
        .unwrap();
    assert!(partial_results.exists());

    save(&folder, &results);
    assert!(!partial_results.exists());
}

#[test]
fn an_edit_that_agrees_with_the_new_report_needs_no_force_and_no_backup() {
    let folder = tempdir().unwrap();
    let results = graded(&["s01 AC AC"]);
    save(&folder, &results);
    fs::write(folder.path().join("report.html"), "corrected page").unwrap();

    let mut reports = reports_for(&results);
    reports.html_page = "corrected page".to_owned();
    let marked = MarkedResults::without_doubts(&results);
    open(&folder).rewrite_reports(&marked, reports).unwrap();
    assert!(!folder.path().join("history").exists());
}
