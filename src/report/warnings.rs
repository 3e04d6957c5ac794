//! What the teacher should know about the marks before publishing them.
//!
//! A *doubt* is a reason to look at a submission's mark. It is *open* until the teacher gives the
//! submission a score or checks its mark. An *override* is a score, an adjustment or a comment from the teacher.

use std::collections::BTreeMap;

use super::by_hand::marking_warnings;
use super::concerns::{Concern, concerns_about_hand_ins};
use super::phrases::short_id;
use crate::results::{Doubt, MarkedResults, MarkedRow};
use crate::text;
use crate::verdict::Verdict;

/// Tells the teacher how to settle a doubt without changing a mark.
pub const HOW_TO_SETTLE_DOUBTS: &str = "If a mark in doubt is right as it is, write `yes` in the \
    column `checked` of your --overrides. That takes the student off this list until their mark \
    changes.";

/// Lists all warnings. The doubts matter most, so they come last, where they stay on the screen.
pub fn warnings(marked: &MarkedResults) -> Vec<String> {
    let mut warnings = warnings_without_doubts(marked);
    warnings.extend(doubt_warnings(&marked.rows));
    warnings
}

pub fn doubt_warnings(all_rows: &[MarkedRow]) -> Vec<String> {
    let mut warnings = Vec::new();
    let doubted_count = all_rows.iter().filter(|row| has_open_doubt(row)).count();
    if doubted_count > 0 {
        let marks = text::count(doubted_count, "mark");
        warnings.push(format!(
            "{marks} to look at before you publish. {HOW_TO_SETTLE_DOUBTS}"
        ));
    }
    for (doubt, rows) in rows_by_open_doubt(all_rows) {
        let submissions = text::count(rows.len(), "submission");
        let ids: Vec<String> = rows.iter().map(|row| short_id(row.id())).collect();
        warnings.push(format!(
            "[{}] {submissions} {}\n  Look at {}",
            doubt.kind,
            doubt.message,
            ids.join(", ")
        ));
    }
    warnings
}

/// Groups the submissions by their open doubts. A row is one submission's line in the results.
pub fn rows_by_open_doubt<'a>(
    rows: &'a [MarkedRow<'a>],
) -> BTreeMap<&'a Doubt, Vec<&'a MarkedRow<'a>>> {
    let mut groups: BTreeMap<&Doubt, Vec<&MarkedRow>> = BTreeMap::new();
    for row in rows {
        for doubt in row.open_doubts() {
            groups.entry(doubt).or_default().push(row);
        }
    }
    groups
}

/// Lists all the warnings that are not about doubts.
pub fn warnings_without_doubts(marked: &MarkedResults) -> Vec<String> {
    let mut warnings = missing_mark_warnings(marked);
    let hand_in_concerns = concerns_about_hand_ins(&marked.terms.scheme);
    for concern in concerns(marked).into_iter().chain(hand_in_concerns) {
        let rows: Vec<&MarkedRow> = marked
            .rows
            .iter()
            .filter(|row| (concern.applies_to)(row))
            .collect();
        if !rows.is_empty() {
            warnings.push(format!(
                "{} {}: {}. {}",
                text::count(rows.len(), "submission"),
                concern.description,
                list_ids(&rows),
                concern.remedy
            ));
        }
    }
    warnings.extend(unused_override_warnings(marked));
    warnings.extend(marking_warnings(marked));
    warnings.extend(no_public_case_warning(marked));
    warnings
}

/// Warns if some students are shown no input that they fail, because their problem has no public case.
fn no_public_case_warning(marked: &MarkedResults) -> Option<String> {
    let mut labels = Vec::new();
    for problem in marked.rows.iter().flat_map(|row| &row.problems) {
        let explanation = &problem.result.explanation;
        let is_shown_an_input = marked.terms.reveals_hidden_cases
            || explanation
                .smallest_failure
                .as_ref()
                .is_some_and(|smallest| smallest.shareable)
            || problem.terms.cases.iter().any(|case| case.public);
        let has_failed = explanation.failure.is_some() && problem.result.verdict != Verdict::Je;
        if has_failed && !is_shown_an_input {
            labels.push(problem.terms.label.as_str());
        }
    }
    labels.sort_unstable();
    labels.dedup();
    let which_cases = match labels[..] {
        [] => return None,
        [""] => String::new(),
        _ => format!(" of {}", text::list(labels)),
    };
    Some(format!(
        "no case{which_cases} is public, so the feedback shows no input to try. Start a name with \
         `sample`, as in `sample-1.in` or `test_sample_zero`, or use --reveal after the deadline."
    ))
}

fn concerns(marked: &MarkedResults) -> Vec<Concern> {
    // Lateness is unknown if the deadline is missing, or else if the submission's time is missing.
    // A time that names a time zone can only be compared with a deadline that names a zone too.
    let lateness_remedy = if marked.terms.scheme.due.is_none() {
        "Give the deadline with --due, and any time that the platform does not give under \
         `handed-in` in the overrides."
    } else {
        "Give the time under `handed-in` in the overrides, or Moodle's worksheet as --roster. A \
         time with a zone needs --zone, or a --due with a zone."
    };
    vec![
        Concern {
            applies_to: has_uncertain_late_penalty,
            description: "may be late by an unknown time, so the penalty for lateness cannot be \
                          applied in full",
            remedy: lateness_remedy,
        },
        Concern {
            applies_to: has_outdated_runs,
            description: "kept the runs of an earlier grading, on other cases or limits, or with \
                          other settings",
            remedy: "Grade them again to bring them up to date.",
        },
        Concern {
            applies_to: is_back_in_doubt,
            description: "came back on the list of doubts, since the mark that you checked has \
                          changed",
            remedy: "`report --overrides` confirms the new mark.",
        },
        Concern {
            // A row's `facts` say what the student's programs did.
            applies_to: |row| row.facts.is_nondeterministic(),
            description: "gave different results on the same input",
            remedy: "A regrade may change such a mark.",
        },
        Concern {
            applies_to: |row| row.facts.count_verdict(Verdict::Skip) > 0,
            description: "timed out on the five smallest cases, and the rest were skipped",
            remedy: "--run-all runs them.",
        },
    ]
}

pub fn has_open_doubt(row: &MarkedRow) -> bool {
    row.open_doubts().next().is_some()
}

/// Whether a submission has a doubt although the teacher checked an earlier mark of it.
fn is_back_in_doubt(row: &MarkedRow) -> bool {
    let has_changed_problem = row.problems.iter().any(|problem| {
        problem.mark.has_changed_since_check() && problem.open_doubts().next().is_some()
    });
    has_open_doubt(row) && (row.mark.has_changed_since_check() || has_changed_problem)
}

/// Whether it is unknown how late a submission is, and knowing that could change its mark.
fn has_uncertain_late_penalty(row: &MarkedRow) -> bool {
    let mut scores = row
        .mark
        .rubric
        .iter()
        .map(|part| part.score)
        .chain([row.mark.computed_score]);
    let has_points_to_lose = scores.any(|score| score > Some(0.0));
    row.lateness.is_in_doubt && has_points_to_lose && row.mark.teachers_score().is_none()
}

/// Whether some result was kept from an earlier grading, which had other cases or settings. The
/// cases and settings behind a result are its *basis*. A result has a `stale_basis` only if its
/// basis differs from the present one.
fn has_outdated_runs(row: &MarkedRow) -> bool {
    row.facts
        .problems
        .iter()
        .any(|result| result.stale_basis.is_some())
}

/// Gives a warning for each judge error (JE) that has left submissions without a mark. A judge
/// error is a failure that is not the student's fault, such as a missing compiler.
pub fn missing_mark_warnings(marked: &MarkedResults) -> Vec<String> {
    let mut rows_by_cause: BTreeMap<String, Vec<&MarkedRow>> = BTreeMap::new();
    for row in &marked.rows {
        if row.mark.is_unjudged() {
            rows_by_cause
                .entry(why_unmarked(row))
                .or_default()
                .push(row);
        }
    }
    rows_by_cause
        .into_iter()
        .map(|(cause, rows)| format!("no mark for {} (JE): {cause}", list_ids(&rows)))
        .collect()
}

/// Says why a submission has no mark, by quoting the message of its first problem without a score.
fn why_unmarked(row: &MarkedRow) -> String {
    let unmarked_problem = row
        .problems
        .iter()
        .find(|problem| problem.mark.score.is_none());
    match unmarked_problem {
        Some(problem) => problem.terms.label.prefix_message(&problem.result.message),
        None => String::new(),
    }
}

/// Warns of the overrides that change no mark, because their student or their problem is gone.
fn unused_override_warnings(marked: &MarkedResults) -> Vec<String> {
    let results = marked.results;
    let mut warnings = Vec::new();

    // These students have no submission in the results. Their overrides are kept, and "wait" until
    // a later grading gives the students a row.
    let absent_ids: Vec<String> = results
        .owners_without_row
        .iter()
        .filter(|owner| results.overrides.contains_key(&owner.id))
        .map(|owner| short_id(&owner.id))
        .collect();
    if !absent_ids.is_empty() {
        warnings.push(format!(
            "the overrides of these students wait, since they have no row: {}. If an id has \
             changed, give --overrides with the new one.",
            text::list(absent_ids)
        ));
    }

    for (id, teachers_override) in &results.overrides {
        for problem_name in teachers_override.problems.keys() {
            if marked.terms.problem_named(problem_name).is_none() {
                warnings.push(format!(
                    "the override of {} for {problem_name} does not apply, since no problem has \
                     that name now. If it was renamed, give --overrides with the new name.",
                    short_id(id)
                ));
            }
        }
    }
    warnings
}

fn list_ids(rows: &[&MarkedRow]) -> String {
    text::list(rows.iter().map(|row| short_id(row.id())))
}
