//! Splits the text of a CSV file into rows, and works out which separator it uses.

use std::collections::HashMap;

use crate::text;

/// The separators that are tried. If two fit equally well, the later one in this list wins.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// This line is added to the end of the text, to detect a `"` that is never closed. An unclosed `"`
/// swallows all the later text into one cell, including this line. So if this line comes out as a
/// row of its own, every `"` was closed.
const END_MARKER: &str = "end of the sheet";

pub struct SheetRow {
    /// The line of the file on which the row starts, counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl SheetRow {
    /// The trimmed text of the cell in a column, or `""` if the row is too short. A caller can pass
    /// `None` for an optional column that the sheet lacks, and gets `""` then too.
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

    /// Treats this row as the header, and finds the column that has one of these headings. The
    /// headings are tried in order, and letter case, accents and punctuation are ignored.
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
/// `first_line` is the number of the file's line on which `body` starts.
pub(super) fn split(body: &str, first_line: usize) -> Table {
    let marked_text = format!("{body}\n{END_MARKER}");
    let mut table = SEPARATORS
        .into_iter()
        .map(|separator| parse(&marked_text, separator, first_line))
        .max_by_key(|attempt| regularity(&attempt.rows))
        .unwrap_or_default();

    // The last row is always removed. Normally it is just the marker. Otherwise it is a row with an
    // unclosed quote, which has swallowed the marker.
    let removed_row = table.rows.pop();
    if let Some(last_row) = removed_row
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

    // The reader's line numbers are wrong around blank lines and CRLF, so lines are counted here.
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

/// The byte at which a record's first cell starts. The position that the CSV reader gives lies
/// before any blank lines above the record, so those are skipped.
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
    /// A row earns one point if it has several cells. It earns another point if its width, which is
    /// its number of cells, is the commonest width.
    points: usize,
    commonest_width: usize,
}

fn regularity(rows: &[SheetRow]) -> Regularity {
    let mut row_count_by_width: HashMap<usize, usize> = HashMap::new();
    for row in rows.iter().filter(|row| row.cells.len() > 1) {
        *row_count_by_width.entry(row.cells.len()).or_default() += 1;
    }
    let rows_with_several_cells: usize = row_count_by_width.values().sum();

    // Of two equally common widths, the greater is taken.
    let commonest = row_count_by_width
        .into_iter()
        .max_by_key(|&(width, row_count)| (row_count, width));
    let Some((commonest_width, rows_of_commonest_width)) = commonest else {
        return Regularity::default();
    };
    Regularity {
        points: rows_with_several_cells + rows_of_commonest_width,
        commonest_width,
    }
}
