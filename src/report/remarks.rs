//! What the teacher should know about a grading beyond its marks.

use std::collections::BTreeMap;

use crate::grade::{Results, Row};
use crate::text;
use crate::verdict::Verdict;

fn ids(rows: &[&Row]) -> String {
    text::list(rows.iter().map(|row| text::one_line(&row.id, 40)))
}

/// The gravest comes last, where it stays on the screen.
pub fn warnings(results: &Results) -> Vec<String> {
    let those = |keep: &dyn Fn(&Row) -> bool| -> Vec<&Row> {
        results.submissions.iter().filter(|row| keep(row)).collect()
    };
    let has = |row: &Row, verdict| row.cases.iter().any(|case| case.verdict == verdict);
    let misspaced = those(&|row| {
        results.settings.pe_credit < 1.0
            && has(row, Verdict::Pe)
            && row.cases.iter().all(|case| case.verdict <= Verdict::Pe)
    });
    let findings = [
        (
            those(&|row| row.diagnosis.nondeterministic),
            "gave different results on the same input",
            "A regrade may change such a mark.",
        ),
        (
            those(&|row| has(row, Verdict::Skip)),
            "timed out on the five smallest cases, and the rest were skipped",
            "--run-all runs them.",
        ),
        (
            misspaced,
            "lost marks to spacing or letter case alone (PE)",
            "--pe-credit 1 forgives that, and a fraction forgives part.",
        ),
        (
            those(&|row| row.diagnosis.written_for.is_some()),
            "lost marks for solving ANOTHER EDITION of the problem",
            "Grade again with --any-edition to mark each in the edition that it was written for.",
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

/// A line for each mark that differs between two gradings.
pub fn changes(earlier: &Results, results: &Results) -> Vec<String> {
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
    results.submissions.iter().chain(gone).filter_map(line).collect()
}
