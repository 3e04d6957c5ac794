//! Tests what is written to `results.json`, and what is read back from it.

use super::{StoredResults, from_document, to_document, to_printable_json};
use crate::marks::{EarlierMark, Override, WinRecord};
use crate::problem::ProblemLabel;
use crate::results::examples::graded;
use crate::results::{Basis, MarkedResults, Results};
use crate::submission::{Owner, Person};
use crate::verdict::Verdict;

fn document_of(results: &Results) -> StoredResults {
    to_document(&MarkedResults::without_doubts(results))
}

fn saved_and_reopened(results: &Results) -> Results {
    let json = to_printable_json(&document_of(results)).unwrap();
    from_document(&serde_json::from_str(&json).unwrap())
}

/// The results of a lab whose problems `ex1` and `ex2` are worth one point each. The student `s01`
/// passes both cases of `ex1`, and one case of `ex2`.
fn graded_lab() -> Results {
    let mut lab = graded(&["s01 AC AC"]);
    let mut second = graded(&["s01 AC WA"]);
    lab.terms.problems.append(&mut second.terms.problems);
    lab.rows[0].problems.append(&mut second.rows[0].problems);
    for (index, name) in ["ex1", "ex2"].into_iter().enumerate() {
        lab.terms.problems[index].label = ProblemLabel::named(name);
        lab.rows[0].problems[index].label = ProblemLabel::named(name);
    }
    lab
}

/// A document as the first release wrote it, which did not say how the mark was divided.
fn first_release_document() -> StoredResults {
    let mut document = document_of(&graded(&["s01 AC WA"]));
    document.settings.division = None;
    document
}

/// The cases and limits of an earlier grading.
fn earlier_basis() -> Basis {
    Basis {
        cases_hash: "earlier cases".to_owned(),
        ..Basis::default()
    }
}

#[test]
fn every_control_character_is_escaped_but_the_layout_is_not() {
    assert_eq!(
        to_printable_json(&["\u{1B} \u{7F} \u{9B} £"]).unwrap(),
        "[\n  \"\\u001b \\u007f \\u009b £\"\n]\n"
    );
}

#[test]
fn a_problem_is_still_interactive_when_it_is_reopened() {
    let mut results = graded(&["s01 AC WA"]);
    results.terms.problems[0].is_interactive = true;
    assert!(saved_and_reopened(&results).terms.problems[0].is_interactive);
}

#[test]
fn a_student_keeps_a_name_that_did_not_come_from_the_platform() {
    let mut results = graded(&["s01 AC WA"]);
    results.rows[0].owner.name = Some("Student 01".to_owned());
    let reopened = saved_and_reopened(&results);
    assert_eq!(reopened.rows[0].owner.name.as_deref(), Some("Student 01"));
}

#[test]
fn a_team_is_reopened_with_the_platforms_name_for_it() {
    let mut results = graded(&["team1 AC WA"]);
    let team = &mut results.rows[0].owner;
    team.name = Some("Team 1".to_owned());
    team.origin.name = Some("Team 1".to_owned());
    for id in ["s01", "s02"] {
        team.origin.members.push(Person {
            ids: vec![id.to_owned()],
            ..Person::default()
        });
    }
    let reopened = saved_and_reopened(&results);
    assert_eq!(reopened.rows[0].owner.name.as_deref(), Some("Team 1"));
}

#[test]
fn a_note_for_the_student_is_kept_whatever_it_says() {
    let mut results = graded(&["s01 AC WA"]);
    let notes = &mut results.rows[0].problems[0].notes;
    notes.add_for_both("unpacked work.zip".to_owned());
    let reopened = saved_and_reopened(&results);
    assert_eq!(
        reopened.rows[0].problems[0].notes.for_student,
        ["unpacked work.zip"]
    );
}

#[test]
fn the_platforms_late_flag_is_stored_only_if_the_time_overrules_it() {
    let mut results = graded(&["s01 AC WA"]);
    results.rows[0].arrival.is_flagged_late = true;
    assert_eq!(document_of(&results).rows[0].platform_late_flag, None);

    results.terms.scheme.due = Some("2026-03-02 12:00".parse().unwrap());
    results.rows[0].arrival.handed_in = Some("2026-03-01 12:00".parse().unwrap());
    assert!(!document_of(&results).rows[0].is_late);
    assert!(saved_and_reopened(&results).rows[0].arrival.is_flagged_late);
}

#[test]
fn an_override_remembers_the_mark_it_replaced_after_a_regrade_changes_that_mark() {
    // The computed mark is now 50, but it was 0 when the teacher gave 30.
    let mut results = graded(&["s01 AC WA"]);
    let replaced_mark = Some(EarlierMark {
        computed_score: Some(0.0),
        max_score: 100.0,
    });
    let teacher_override = Override {
        score: Some(30.0),
        max_score: Some(100.0),
        replaced_mark,
        ..Override::default()
    };
    results.overrides.insert("s01".to_owned(), teacher_override);
    assert_eq!(
        saved_and_reopened(&results).overrides["s01"].replaced_mark,
        replaced_mark
    );
}

#[test]
fn a_comment_is_stored_without_any_earlier_mark_or_maximum() {
    // When the comment was given, the student had a row and marks were out of 10.
    let mut results = graded(&[]);
    results.owners_without_row.push(Owner::with_id("s01"));
    let comment_only = Override {
        comment: "See me".to_owned(),
        max_score: Some(10.0),
        replaced_mark: Some(EarlierMark {
            computed_score: Some(5.0),
            max_score: 10.0,
        }),
        ..Override::default()
    };
    results.overrides.insert("s01".to_owned(), comment_only);

    let stored = &document_of(&results).waiting_overrides["s01"];
    assert_eq!(stored.comment, "See me");
    assert_eq!(stored.replaced_mark, None);
    assert_eq!(stored.given_points, None);
}

#[test]
fn a_labs_row_adds_up_points_only_if_every_problem_was_judged() {
    let mut lab = graded_lab();
    assert_eq!(document_of(&lab).rows[0].points, 1.5);

    lab.rows[0].problems[1].verdict = Verdict::Je;
    assert_eq!(document_of(&lab).rows[0].points, 0.0);
}

#[test]
fn each_problem_of_a_lab_keeps_its_own_advice_about_a_mistake() {
    let mut lab = graded_lab();
    let advice_texts = ["Use a wider sum.", "Use a wider product."];
    for (result, text) in lab.rows[0].problems.iter_mut().zip(advice_texts) {
        let explanation = &mut result.explanation;
        explanation.mistakes.push("overflow".to_owned());
        explanation
            .advice
            .insert("overflow".to_owned(), text.to_owned());
    }

    let reopened = saved_and_reopened(&lab);
    for (result, text) in reopened.rows[0].problems.iter().zip(advice_texts) {
        assert_eq!(result.explanation.advice["overflow"], text);
    }
}

#[test]
fn a_labs_row_is_stale_if_one_of_its_problems_is() {
    let mut lab = graded_lab();
    assert!(document_of(&lab).rows[0].stale_basis.is_none());

    lab.rows[0].problems[1].stale_basis = Some(earlier_basis());
    assert!(document_of(&lab).rows[0].stale_basis.is_some());
}

#[test]
fn one_stale_problem_does_not_make_the_others_stale() {
    let mut lab = graded_lab();
    lab.rows[0].problems[1].stale_basis = Some(earlier_basis());
    let reopened = saved_and_reopened(&lab);
    assert_eq!(reopened.rows[0].problems[0].stale_basis, None);
    assert_eq!(
        reopened.rows[0].problems[1].stale_basis,
        Some(earlier_basis())
    );
}

#[test]
fn a_stale_row_of_an_earlier_release_is_stale_in_every_problem() {
    let mut document = document_of(&graded_lab());
    document.rows[0].stale_basis = Some(earlier_basis());
    for result in &from_document(&document).rows[0].problems {
        assert_eq!(result.stale_basis, Some(earlier_basis()));
    }
}

#[test]
fn a_problem_of_the_first_release_is_interactive_if_a_referee_judged_it() {
    let mut document = first_release_document();
    document.settings.conditions.compare = "referee".to_owned();
    assert!(from_document(&document).terms.problems[0].is_interactive);
}

#[test]
fn students_see_only_the_first_releases_notes_about_their_files() {
    let mut document = first_release_document();
    let notes = ["took main.c", "left out old.c", "same code as s02"];
    document.rows[0].teacher_notes = notes.map(str::to_owned).to_vec();
    assert_eq!(
        from_document(&document).rows[0].problems[0]
            .notes
            .for_student,
        ["took main.c", "left out old.c"]
    );
}

#[test]
fn a_mark_of_the_first_release_comes_from_its_points_and_not_from_its_rounded_score() {
    let mut document = first_release_document();
    let row = &mut document.rows[0];
    row.points = 1.0;
    row.max_points = 3.0;
    row.computed_score = Some(33.3);

    // The rounded score would give 333 on this scale.
    let mut results = from_document(&document);
    results.terms.scheme.max_score = 1000.0;
    let score = document_of(&results).rows[0].score.unwrap();
    assert!((score - 1000.0 / 3.0).abs() < 0.1, "{score}");
}

#[test]
fn a_game_of_the_first_release_keeps_the_part_of_its_mark_for_winning() {
    // The cases alone would give 50.
    let mut document = first_release_document();
    let row = &mut document.rows[0];
    row.computed_score = Some(60.0);
    row.wins.push(WinRecord {
        opponent: "random".to_owned(),
        won: 2,
        played: 2,
        rate: 1.0,
    });
    assert_eq!(
        document_of(&from_document(&document)).rows[0].score,
        Some(60.0)
    );
}
