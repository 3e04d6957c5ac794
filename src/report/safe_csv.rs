//! Writes CSV that is safe to open in a spreadsheet, although students wrote some of its text.

use anyhow::Result;

use crate::{sheet, text};

const MAX_CELL_CHARS: usize = 4000;

/// Writes rows as CSV. Every cell becomes one line that no spreadsheet takes for a formula.
pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| safe_cell(cell)))?;
    }
    let bytes = writer.into_inner()?;
    Ok(String::from_utf8(bytes)?)
}

/// Puts `'` before anything in a cell that would be run as a formula.
///
/// In some countries a spreadsheet starts a new cell after each semicolon. So each piece between
/// semicolons is treated as a cell of its own.
fn safe_cell(cell: &str) -> String {
    let line = text::one_line(cell, MAX_CELL_CHARS);
    let safe_pieces: Vec<String> = line.split(';').map(sheet::defuse_formula).collect();
    safe_pieces.join(";")
}
