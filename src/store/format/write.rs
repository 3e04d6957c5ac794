//! Converts results with their marks to the parts of `results.json`.
//!
//! Both the document and each student's row are built in two steps. A `problem_` function fills in
//! the fields about one problem, and a `whole_` function adds those about the whole assignment.

use std::collections::BTreeMap;

use super::document::{StoredResults, StoredSettings};
use super::row::{GivenPoints, StoredOverride, StoredReplaced, StoredRow};
use crate::marks::{Mark, Override, Scheme};
use crate::results::{MarkedProblem, MarkedResults, MarkedRow, ProblemTerms, Terms};
use crate::submission::Origin;
use crate::verdict::Verdict;

/// A document with the cases and the settings of one problem, and no rows.
pub fn problem_document(marked: &MarkedResults, problem: &ProblemTerms) -> StoredResults {
    let scheme = Scheme {
        max_score: marked.terms.max_score_for(problem),
        ..Scheme::default()
    };
    // A roster is recorded only for the whole assignment.
    let has_roster = false;

    let mut advice = BTreeMap::new();
    for result in marked.rows.iter().flat_map(|row| &row.facts.problems) {
        if result.label == problem.label {
            advice.extend(result.explanation.advice.clone());
        }
    }

    StoredResults {
        format: StoredResults::FORMAT,
        problem: problem.title.name.clone(),
        problem_place: problem.title.folder_hash.clone(),
        interactive: problem.is_interactive,
        cases_hash: problem.basis.cases_hash.clone(),
        cases_place: problem.cases_folder_hash.clone(),
        complete: true,
        reveal: marked.terms.reveals_hidden_cases,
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
    submissions: Vec<StoredRow>,
) -> StoredResults {
    let terms = marked.terms;
    let mut waiting_overrides = BTreeMap::new();
    for owner in &marked.results.owners_without_row {
        if let Some(teacher_override) = marked.results.overrides.get(&owner.id) {
            let stored = whole_override(teacher_override, terms, None);
            waiting_overrides.insert(owner.id.clone(), stored);
        }
    }

    let settings = &partial.settings;
    StoredResults {
        format: StoredResults::FORMAT,
        problem: terms.title.name.clone(),
        problem_place: terms.title.folder_hash.clone(),
        complete: marked.results.is_complete,
        reveal: terms.reveals_hidden_cases,
        graded_from: terms.grading_arguments.clone(),
        settings: StoredSettings::new(
            &settings.conditions,
            &terms.scheme,
            &settings.weighting(),
            terms.has_roster,
        ),
        submissions,
        waiting_overrides,
        absent: marked.results.owners_without_row.clone(),
        ungraded: marked.results.ungraded_ids.clone(),
        ..partial
    }
}

/// A row that says what a submission did on one problem.
pub fn problem_row(row: &MarkedRow, problem: &MarkedProblem) -> StoredRow {
    let MarkedProblem {
        result: facts,
        earnings: earned,
        mark,
        ..
    } = problem;
    let program = facts.program.clone();
    let explanation = facts.explanation.clone();
    let teacher_override = mark.teacher_override.as_ref();
    StoredRow {
        id: row.id().to_owned(),
        name: row.facts.owner.display_name(),
        problem: facts.label.clone(),
        verdict: facts.verdict,
        score: mark.score,
        max_score: mark.max_score,
        passed: facts.count_verdict(Verdict::Ac),
        total: facts.case_count,
        computed_score: mark.computed_score,
        points: earned.points,
        max_points: earned.max_points,
        late: row.facts.arrival.is_flagged_late,
        handed_in: row.facts.arrival.handed_in,
        extension: row.facts.arrival.extension,
        teacher_override: teacher_override
            .map(|part| single_override(part, Some(mark.max_score), Some(mark))),
        message: facts.message.clone(),
        mistakes: explanation.mistakes,
        alternatives: explanation.alternatives,
        written_for: explanation.other_edition,
        nondeterministic: explanation.is_nondeterministic,
        smallest: explanation.smallest,
        notes: facts.notes.for_teacher.clone(),
        student_notes: facts.notes.for_student.clone(),
        doubts: problem.doubts.clone(),
        breaches: facts.breaches.clone(),
        findings: explanation.findings,
        lacks: facts.missing_dependency.clone(),
        ran_under: facts.stale_basis.clone(),
        language: program.language,
        entry: program.main_file,
        edition: program.edition,
        code_hash: program.code_hash,
        behaviour: explanation.behaviour_hash,
        compiler_message: program.compiler_message,
        failure: explanation.failure,
        final_boards: explanation.final_boards,
        parts: earned.parts.clone(),
        wins: earned.wins.clone(),
        cases: facts.cases.clone(),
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
    let was_flagged = facts.arrival.is_flagged_late;
    let has_origin = facts.owner.origin != Origin::default();
    let teacher_override = marked.results.overrides.get(row.id());
    StoredRow {
        id: row.id().to_owned(),
        name: facts.owner.display_name(),
        verdict: facts.verdict(),
        score: mark.score,
        max_score: mark.max_score,
        passed: facts.count_verdict(Verdict::Ac),
        total: facts.case_count(),
        computed_score: mark.computed_score,
        late: lateness.is_late,
        flagged_late: (was_flagged != lateness.is_late).then_some(was_flagged),
        handed_in: facts.arrival.handed_in,
        extension: facts.arrival.extension,
        days_late: lateness.days.unwrap_or(0),
        late_deduction: mark.late_deduction,
        origin: has_origin.then(|| facts.owner.origin.clone()),
        teacher_override: teacher_override
            .map(|whole| whole_override(whole, marked.terms, Some(row))),
        reveal: facts.is_revealed,
        empty: facts.is_empty,
        message: facts.message(),
        notes: [facts.notes.for_teacher.clone(), partial.notes].concat(),
        student_notes: [facts.notes.for_student.clone(), partial.student_notes].concat(),
        doubts: row.doubts.clone(),
        graded_from: facts.grading_arguments.clone(),
        ..partial
    }
}

/// Converts an override together with its parts for single problems. `row` is `None` for a student
/// who has no row.
fn whole_override(whole: &Override, terms: &Terms, row: Option<&MarkedRow>) -> StoredOverride {
    let total_mark = row.map(|marked_row| &marked_row.mark);
    let mut stored = single_override(whole, Some(terms.scheme.max_score), total_mark);
    for (name, part) in &whole.problems {
        let highest = terms
            .problem_named(name)
            .map(|problem| terms.max_score_for(problem));
        let marked_problem = row.and_then(|marked_row| marked_row.problem_named(name));
        let mark = marked_problem.map(|problem| &problem.mark);
        stored
            .problems
            .insert(name.clone(), single_override(part, highest, mark));
    }
    stored
}

/// Converts an override without its parts. `highest` is the highest possible mark, or `None` if the
/// problem has been removed. `mark` is the mark that the override applies to, if there is one.
fn single_override(
    original: &Override,
    highest: Option<f64>,
    mark: Option<&Mark>,
) -> StoredOverride {
    let scaled = match highest {
        Some(highest) => original.scaled_to(highest),
        None => original.clone(),
    };
    let mut stored = StoredOverride {
        score: scaled.score,
        comment: scaled.comment,
        waive_late: scaled.waive_late,
        adjust: scaled.adjust,
        due: scaled.due,
        handed_in: scaled.handed_in,
        replaced: None,
        as_given: None,
        first_out_of: original.first_out_of,
        problems: BTreeMap::new(),
    };

    // The teacher's score replaces a computed mark. That mark is stored only if the row no longer
    // shows it.
    let row_shows_replaced_mark = mark.is_some_and(|present| !present.has_outdated_score());
    if let Some(replaced) = original.replaced
        && original.score.is_some()
        && !row_shows_replaced_mark
    {
        let out_of = scaled.out_of.unwrap_or(replaced.out_of);
        stored.replaced = Some(StoredReplaced {
            computed_score: replaced.scaled_to(out_of),
        });
    }

    // If the numbers were converted to another highest mark, the originals are stored too.
    if let Some(out_of) = original.out_of
        && Some(out_of) != highest
        && original.changes_the_mark()
    {
        stored.as_given = Some(GivenPoints {
            score: original.score,
            adjust: original.adjust,
            out_of,
        });
    }
    stored
}
