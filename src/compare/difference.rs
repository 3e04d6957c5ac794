//! The first difference between an answer and a program's output, in a form that any report can
//! show: a summary, and a few lines of both texts side by side.

use serde::{Deserialize, Serialize};

use super::alignment::align_lines;
use super::mismatch::{Mismatch, Offsets};
use super::side::{NumberedLine, Side};

const MAX_ROWS: usize = 7;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The line of the difference in the output, counted from 1.
    pub line: usize,
    /// The column of the difference in the output, counted from 1.
    pub column: usize,
    /// The line of the difference in the answer.
    pub expected_line: usize,
    /// A short description, such as "expected `12`, got `13`".
    pub summary: String,
    /// Names the two characters that differ, as in "expected 'o', got '0'". This helps where the
    /// characters look alike.
    pub characters: String,
    pub rows: Vec<DiffRow>,
    /// Where to draw a `^` under the difference: an index into `rows`, and then a display column
    /// in that row's line of output.
    pub caret: (usize, usize),
    /// The lines of the difference once more, if `rows` has to cut them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_lines: Option<WholeLines>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WholeLines {
    pub expected: String,
    pub actual: String,
    /// The display column of the difference in `actual`, counted from 0.
    pub caret: usize,
}

/// A line of the answer beside a line of the output. A side is `None` if it has no line here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub expected: Option<NumberedLine>,
    pub actual: Option<NumberedLine>,
    pub differs: bool,
}

/// Only the line of a difference, without the lines around it. This is small enough to store for
/// every failed case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DifferingLine {
    pub line: usize,
    pub column: usize,
    /// The line of the answer, or `None` if the answer has no line here.
    pub expected: Option<String>,
    /// The line of the output, or `None` if the output has no line here.
    pub actual: Option<String>,
}

impl Difference {
    pub fn new(expected: &[u8], actual: &[u8], mismatch: &Mismatch) -> Self {
        let offsets = skip_common_spaces(expected, actual, mismatch.offsets);
        // A `Side` is one of the two texts, seen from the place of the difference.
        let answer = Side::new(expected, offsets.expected);
        let output = Side::new(actual, offsets.actual);

        let mut rows = rows_before_difference(&answer, &output);
        let caret_row = rows.len();
        rows.extend(rows_from_difference(&answer, &output));
        rows.truncate(MAX_ROWS);

        let mut characters = format!(
            "expected {}, got {}",
            answer.describe_character(),
            output.describe_character()
        );
        let expected_word = answer.describe_word(&output);
        let actual_word = output.describe_word(&answer);
        let summary = match &mismatch.remark {
            // Some comparisons explain the mismatch in their own words.
            Some(remark) => remark.clone(),
            // If the words look the same, only the characters can show the difference.
            None if expected_word == actual_word => characters.clone(),
            None => format!("expected {expected_word}, got {actual_word}"),
        };
        // A line that `contains` misses may start just as the output does there.
        if answer.describe_character() == output.describe_character() {
            characters.clone_from(&summary);
        }

        Self {
            line: output.line_number,
            column: output.column(),
            expected_line: answer.line_number,
            summary,
            characters,
            rows,
            caret: (caret_row, output.caret_column()),
            whole_lines: WholeLines::if_cut(&answer, &output),
        }
    }

    pub fn differing_line(&self) -> DifferingLine {
        let (caret_row, _column) = self.caret;
        let mut differing_line = DifferingLine {
            line: self.line,
            column: self.column,
            expected: None,
            actual: None,
        };
        if let Some(row) = self.rows.get(caret_row).cloned() {
            differing_line.expected = row.expected.map(|(_number, text)| text);
            differing_line.actual = row.actual.map(|(_number, text)| text);
        }
        differing_line
    }

    pub fn headline(&self) -> String {
        format!(
            "line {}, column {}: {}",
            self.line, self.column, self.summary
        )
    }
}

impl WholeLines {
    fn if_cut(answer: &Side, output: &Side) -> Option<Self> {
        if !answer.is_line_cut() && !output.is_line_cut() {
            return None;
        }
        Some(Self {
            expected: answer.whole_line(),
            actual: output.whole_line(),
            caret: output.column_in_whole_line()?,
        })
    }
}

/// Moves the offsets past any spaces and tabs that both texts have there. For the lines `a ` and
/// `a b`, a comparison that trims lines reports a difference just after `a`, but a reader sees the
/// difference at `b`.
fn skip_common_spaces(expected: &[u8], actual: &[u8], mut offsets: Offsets) -> Offsets {
    while let Some(byte @ (b' ' | b'\t')) = expected.get(offsets.expected)
        && actual.get(offsets.actual) == Some(byte)
    {
        offsets.expected += 1;
        offsets.actual += 1;
    }
    offsets
}

/// The rows that give some context above the difference.
fn rows_before_difference(answer: &Side, output: &Side) -> Vec<DiffRow> {
    let row_count = answer.lines_before.len().max(output.lines_before.len());
    let mut rows = Vec::new();
    // The distance counts lines upwards from the difference, so the topmost row comes first.
    for distance in (1..=row_count).rev() {
        rows.push(DiffRow {
            expected: answer.draw_line_before(distance),
            actual: output.draw_line_before(distance),
            differs: false,
        });
    }
    rows
}

/// The row of the difference, and the rows below it.
fn rows_from_difference(answer: &Side, output: &Side) -> Vec<DiffRow> {
    let mut rows = Vec::new();
    // Each pair has the indices of a line of the answer and of the output's matching line. An index
    // is `None` if that text has no such line.
    for pair in align_lines(&answer.lines_from_difference, &output.lines_from_difference) {
        // The first row holds the difference, so it is always marked as differing. `pair.differs`
        // would miss a difference that lies only in the line endings.
        let is_first = rows.is_empty();
        rows.push(DiffRow {
            expected: pair
                .expected
                .map(|index| answer.draw_line_from_difference(index)),
            actual: pair
                .actual
                .map(|index| output.draw_line_from_difference(index)),
            differs: is_first || pair.differs,
        });
    }
    rows
}
