//! Splits the text of a CSV file into rows, and works out which separator it uses.

use std::collections::HashMap;

use crate::text;

/// Where two separators fit equally well, the later one wins.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// A line that is added to the text before parsing. A quote that is never closed swallows all that
/// follows it, so this line comes back as a row only if every quote was closed.
const END_MARKER: &str = "end of the sheet";

pub struct SheetRow {
    /// The line of the file on which the row starts, counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl SheetRow {
    /// The cell in a column, trimmed. It is empty if the column is `None` or the row is too short.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let Some(column) = column.into() else {
            return "";
        };
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn is_empty(&self) -> bool {
        self.filled_cell_count() == 0
    }

    pub(super) fn filled_cell_count(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }

    /// The column of the first of `headings` that this row has. Letter case and accents are ignored.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|heading| {
            self.cells
                .iter()
                .position(|cell| text::plain_words(cell) == text::plain_words(heading))
        })
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<SheetRow>,
    pub separator: u8,
    pub line_of_unclosed_quote: Option<usize>,
}

/// Tries each separator, and keeps the one that gives the most regular rows.
/// `first_line` is the line of the file on which `body` starts.
pub(super) fn split(body: &str, first_line: usize) -> Table {
    let marked_text = format!("{body}\n{END_MARKER}");
    let mut table = SEPARATORS
        .into_iter()
        .map(|separator| parse(&marked_text, separator, first_line))
        .max_by_key(|attempt| regularity(&attempt.rows))
        .unwrap_or_default();

    if let Some(last_row) = table.rows.pop()
        && last_row.cells != [END_MARKER]
    {
        table.line_of_unclosed_quote = Some(last_row.line);
    }
    table
}

fn parse(text: &str, separator: u8, first_line: usize) -> Table {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    // The reader miscounts lines around blank lines and CRLF, so they are counted here.
    let mut line = first_line;
    let mut previous_start = 0;
    let mut rows = Vec::new();
    for record in reader.records().flatten() {
        let start = start_offset(&record, text);
        line += count_line_ends(&text[previous_start..start]);
        previous_start = start;

        let cells = record.iter().map(str::to_owned).collect();
        rows.push(SheetRow { line, cells });
    }
    Table {
        rows,
        separator,
        line_of_unclosed_quote: None,
    }
}

/// The byte at which a record's first cell starts. The reader's position is before any blank lines.
fn start_offset(record: &csv::StringRecord, text: &str) -> usize {
    let reader_offset = record.position().map_or(0, csv::Position::byte) as usize;
    let from_first_cell = text[reader_offset..].trim_start_matches(['\r', '\n']);
    text.len() - from_first_cell.len()
}

fn count_line_ends(text: &str) -> usize {
    text.replace("\r\n", "\n").matches(['\r', '\n']).count()
}

/// How well a separator fits a text. Greater is better, and the first field counts most.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Regularity {
    /// A row earns one point for having several cells, and another for having the commonest width.
    points: usize,
    commonest_width: usize,
}

fn regularity(rows: &[SheetRow]) -> Regularity {
    let mut row_count_by_width: HashMap<usize, usize> = HashMap::new();
    for row in rows.iter().filter(|row| row.cells.len() > 1) {
        *row_count_by_width.entry(row.cells.len()).or_default() += 1;
    }
    let rows_with_several_cells: usize = row_count_by_width.values().sum();

    row_count_by_width
        .into_iter()
        .map(|(width, row_count)| Regularity {
            points: rows_with_several_cells + row_count,
            commonest_width: width,
        })
        .max()
        .unwrap_or_default()
}
