//! CSV as spreadsheets save it, and written back in the same way.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files::{self, DOCUMENT_LIMIT};
use crate::text::{self, SavedAs};

pub struct Sheet {
    pub rows: Vec<SheetRow>,
    pub separator: u8,
    path: PathBuf,
    encoding: SavedAs,
    /// Excel's `sep=;` line, with its line end.
    preamble: String,
    has_crlf: bool,
    quotes_every_cell: bool,
}

pub struct SheetRow {
    pub line: usize,
    pub cells: Vec<String>,
}

impl SheetRow {
    /// The cell without the spaces around it; empty if the row is shorter.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column
            .into()
            .and_then(|column| self.cells.get(column))
            .map_or("", |cell| cell.trim())
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }

    /// The column of the first of `headings` that this row has, in any letter case and with any accents.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|heading| {
            self.cells
                .iter()
                .position(|cell| text::folded(cell) == text::folded(heading))
        })
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, DOCUMENT_LIMIT)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            bail!(
                "{} is a spreadsheet in its program's own format; save it as CSV",
                path.display()
            );
        }
        let (whole, encoding) = text::decode(&bytes);
        let (preamble, body) = match whole.as_bytes() {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', ..] => {
                whole.split_at(whole.find('\n').map_or(0, |end| end + 1))
            }
            _ => ("", whole.as_str()),
        };
        let skipped = usize::from(!preamble.is_empty());
        let readings =
            [b'\t', b';', b','].map(|separator| (separator, parse(body, separator, skipped)));
        let (separator, mut rows) = readings
            .into_iter()
            .max_by_key(|(_, rows)| regularity(rows))
            .unwrap_or_default();
        // A quote that is never closed takes in every row after it, and so this last line too.
        if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
            bail!(
                "{}:{}: a quote is opened and never closed; close it",
                path.display(),
                last.line
            );
        }
        let (preamble, has_crlf) = (preamble.to_owned(), body.contains("\r\n"));
        let quoted = |row: &SheetRow| {
            format!(
                "\"{}\"",
                row.cells.join(&format!("\"{}\"", char::from(separator)))
            )
        };
        let quotes_every_cell = rows
            .first()
            .is_some_and(|row| body.starts_with(&quoted(row)));
        Ok(Self {
            rows,
            separator,
            path: path.to_owned(),
            encoding,
            preamble,
            has_crlf,
            quotes_every_cell,
        })
    }

    /// `file:line` for a message.
    pub fn place(&self, row: &SheetRow) -> String {
        format!("{}:{}", self.path.display(), row.line)
    }

    /// The header is the first row that has one of these headings; a title may stand above it.
    pub fn header(&self, headings: &[&str]) -> Option<usize> {
        let filled = |row: &SheetRow| {
            row.cells
                .iter()
                .filter(|cell| !cell.trim().is_empty())
                .count()
        };
        let candidates =
            (0..self.rows.len().min(30)).filter(|&at| self.rows[at].column(headings).is_some());
        candidates.min_by_key(|&at| filled(&self.rows[at]) == 1)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let terminator = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let mut builder = csv::WriterBuilder::new();
        builder
            .delimiter(self.separator)
            .terminator(terminator)
            .flexible(true);
        if self.quotes_every_cell {
            builder.quote_style(csv::QuoteStyle::Always);
        }
        let mut writer = builder.from_writer(self.preamble.clone().into_bytes());
        self.rows
            .iter()
            .try_for_each(|row| writer.write_record(&row.cells))?;
        Ok(self
            .encoding
            .encode(&String::from_utf8(writer.into_inner()?)?))
    }
}

const END: &str = "end of the sheet";

fn parse(body: &str, separator: u8, lines_before: usize) -> Vec<SheetRow> {
    let text = format!("{body}\n{END}");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (lines_before + 1, 0);
    let row = |record: csv::StringRecord| {
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start]
            .replace("\r\n", "\n")
            .matches(['\r', '\n'])
            .count();
        counted = start;
        SheetRow {
            line,
            cells: record.iter().map(str::to_owned).collect(),
        }
    };
    reader.records().flatten().map(row).collect()
}

/// The right separator splits the most rows, and into the same number of cells.
fn regularity(rows: &[SheetRow]) -> (usize, usize) {
    let mut widths: HashMap<usize, usize> = HashMap::new();
    for row in rows.iter().filter(|row| row.cells.len() > 1) {
        *widths.entry(row.cells.len()).or_default() += 1;
    }
    let split = rows.iter().filter(|row| row.cells.len() > 1).count();
    widths
        .into_iter()
        .map(|(width, alike)| (split + alike, width))
        .max()
        .unwrap_or_default()
}

/// How one sheet writes its numbers.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    has_decimal_comma: bool,
    /// Whether some number in the sheet shows that beyond doubt.
    is_shown: bool,
}

impl Notation {
    /// From the cells of columns that hold numbers, or else from the separator.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let sign = |cell: &str| {
            let at = cell
                .rfind([',', '.'])
                .filter(|_| Self::default().number(cell).is_some())?;
            (cell.len() - at != 4).then(|| cell[at..].starts_with(','))
        };
        let shown = cells.find_map(sign);
        Self {
            has_decimal_comma: shown.unwrap_or(separator == b';'),
            is_shown: shown.is_some(),
        }
    }

    /// Three digits after the last sign are thousands, unless that is the sheet's decimal sign.
    pub fn number(self, cell: &str) -> Option<f64> {
        let cell = cell.replace([' ', '\u{A0}', '\u{202F}'], "");
        let Some(at) = cell.rfind([',', '.']) else {
            return number(&cell);
        };
        let is_comma = cell[at..].starts_with(',');
        let is_decimal = cell.len() - at != 4
            || (is_comma == self.has_decimal_comma && (self.is_shown || !is_comma));
        number(&format!(
            "{}{}{}",
            cell[..at].replace([',', '.'], ""),
            if is_decimal { "." } else { "" },
            &cell[at + 1..]
        ))
    }

    pub fn write(self, mark: f64) -> String {
        text::number(mark).replace('.', if self.has_decimal_comma { "," } else { "." })
    }
}

/// A number with either decimal sign.
pub fn number(cell: &str) -> Option<f64> {
    cell.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Keeps a spreadsheet from taking the text for a formula.
pub fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
