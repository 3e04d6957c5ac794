//! `graded` makes results from rows such as `"s01 AC PE"`: an id and the verdicts of two cases.
//! A presentation error (PE) earns nothing unless `pe_credit` is set.
//!
//! Results also stand for a download here. Their rows say who is in the download, and what running
//! the programs would show.

use std::cell::RefCell;

use super::*;
use crate::log::SilentLog;
use crate::results::MarkedResults;
use crate::results::examples::graded;
use crate::submission::{Layout, Person, Submission};

/// A log that keeps the warnings.
#[derive(Default)]
struct WarningLog(RefCell<Vec<String>>);

impl Log for WarningLog {
    fn note(&self, _: &str) {}

    fn warn(&self, message: &str) {
        self.0.borrow_mut().push(message.to_owned());
    }
}

/// Plans a grading of `download`. Also returns a row for each submission that the plan grades.
fn plan(
    earlier: &Results,
    download: Results,
    options: RegradeOptions,
    log: &dyn Log,
) -> (Regrade, Vec<Row>) {
    let submissions = download.rows.iter().map(|row| {
        let mut submission = Submission::empty(row.owner.clone());
        submission.arrival = row.arrival;
        submission
    });
    let mut class = Class::from_submissions(submissions.collect());
    let regrade = Regrade::plan(Some(earlier), download.terms, &mut class, options, log).unwrap();

    let no_show_row = graded(&["nobody NS NS"]).rows.remove(0);
    let mut rows = Vec::new();
    for submission in &class.submissions {
        let downloaded_row = download
            .rows
            .iter()
            .find(|row| row.owner.id == submission.owner.id);
        rows.push(Row {
            owner: submission.owner.clone(),
            arrival: submission.arrival,
            ..downloaded_row.unwrap_or(&no_show_row).clone()
        });
    }
    (regrade, rows)
}

/// Grades `download` over `earlier`, and returns the new results and the warnings.
fn regrade_with_warnings(
    earlier: &Results,
    download: Results,
    options: RegradeOptions,
) -> (Results, Vec<String>) {
    let log = WarningLog::default();
    let (regrade, rows) = plan(earlier, download, options, &log);
    let is_interrupted = false;
    let results = regrade.finish(rows, is_interrupted, &log);
    (results, log.0.into_inner())
}

fn regrade(earlier: &Results, download: Results, options: RegradeOptions) -> Results {
    regrade_with_warnings(earlier, download, options).0
}

/// Like `regrade`, but the teacher interrupts the grading after the first submission.
fn interrupted_regrade(earlier: &Results, download: Results, options: RegradeOptions) -> Results {
    let (regrade, mut rows) = plan(earlier, download, options, &SilentLog);
    rows.truncate(1);
    let is_interrupted = true;
    regrade.finish(rows, is_interrupted, &SilentLog)
}

fn no_options() -> RegradeOptions {
    RegradeOptions::default()
}

fn only(id: &str) -> RegradeOptions {
    RegradeOptions {
        only_id: Some(id.to_owned()),
        ..no_options()
    }
}

fn with_roster(csv: &str) -> RegradeOptions {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("roster.csv");
    std::fs::write(&path, csv).unwrap();
    RegradeOptions {
        roster: Some(Roster::read(&path, &SilentLog).unwrap()),
        ..no_options()
    }
}

/// Adds `--reveal` to the options.
fn revealing(options: RegradeOptions) -> RegradeOptions {
    RegradeOptions {
        reveals_hidden_cases: true,
        ..options
    }
}

/// Adds an overrides file to the options, which gives one id a score of 40.
fn giving_forty_to(id: &str, options: RegradeOptions) -> RegradeOptions {
    let row = OverrideRow {
        id: id.to_owned(),
        problem: String::new(),
        member: String::new(),
        location: "overrides.csv:2".to_owned(),
        file_index: 0,
        teacher_override: Override {
            score: Some(40.0),
            ..Override::default()
        },
    };
    RegradeOptions {
        overrides: Some(vec![row]),
        ..options
    }
}

fn people(ids: &[&str]) -> Vec<Person> {
    let person_with_id = |id: &&str| Person {
        ids: vec![(*id).to_owned()],
        ..Person::default()
    };
    ids.iter().map(person_with_id).collect()
}

/// The results of one team, whose submission has the id `team_id` and passes both cases.
fn graded_team(team_id: &str, member_ids: &[&str]) -> Results {
    let mut results = graded(&[&format!("{team_id} AC AC")]);
    results.rows[0].owner.set_members(people(member_ids));
    results
}

fn handed_in_at(time: &str) -> Arrival {
    Arrival {
        handed_in: Some(time.parse().unwrap()),
        ..Arrival::default()
    }
}

fn row_ids(results: &Results) -> Vec<&str> {
    let owners = results.rows.iter().map(|row| &row.owner);
    owners.map(|owner| owner.id.as_str()).collect()
}

fn member_ids(row: &Row) -> Vec<&str> {
    row.owner.members().iter().map(Person::id).collect()
}

#[track_caller]
fn assert_only_warning_contains(warnings: &[String], text: &str) {
    assert!(
        matches!(warnings, [warning] if warning.contains(text)),
        "{warnings:?}"
    );
}

fn scores(results: &Results) -> Vec<Option<f64>> {
    let marked = MarkedResults::without_doubts(results);
    marked.rows.iter().map(|row| row.mark.score).collect()
}

/// The ids of the stale rows, which were run with other limits than the results now give. A
/// `basis` holds the cases and limits of a run, and only a stale row records its own.
fn stale_ids(results: &Results) -> Vec<&str> {
    results
        .rows
        .iter()
        .filter(|row| row.problems[0].stale_basis.is_some())
        .map(|row| row.owner.id.as_str())
        .collect()
}

#[test]
fn a_kept_row_is_marked_on_the_new_terms() {
    // Only s01 is graded again, but the credit for a PE also applies to the kept row of s02.
    let first = graded(&["s01 AC PE", "s02 AC PE"]);
    let mut with_credit = graded(&["s01 AC PE"]);
    with_credit.terms.problems[0].weighting.pe_credit = 1.0;

    let second = regrade(&first, with_credit, only("s01"));
    assert_eq!(scores(&second), [Some(100.0), Some(100.0)]);
}

#[test]
fn a_kept_row_is_stale_until_its_limits_come_back() {
    let first = graded(&["s01 AC PE", "s02 AC PE"]);
    let mut with_more_time = graded(&["s01 AC PE"]);
    with_more_time.terms.problems[0].basis.conditions.time_limit = 9.0;

    let second = regrade(&first, with_more_time, only("s01"));
    assert_eq!(second.rows.len(), 2);
    assert_eq!(stale_ids(&second), ["s02"]);

    // This grading has the first time limit again, so now s01 is the odd one out.
    let third = regrade(&second, graded(&["s03 AC AC"]), only("s03"));
    assert_eq!(third.rows.len(), 3);
    assert_eq!(stale_ids(&third), ["s01"]);
}

#[test]
fn an_override_waits_for_its_student_and_is_rescaled() {
    let mut first = graded(&["s01 WA WA", "s02 WA WA"]);
    let forty_percent = Override {
        score: Some(40.0),
        max_score: Some(100.0),
        ..Override::default()
    };
    first.overrides.insert("s02".to_owned(), forty_percent);

    let without_s02 = regrade(&first, graded(&["s01 WA WA"]), no_options());
    assert_eq!(scores(&without_s02), [Some(0.0)]);

    // The student comes back, with the id spelled differently.
    let mut out_of_ten = graded(&["S02 WA WA"]);
    out_of_ten.terms.scheme.max_score = 10.0;
    assert_eq!(
        scores(&regrade(&without_s02, out_of_ten, no_options())),
        [Some(4.0)]
    );
}

#[test]
fn grading_the_same_class_again_gives_no_warning() {
    let class = graded(&["s01 AC AC", "s02 AC WA"]);
    let (_, warnings) = regrade_with_warnings(&class, class.clone(), with_roster("id\ns01\ns02\n"));
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn a_roster_without_a_heading_gives_a_warning() {
    let class = graded(&["s01 AC AC", "s02 AC WA"]);
    let (_, warnings) = regrade_with_warnings(&class, class.clone(), with_roster("s01\ns02\n"));
    assert_only_warning_contains(&warnings, "the roster has no heading");
}

#[test]
fn the_possible_rows_include_earlier_rows_only_if_they_are_kept() {
    let mut first = graded(&["s01 AC AC", "s02 AC AC"]);
    first.owners_without_row.push(Owner::with_id("s03"));

    let (partial, _) = plan(&first, graded(&["s01 AC AC"]), only("s01"), &SilentLog);
    assert_eq!(partial.possible_row_ids(), ["s01", "s02"]);

    let (full, _) = plan(&first, graded(&["s01 AC AC"]), no_options(), &SilentLog);
    assert_eq!(full.possible_row_ids(), ["s01"]);
}

// Interrupted gradings

#[test]
fn a_first_interruption_saves_only_the_finished_rows() {
    let class = graded(&["s01 AC AC", "s02 AC AC"]);
    let interrupted = interrupted_regrade(&class, class.clone(), no_options());
    assert_eq!(row_ids(&interrupted), ["s01"]);
    assert!(!interrupted.is_complete);
}

#[test]
fn a_second_interruption_keeps_the_zero_of_a_no_show_who_is_still_on_the_roster() {
    let mut first = graded(&["s01 AC AC", "s02 NS NS", "s03 NS NS"]);
    first.is_complete = false;

    let download = graded(&["s01 AC AC"]);
    let second = interrupted_regrade(&first, download, with_roster("id\ns01\ns02\n"));
    assert_eq!(row_ids(&second), ["s01", "s02"]);
}

#[test]
fn a_full_grading_replaces_interrupted_results_and_is_complete() {
    let mut interrupted = graded(&["s01 AC AC"]);
    interrupted.is_complete = false;

    let results = regrade(&interrupted, graded(&["s02 AC AC"]), no_options());
    assert_eq!(row_ids(&results), ["s02"]);
    assert!(results.is_complete);
}

#[test]
fn grading_one_student_leaves_the_results_as_complete_as_they_were() {
    for was_complete in [true, false] {
        let mut first = graded(&["s01 AC AC", "s02 AC AC"]);
        first.is_complete = was_complete;
        let second = regrade(&first, graded(&["s01 AC AC"]), only("s01"));
        assert_eq!(second.is_complete, was_complete);
    }
}

// Students who are not graded this time

#[test]
fn a_student_who_keeps_their_row_is_not_ungraded() {
    let class = graded(&["s01 AC AC", "s02 AC AC"]);
    let results = regrade(&class, class.clone(), only("s01"));
    assert!(results.ungraded_ids.is_empty());
    assert!(results.owners_without_row.is_empty());
}

#[test]
fn a_new_student_who_is_not_graded_is_remembered_as_ungraded() {
    let download = graded(&["s01 AC AC", "s02 AC AC"]);
    let results = regrade(&graded(&["s01 AC AC"]), download, only("s01"));
    assert_eq!(Vec::from_iter(&results.ungraded_ids), ["s02"]);
}

#[test]
fn a_no_show_whose_work_was_seen_but_not_graded_loses_their_zero() {
    let first = graded(&["s01 AC AC", "s02 NS NS"]);
    let second = regrade(&first, graded(&["s01 AC AC", "s02 AC AC"]), only("s01"));

    let options = with_roster("id\ns01\ns02\n");
    let (third, warnings) = regrade_with_warnings(&second, graded(&["s01 AC AC"]), options);
    assert_eq!(row_ids(&third), ["s01"]);
    assert_only_warning_contains(&warnings, "no row and no zero");
}

// Teams

#[test]
fn without_a_roster_a_team_keeps_its_earlier_members() {
    let first = graded_team("t1", &["s01", "s02"]);
    let second = regrade(&first, graded(&["t1 AC AC"]), no_options());
    assert_eq!(member_ids(&second.rows[0]), ["s01", "s02"]);
}

#[test]
fn the_members_that_a_download_gives_replace_the_earlier_members() {
    let first = graded_team("t1", &["s01", "s02"]);
    let second = regrade(&first, graded_team("t1", &["s01", "s03"]), no_options());
    assert_eq!(member_ids(&second.rows[0]), ["s01", "s03"]);
}

#[test]
fn a_team_that_the_roster_no_longer_lists_has_no_members() {
    let first = graded_team("t1", &["s01", "s02"]);
    let download = graded(&["t1 WA WA", "t2 AC AC"]);
    let second = regrade(&first, download, with_roster("id,group\ns01,t2\ns02,t2\n"));
    assert!(member_ids(&second.rows[0]).is_empty());
    assert_eq!(member_ids(&second.rows[1]), ["s01", "s02"]);
}

#[test]
fn a_team_in_the_download_is_not_missing_because_a_member_left_it() {
    let first = graded_team("t1", &["s01", "s02", "s03"]);
    let options = with_roster("id,group\ns01,t1\ns02,t1\ns03,t2\n");
    let (_, warnings) = regrade_with_warnings(&first, graded(&["t1 AC AC"]), options);
    assert!(!warnings.concat().contains("not in this download"));
}

#[test]
fn a_kept_team_that_is_not_on_the_roster_keeps_its_members() {
    let mut first = graded(&["s01 AC AC", "t1 AC AC"]);
    first.rows[1].owner.set_members(people(&["s03", "s04"]));

    // The download lacks s01, so the earlier rows are kept.
    let options = with_roster("id\ns01\ns02\n");
    let second = regrade(&first, graded(&["s02 AC AC"]), options);
    assert_eq!(row_ids(&second), ["s01", "s02", "t1"]);
    assert_eq!(member_ids(&second.rows[2]), ["s03", "s04"]);
}

// New overrides

#[test]
fn an_override_reaches_a_student_who_keeps_their_row() {
    let class = graded(&["s01 WA WA", "s02 WA WA", "s03 WA WA"]);
    let results = regrade(&class, class.clone(), giving_forty_to("s03", only("s02")));
    assert_eq!(scores(&results), [Some(0.0), Some(0.0), Some(40.0)]);
}

#[test]
fn an_override_for_a_member_reaches_a_team_whose_id_has_changed() {
    let first = graded_team("t1", &["s01", "s02"]);
    let download = graded_team("t2", &["s01", "s02"]);
    let second = regrade(&first, download, giving_forty_to("s01", no_options()));
    assert_eq!(scores(&second), [Some(40.0)]);
}

#[test]
fn an_override_for_an_id_that_has_changed_hands_reaches_its_present_owner() {
    // The team's submission has the id of the member who uploaded it, who is now s02.
    let mut first = graded(&["s01 AC AC", "s02 WA WA"]);
    first.rows[0].owner.origin.name = Some("Reds".to_owned());
    let mut download = graded_team("s02", &["s01", "s02"]);
    download.rows[0].owner.origin.name = Some("Reds".to_owned());

    let second = regrade(&first, download, giving_forty_to("s02", no_options()));
    assert_eq!(scores(&second), [Some(40.0)]);
}

// Hidden cases and other settings

#[test]
fn a_full_grading_drops_the_settings_that_the_command_leaves_out() {
    let mut first = graded(&["s01 AC AC"]);
    first.terms.scheme.late_penalty = 20.0;
    first.terms.reveals_hidden_cases = true;
    first.rows[0].is_revealed = true;

    let second = regrade(&first, graded(&["s01 AC AC"]), no_options());
    assert_eq!(second.terms.scheme, graded(&[]).terms.scheme);
    assert!(!second.terms.reveals_hidden_cases);
    assert!(!second.rows[0].is_revealed);
}

#[test]
fn revealing_to_the_class_is_recorded_for_the_class_and_not_for_each_student() {
    let class = graded(&["s01 AC AC"]);
    let (results, warnings) = regrade_with_warnings(&class, class.clone(), revealing(no_options()));
    assert!(results.terms.reveals_hidden_cases);
    assert!(!results.rows[0].is_revealed);
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn grading_one_student_without_reveal_leaves_their_hidden_cases_as_they_were() {
    for was_revealed in [true, false] {
        let mut first = graded(&["s01 AC WA"]);
        first.rows[0].is_revealed = was_revealed;
        let second = regrade(&first, graded(&["s01 AC WA"]), only("s01"));
        assert_eq!(second.rows[0].is_revealed, was_revealed);
    }
}

#[test]
fn a_late_download_keeps_the_hidden_cases_revealed_and_says_so() {
    let mut first = graded(&["s01 AC AC"]);
    first.terms.reveals_hidden_cases = true;

    let options = with_roster("id\ns01\ns02\n");
    let (second, warnings) = regrade_with_warnings(&first, graded(&["s02 AC AC"]), options);
    assert!(second.terms.reveals_hidden_cases);
    assert!(warnings.concat().contains("the hidden cases stay revealed"));
}

#[test]
fn a_row_records_its_arguments_only_if_they_differ_from_those_of_the_class() {
    let mut first = graded(&["s01 AC AC"]);
    first.terms.grading_arguments = vec!["download.zip".to_owned()];
    let mut late = graded(&["s01 AC AC"]);
    late.terms.grading_arguments = vec!["late.zip".to_owned()];

    let alone_from_late = regrade(&first, late.clone(), only("s01"));
    assert_eq!(alone_from_late.terms.grading_arguments, ["download.zip"]);
    assert_eq!(alone_from_late.rows[0].grading_arguments, ["late.zip"]);

    let alone_as_before = regrade(&first, first.clone(), only("s01"));
    assert!(alone_as_before.rows[0].grading_arguments.is_empty());

    let all_from_late = regrade(&first, late, no_options());
    assert!(all_from_late.rows[0].grading_arguments.is_empty());
}

// Times of handing in

#[test]
fn a_time_in_the_download_replaces_the_earlier_time() {
    let mut first = graded(&["s01 AC AC"]);
    first.rows[0].arrival = handed_in_at("2026-03-01 09:00");
    let mut download = graded(&["s01 AC AC"]);
    download.rows[0].arrival = handed_in_at("2026-03-02 09:00");

    let second = regrade(&first, download, no_options());
    assert_eq!(second.rows[0].arrival, handed_in_at("2026-03-02 09:00"));
}

#[test]
fn the_earlier_time_is_dropped_if_the_roster_grants_an_unreadable_extension() {
    // With the time but without the extension, the student would be penalised as late.
    let mut download = graded(&["11 AC AC"]);
    download.rows[0].owner.origin.layout = Layout::Moodle;
    let mut first = download.clone();
    first.rows[0].arrival = handed_in_at("2026-03-02 09:00");
    let roster = "Identifier,Full name,Status,Last modified (submission)\n\
                  Participant 11,S One,Extension granted until: week 12,2026-03-02 09:00\n";

    let second = regrade(&first, download, with_roster(roster));
    assert_eq!(second.rows[0].arrival.handed_in, None);
}

#[test]
fn a_judge_error_in_either_grading_does_not_count_as_changed_code() {
    let mut judged = graded(&["s01 AC AC"]);
    judged.rows[0].problems[0].program.code_hash = Some("hash".to_owned());
    let unjudged = graded(&["s01 JE JE"]);

    for (mut first, download) in [(judged.clone(), unjudged.clone()), (unjudged, judged)] {
        first.rows[0].arrival = handed_in_at("2026-03-02 09:00");
        let second = regrade(&first, download, no_options());
        assert_eq!(second.rows[0].arrival, first.rows[0].arrival);
    }
}

#[test]
fn changed_code_gives_no_warning_about_its_time_if_no_time_is_known() {
    let mut corrected = graded(&["s01 AC AC"]);
    corrected.rows[0].problems[0].program.code_hash = Some("corrected".to_owned());

    let (_, warnings) = regrade_with_warnings(&graded(&["s01 WA WA"]), corrected, only("s01"));
    assert!(warnings.is_empty(), "{warnings:?}");
}
