//! JSON and CSV.

use anyhow::Result;
use serde::Serialize;

use super::table::{mistake_names, win_rates};
use crate::results::{Results, Row};
use crate::verdict::Verdict;
use crate::{sheet, text};

/// JSON escapes only some control characters. This escapes them all, since it may go to a terminal.
pub fn json(value: &impl Serialize) -> Result<String> {
    let mut json = serde_json::to_string_pretty(value)?;
    let is_raw_control = |character: char| character.is_control() && character != '\n';
    if json.contains(is_raw_control) {
        let escaped =
            |c: char| if is_raw_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        json = json.chars().map(escaped).collect();
    }
    json.push('\n');
    Ok(json)
}

/// Every cell is one line of plain text, which no spreadsheet takes for a formula.
pub fn csv_of(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
        let safe = |cell: &String| {
            text::one_line(cell, 4000).split(';').map(sheet::inert).collect::<Vec<_>>().join(";")
        };
        writer.write_record(row.iter().map(safe))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

type Column = (&'static str, fn(&Row) -> String);

/// New columns go at the end, for the scripts that count them.
const COLUMNS: &[Column] = &[
    ("id", |row| row.id.clone()),
    ("name", |row| row.name.clone().unwrap_or_default()),
    ("verdict", |row| row.verdict.to_string()),
    ("score", |row| row.score.map(text::number).unwrap_or_default()),
    ("max_score", |row| text::number(row.max_score)),
    ("passed", |row| row.passed.to_string()),
    ("total", |row| row.total.to_string()),
    ("skipped", |row| row.cases.iter().filter(|case| case.verdict == Verdict::Skip).count().to_string()),
    ("computed_score", |row| row.computed_score.map(text::number).unwrap_or_default()),
    ("late", |row| if row.late { "yes" } else { "" }.to_owned()),
    ("comment", |row| {
        row.teacher.as_ref().map(|teacher| teacher.comment.replace('\n', " ")).unwrap_or_default()
    }),
    ("mistakes", mistake_names),
    ("first_failure", |row| row.failure.as_ref().map(|failure| failure.case.clone()).unwrap_or_default()),
    ("message", |row| row.message.clone()),
    ("notes", |row| row.notes.join(". ")),
    ("edition", |row| row.edition.clone().unwrap_or_default()),
    ("wins", win_rates),
    ("doubts", |row| row.doubts.iter().map(|doubt| doubt.kind.to_string()).collect::<Vec<_>>().join(" ")),
    ("cause", |row| row.findings.first().map(|finding| finding.cause.clone()).unwrap_or_default()),
    ("days_late", |row| row.days_late.to_string()),
    ("late_deduction", |row| text::number(row.late_deduction)),
    ("points_added", |row| text::number(row.adjustment().max(0.0))),
    ("points_taken", |row| text::number((-row.adjustment()).max(0.0))),
];

pub fn grades_csv(results: &Results) -> Result<String> {
    let problems = || results.problems.iter().map(|part| &part.name);
    let header = COLUMNS.iter().map(|(name, _)| (*name).to_owned()).chain(problems().cloned()).collect();
    let cells = |row: &Row| {
        let score = |name: &String| {
            row.problem_named(name).and_then(|own| own.score).map(text::number).unwrap_or_default()
        };
        COLUMNS.iter().map(|(_, cell)| cell(row)).chain(problems().map(score)).collect()
    };
    csv_of([header].into_iter().chain(results.submissions.iter().map(cells)))
}
