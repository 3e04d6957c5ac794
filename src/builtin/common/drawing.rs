//! Turns a grid of ASCII symbols into a labelled `Board`, which reports can show.

use std::ops::Range;

use super::grid::{Cell, Grid};
use crate::problem::Board;

const MAX_SHOWN_ROWS: usize = 26;
const MAX_SHOWN_COLUMNS: usize = 22;

/// The functions that name a row and a column, given its index.
#[derive(Clone, Copy)]
pub struct Labels {
    pub row: fn(usize) -> String,
    pub column: fn(usize) -> String,
}

pub fn number_from_zero(index: usize) -> String {
    index.to_string()
}

pub fn number_from_one(index: usize) -> String {
    (index + 1).to_string()
}

/// Draws a grid. If the grid is large, only a window around the highlighted cell is drawn, and the
/// title says which rows and columns the window has.
pub fn draw_board(title: &str, grid: &Grid<u8>, highlight: Option<Cell>, labels: Labels) -> Board {
    let centre = highlight.unwrap_or(Cell::TOP_LEFT);
    let shown_rows = window_around(centre.row, grid.rows, MAX_SHOWN_ROWS);
    let shown_columns = window_around(centre.column, grid.columns, MAX_SHOWN_COLUMNS);

    let mut title_parts = Vec::new();
    if !title.is_empty() {
        title_parts.push(title.to_owned());
    }
    if shown_rows.len() < grid.rows {
        let window = describe_window(&shown_rows, grid.rows, labels.row);
        title_parts.push(format!("rows {window}"));
    }
    if shown_columns.len() < grid.columns {
        let window = describe_window(&shown_columns, grid.columns, labels.column);
        title_parts.push(format!("columns {window}"));
    }

    let mut rows = Vec::new();
    for row in shown_rows.clone() {
        let symbols = &grid.row(row)[shown_columns.clone()];
        rows.push(String::from_utf8_lossy(symbols).into_owned());
    }

    // The highlight's position is counted from the top left of the part that is shown.
    let highlight_position = highlight.map(|cell| {
        let row = cell.row - shown_rows.start;
        let column = cell.column - shown_columns.start;
        (row, column)
    });

    Board {
        title: title_parts.join(", "),
        highlighted_cell: highlight_position,
        row_labels: shown_rows.map(labels.row).collect(),
        column_labels: shown_columns.map(labels.column).collect(),
        rows,
    }
}

/// Chooses at most `max_length` indices of `0..total`, as nearly centred on `centre` as possible.
fn window_around(centre: usize, total: usize, max_length: usize) -> Range<usize> {
    let centred_start = centre.saturating_sub(max_length / 2);
    let last_possible_start = total.saturating_sub(max_length);
    let start = centred_start.min(last_possible_start);
    let end = (start + max_length).min(total);
    start..end
}

/// Describes a window, as in "40 to 61 of 100".
fn describe_window(window: &Range<usize>, total: usize, label: fn(usize) -> String) -> String {
    let first = label(window.start);
    let last = label(window.end - 1);
    format!("{first} to {last} of {total}")
}
