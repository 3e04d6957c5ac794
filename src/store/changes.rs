//! What differs between two gradings in one folder, in words for the teacher.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::counterparts::Counterparts;
use super::format::{StoredResults, StoredSettings};
use super::lineage::{is_same_assignment, most_answers_differ};
use crate::results::{Marked, ProblemTerms, Results, Terms};
use crate::submission::{Owner, successors};
use crate::text;
use crate::verdict::Verdict;

fn mark_text(score: Option<f64>) -> String {
    score.map_or("no mark".to_owned(), text::number)
}

/// For each earlier row, the position of the later row of the same person or team.
fn later_rows(earlier: &Results, later: &Results) -> Vec<Option<usize>> {
    let mut positions = successors(&earlier.owners(), &later.owners());
    positions.truncate(earlier.rows.len());
    positions
        .into_iter()
        .map(|position| position.filter(|&position| position < later.rows.len()))
        .collect()
}

/// A line for each mark that differs.
pub fn changed_marks(earlier: &Marked, later: &Marked) -> String {
    let positions = later_rows(earlier.results, later.results);
    let line =
        |id: &str, old: &str, new: &str| format!("{}: {old} -> {new}", text::one_line(id, 40));
    let mut lines = Vec::new();
    for (position, row) in later.rows.iter().enumerate() {
        let predecessor = positions
            .iter()
            .position(|later_position| *later_position == Some(position));
        let old = predecessor.map_or("no row".to_owned(), |old| {
            mark_text(earlier.rows[old].mark.score)
        });
        let new = mark_text(row.mark.score);
        if old != new {
            lines.push(line(row.id(), &old, &new));
        }
    }
    for (row, position) in earlier.rows.iter().zip(positions) {
        if position.is_none() {
            lines.push(line(row.id(), &mark_text(row.mark.score), "no row"));
        }
    }
    if lines.is_empty() {
        return "no mark changed".to_owned();
    }
    format!(
        "{} changed:\n  {}",
        text::count(lines.len(), "mark"),
        lines.join("\n  ")
    )
}

/// A warning for each stored score that its runs do not give, as after an edit by hand.
pub fn edited_scores(stored: &StoredResults, marked: &Marked) -> Vec<String> {
    let mut warnings = Vec::new();
    for (stored_row, row) in stored.submissions.iter().zip(&marked.rows) {
        let written = mark_text(stored_row.score);
        let right = mark_text(row.mark.score);
        if written != right {
            warnings.push(format!(
                "results.json gives {} {written}, and the reports give {right}, which comes from the runs. An edit \
                 there does not count; put your own marks in a file for --overrides",
                text::one_line(row.id(), 40)
            ));
        }
    }
    warnings
}

/// A warning for each term that differs. It names the problem, unless all of them changed in that way.
pub fn changed_terms(earlier: &Terms, later: &Terms) -> Vec<String> {
    let pairs = Counterparts::between(earlier, later).pairs();
    let by_problem: Vec<Vec<String>> = pairs
        .iter()
        .map(|(old, new)| changed_settings(earlier, old, later, new))
        .collect();
    let mut warnings = Vec::new();
    for ((_, problem), changes) in pairs.iter().zip(&by_problem) {
        for change in changes {
            let is_common = by_problem.iter().all(|others| others.contains(change));
            let warning = if is_common {
                change.clone()
            } else {
                problem.label.prefix(change)
            };
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    let has_same_problems =
        pairs.len() == earlier.problems.len() && pairs.len() == later.problems.len();
    if !has_same_problems || pairs.iter().any(|(old, new)| old.points != new.points) {
        warnings.push("the earlier marks had other problems, or other points for them".to_owned());
    }
    warnings
}

/// Goes by the fields of the JSON, so that none can be forgotten.
fn changed_settings(
    earlier: &Terms,
    old: &ProblemTerms,
    later: &Terms,
    new: &ProblemTerms,
) -> Vec<String> {
    let before = settings_by_name(earlier, old);
    let after = settings_by_name(later, new);
    let mut names: BTreeSet<&str> = before.keys().map(String::as_str).collect();
    if !earlier.is_from_first_release() {
        names.extend(after.keys().map(String::as_str));
    }
    // This hash covers the other too, and earlier releases did not record it.
    if !before.contains_key("recipe_hash")
        || before.get("coursework_hash") != after.get("coursework_hash")
    {
        names.remove("recipe_hash");
    }
    let mut changes = Vec::new();
    for name in names {
        let old_value = before.get(name).unwrap_or(&Value::Null);
        let new_value = after.get(name).unwrap_or(&Value::Null);
        if old_value != new_value {
            changes.push(term_text(name, old_value, new_value));
        }
    }
    changes
}

fn settings_by_name(terms: &Terms, problem: &ProblemTerms) -> Map<String, Value> {
    let settings = StoredSettings::new(
        &problem.basis.conditions,
        &terms.scheme,
        &problem.weighting,
        terms.has_roster,
    );
    match serde_json::to_value(settings) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// A value is null where it was not given.
fn term_text(name: &str, before: &Value, after: &Value) -> String {
    let value = |value: &Value| match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::String(word) => word.clone(),
        _ => "none".to_owned(),
    };
    let flag = format!(
        "{}{}",
        if name == "exit_code" { "" } else { "--" },
        name.replace('_', "-")
    );
    match (name, before, after) {
        ("division", ..) => "the earlier marks had other weights or groups".to_owned(),
        ("coursework_hash", ..) => {
            "the earlier marks had other rules, provided files or commands".to_owned()
        }
        ("recipe_hash", ..) => {
            "the earlier marks had other settings for what is handed in and built, such as `submit`"
                .to_owned()
        }
        ("judge_hash", ..) => "the earlier marks had another checker or referee".to_owned(),
        ("languages_hash", ..) => "the earlier marks had other [languages]".to_owned(),
        ("wins", ..) => "the earlier marks had other [wins]".to_owned(),
        ("flat_time", Value::Null, _) => {
            "the earlier marks gave slower languages more time, and --time-limit does not"
                .to_owned()
        }
        ("flat_time", ..) => {
            "the earlier marks had one --time-limit for every language, and these have not"
                .to_owned()
        }
        (_, Value::Bool(_), _) => format!("the earlier marks had {flag}, and these have not"),
        (_, _, Value::Bool(_)) => format!("these marks have {flag}, and the earlier ones had not"),
        _ => format!(
            "the earlier marks had {flag} {}, and these have {}",
            value(before),
            value(after)
        ),
    }
}

/// What replacing the stored results would drop, if anything.
pub fn what_is_dropped(stored: &Results, later: &Results) -> Option<String> {
    if !is_same_assignment(stored, &later.terms) {
        let name = stored
            .terms
            .title
            .name
            .as_ref()
            .map(|name| format!(" ({name})"))
            .unwrap_or_default();
        return Some(format!(
            "the folder held the marks of another problem{name}, whose rows and overrides do not apply"
        ));
    }
    let list =
        |owners: Vec<&Owner>| text::list(owners.iter().map(|owner| text::one_line(&owner.id, 40)));
    let counterparts = Counterparts::between(&stored.terms, &later.terms);
    let mut dropped = Vec::new();
    let without_a_row = lost_rows(stored, later);
    if !without_a_row.is_empty() {
        dropped.push(format!(
            "these students no longer have a row: {}; --only ID grades one student and keeps the others",
            list(without_a_row)
        ));
    }
    let emptied = lost_programs(stored, later, &counterparts);
    if !emptied.is_empty() {
        dropped.push(format!("these students had a program that their present submission lacks, which now counts as not handed in: {}", emptied.join(", ")));
    }
    let removed = counterparts.removed();
    if !removed.is_empty() {
        let names = text::list(removed.iter().map(|problem| problem.label.as_str()));
        dropped.push(format!("the marks for {names} no longer count"));
    }
    let is_rewritten = |(old, new): &(&ProblemTerms, &ProblemTerms)| {
        old.cases_place.is_none() && most_answers_differ(&old.cases, &new.cases)
    };
    // Earlier releases did not record the folder, which tells corrected answers from another problem.
    if !stored.overrides.is_empty() && counterparts.pairs().iter().any(is_rewritten) {
        dropped.push("most answers have changed; if this is another problem, the earlier overrides must not apply, so grade it into a new folder".to_owned());
    }
    let overruled = lost_overrides(stored, later, &counterparts);
    if !overruled.is_empty() {
        dropped.push(format!(
            "the earlier overrides of {} are replaced",
            list(overruled)
        ));
    }
    (!dropped.is_empty()).then(|| dropped.join(", and "))
}

fn lost_rows<'a>(stored: &'a Results, later: &Results) -> Vec<&'a Owner> {
    let pairs = stored.rows.iter().zip(later_rows(stored, later));
    pairs
        .filter(|(_, position)| position.is_none())
        .map(|(row, _)| &row.owner)
        .collect()
}

/// Each student whose work on a problem has given way to a submission without any, with that problem.
fn lost_programs(stored: &Results, later: &Results, counterparts: &Counterparts) -> Vec<String> {
    let mut lost = Vec::new();
    for (row, position) in stored.rows.iter().zip(later_rows(stored, later)) {
        let Some(later_row) = position.map(|position| &later.rows[position]) else {
            continue;
        };
        for (old, new) in counterparts.results_in_both(row, later_row) {
            if old.verdict != Verdict::Ns && new.verdict == Verdict::Ns {
                lost.push(text::one_line(&row.owner.id, 40) + &new.label.between(" (", ")"));
            }
        }
    }
    lost
}

fn lost_overrides<'a>(
    stored: &'a Results,
    later: &Results,
    counterparts: &Counterparts,
) -> Vec<&'a Owner> {
    let later_owners = later.owners();
    let mut lost = Vec::new();
    for (owner, successor) in stored
        .owners()
        .into_iter()
        .zip(successors(&stored.owners(), &later_owners))
    {
        let Some(decision) = stored.overrides.get(&owner.id) else {
            continue;
        };
        let later_decision =
            successor.and_then(|position| later.overrides.get(&later_owners[position].id));
        if !later_decision.is_some_and(|later_decision| {
            later_decision.includes(&counterparts.carry_override(decision))
        }) {
            lost.push(owner);
        }
    }
    lost
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks::Override;
    use crate::results::examples::graded;

    #[test]
    fn every_term_that_differs_is_named_with_its_flag() {
        let mut earlier = graded(&[]).terms;
        let mut later = earlier.clone();
        earlier.scheme.max_score = 10.0;
        earlier.has_roster = true;
        later.problems[0].basis.conditions.output_limit = Some(0.5);
        assert_eq!(
            changed_terms(&earlier, &later),
            [
                "the earlier marks had --max-score 10, and these have 100",
                "the earlier marks had --output-limit none, and these have 0.5",
                "the earlier marks had --roster, and these have not",
            ]
        );
    }

    #[test]
    fn changed_marks_include_rows_that_came_and_went() {
        let earlier = graded(&["s01 AC WA", "s02 AC AC"]);
        let later = graded(&["s01 AC AC", "s03 JE AC"]);
        let expected =
            "3 marks changed:\n  s01: 50 -> 100\n  s03: no row -> no mark\n  s02: 100 -> no row";
        assert_eq!(
            changed_marks(
                &Marked::without_doubts(&earlier),
                &Marked::without_doubts(&later)
            ),
            expected
        );
    }

    #[test]
    fn a_row_or_an_override_that_goes_is_dropped_and_a_mark_that_changes_is_not() {
        let mut stored = graded(&["s01 WA WA", "s02 WA WA"]);
        let better = graded(&["s01 AC AC", "s02 AC AC"]);
        assert_eq!(what_is_dropped(&stored, &better), None);
        assert!(
            what_is_dropped(&stored, &graded(&["s01 WA WA"]))
                .unwrap()
                .contains("no longer have a row: s02")
        );
        stored.overrides.insert(
            "s02".to_owned(),
            Override {
                score: Some(40.0),
                ..Override::default()
            },
        );
        assert_eq!(
            what_is_dropped(&stored, &better).unwrap(),
            "the earlier overrides of s02 are replaced"
        );
    }
}
