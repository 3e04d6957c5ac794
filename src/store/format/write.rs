//! From the working types to the parts of `results.json`.

use std::collections::BTreeMap;

use super::document::{StoredResults, StoredSettings};
use super::row::{GivenPoints, StoredOverride, StoredReplaced, StoredRow};
use crate::marks::{Mark, Override, Scheme};
use crate::results::{Marked, MarkedProblem, MarkedRow, ProblemTerms, Terms};
use crate::verdict::Verdict;

/// What one problem is graded on, with no rows.
pub fn problem_document(marked: &Marked, problem: &ProblemTerms) -> StoredResults {
    let scheme = Scheme {
        max_score: marked.terms.worth_of(problem),
        ..Scheme::default()
    };
    let results = marked.rows.iter().flat_map(|row| &row.facts.problems);
    let of_this_problem = results.filter(|result| result.label == problem.label);
    StoredResults {
        format: StoredResults::FORMAT,
        problem: problem.title.name.clone(),
        problem_place: problem.title.place.clone(),
        interactive: problem.is_interactive,
        cases_hash: problem.basis.cases_hash.clone(),
        cases_place: problem.cases_place.clone(),
        complete: true,
        reveal: marked.terms.reveal,
        settings: StoredSettings::new(
            &problem.basis.conditions,
            &scheme,
            &problem.weighting,
            false,
        ),
        confinement: problem.confinement.clone(),
        cases: problem.cases.clone(),
        advice: of_this_problem
            .flat_map(|result| result.explanation.advice.clone())
            .collect(),
        ..StoredResults::default()
    }
}

/// Adds what is about the grading as a whole to a document that says what was graded.
pub fn whole_document(
    graded: StoredResults,
    marked: &Marked,
    submissions: Vec<StoredRow>,
) -> StoredResults {
    let terms = marked.terms;
    let mut waiting_overrides = BTreeMap::new();
    for owner in &marked.results.absent {
        if let Some(decision) = marked.results.overrides.get(&owner.id) {
            waiting_overrides.insert(owner.id.clone(), whole_override(decision, terms, None));
        }
    }
    let settings = &graded.settings;
    StoredResults {
        format: StoredResults::FORMAT,
        problem: terms.title.name.clone(),
        problem_place: terms.title.place.clone(),
        complete: marked.results.is_complete,
        reveal: terms.reveal,
        graded_from: terms.graded_from.clone(),
        settings: StoredSettings::new(
            &settings.conditions,
            &terms.scheme,
            &settings.weighting(),
            terms.has_roster,
        ),
        submissions,
        waiting_overrides,
        absent: marked.results.absent.clone(),
        ungraded: marked.results.ungraded.clone(),
        ..graded
    }
}

/// What a submission did on one problem.
pub fn problem_row(row: &MarkedRow, problem: &MarkedProblem) -> StoredRow {
    let MarkedProblem {
        facts,
        earned,
        mark,
        ..
    } = problem;
    let program = facts.program.clone();
    let explanation = facts.explanation.clone();
    StoredRow {
        id: row.id().to_owned(),
        name: row.facts.owner.shown_name(),
        problem: facts.label.clone(),
        verdict: facts.verdict,
        score: mark.score,
        max_score: mark.highest,
        passed: facts.count(Verdict::Ac),
        total: facts.total,
        computed_score: mark.computed,
        points: earned.points,
        max_points: earned.max_points,
        late: row.facts.arrival.is_flagged_late,
        handed_in: row.facts.arrival.handed_in,
        extension: row.facts.arrival.extension,
        decision: mark
            .decision
            .as_ref()
            .map(|decision| stored_override(decision, Some(mark.highest), Some(mark))),
        message: facts.message.clone(),
        mistakes: explanation.mistakes,
        alternatives: explanation.alternatives,
        written_for: explanation.written_for,
        nondeterministic: explanation.is_nondeterministic,
        smallest: explanation.smallest,
        notes: facts.notes.for_teacher.clone(),
        student_notes: facts.notes.for_student.clone(),
        doubts: problem.doubts.clone(),
        breaches: facts.breaches.clone(),
        findings: explanation.findings,
        lacks: facts.lacks.clone(),
        ran_under: facts.ran_under.clone(),
        language: program.language,
        entry: program.entry,
        edition: program.edition,
        code_hash: program.code_hash,
        behaviour: explanation.behaviour,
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

/// Adds what is about the submission as a whole to a row that says what its programs did.
pub fn whole_row(graded: StoredRow, marked: &Marked, row: &MarkedRow) -> StoredRow {
    let MarkedRow {
        facts,
        mark,
        lateness,
        ..
    } = row;
    let was_flagged = facts.arrival.is_flagged_late;
    let decision = marked.results.overrides.get(row.id());
    StoredRow {
        id: row.id().to_owned(),
        name: facts.owner.shown_name(),
        verdict: facts.verdict(),
        score: mark.score,
        max_score: mark.highest,
        passed: facts.count(Verdict::Ac),
        total: facts.total(),
        computed_score: mark.computed,
        late: lateness.is_late,
        flagged_late: (was_flagged != lateness.is_late).then_some(was_flagged),
        handed_in: facts.arrival.handed_in,
        extension: facts.arrival.extension,
        days_late: lateness.days.unwrap_or(0),
        late_deduction: mark.late_deduction,
        origin: (facts.owner.origin != Default::default()).then(|| facts.owner.origin.clone()),
        decision: decision.map(|decision| whole_override(decision, marked.terms, Some(row))),
        reveal: facts.is_revealed,
        empty: facts.is_empty,
        message: facts.message(),
        notes: [&facts.notes.for_teacher[..], &graded.notes].concat(),
        student_notes: [&facts.notes.for_student[..], &graded.student_notes].concat(),
        doubts: row.doubts.clone(),
        graded_from: facts.graded_from.clone(),
        ..graded
    }
}

/// An override with those of its problems. One that waits has no row.
fn whole_override(decision: &Override, terms: &Terms, row: Option<&MarkedRow>) -> StoredOverride {
    let mut stored = stored_override(
        decision,
        Some(terms.scheme.max_score),
        row.map(|row| &row.mark),
    );
    for (name, problem_decision) in &decision.problems {
        let highest = terms
            .problem_named(name)
            .map(|problem| terms.worth_of(problem));
        let mark = row
            .and_then(|row| row.problem_named(name))
            .map(|problem| &problem.mark);
        stored.problems.insert(
            name.clone(),
            stored_override(problem_decision, highest, mark),
        );
    }
    stored
}

/// `highest` is `None` for a problem that is gone, and `mark` also for a student who has no row.
fn stored_override(
    decision: &Override,
    highest: Option<f64>,
    mark: Option<&Mark>,
) -> StoredOverride {
    let scaled = highest.map_or_else(|| decision.clone(), |highest| decision.on_scale(highest));
    // Where a row's own computed mark is what was replaced, nothing more needs to be said.
    let is_worth_recording = decision.score.is_some() && mark.is_none_or(Mark::has_outdated_score);
    let replaced = decision.replaced.filter(|_| is_worth_recording);
    let other_scale = decision
        .out_of
        .filter(|&out_of| Some(out_of) != highest && decision.changes_the_mark());
    StoredOverride {
        score: scaled.score,
        comment: scaled.comment,
        waive_late: scaled.waive_late,
        adjust: scaled.adjust,
        due: scaled.due,
        handed_in: scaled.handed_in,
        replaced: replaced.map(|replaced| StoredReplaced {
            computed_score: replaced.on_scale(scaled.out_of.unwrap_or(replaced.out_of)),
        }),
        as_given: other_scale.map(|out_of| GivenPoints {
            score: decision.score,
            adjust: decision.adjust,
            out_of,
        }),
        first_out_of: decision.first_out_of,
        problems: BTreeMap::new(),
    }
}
