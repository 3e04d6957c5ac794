//! Draws game boards in plain characters, side by side and within 80 columns:
//!
//! ```text
//!    1  2  3
//! a  .  X  .
//! b  . [S] .
//! ```

use super::style::{FAINT, STRONG, indented_paragraph, paint, strip_styles};
use crate::problem::{Board, Picture};

/// The space to the left of each board.
const GAP: &str = "    ";

/// A wide cell leaves room for brackets around a highlighted cell. A narrow cell saves space.
/// Both widths are in characters.
const WIDE_CELL: usize = 3;
const NARROW_CELL: usize = 2;
/// Wide cells fit on a line only if all the boards together have at most this many columns.
const MAX_WIDE_COLUMNS: usize = 22;

/// Draws a picture's caption, and under it the picture's boards.
pub fn picture_text(picture: &Picture) -> String {
    let total_columns: usize = picture
        .boards
        .iter()
        .map(|board| board.column_labels.len())
        .sum();
    let cell_width = if total_columns <= MAX_WIDE_COLUMNS {
        WIDE_CELL
    } else {
        NARROW_CELL
    };

    let drawings: Vec<Vec<String>> = picture
        .boards
        .iter()
        .map(|board| draw_board(board, cell_width))
        .collect();
    let caption = indented_paragraph(&format!("{}:", picture.caption));
    caption + &side_by_side(&drawings)
}

/// Joins drawings, each of which is a list of lines, from left to right.
fn side_by_side(drawings: &[Vec<String>]) -> String {
    let height = drawings.iter().map(Vec::len).max().unwrap_or(0);

    let mut output = String::new();
    for line_index in 0..height {
        let mut joined_line = String::new();
        for drawing in drawings {
            let line = drawing.get(line_index).map_or("", String::as_str);
            let padding = " ".repeat(drawing_width(drawing) - visible_length(line));
            joined_line += &format!("{GAP}{line}{padding}");
        }
        output += joined_line.trim_end();
        output.push('\n');
    }
    output
}

fn drawing_width(lines: &[String]) -> usize {
    lines
        .iter()
        .map(|line| visible_length(line))
        .max()
        .unwrap_or(0)
}

/// The length of a line without its colour codes.
fn visible_length(line: &str) -> usize {
    strip_styles(line).len()
}

/// Draws one board as a list of lines: its title, its column labels, and its rows.
fn draw_board(board: &Board, cell_width: usize) -> Vec<String> {
    let row_label_width = board.row_labels.iter().map(String::len).max().unwrap_or(0);

    let mut lines = Vec::new();
    if !board.title.is_empty() {
        lines.push(board.title.clone());
    }

    let mut column_labels = " ".repeat(row_label_width);
    for label in &board.column_labels {
        column_labels += &fit_column_label(label, cell_width);
    }
    lines.push(paint(FAINT, column_labels));

    let labelled_rows = board.row_labels.iter().zip(&board.rows);
    for (row_index, (label, symbols)) in labelled_rows.enumerate() {
        let mut cells = draw_cells(symbols, cell_width);
        if let Some((highlighted_row, highlighted_column)) = board.highlighted_cell
            && highlighted_row == row_index
        {
            put_brackets_around(&mut cells, highlighted_column, cell_width);
        }
        let painted_label = paint(FAINT, format!("{label:>row_label_width$}"));
        lines.push(painted_label + cells.trim_end());
    }
    lines
}

/// Aligns a label to the right of its cell. A long label loses its start, so that a space remains
/// before it: `12` becomes `2` in a narrow cell.
fn fit_column_label(label: &str, cell_width: usize) -> String {
    let max_length = cell_width - 1;
    let excess_length = label.len().saturating_sub(max_length);
    let ending = &label[excess_length..];
    format!("{ending:>cell_width$}")
}

/// Puts each symbol at the right of its cell. A space at the end leaves room for a closing bracket.
fn draw_cells(symbols: &str, cell_width: usize) -> String {
    let mut cells = String::new();
    for symbol in symbols.chars() {
        cells += &format!("{symbol:>cell_width$}");
    }
    cells.push(' ');
    cells
}

/// Replaces the spaces on both sides of one cell's symbol with brackets.
fn put_brackets_around(cells: &mut String, column: usize, cell_width: usize) {
    // The symbol is the last character of its cell.
    let symbol_index = (column + 1) * cell_width - 1;
    let symbol = &cells[symbol_index..=symbol_index];
    let bracketed_symbol = paint(STRONG, format!("[{symbol}]"));

    let symbol_and_spaces = (symbol_index - 1)..=(symbol_index + 1);
    cells.replace_range(symbol_and_spaces, &bracketed_symbol);
}
