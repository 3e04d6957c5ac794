//! Reads and writes CSV files as spreadsheets save them, such as rosters and gradebooks.
//!
//! A `Sheet` remembers how its file was saved, so that it can be written back in the same way.
//! Start with `Sheet::read`. `rows.rs` splits the text into rows, and `numbers.rs` reads numbers.

mod numbers;
mod rows;
mod yes_or_no;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use numbers::{Notation, parse_number};
pub use rows::SheetRow;
pub use yes_or_no::parse_yes_or_no;

use crate::files::{self, DOCUMENT_LIMIT};
use crate::text::{self, SavedAs};

/// How `.xlsx` and `.ods` files begin.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How `.xls` files begin.
const OLD_EXCEL_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

/// The header is looked for in this many rows from the top.
const HEADER_SEARCH_ROWS: usize = 30;

pub struct Sheet {
    pub rows: Vec<SheetRow>,
    pub separator: u8,
    path: PathBuf,
    encoding: SavedAs,
    /// Excel may name the separator in a first line such as `sep=;`. This holds that line with its
    /// line end, and is empty if there is no such line.
    preamble: String,
    has_crlf: bool,
    quotes_every_cell: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, DOCUMENT_LIMIT)?;
        if bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(OLD_EXCEL_SIGNATURE) {
            bail!(
                "{} is a spreadsheet in its program's own format; save it as CSV",
                path.display()
            );
        }

        let (content, encoding) = text::decode(&bytes);
        let (preamble, body) = content.split_at(preamble_length(&content));
        let first_line_number = if preamble.is_empty() { 1 } else { 2 };
        let table = rows::split(body, first_line_number);
        if let Some(line) = table.line_of_unclosed_quote {
            bail!(
                "{}:{line}: a quote is opened and never closed; close it",
                path.display()
            );
        }

        // If the first row has quotes around every cell, the whole file is taken to have them.
        let quotes_every_cell = match table.rows.first() {
            Some(row) => body.starts_with(&with_every_cell_quoted(row, table.separator)),
            None => false,
        };
        Ok(Self {
            rows: table.rows,
            separator: table.separator,
            path: path.to_owned(),
            encoding,
            preamble: preamble.to_owned(),
            has_crlf: body.contains("\r\n"),
            quotes_every_cell,
        })
    }

    /// Where a row stands, as `file:line` for a message.
    pub fn location_of(&self, row: &SheetRow) -> String {
        format!("{}:{}", self.path.display(), row.line)
    }

    /// The index of the header, which is the first row that has one of these headings.
    pub fn header_index(&self, headings: &[&str]) -> Option<usize> {
        // A row with only one filled cell may be a title above the real header. Such a row is used
        // only if no other row has one of the headings.
        let mut first_single_cell_row = None;
        for (index, row) in self.rows.iter().enumerate().take(HEADER_SEARCH_ROWS) {
            if row.column(headings).is_none() {
                continue;
            }
            if row.filled_cell_count() != 1 {
                return Some(index);
            }
            if first_single_cell_row.is_none() {
                first_single_cell_row = Some(index);
            }
        }
        first_single_cell_row
    }

    /// Returns the content of the file, with the encoding, separator, quotes and line ends that it
    /// came with.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let terminator = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let quote_style = if self.quotes_every_cell {
            csv::QuoteStyle::Always
        } else {
            csv::QuoteStyle::Necessary
        };
        // A flexible writer allows rows of different lengths. Its output starts with the preamble.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(terminator)
            .quote_style(quote_style)
            .flexible(true)
            .from_writer(self.preamble.clone().into_bytes());
        for row in &self.rows {
            writer.write_record(&row.cells)?;
        }

        let content = String::from_utf8(writer.into_inner()?)?;
        Ok(self.encoding.encode(&content))
    }
}

/// The length of Excel's first line `sep=;` with its line end, or 0 if there is no such line.
fn preamble_length(content: &str) -> usize {
    match content.split_once('\n') {
        Some((line, _)) if line.to_ascii_lowercase().starts_with("sep=") => line.len() + 1,
        _ => 0,
    }
}

/// The row as it would stand in a file that quotes every cell: `"id","name"`.
fn with_every_cell_quoted(row: &SheetRow, separator: u8) -> String {
    let quoted_cells: Vec<String> = row.cells.iter().map(|cell| format!("\"{cell}\"")).collect();
    quoted_cells.join(&char::from(separator).to_string())
}

/// Makes a student's text one line, with `'` before anything that would be run as a formula.
///
/// In some countries a spreadsheet starts a new cell after each semicolon. So each piece between
/// semicolons is treated as a cell of its own.
pub fn safe_cell(cell: &str, max_chars: usize) -> String {
    let line = text::one_line(cell, max_chars);
    let safe_pieces: Vec<String> = line.split(';').map(defuse_formula).collect();
    safe_pieces.join(";")
}

/// Puts `'` before a text that a spreadsheet would otherwise run as a formula.
fn defuse_formula(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
