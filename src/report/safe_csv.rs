//! Writes CSV that is safe to open in a spreadsheet, although students wrote some of its text.

use anyhow::Result;

use crate::sheet;

const MAX_CELL_CHARS: usize = 4000;

/// Writes rows as CSV. Every cell becomes one line that no spreadsheet takes for a formula.
pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(
            row.iter()
                .map(|cell| sheet::safe_cell(cell, MAX_CELL_CHARS)),
        )?;
    }
    let bytes = writer.into_inner()?;
    Ok(String::from_utf8(bytes)?)
}
