//! What the teacher should know about the marks before publishing them.

use std::collections::BTreeMap;

use crate::results::{Doubt, Marked, MarkedRow};
use crate::text;
use crate::verdict::Verdict;

/// The doubts come last, where they stay on the screen.
pub fn warnings(marked: &Marked) -> Vec<String> {
    let mut warnings = warnings_of_marks(marked);
    for (doubt, rows) in doubt_groups(marked) {
        let ids: Vec<String> = rows
            .iter()
            .map(|row| text::one_line(row.id(), 40))
            .collect();
        let count = text::count(rows.len(), "submission");
        warnings.push(format!(
            "[{}] {count} {}\n  Look at {}",
            doubt.kind,
            doubt.message,
            ids.join(", ")
        ));
    }
    warnings
}

/// The rows that have each open doubt.
pub(super) fn doubt_groups<'m, 'a>(
    marked: &'m Marked<'a>,
) -> BTreeMap<&'m Doubt, Vec<&'m MarkedRow<'a>>> {
    let mut groups: BTreeMap<&Doubt, Vec<&MarkedRow>> = BTreeMap::new();
    for row in &marked.rows {
        for doubt in row.open_doubts() {
            groups.entry(doubt).or_default().push(row);
        }
    }
    groups
}

pub(super) fn warnings_of_marks(marked: &Marked) -> Vec<String> {
    let mut warnings = missing_marks(marked);
    let mut warn_of = |is_concerned: fn(&MarkedRow) -> bool, what: &str, remedy: &str| {
        let rows: Vec<&MarkedRow> = marked.rows.iter().filter(|row| is_concerned(row)).collect();
        if !rows.is_empty() {
            warnings.push(format!(
                "{} {what}: {}. {remedy}",
                text::count(rows.len(), "submission"),
                ids(&rows)
            ));
        }
    };
    warn_of(
        |row| {
            row.lateness.is_in_doubt
                && row.mark.computed > Some(0.0)
                && row.mark.teachers_score().is_none()
        },
        "may be late by an unknown time, so the penalty for lateness cannot be applied in full",
        match marked.terms.scheme.due {
            None => "Give the deadline with --due.",
            Some(_) => {
                "The time comes from Moodle's worksheet as --roster, or from `handed-in` in the overrides; one with a zone needs a --due with a zone."
            }
        },
    );
    warn_of(
        |row| {
            row.facts
                .problems
                .iter()
                .any(|result| result.ran_under.is_some())
        },
        "kept the runs of an earlier grading, on other cases or limits, or with other settings",
        "Grade them again to bring them up to date.",
    );
    warn_of(
        |row| row.facts.is_nondeterministic(),
        "gave different results on the same input",
        "A regrade may change such a mark.",
    );
    warn_of(
        |row| row.facts.count(Verdict::Skip) > 0,
        "timed out on the five smallest cases, and the rest were skipped",
        "--run-all runs them.",
    );
    warnings.extend(idle_overrides(marked));
    warnings
}

/// A warning for each reason why rows have no mark.
fn missing_marks(marked: &Marked) -> Vec<String> {
    let mut rows_by_cause: BTreeMap<String, Vec<&MarkedRow>> = BTreeMap::new();
    for row in marked.rows.iter().filter(|row| row.mark.score.is_none()) {
        // A problem that the teacher has marked is no longer the cause.
        let unmarked = row
            .problems
            .iter()
            .find(|problem| problem.mark.score.is_none());
        let cause = unmarked.map(|problem| problem.terms.label.prefix(&problem.facts.message));
        rows_by_cause
            .entry(cause.unwrap_or_default())
            .or_default()
            .push(row);
    }
    rows_by_cause
        .into_iter()
        .map(|(cause, rows)| format!("no mark for {} (JE): {cause}", ids(&rows)))
        .collect()
}

/// A warning for the overrides that change no mark, since their student or their problem is not here.
fn idle_overrides(marked: &Marked) -> Vec<String> {
    let results = marked.results;
    let mut warnings = Vec::new();
    let waiting = results
        .absent
        .iter()
        .filter(|owner| results.overrides.contains_key(&owner.id));
    let waiting = text::list(waiting.map(|owner| text::one_line(&owner.id, 40)));
    if !waiting.is_empty() {
        warnings.push(format!(
            "the overrides of these students wait, since they have no row: {waiting}. If an id has changed, \
             give --overrides with the new one."
        ));
    }
    for (id, decision) in &results.overrides {
        for name in decision
            .problems
            .keys()
            .filter(|name| marked.terms.problem_named(name).is_none())
        {
            warnings.push(format!(
                "the override of {} for {name} does not apply, since no problem has that name now. If it was \
                 renamed, give --overrides with the new name.",
                text::one_line(id, 40)
            ));
        }
    }
    warnings
}

fn ids(rows: &[&MarkedRow]) -> String {
    text::list(rows.iter().map(|row| text::one_line(row.id(), 40)))
}
