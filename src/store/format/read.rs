//! Converts the parts of `results.json` to the types that the rest of fleetgrade uses.
//!
//! The stored marks are not read, since marks are always computed again from the cases. Files from
//! fleetgrade's first release lack some fields, which are filled in here.

use std::collections::BTreeMap;

use super::document::StoredResults;
use super::row::{StoredOverride, StoredRow};
use crate::marks::{Earnings, Override, ReplacedMark};
use crate::problem::ProblemLabel;
use crate::results::{
    Basis, Explanation, GradedProgram, Notes, ProblemResult, ProblemTerms, Row, Terms, Title,
};
use crate::submission::{Arrival, Owner};

/// Reads the settings of the whole assignment.
pub fn terms(document: &StoredResults, problems: Vec<ProblemTerms>) -> Terms {
    Terms {
        title: title(document),
        scheme: document.settings.scheme(),
        has_roster: document.settings.roster,
        reveals_hidden_cases: document.reveal,
        grading_arguments: document.graded_from.clone(),
        problems,
    }
}

/// Reads the cases and the settings of one problem.
pub fn problem_terms(document: &StoredResults, label: ProblemLabel, points: f64) -> ProblemTerms {
    let settings = &document.settings;
    ProblemTerms {
        label,
        points,
        title: title(document),
        // The first release had no `interactive` field, and named the comparison `referee` instead.
        is_interactive: document.interactive || settings.conditions.compare == "referee",
        cases: document.cases.clone(),
        cases_folder_hash: document.cases_place.clone(),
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
        folder_hash: document.problem_place.clone(),
    }
}

/// Reads what a row says about the submission as a whole. The notes are left empty, since with a
/// single problem they belong to its result.
pub fn row(stored: &StoredRow, problems: Vec<ProblemResult>) -> Row {
    let origin = stored.origin.clone().unwrap_or_default();
    // The stored name of a team is made from its members, who may change, so it is not read.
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
        grading_arguments: stored.graded_from.clone(),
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

/// Reads what a submission did on one problem. `advice` has the advice for each known mistake that
/// anybody in the class made, by the mistake's name.
pub fn problem_result(
    stored: &StoredRow,
    terms: &ProblemTerms,
    advice: &BTreeMap<String, String>,
) -> ProblemResult {
    let mut result = ProblemResult {
        label: terms.label.clone(),
        verdict: stored.verdict,
        message: stored.message.clone(),
        case_count: stored.total,
        cases: stored.cases.clone(),
        notes: notes(stored),
        doubts: stored.doubts.clone(),
        breaches: stored.breaches.clone(),
        missing_dependency: stored.lacks.clone(),
        program: program(stored),
        explanation: explanation(stored, advice),
        stale_basis: stored.ran_under.clone(),
        recorded_earnings: None,
    };

    result
        .doubts
        .retain(|doubt| !doubt.kind.is_recomputed_with_the_marks());
    let is_from_first_release = terms.weighting.division.is_none();
    if is_from_first_release {
        complete_from_first_release(&mut result, stored);
    }
    result
}

fn program(stored: &StoredRow) -> GradedProgram {
    GradedProgram {
        language: stored.language.clone(),
        main_file: stored.entry.clone(),
        edition: stored.edition.clone(),
        code_hash: stored.code_hash.clone(),
        compiler_message: stored.compiler_message.clone(),
        sources: stored.sources.clone(),
    }
}

fn explanation(stored: &StoredRow, class_advice: &BTreeMap<String, String>) -> Explanation {
    let mut advice = BTreeMap::new();
    for mistake in &stored.mistakes {
        if let Some(text) = class_advice.get(mistake) {
            advice.insert(mistake.clone(), text.clone());
        }
    }
    Explanation {
        failure: stored.failure.clone(),
        smallest: stored.smallest.clone(),
        findings: stored.findings.clone(),
        mistakes: stored.mistakes.clone(),
        alternatives: stored.alternatives.clone(),
        advice,
        other_edition: stored.written_for.clone(),
        is_nondeterministic: stored.nondeterministic,
        behaviour_hash: stored.behaviour.clone(),
        final_boards: stored.final_boards.clone(),
    }
}

/// Fills in what the first release did not record: which notes are meant for the student, and how
/// the mark was divided among the cases. Since the division is unknown, the stored points are
/// taken as they are.
fn complete_from_first_release(result: &mut ProblemResult, stored: &StoredRow) {
    // Students were shown the notes about which of their files were taken or left out.
    result.notes.for_student = stored
        .notes
        .iter()
        .filter(|note| note.starts_with("took") || note.starts_with("left out"))
        .cloned()
        .collect();

    // The stored points leave out what winning games earned. So if there were games, the share
    // must come from the stored mark, though that is rounded.
    let share = if stored.wins.is_empty() {
        stored.points / stored.max_points
    } else {
        stored.computed_score.unwrap_or_default() / stored.max_score
    };
    result.recorded_earnings = Some(Earnings {
        share,
        points: stored.points,
        max_points: stored.max_points,
        parts: stored.parts.clone(),
        wins: stored.wins.clone(),
    });
}

/// Reads an override together with its parts for single problems. `row` is `None` for a student who
/// has no row.
pub fn whole_override(stored: &StoredOverride, terms: &Terms, row: Option<&StoredRow>) -> Override {
    let mut whole = single_override(stored, Some(terms.scheme.max_score), row);
    for (name, stored_part) in &stored.problems {
        let problem = terms.problem_named(name);
        let highest = problem.map(|problem_terms| terms.max_score_for(problem_terms));
        let problem_row = row.and_then(|outer_row| nested_row(outer_row, name));
        let part = single_override(stored_part, highest, problem_row);
        whole.problems.insert(name.clone(), part);
    }
    whole
}

fn nested_row<'a>(row: &'a StoredRow, problem_name: &str) -> Option<&'a StoredRow> {
    row.problems
        .iter()
        .find(|nested| nested.problem.as_str() == problem_name)
}

/// Reads an override without its parts. `highest` is the highest mark that it applies to, which is
/// `None` if its problem has been removed.
fn single_override(
    stored: &StoredOverride,
    highest: Option<f64>,
    row: Option<&StoredRow>,
) -> Override {
    let mut teacher_override = Override {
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
    // The teacher's original numbers are more exact than the converted ones.
    if let Some(original) = stored.as_given {
        teacher_override.score = original.score;
        teacher_override.adjust = original.adjust;
        teacher_override.out_of = Some(original.out_of);
    }

    // A score that is out of range can come only from an edit to the file, and is ignored.
    let valid_scores = 0.0..=teacher_override.out_of.unwrap_or(f64::INFINITY);
    if teacher_override
        .score
        .is_some_and(|score| !valid_scores.contains(&score))
    {
        teacher_override.score = None;
    }

    if let Some(out_of) = highest.or(teacher_override.out_of) {
        teacher_override.replaced = replaced_mark(stored, row, out_of);
    }
    teacher_override
}

/// The computed mark that an override replaced. If the override records no such mark, this is the
/// computed mark of its row.
fn replaced_mark(
    stored: &StoredOverride,
    row: Option<&StoredRow>,
    out_of: f64,
) -> Option<ReplacedMark> {
    let computed = match stored.replaced {
        Some(replaced) => replaced.computed_score,
        None => row?.computed_score,
    };
    Some(ReplacedMark {
        computed_score: computed,
        out_of,
    })
}
