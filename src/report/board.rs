//! Draws boards in plain characters, within 80 columns.

use super::style::{FAINT, STRONG, paint, plain};
use crate::problem::{Board, Picture};
use crate::text;

const GAP: &str = "    ";

pub fn picture_text(picture: &Picture) -> String {
    let columns: usize = picture
        .boards
        .iter()
        .map(|board| board.column_labels.len())
        .sum();
    // Brackets around the marked cell need a space on each side of it.
    let cell_width = if columns <= 22 { 3 } else { 2 };
    let boards: Vec<Vec<String>> = picture
        .boards
        .iter()
        .map(|board| lines(board, cell_width))
        .collect();
    let mut drawn = text::wrap(&format!("{}:", picture.caption), 2);
    for at in 0..boards.iter().map(Vec::len).max().unwrap_or(0) {
        let mut line = String::new();
        for board in &boards {
            let own = board.get(at).map_or("", String::as_str);
            let width = board
                .iter()
                .map(|line| plain(line).len())
                .max()
                .unwrap_or(0);
            line += &format!("{GAP}{own}{}", " ".repeat(width - plain(own).len()));
        }
        drawn += line.trim_end();
        drawn.push('\n');
    }
    drawn
}

fn lines(board: &Board, cell_width: usize) -> Vec<String> {
    let margin = board.row_labels.iter().map(String::len).max().unwrap_or(0);
    let label = |label: &String| {
        format!(
            "{:>cell_width$}",
            &label[label.len().saturating_sub(cell_width - 1)..]
        )
    };
    let ruler: String = board.column_labels.iter().map(label).collect();
    let mut lines: Vec<String> = Some(board.title.clone())
        .into_iter()
        .filter(|title| !title.is_empty())
        .collect();
    lines.push(paint(FAINT, format!("{:margin$}{ruler}", "")));
    for (row, (label, cells)) in board.row_labels.iter().zip(&board.rows).enumerate() {
        let mut line: String = cells
            .chars()
            .map(|cell| format!("{cell:>cell_width$}"))
            .collect::<String>()
            + " ";
        if let Some((_, column)) = board.mark.filter(|mark| mark.0 == row) {
            let at = (column + 1) * cell_width - 1;
            line.replace_range(
                at - 1..=at + 1,
                &paint(STRONG, format!("[{}]", &line[at..=at])),
            );
        }
        lines.push(format!(
            "{}{}",
            paint(FAINT, format!("{label:>margin$}")),
            line.trim_end()
        ));
    }
    lines
}
