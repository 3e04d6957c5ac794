//! CSV.

use anyhow::Result;

use super::table::{all_mistake_names, win_rates};
use crate::results::{Marked, MarkedRow};
use crate::verdict::Verdict;
use crate::{sheet, text};

/// Every cell is one line of plain text, which no spreadsheet takes for a formula.
pub fn csv_of(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
        let safe = |cell: &String| {
            text::one_line(cell, 4000)
                .split(';')
                .map(sheet::inert)
                .collect::<Vec<_>>()
                .join(";")
        };
        writer.write_record(row.iter().map(safe))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

type Column = (&'static str, fn(&MarkedRow) -> String);

/// New columns go at the end, for the scripts that count them.
const COLUMNS: &[Column] = &[
    ("id", |row| row.id().to_owned()),
    ("name", |row| {
        row.facts.owner.shown_name().unwrap_or_default()
    }),
    ("verdict", |row| row.facts.verdict().to_string()),
    ("score", |row| number_or_nothing(row.mark.score)),
    ("max_score", |row| text::number(row.mark.highest)),
    ("passed", |row| row.facts.count(Verdict::Ac).to_string()),
    ("total", |row| row.facts.total().to_string()),
    ("skipped", |row| row.facts.count(Verdict::Skip).to_string()),
    ("computed_score", |row| number_or_nothing(row.mark.computed)),
    ("late", |row| {
        if row.lateness.is_late { "yes" } else { "" }.to_owned()
    }),
    ("comment", |row| row.mark.comment().replace('\n', " ")),
    ("mistakes", |row| all_mistake_names(row.facts)),
    ("first_failure", |row| {
        first_failure(row).unwrap_or_default()
    }),
    ("message", |row| row.facts.message()),
    ("notes", notes),
    ("edition", |row| {
        text::list(
            row.facts
                .problems
                .iter()
                .flat_map(|result| &result.program.edition),
        )
    }),
    ("wins", |row| win_rates(row.wins())),
    ("doubts", |row| {
        row.doubts
            .iter()
            .map(|doubt| doubt.kind.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }),
    ("cause", |row| {
        row.facts
            .findings()
            .next()
            .map(|finding| finding.cause.clone())
            .unwrap_or_default()
    }),
    ("days_late", |row| {
        row.lateness.days.unwrap_or(0).to_string()
    }),
    ("late_deduction", |row| {
        text::number(row.mark.late_deduction)
    }),
    ("points_added", |row| {
        text::number(row.mark.adjustment().max(0.0))
    }),
    ("points_taken", |row| {
        text::number((-row.mark.adjustment()).max(0.0))
    }),
];

pub fn grades_csv(marked: &Marked) -> Result<String> {
    let problem_columns = marked.terms.columns();
    let headings = COLUMNS
        .iter()
        .map(|(heading, _)| heading)
        .chain(&problem_columns);
    let mut lines = vec![headings.map(|&heading| heading.to_owned()).collect()];
    for row in &marked.rows {
        let mut cells: Vec<String> = COLUMNS.iter().map(|(_, cell)| cell(row)).collect();
        for name in &problem_columns {
            cells.push(number_or_nothing(
                row.problem_named(name)
                    .and_then(|problem| problem.mark.score),
            ));
        }
        lines.push(cells);
    }
    csv_of(lines)
}

fn number_or_nothing(score: Option<f64>) -> String {
    score.map(text::number).unwrap_or_default()
}

fn first_failure(row: &MarkedRow) -> Option<String> {
    let result = row.facts.deciding_problem()?;
    Some(
        result
            .label
            .qualify(&result.explanation.failure.as_ref()?.case),
    )
}

fn notes(row: &MarkedRow) -> String {
    let mut notes = row.facts.notes.for_teacher.clone();
    for result in &row.facts.problems {
        notes.extend(
            result
                .notes
                .for_teacher
                .iter()
                .map(|note| result.label.prefix(note)),
        );
    }
    notes.join(". ")
}
