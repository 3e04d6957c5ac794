//! Converts results with their marks to the parts of `results.json`.
//!
//! The document and each student's row are both built in two steps. First `problem_document` or
//! `problem_row` fills in the fields about one problem. Then `whole_document` or `whole_row` adds
//! the fields about the whole assignment.
//!
//! The *terms* of a grading are its problems, cases and settings. A problem's *basis* is what its
//! results depend on: the cases, the limits and the settings. An *override* is a mark that the
//! teacher gave by hand.

use std::collections::BTreeMap;

use super::document::{StoredMarking, StoredResults, StoredSettings};
use super::row::{GivenPoints, StoredOverride, StoredReplaced, StoredRow};
use crate::marks::{EarlierMark, Mark, Override, Scheme};
use crate::results::{MarkedProblem, MarkedResults, MarkedRow, ProblemTerms, Terms};
use crate::submission::Origin;
use crate::verdict::Verdict;

/// A document with the cases and the settings of one problem, and no rows.
pub fn problem_document(marked: &MarkedResults, problem: &ProblemTerms) -> StoredResults {
    let scheme = Scheme {
        max_score: marked.terms.max_score_for(problem),
        ..Scheme::default()
    };
    // The roster and the late penalties belong to the whole assignment, so a problem's document
    // records neither.
    let has_roster = false;

    // The advice for each known mistake is stored once for the class, and not in every row.
    let mut advice = BTreeMap::new();
    for result in marked.rows.iter().flat_map(|row| &row.facts.problems) {
        if result.label == problem.label {
            advice.extend(result.explanation.advice.clone());
        }
    }

    StoredResults {
        format_version: StoredResults::FORMAT_VERSION,
        name: problem.title.name.clone(),
        folder_hash: problem.title.folder_hash.clone(),
        is_interactive: problem.is_interactive,
        cases_hash: problem.basis.cases_hash.clone(),
        cases_folder_hash: problem.cases_folder_hash.clone(),
        // This is a placeholder. `whole_document` records whether the grading was interrupted.
        is_complete: true,
        reveals_hidden_cases: marked.terms.reveals_hidden_cases,
        settings: StoredSettings::new(
            &problem.basis.conditions,
            &scheme,
            &problem.weighting,
            has_roster,
        ),
        confinement: problem.confinement.clone(),
        cases: problem.cases.clone(),
        advice,
        ..StoredResults::default()
    }
}

/// Completes `partial`, which has the cases and their settings, with the rows and the fields about
/// the whole assignment.
pub fn whole_document(
    partial: StoredResults,
    marked: &MarkedResults,
    rows: Vec<StoredRow>,
) -> StoredResults {
    let terms = marked.terms;
    // An override is normally stored in the student's row. If a student has no row now, their
    // override is kept at the top of the document, where it waits until they have a row again.
    let mut waiting_overrides = BTreeMap::new();
    for owner in &marked.results.owners_without_row {
        if let Some(teacher_override) = marked.results.overrides.get(&owner.id) {
            let no_row = None;
            let stored = whole_override(teacher_override, terms, no_row);
            waiting_overrides.insert(owner.id.clone(), stored);
        }
    }

    let partial_settings = &partial.settings;
    StoredResults {
        format_version: StoredResults::FORMAT_VERSION,
        name: terms.title.name.clone(),
        folder_hash: terms.title.folder_hash.clone(),
        is_complete: marked.results.is_complete,
        reveals_hidden_cases: terms.reveals_hidden_cases,
        grading_arguments: terms.grading_arguments.clone(),
        remembered_flags: terms.remembered_flags.clone(),
        settings: StoredSettings::new(
            &partial_settings.conditions,
            &terms.scheme,
            &partial_settings.weighting(),
            terms.has_roster,
        ),
        marking: Some(&marked.results.marking)
            .filter(|marking| marking.version > 0 || !terms.scheme.rubric.is_empty())
            .map(|marking| StoredMarking {
                id: marking.id.clone(),
                version: marking.version,
            }),
        rows,
        waiting_overrides,
        owners_without_row: marked.results.owners_without_row.clone(),
        ungraded_ids: marked.results.ungraded_ids.clone(),
        ..partial
    }
}

/// A row that says what a submission did on one problem.
pub fn problem_row(row: &MarkedRow, problem: &MarkedProblem) -> StoredRow {
    let MarkedProblem {
        result,
        earnings,
        mark,
        ..
    } = problem;
    let program = result.program.clone();
    let explanation = result.explanation.clone();
    let stored_override = combined_override(mark);
    StoredRow {
        id: row.id().to_owned(),
        name: row.facts.owner.display_name(),
        problem_label: result.label.clone(),
        verdict: result.verdict,
        score: mark.score,
        max_score: mark.max_score,
        passed_count: result.count_verdict(Verdict::Ac),
        case_count: result.case_count,
        computed_score: mark.computed_score,
        points: earnings.points,
        max_points: earnings.max_points,
        // For now this is only what the learning platform says. `whole_row` replaces it with
        // fleetgrade's own decision about lateness.
        is_late: row.facts.arrival.is_flagged_late,
        handed_in: row.facts.arrival.handed_in,
        extension: row.facts.arrival.extension,
        teacher_override: stored_override,
        message: result.message.clone(),
        mistakes: explanation.mistakes,
        // These are other mistakes that would explain the same failures.
        alternatives: explanation.alternative_mistakes,
        // An edition of a problem is the same task with another format of input or output. This
        // names the edition that the program solves, if that is not the assigned edition.
        other_edition: explanation.other_edition,
        is_nondeterministic: explanation.is_nondeterministic,
        smallest_failure: explanation.smallest_failure,
        teacher_notes: result.notes.for_teacher.clone(),
        student_notes: result.notes.for_student.clone(),
        doubts: problem.doubts.clone(),
        checked_doubts: problem.checked_doubts.clone(),
        breaches: result.breaches.clone(),
        findings: explanation.findings,
        missing_dependency: result.missing_dependency.clone(),
        command_error: result.command_error.clone(),
        // This is set if the result was kept from an earlier grading, which had another basis.
        stale_basis: result.stale_basis.clone(),
        language: program.language,
        main_file: program.main_file,
        // This is the edition that the program was graded against, under `--any-edition`.
        edition: program.edition,
        code_hash: program.code_hash,
        behaviour_hash: explanation.behaviour_hash,
        compiler_message: program.compiler_message,
        failure: explanation.failure,
        public_failures: explanation.public_failures,
        fails_when: explanation.fails_when,
        final_boards: explanation.final_boards,
        parts: earnings.parts.clone(),
        wins: earnings.wins.clone(),
        cases: result.cases.clone(),
        sources: program.sources,
        ..StoredRow::default()
    }
}

/// Completes `partial`, which says what the programs did, with the fields about the whole
/// submission.
pub fn whole_row(partial: StoredRow, marked: &MarkedResults, row: &MarkedRow) -> StoredRow {
    let MarkedRow {
        facts,
        mark,
        lateness,
        ..
    } = row;
    // The origin names the learning platform and the team. A submission in a plain folder has none.
    let has_origin = facts.owner.origin != Origin::default();
    let stored_override = marked
        .results
        .overrides
        .get(row.id())
        .map(|teacher_override| whole_override(teacher_override, marked.terms, Some(row)));
    StoredRow {
        id: row.id().to_owned(),
        name: facts.owner.display_name(),
        verdict: facts.verdict(),
        score: mark.score,
        max_score: mark.max_score,
        passed_count: facts.count_verdict(Verdict::Ac),
        case_count: facts.case_count(),
        computed_score: mark.computed_score,
        is_late: lateness.is_late,
        platform_late_flag: late_flag_to_store(row),
        handed_in: facts.arrival.handed_in,
        extension: facts.arrival.extension,
        platform_due: facts.arrival.platform_due,
        hand_ins: facts.owner.hand_ins.clone(),
        days_late: lateness.days.unwrap_or(0),
        late_deduction: mark.late_deduction,
        origin: has_origin.then(|| facts.owner.origin.clone()),
        teacher_override: stored_override,
        // This says whether the teacher revealed the hidden cases to this student.
        is_revealed: facts.is_revealed,
        is_empty: facts.is_empty,
        message: facts.message(),
        teacher_notes: [&facts.notes.for_teacher[..], &partial.teacher_notes].concat(),
        student_notes: [&facts.notes.for_student[..], &partial.student_notes].concat(),
        doubts: row.doubts.clone(),
        grading_arguments: facts.grading_arguments.clone(),
        ..with_marks_by_hand(partial, marked, row)
    }
}

fn with_marks_by_hand(partial: StoredRow, marked: &MarkedResults, row: &MarkedRow) -> StoredRow {
    let owner = &row.facts.owner;
    let entered = marked.results.entered_override(owner);
    let members = row.members.iter();
    StoredRow {
        marking_key: owner.marking_key.clone(),
        entered: entered.map(|decisions| whole_override(&decisions, marked.terms, Some(row))),
        rubric: row.mark.rubric.clone(),
        unmarked: row
            .mark
            .unmarked_parts()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        comments: row.by_hand.comments.clone(),
        changed_since_marked: row.by_hand.has_changed_code,
        markers: row.by_hand.markers.clone(),
        members: members
            .map(|(person, member_row)| (person.id().to_owned(), member_row.mark.score))
            .collect(),
        ..partial
    }
}

/// The decisions of all markers about a mark, as one override.
pub fn combined_override(mark: &Mark) -> Option<StoredOverride> {
    let decisions = mark.teacher_override.as_ref()?;
    Some(single_override(decisions, Some(mark.max_score), Some(mark)))
}

/// Whether the learning platform flagged the submission as late. The flag usually agrees with
/// fleetgrade's own decision, and is then left out of the file.
fn late_flag_to_store(row: &MarkedRow) -> Option<bool> {
    let platform_flag = row.facts.arrival.is_flagged_late;
    if platform_flag == row.lateness.is_late {
        None
    } else {
        Some(platform_flag)
    }
}

/// Converts the override for a whole submission, with the overrides for single problems inside it.
/// `row` is `None` for a student who has no row.
fn whole_override(
    teacher_override: &Override,
    terms: &Terms,
    row: Option<&MarkedRow>,
) -> StoredOverride {
    let total_mark = row.map(|marked_row| &marked_row.mark);
    let mut stored = single_override(teacher_override, Some(terms.scheme.max_score), total_mark);
    for (name, problem_override) in &teacher_override.problems {
        let max_score = terms.max_score_for_problem_named(name);
        let marked_problem = row.and_then(|marked_row| marked_row.problem_named(name));
        let mark = marked_problem.map(|problem| &problem.mark);
        let stored_for_problem = single_override(problem_override, max_score, mark);
        stored.problems.insert(name.clone(), stored_for_problem);
    }
    for (id, member_override) in &teacher_override.members {
        let stored_for_member =
            single_override(member_override, Some(terms.scheme.max_score), total_mark);
        stored.members.insert(id.clone(), stored_for_member);
    }
    stored
}

/// Converts one override, without the overrides inside it.
///
/// Its numbers are scaled to the present `max_score`, which is `None` if the problem has been
/// removed. `mark` is the mark that the override applies to, and is `None` if no row has that mark.
fn single_override(
    original: &Override,
    max_score: Option<f64>,
    mark: Option<&Mark>,
) -> StoredOverride {
    let scaled = match max_score {
        Some(max_score) => original.scaled_to(max_score),
        None => original.clone(),
    };
    StoredOverride {
        replaced_mark: replaced_mark_to_store(&scaled, mark),
        given_points: given_points_to_store(original, max_score),
        score: scaled.score,
        comment: scaled.comment,
        waive_late: scaled.waives_late_penalty,
        adjust: scaled.adjustment,
        due: scaled.due,
        handed_in: scaled.handed_in,
        earlier_max_score: original.earlier_max_score,
        is_checked: original.is_checked,
        checked_mark: checked_mark_to_store(original, mark),
        rubric_shares: original.rubric_shares.clone(),
        ..StoredOverride::default()
    }
}

/// When the teacher gives a score, fleetgrade remembers the computed mark that the score replaced.
/// Returns that old mark if it must be stored with the override. There is no need to store the old
/// mark while the row still shows it as its computed mark.
fn replaced_mark_to_store(
    teacher_override: &Override,
    mark: Option<&Mark>,
) -> Option<StoredReplaced> {
    let replaced_mark = teacher_override.replaced_mark?;
    // An override may give no score, and only a comment or an adjustment, for example.
    let gives_score = teacher_override.score.is_some();
    let row_shows_replaced_mark = match mark {
        // A regrade may have changed the row's computed mark.
        Some(present_mark) => !present_mark.has_changed_since_override(),
        // There is no row at all.
        None => false,
    };
    if !gives_score || row_shows_replaced_mark {
        return None;
    }

    let max_score = teacher_override
        .max_score
        .unwrap_or(replaced_mark.max_score);
    Some(StoredReplaced {
        computed_score: replaced_mark.scaled_to(max_score),
    })
}

/// The computed mark that the teacher checked. A new check is about the mark that the row has now.
fn checked_mark_to_store(teacher_override: &Override, mark: Option<&Mark>) -> Option<EarlierMark> {
    if !teacher_override.is_checked {
        return None;
    }
    let present_mark = mark.map(|mark| EarlierMark {
        computed_score: mark.computed_score,
        max_score: mark.max_score,
    });
    teacher_override.checked_mark.or(present_mark)
}

/// The score and the adjustment as the teacher gave them. They are stored only if the maximum score
/// has changed since, as when the teacher gave 8 out of 10 and marks are now out of 100.
fn given_points_to_store(
    original: &Override,
    present_max_score: Option<f64>,
) -> Option<GivenPoints> {
    let original_max_score = original.max_score?;
    let has_max_score_changed = present_max_score != Some(original_max_score);
    if has_max_score_changed && original.changes_the_mark() {
        Some(GivenPoints {
            score: original.score,
            adjust: original.adjustment,
            max_score: original_max_score,
        })
    } else {
        None
    }
}
