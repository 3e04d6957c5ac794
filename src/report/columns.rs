//! Lines up rows of text in columns, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::style::{self, STRONG, paint};

const COLUMN_GAP: &str = "  ";

/// Lays out a table whose first row holds the headings. The columns whose indices are in
/// `right_aligned` are aligned to the right. A column is left out if its heading and all its cells
/// are empty.
pub fn align_columns(rows: &[Vec<String>], right_aligned: &[usize]) -> String {
    let column_count = rows[0].len();
    let widths: Vec<usize> = (0..column_count)
        .map(|column| column_width(rows, column))
        .collect();

    let heading_line = align_row(&rows[0], &widths, right_aligned);
    let mut table = paint(STRONG, heading_line);
    table.push('\n');
    for row in &rows[1..] {
        table += &align_row(row, &widths, right_aligned);
        table.push('\n');
    }
    table
}

fn align_row(row: &[String], widths: &[usize], right_aligned: &[usize]) -> String {
    let mut padded_cells = Vec::new();
    for (column, cell) in row.iter().enumerate() {
        if widths[column] == 0 {
            continue;
        }
        let padding = " ".repeat(widths[column] - width_on_screen(cell));
        if right_aligned.contains(&column) {
            padded_cells.push(format!("{padding}{cell}"));
        } else {
            padded_cells.push(format!("{cell}{padding}"));
        }
    }
    padded_cells.join(COLUMN_GAP).trim_end().to_owned()
}

fn column_width(rows: &[Vec<String>], column: usize) -> usize {
    rows.iter()
        .map(|row| width_on_screen(&row[column]))
        .max()
        .unwrap_or(0)
}

/// The width of a cell, not counting its colour codes.
fn width_on_screen(cell: &str) -> usize {
    style::strip_styles(cell).width()
}
