//! Converts the parts of `results.json` to the types that the rest of fleetgrade uses.
//!
//! The stored marks are not read, since marks are always computed again from the cases. Files from
//! fleetgrade's first release lack some fields, which are filled in here.
//!
//! The *terms* of a grading are its problems, cases and settings. A problem's *basis* is what its
//! results depend on: the cases, the limits and the settings. An *override* is a mark that the
//! teacher gave by hand. An *edition* of a problem is the same task with another format of input or
//! output.

use std::collections::BTreeMap;

use super::document::StoredResults;
use super::row::{StoredOverride, StoredRow};
use crate::marks::{EarlierMark, Earnings, Override};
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
        has_roster: document.settings.has_roster,
        reveals_hidden_cases: document.reveals_hidden_cases,
        grading_arguments: document.grading_arguments.clone(),
        remembered_flags: document.remembered_flags.clone(),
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
        // The first release marked an interactive problem only by `"compare": "referee"`.
        is_interactive: document.is_interactive || settings.conditions.compare == "referee",
        cases: document.cases.clone(),
        cases_folder_hash: document.cases_folder_hash.clone(),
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
        name: document.name.clone(),
        folder_hash: document.folder_hash.clone(),
    }
}

/// Reads what a row says about the submission as a whole.
///
/// The row's notes are left empty. If the assignment has a single problem, `problem_result` reads
/// the notes. If it has several problems, the caller fills them in.
pub fn row(stored: &StoredRow, problems: Vec<ProblemResult>) -> Row {
    let origin = stored.origin.clone().unwrap_or_default();
    // The origin is what the learning platform said about the owner. For a team, `stored.name` was
    // made from the members' names. The members may change, so the platform's name for the team is
    // read instead.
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
            hand_ins: stored.hand_ins.clone(),
            marking_key: stored.marking_key.clone(),
        },
        arrival: Arrival {
            // The platform's flag is stored only if it differs from `is_late`.
            is_flagged_late: stored.platform_late_flag.unwrap_or(stored.is_late),
            handed_in: stored.handed_in,
            extension: stored.extension,
            platform_due: stored.platform_due,
        },
        notes: Notes::default(),
        grading_arguments: stored.grading_arguments.clone(),
        is_revealed: stored.is_revealed,
        is_empty: stored.is_empty,
        problems,
    }
}

pub fn notes(stored: &StoredRow) -> Notes {
    Notes {
        for_teacher: stored.teacher_notes.clone(),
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
        case_count: stored.case_count,
        cases: stored.cases.clone(),
        notes: notes(stored),
        doubts: [&stored.doubts[..], &stored.checked_doubts].concat(),
        breaches: stored.breaches.clone(),
        missing_dependency: stored.missing_dependency.clone(),
        command_error: stored.command_error.clone(),
        program: program(stored),
        explanation: explanation(stored, advice),
        // This is set if the result was kept from an earlier grading, which had another basis.
        stale_basis: stored.stale_basis.clone(),
        // The points are computed again, so the stored points are not taken.
        recorded_earnings: None,
    };

    // A doubt is a reason for the teacher to look at a mark. Some kinds of doubt are worked out
    // whenever the marks are. Those kinds are dropped here, so that they do not appear twice.
    result
        .doubts
        .retain(|doubt| !doubt.kind.is_recomputed_with_the_marks());
    if terms.is_from_first_release() {
        complete_from_first_release(&mut result, stored);
    }
    result
}

fn program(stored: &StoredRow) -> GradedProgram {
    GradedProgram {
        language: stored.language.clone(),
        main_file: stored.main_file.clone(),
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
        public_failures: stored.public_failures.clone(),
        fails_when: stored.fails_when.clone(),
        smallest_failure: stored.smallest_failure.clone(),
        findings: stored.findings.clone(),
        mistakes: stored.mistakes.clone(),
        alternative_mistakes: stored.alternatives.clone(),
        advice,
        other_edition: stored.other_edition.clone(),
        is_nondeterministic: stored.is_nondeterministic,
        behaviour_hash: stored.behaviour_hash.clone(),
        final_boards: stored.final_boards.clone(),
    }
}

/// Fills in what the first release did not record: which notes are meant for the student, and how
/// the mark was divided among the cases. Without that division the points cannot be computed again,
/// so the stored points are taken as they are.
fn complete_from_first_release(result: &mut ProblemResult, stored: &StoredRow) {
    // Students were shown the notes about which of their files were taken or left out.
    result.notes.for_student = stored
        .teacher_notes
        .iter()
        .filter(|note| note.starts_with("took") || note.starts_with("left out"))
        .cloned()
        .collect();

    // In a game, part of the mark is earned by winning, and `points` leaves that part out. The
    // share of the mark must then come from `computed_score`, though that is rounded.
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

/// Reads the override for a whole submission, with the overrides for single problems inside it.
/// `row` is `None` for a student who has no row.
pub fn whole_override(stored: &StoredOverride, terms: &Terms, row: Option<&StoredRow>) -> Override {
    let mut teacher_override = single_override(stored, Some(terms.scheme.max_score), row);
    for (name, stored_for_problem) in &stored.problems {
        let max_score = terms.max_score_for_problem_named(name);
        let problem_row = row.and_then(|outer_row| nested_row(outer_row, name));
        let problem_override = single_override(stored_for_problem, max_score, problem_row);
        teacher_override
            .problems
            .insert(name.clone(), problem_override);
    }
    for (id, stored_for_member) in &stored.members {
        let member_override = single_override(stored_for_member, Some(terms.scheme.max_score), row);
        teacher_override.members.insert(id.clone(), member_override);
    }
    teacher_override
}

fn nested_row<'a>(row: &'a StoredRow, problem_name: &str) -> Option<&'a StoredRow> {
    row.problems
        .iter()
        .find(|nested| nested.problem_label.as_str() == problem_name)
}

/// Reads one override, without the overrides inside it. `max_score` is the maximum of the mark that
/// is overridden, or `None` if the override is for a problem that has been removed.
fn single_override(
    stored: &StoredOverride,
    max_score: Option<f64>,
    row: Option<&StoredRow>,
) -> Override {
    let mut teacher_override = Override {
        score: stored.score,
        adjustment: stored.adjust,
        max_score,
        earlier_max_score: stored.earlier_max_score,
        comment: stored.comment.clone(),
        waives_late_penalty: stored.waive_late,
        due: stored.due,
        handed_in: stored.handed_in,
        is_checked: stored.is_checked,
        checked_mark: stored.checked_mark,
        rubric_shares: stored.rubric_shares.clone(),
        ..Override::default()
    };
    // If the maximum score changed after the override was given, `stored.score` is a converted and
    // rounded number. The teacher's original numbers are then in `given_points`, and are used
    // instead because they are exact.
    if let Some(given) = stored.given_points {
        teacher_override.score = given.score;
        teacher_override.adjustment = given.adjust;
        teacher_override.max_score = Some(given.max_score);
    }

    // A score that is out of range can come only from an edit to the file, and is ignored.
    let valid_scores = 0.0..=teacher_override.max_score.unwrap_or(f64::INFINITY);
    if let Some(score) = teacher_override.score
        && !valid_scores.contains(&score)
    {
        teacher_override.score = None;
    }

    // A removed problem has no maximum now, so the maximum that the teacher used stands in for it.
    if let Some(known_max_score) = max_score.or(teacher_override.max_score) {
        teacher_override.replaced_mark = replaced_mark(stored, row, known_max_score);
    }
    teacher_override
}

/// The computed mark that the teacher's score replaced. That old mark is normally still in the row.
/// If a regrade has changed or removed the row, the old mark is stored with the override instead.
fn replaced_mark(
    stored: &StoredOverride,
    row: Option<&StoredRow>,
    max_score: f64,
) -> Option<EarlierMark> {
    let computed_score = match stored.replaced_mark {
        Some(recorded_mark) => recorded_mark.computed_score,
        None => row?.computed_score,
    };
    Some(EarlierMark {
        computed_score,
        max_score,
    })
}
