//! From the parts of `results.json` to the working types. Marks are not read, since they are made again.

use std::collections::BTreeMap;

use super::document::StoredResults;
use super::row::{StoredOverride, StoredRow};
use crate::marks::{Earned, Override, Replaced};
use crate::problem::ProblemLabel;
use crate::results::{
    Basis, Explanation, GradedProgram, Notes, ProblemResult, ProblemTerms, Row, Terms, Title,
};
use crate::submission::{Arrival, Owner};

pub fn terms(document: &StoredResults, problems: Vec<ProblemTerms>) -> Terms {
    Terms {
        title: title(document),
        scheme: document.settings.scheme(),
        has_roster: document.settings.roster,
        reveal: document.reveal,
        graded_from: document.graded_from.clone(),
        problems,
    }
}

pub fn problem_terms(document: &StoredResults, label: ProblemLabel, points: f64) -> ProblemTerms {
    let settings = &document.settings;
    ProblemTerms {
        label,
        points,
        title: title(document),
        // The first release had no field for this.
        is_interactive: document.interactive || settings.conditions.compare == "referee",
        cases: document.cases.clone(),
        cases_place: document.cases_place.clone(),
        basis: Basis {
            cases_hash: document.cases_hash.clone(),
            conditions: settings.conditions.clone(),
        },
        weighting: settings.weighting(),
        confinement: document.confinement.clone(),
    }
}

fn title(document: &StoredResults) -> Title {
    Title {
        name: document.problem.clone(),
        place: document.problem_place.clone(),
    }
}

/// What a row says of the submission as a whole, but for its notes.
pub fn row(stored: &StoredRow, problems: Vec<ProblemResult>) -> Row {
    let origin = stored.origin.clone().unwrap_or_default();
    // A team's name in the file is made from its members, who may change.
    let name = if origin.members.len() > 1 {
        origin.name.clone()
    } else {
        stored.name.clone()
    };
    Row {
        owner: Owner {
            id: stored.id.clone(),
            name,
            origin,
        },
        arrival: Arrival {
            is_flagged_late: stored.flagged_late.unwrap_or(stored.late),
            handed_in: stored.handed_in,
            extension: stored.extension,
        },
        notes: Notes::default(),
        graded_from: stored.graded_from.clone(),
        is_revealed: stored.reveal,
        is_empty: stored.empty,
        problems,
    }
}

pub fn notes(stored: &StoredRow) -> Notes {
    Notes {
        for_teacher: stored.notes.clone(),
        for_student: stored.student_notes.clone(),
    }
}

/// `advice` is the advice for the mistakes of the whole class.
pub fn problem_result(
    stored: &StoredRow,
    terms: &ProblemTerms,
    advice: &BTreeMap<String, String>,
) -> ProblemResult {
    let mut result = ProblemResult {
        label: terms.label.clone(),
        verdict: stored.verdict,
        message: stored.message.clone(),
        total: stored.total,
        cases: stored.cases.clone(),
        notes: notes(stored),
        doubts: stored.doubts.clone(),
        breaches: stored.breaches.clone(),
        lacks: stored.lacks.clone(),
        program: program(stored),
        explanation: explanation(stored, advice),
        ran_under: stored.ran_under.clone(),
        recorded_earnings: None,
    };
    result
        .doubts
        .retain(|doubt| !doubt.kind.is_recomputed_with_the_marks());
    if terms.weighting.division.is_none() {
        complete_from_first_release(&mut result, stored);
    }
    result
}

fn program(stored: &StoredRow) -> GradedProgram {
    GradedProgram {
        language: stored.language.clone(),
        entry: stored.entry.clone(),
        edition: stored.edition.clone(),
        code_hash: stored.code_hash.clone(),
        compiler_message: stored.compiler_message.clone(),
        sources: stored.sources.clone(),
    }
}

fn explanation(stored: &StoredRow, advice: &BTreeMap<String, String>) -> Explanation {
    let advice_for = |mistake: &String| Some((mistake.clone(), advice.get(mistake)?.clone()));
    Explanation {
        failure: stored.failure.clone(),
        smallest: stored.smallest.clone(),
        findings: stored.findings.clone(),
        mistakes: stored.mistakes.clone(),
        alternatives: stored.alternatives.clone(),
        advice: stored.mistakes.iter().filter_map(advice_for).collect(),
        written_for: stored.written_for.clone(),
        is_nondeterministic: stored.nondeterministic,
        behaviour: stored.behaviour.clone(),
        final_boards: stored.final_boards.clone(),
    }
}

/// The first release did not say which notes are the student's, nor how it divided the mark.
fn complete_from_first_release(result: &mut ProblemResult, stored: &StoredRow) {
    result.notes.for_student = stored.notes.clone();
    result
        .notes
        .for_student
        .retain(|note| note.starts_with("took") || note.starts_with("left out"));
    let share = if stored.wins.is_empty() {
        stored.points / stored.max_points
    } else {
        stored.computed_score.unwrap_or_default() / stored.max_score
    };
    result.recorded_earnings = Some(Earned {
        share,
        points: stored.points,
        max_points: stored.max_points,
        parts: stored.parts.clone(),
        wins: stored.wins.clone(),
    });
}

/// An override with those of its problems. One that waits has no row.
pub fn whole_override(stored: &StoredOverride, terms: &Terms, row: Option<&StoredRow>) -> Override {
    let mut whole = decision(stored, Some(terms.scheme.max_score), row);
    for (name, problem_override) in &stored.problems {
        let highest = terms
            .problem_named(name)
            .map(|problem| terms.worth_of(problem));
        let problem_row = row.and_then(|row| {
            row.problems
                .iter()
                .find(|inner| inner.problem.as_str() == name)
        });
        whole.problems.insert(
            name.clone(),
            decision(problem_override, highest, problem_row),
        );
    }
    whole
}

fn decision(stored: &StoredOverride, highest: Option<f64>, row: Option<&StoredRow>) -> Override {
    let mut decision = Override {
        score: stored.score,
        adjust: stored.adjust,
        out_of: highest,
        first_out_of: stored.first_out_of,
        comment: stored.comment.clone(),
        waive_late: stored.waive_late,
        due: stored.due,
        handed_in: stored.handed_in,
        ..Override::default()
    };
    if let Some(given) = stored.as_given {
        decision.score = given.score;
        decision.adjust = given.adjust;
        decision.out_of = Some(given.out_of);
    }
    // Only an edit to the file gives a score out of range.
    let range = 0.0..=decision.out_of.unwrap_or(f64::INFINITY);
    decision.score.take_if(|score| !range.contains(score));

    let recorded = stored.replaced.map(|replaced| replaced.computed_score);
    let computed = recorded.or(row.map(|row| row.computed_score));
    decision.replaced = computed
        .zip(highest.or(decision.out_of))
        .map(|(computed, out_of)| Replaced { computed, out_of });
    decision
}
