//! What the teacher should know about a grading beyond its marks.

use std::collections::BTreeMap;

use serde_json::Value;

use super::doubts::grouped_doubts;
use crate::results::{self, Loss, Results, Row, TermChange};
use crate::submission::{Uncertainty, Unmatched};
use crate::text;
use crate::verdict::Verdict;

fn ids(rows: &[&Row]) -> String {
    text::list(rows.iter().map(|row| text::one_line(&row.id, 40)))
}

/// The doubts come last, where they stay on the screen.
pub fn warnings(results: &Results) -> Vec<String> {
    [warnings_of_marks(results), grouped_doubts(results)].concat()
}

pub(super) fn warnings_of_marks(results: &Results) -> Vec<String> {
    let those = |keep: &dyn Fn(&Row) -> bool| -> Vec<&Row> {
        results.submissions.iter().filter(|row| keep(row)).collect()
    };
    let has = |row: &Row, verdict| row.cases.iter().any(|case| case.verdict == verdict);
    let scheme = &results.settings.scheme;
    let has_a_mark_to_lose = |row: &Row| {
        row.computed_score > Some(0.0) && row.teacher.as_ref().is_none_or(|own| own.score.is_none())
    };
    let findings = [
        (
            those(&|row| has_a_mark_to_lose(row) && row.lateness(scheme).is_in_doubt),
            "may be late by an unknown time, so the penalty for lateness cannot be applied in full",
            match scheme.due {
                None => "Give the deadline with --due.",
                Some(_) => {
                    "The time comes from Moodle's worksheet as --roster, or from `handed-in` in the overrides; one with a zone needs a --due with a zone."
                }
            },
        ),
        (
            those(&|row| row.teacher.is_some() && results.ids().contains(&&*format!("{}+", row.id))),
            "got an override under a number that is also another student's",
            "If you meant that student, their id ends in `+`.",
        ),
        (
            those(&|row| row.ran_under.is_some()),
            "kept the runs of an earlier grading, on other cases or limits, or with other settings",
            "Grade without --only to bring them up to date.",
        ),
        (
            those(&|row| row.nondeterministic),
            "gave different results on the same input",
            "A regrade may change such a mark.",
        ),
        (
            those(&|row| has(row, Verdict::Skip)),
            "timed out on the five smallest cases, and the rest were skipped",
            "--run-all runs them.",
        ),
    ];
    let sentence = |(rows, what, remedy): (Vec<&Row>, &str, &str)| {
        (!rows.is_empty())
            .then(|| format!("{} {what}: {}. {remedy}", text::count(rows.len(), "submission"), ids(&rows)))
    };
    let mut unmarked: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    those(&|row| row.score.is_none())
        .into_iter()
        .for_each(|row| unmarked.entry(&row.message).or_default().push(row));
    let unmarked =
        unmarked.into_iter().map(|(cause, rows)| format!("no mark for {} (JE): {cause}", ids(&rows)));
    unmarked.chain(findings.into_iter().filter_map(sentence)).collect()
}

pub fn roster_warnings(unmatched: &Unmatched) -> Vec<String> {
    let all = |ids: &[String]| ids.iter().map(|id| text::one_line(id, 60)).collect::<Vec<_>>().join(", ");
    let mut warnings = Vec::new();
    if unmatched.lacks_header {
        warnings.push(
            "the roster has no heading such as `id` or `name`, so every row is read as an id and a name"
                .to_owned(),
        );
    }
    if !unmatched.strangers.is_empty() {
        warnings.push(format!("these submissions match nobody on the roster: {}", all(&unmatched.strangers)));
    }
    for (uncertainty, ids) in &unmatched.uncertain {
        let reason = match uncertainty {
            Uncertainty::Anonymous => "the download is anonymous, so nobody can tell who handed in",
            Uncertainty::Group => {
                "they may be in a group that handed in; a column `group` in the roster would tell"
            }
            Uncertainty::Likeness => {
                "a submission that matches nobody may be theirs; correct the roster's id or name"
            }
        };
        warnings.push(format!("these students get no row and no zero, since {reason}: {}", all(ids)));
    }
    warnings
}

/// A line for each mark that differs between two gradings.
pub fn changed_marks(earlier: &Results, results: &Results) -> String {
    let marks = |results: &'_ Results| -> BTreeMap<String, String> {
        let mark = |row: &Row| (row.id.clone(), row.score.map_or("no mark".to_owned(), text::number));
        results.submissions.iter().map(mark).collect()
    };
    let (before, after) = (marks(earlier), marks(results));
    let gone = earlier.submissions.iter().filter(|row| !after.contains_key(&row.id));
    let line = |row: &Row| {
        let [old, new] = [&before, &after].map(|marks| marks.get(&row.id).map_or("no row", String::as_str));
        (old != new).then(|| format!("{}: {old} -> {new}", text::one_line(&row.id, 40)))
    };
    let lines: Vec<String> = results.submissions.iter().chain(gone).filter_map(line).collect();
    if lines.is_empty() {
        return "no mark changed".to_owned();
    }
    format!("{} changed:\n  {}", text::count(lines.len(), "mark"), lines.join("\n  "))
}

/// A warning for each stored score that its runs do not give, as after an edit by hand.
pub fn edited_scores(stored: &Results, marked: &Results) -> Vec<String> {
    let warning = |(stored, marked): (&Row, &Row)| {
        let [written, right] =
            [stored, marked].map(|row| row.score.map_or("no mark".to_owned(), text::number));
        (written != right).then(|| {
            format!(
                "results.json gives {} {written}, and the reports give {right}, which comes from the runs. An edit \
                 there does not count; put your own marks in a file for --overrides",
                text::one_line(&stored.id, 40)
            )
        })
    };
    stored.submissions.iter().zip(&marked.submissions).filter_map(warning).collect()
}

pub fn term_text(TermChange { name, before, after }: &TermChange) -> String {
    let value = |value: &Value| match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::String(word) => word.clone(),
        _ => "none".to_owned(),
    };
    let flag = format!("{}{}", if name == "exit_code" { "" } else { "--" }, name.replace('_', "-"));
    match (name.as_str(), before, after) {
        ("division", ..) => "the earlier marks had other weights or groups".to_owned(),
        ("coursework_hash", ..) => "the earlier marks had other rules, provided files or problems".to_owned(),
        ("judge_hash", ..) => "the earlier marks had another checker or referee".to_owned(),
        ("languages_hash", ..) => "the earlier marks had other [languages]".to_owned(),
        ("wins", ..) => "the earlier marks had other [wins]".to_owned(),
        ("flat_time", Value::Null, _) => {
            "the earlier marks gave slower languages more time, and --time-limit does not".to_owned()
        }
        ("flat_time", ..) => {
            "the earlier marks had one --time-limit for every language, and these have not".to_owned()
        }
        (_, Value::Bool(_), _) => format!("the earlier marks had {flag}, and these have not"),
        (_, _, Value::Bool(_)) => format!("these marks have {flag}, and the earlier ones had not"),
        _ => format!("the earlier marks had {flag} {}, and these have {}", value(before), value(after)),
    }
}

/// What replacing the stored results would drop, if anything.
pub fn what_is_dropped(stored: &Results, results: &Results) -> Option<String> {
    if !results::is_same_problem(stored, results) {
        let name = stored.problem.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        return Some(format!(
            "the folder held the marks of another problem{name}, whose rows and overrides do not apply"
        ));
    }
    let Loss { rows, overrides } = results::loss(stored, results);
    let list = |ids: &[String]| text::list(ids.iter().map(|id| text::one_line(id, 40)));
    let mut dropped = Vec::new();
    if !rows.is_empty() {
        dropped.push(format!(
            "these students no longer have a row: {}; --only ID grades one student and keeps the others",
            list(&rows)
        ));
    }
    if !overrides.is_empty() {
        dropped.push(format!("the earlier overrides of {} are replaced", list(&overrides)));
    }
    (!dropped.is_empty()).then(|| dropped.join(", and "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn every_term_that_differs_is_named_with_its_flag() {
        let (mut earlier, mut later) = (graded(&[]), graded(&[]));
        (earlier.settings.scheme.max_score, earlier.settings.roster) = (10.0, true);
        later.settings.conditions.output_limit = Some(0.5);
        let texts: Vec<String> = results::changed_terms(&earlier, &later).iter().map(term_text).collect();
        assert_eq!(
            texts,
            [
                "the earlier marks had --max-score 10, and these have 100",
                "the earlier marks had --output-limit none, and these have 0.5",
                "the earlier marks had --roster, and these have not",
            ]
        );
    }

    #[test]
    fn changed_marks_include_rows_that_came_and_went() {
        let (earlier, later) = (graded(&["s01 AC WA", "s02 AC AC"]), graded(&["s01 AC AC", "s03 JE AC"]));
        let expected = "3 marks changed:\n  s01: 50 -> 100\n  s03: no row -> no mark\n  s02: 100 -> no row";
        assert_eq!(changed_marks(&earlier, &later), expected);
    }
}
