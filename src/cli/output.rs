//! Prints results in the format that `--format` asks for: a table, JSON or CSV.

use std::collections::BTreeMap;

use anyhow::Result;

use super::console::Console;
use super::flags::Format;
use crate::report::{self, News};
use crate::results::MarkedResults;
use crate::store::format::{to_document, to_printable_json};

/// Prints a grading's marks. `render_table` gives the text for the format `table`.
pub fn print_results(
    console: &Console,
    format: Format,
    marked_results: &MarkedResults,
    render_table: impl FnOnce(&MarkedResults) -> String,
) -> Result<()> {
    match format {
        Format::Table => console.print(&render_table(marked_results)),
        Format::Json => {
            // This is the same document that `results.json` holds.
            let document = to_document(marked_results);
            console.print_raw(to_printable_json(&document)?)
        }
        Format::Csv => console.print_raw(report::grades_csv(marked_results)?),
    }
}

/// Prints the marks of a class, or only the news if there are any.
pub fn print_marks(
    console: &Console,
    format: Option<Format>,
    marked_results: &MarkedResults,
    news: Option<&News>,
) -> Result<()> {
    if let Some(found) = news {
        return console.print(&found.table);
    }
    let chosen_format = format.unwrap_or(Format::Table);
    print_results(console, chosen_format, marked_results, report::marks_table)
}

/// Prints rows of text under their headings. In JSON, each row is an object keyed by the headings.
pub fn print_rows<const COLUMNS: usize>(
    console: &Console,
    format: Format,
    headings: [&str; COLUMNS],
    rows: &[[String; COLUMNS]],
) -> Result<()> {
    match format {
        Format::Table => console.print(&render_rows(headings, rows)),
        Format::Csv => console.print_raw(report::write_csv(with_heading_row(headings, rows))?),
        Format::Json => {
            let mut objects = Vec::new();
            for row in rows {
                let cells_by_heading: BTreeMap<_, _> = headings.iter().zip(row).collect();
                objects.push(cells_by_heading);
            }
            console.print_raw(to_printable_json(&objects)?)
        }
    }
}

/// Lays out rows of text under their headings, in aligned columns.
pub fn render_rows<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: &[[String; COLUMNS]],
) -> String {
    let right_aligned_columns = [];
    report::align_columns(&with_heading_row(headings, rows), &right_aligned_columns)
}

fn with_heading_row<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: &[[String; COLUMNS]],
) -> Vec<Vec<String>> {
    let heading_row = headings.map(str::to_owned).to_vec();
    let mut all_rows = vec![heading_row];
    for row in rows {
        all_rows.push(row.to_vec());
    }
    all_rows
}
