//! Draws the expected output beside a program's actual output, around their first difference:
//!
//! ```text
//!     expected         actual
//!   1 total          1 total
//!   2 12           | 2 13
//!                       ^
//! ```

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{BAD, FAINT, GOOD, indented_paragraph, paint};
use crate::compare::{Difference, SIDE_WIDTH};

const MARGIN: &str = "  ";
/// The left side's text takes at least this many columns, and at most `SIDE_WIDTH`.
const MIN_LEFT_WIDTH: usize = 12;

/// The signs that stand between the two sides. They are those of `diff --side-by-side`.
const SAME: &str = "   ";
const ONLY_EXPECTED: &str = " < ";
const ONLY_ACTUAL: &str = " > ";
const CHANGED: &str = " | ";

/// A line's number and its text.
type NumberedLine = (usize, String);

/// Describes a difference in a sentence, and then draws it.
pub fn difference_text(difference: &Difference) -> String {
    let mut output = indented_paragraph(&difference.headline());
    // The headline holds a summary such as "expected `a`, got `а`". Here one letter is Latin and
    // the other is Cyrillic, but they look the same. So if the summary is not all ASCII, a second
    // line names the two characters, unless that line would only repeat the summary.
    let may_have_look_alikes = !difference.summary.is_ascii();
    if may_have_look_alikes && difference.characters != difference.summary {
        output += &indented_paragraph(&format!("That is: {}", difference.characters));
    }
    // A single cut line would only repeat the whole one below.
    if difference.whole_lines.is_none() || difference.rows.len() > 1 {
        output += &format!("\n{}", side_by_side(difference));
    }
    if let Some(lines) = &difference.whole_lines {
        let actual_label = "  actual:   ";
        let indent = " ".repeat(actual_label.len() + lines.caret);
        output += &format!("\n  expected: {}\n", paint(GOOD, &lines.expected));
        output += &format!("{actual_label}{}\n", paint(BAD, &lines.actual));
        output += &format!("{indent}{}\n", paint(BAD, '^'));
    }
    output
}

fn side_by_side(difference: &Difference) -> String {
    let widths = Widths::measure(difference);
    let (caret_row, caret_column) = difference.caret;

    let mut output = widths.headings();
    for (row_index, row) in difference.rows.iter().enumerate() {
        let sign = if row.differs {
            match (&row.expected, &row.actual) {
                (Some(_), None) => ONLY_EXPECTED,
                (None, Some(_)) => ONLY_ACTUAL,
                _ => CHANGED,
            }
        } else {
            SAME
        };
        // In a row that differs, the expected text is coloured as good and the actual text as bad.
        let left_highlight = row.differs.then_some(GOOD);
        let right_highlight = row.differs.then_some(BAD);
        let left_side = widths.draw_side(row.expected.as_ref(), left_highlight);
        let right_side = widths.draw_side(row.actual.as_ref(), right_highlight);
        let padding = widths.padding_after(row.expected.as_ref());
        output += format!("{MARGIN}{left_side}{padding}{sign}{right_side}").trim_end();
        output.push('\n');

        // The caret points at the first differing character, so it needs a line on both sides.
        let has_both_sides = row.expected.is_some() && row.actual.is_some();
        if row_index == caret_row && has_both_sides {
            let indent = " ".repeat(widths.start_of_right_text() + caret_column);
            output += &format!("{indent}{}\n", paint(BAD, '^'));
        }
    }
    output
}

/// The widths of the parts of the drawing, in terminal columns.
struct Widths {
    line_number: usize,
    left_text: usize,
}

impl Widths {
    fn measure(difference: &Difference) -> Self {
        // Each side of a row is an `Option`, so `extend` adds its line only if there is one.
        let mut lines: Vec<&NumberedLine> = Vec::new();
        for row in &difference.rows {
            lines.extend(&row.expected);
            lines.extend(&row.actual);
        }

        let highest_number = lines.iter().map(|(number, _)| *number).max().unwrap_or(0);
        let widest_text = lines
            .iter()
            .map(|(_, text)| text.width())
            .max()
            .unwrap_or(0);
        Self {
            line_number: highest_number.to_string().len(),
            left_text: widest_text.clamp(MIN_LEFT_WIDTH, SIDE_WIDTH),
        }
    }

    /// The spaces that stand in for a line number and the space after it.
    fn blank_number(&self) -> String {
        " ".repeat(self.line_number + 1)
    }

    fn headings(&self) -> String {
        let blank = self.blank_number();
        let left_heading = format!("{:width$}", "expected", width = self.left_text);
        let line = format!("{MARGIN}{blank}{left_heading}{SAME}{blank}actual");
        paint(FAINT, line) + "\n"
    }

    /// Draws a line's number and its text. The text gets the `highlight`, if there is one.
    fn draw_side(&self, line: Option<&NumberedLine>, highlight: Option<Style>) -> String {
        let Some((number, text)) = line else {
            return self.blank_number();
        };
        let painted_number = paint(FAINT, format!("{number:>width$}", width = self.line_number));
        match highlight {
            Some(style) => format!("{painted_number} {}", paint(style, text)),
            None => format!("{painted_number} {text}"),
        }
    }

    /// The spaces that fill the left side up to its width.
    fn padding_after(&self, left_line: Option<&NumberedLine>) -> String {
        let used_width = left_line.map_or(0, |(_, text)| text.width());
        " ".repeat(self.left_text.saturating_sub(used_width))
    }

    /// The column at which the text of the actual output starts.
    fn start_of_right_text(&self) -> usize {
        let number_width = self.blank_number().len();
        let left_side_width = number_width + self.left_text;
        let sign_width = CHANGED.len();
        MARGIN.len() + left_side_width + sign_width + number_width
    }
}
