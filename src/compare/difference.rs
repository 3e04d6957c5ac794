//! A small window on the first difference, ready for any report to draw.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use super::mismatch::Mismatch;
use super::split::{Piece, is_space, raw_lines};
use crate::text;

/// Two sides, their line numbers and a gutter fit 80 columns.
pub const SIDE_WIDTH: usize = 29;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 8;
const MOST_ROWS: usize = 7;
/// The columns kept to the left of the spot when a line is too long to show from its start.
const LEAD: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The line and column in the program's output, from 1.
    pub line: usize,
    pub column: usize,
    pub expected_line: usize,
    /// "expected `x`, got `y`".
    pub summary: String,
    /// The two characters by name, since different characters can look alike.
    pub characters: String,
    pub rows: Vec<DiffRow>,
    /// The row of the first difference, and the display column in its actual side.
    pub caret: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub expected: Option<(usize, String)>,
    pub actual: Option<(usize, String)>,
    pub differs: bool,
}

/// The one line of a difference that is kept for every failed case. A side that has ended has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DifferingLine {
    pub line: usize,
    pub column: usize,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl Difference {
    pub fn new(expected: &[u8], actual: &[u8], mismatch: &Mismatch) -> Self {
        // Where one line has only spaces left, the two sides part after the spaces that they share.
        let rests = expected[mismatch.spot.expected..]
            .iter()
            .zip(&actual[mismatch.spot.actual..]);
        let shared = rests
            .take_while(|(left, right)| left == right && matches!(left, b' ' | b'\t'))
            .count();
        let left = Side::new(expected, mismatch.spot.expected + shared);
        let right = Side::new(actual, mismatch.spot.actual + shared);
        let context = |back| DiffRow {
            expected: left.drawn(
                left.before.len().checked_sub(back),
                &left.before,
                0,
                left.line - left.before.len(),
            ),
            actual: right.drawn(
                right.before.len().checked_sub(back),
                &right.before,
                0,
                right.line - right.before.len(),
            ),
            differs: false,
        };
        let mut rows: Vec<DiffRow> = (1..=left.before.len().max(right.before.len()))
            .rev()
            .map(context)
            .collect();
        let caret = (rows.len(), right.caret());
        for (position, (old, new, differs)) in
            align(&left.after, &right.after).into_iter().enumerate()
        {
            let row = DiffRow {
                expected: left.drawn_after(old),
                actual: right.drawn_after(new),
                differs,
            };
            rows.push(DiffRow {
                differs: differs || position == 0,
                ..row
            });
        }
        rows.truncate(MOST_ROWS);
        let (wanted, given) = (left.word(), right.word());
        let characters = format!("expected {}, got {}", left.character(), right.character());
        let summary = match &mismatch.remark {
            Some(remark) => remark.clone(),
            None if wanted == given => characters.clone(),
            None => format!("expected {wanted}, got {given}"),
        };
        Self {
            line: right.line,
            column: right.column(),
            expected_line: left.line,
            summary,
            characters,
            rows,
            caret,
        }
    }

    pub fn differing_line(&self) -> DifferingLine {
        let drawn = |side: &Option<(usize, String)>| side.clone().map(|(_, line)| line);
        let row = self.rows.get(self.caret.0);
        let (expected, actual) = (
            row.and_then(|own| drawn(&own.expected)),
            row.and_then(|own| drawn(&own.actual)),
        );
        DifferingLine {
            line: self.line,
            column: self.column,
            expected,
            actual,
        }
    }

    pub fn headline(&self) -> String {
        format!(
            "line {}, column {}: {}",
            self.line, self.column, self.summary
        )
    }
}

/// Pairs the lines from the difference on. The first lines stay side by side unless one is extra.
fn align(old: &[&[u8]], new: &[&[u8]]) -> Vec<(Option<usize>, Option<usize>, bool)> {
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        for step in 0..old_range.len().max(new_range.len()) {
            pairs.push((
                old_range.clone().nth(step),
                new_range.clone().nth(step),
                tag != DiffTag::Equal,
            ));
        }
    }
    // Output with many equal lines can be aligned in misleading ways; prefer line for line unless it is far worse.
    let plain: Vec<_> = (0..old.len().max(new.len()))
        .map(|at| {
            (
                (at < old.len()).then_some(at),
                (at < new.len()).then_some(at),
                old.get(at) != new.get(at),
            )
        })
        .collect();
    let cost = |pairs: &[(_, _, bool)]| pairs.iter().filter(|pair| pair.2).count();
    if cost(&pairs) < cost(&plain) {
        pairs
    } else {
        plain
    }
}

struct Side<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
    line_start: usize,
    before: Vec<&'a [u8]>,
    /// The line of the spot and those that follow.
    after: Vec<&'a [u8]>,
}

impl<'a> Side<'a> {
    fn new(text: &'a [u8], offset: usize) -> Self {
        let line_start = memchr::memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |end| end + 1);
        let (mut line, mut before) = (1, Vec::new());
        for earlier in raw_lines(Piece::whole(&text[..line_start])) {
            line += 1;
            before.push(earlier.bytes);
            before.drain(..before.len().saturating_sub(LINES_BEFORE));
        }
        let after = raw_lines(Piece::whole(&text[line_start..]))
            .take(LINES_AFTER)
            .map(|line| line.bytes)
            .collect();
        Self {
            text,
            offset,
            line,
            line_start,
            before,
            after,
        }
    }

    fn column(&self) -> usize {
        String::from_utf8_lossy(&self.text[self.line_start..self.offset])
            .chars()
            .count()
            + 1
    }

    /// How many bytes of each line are left out, so that the spot is in view.
    fn scroll(&self) -> usize {
        let head = &self.text[self.line_start..self.offset];
        let fits = |skipped: usize, room: usize| draw(&head[skipped..]).width() <= room;
        if head.len() <= 4 * SIDE_WIDTH && fits(0, SIDE_WIDTH - 8) {
            return 0;
        }
        let starts_character = |&at: &usize| head[at] & 0xC0 != 0x80;
        let mut starts = (head.len().saturating_sub(4 * LEAD)..head.len()).filter(starts_character);
        starts.find(|&at| fits(at, LEAD)).unwrap_or(head.len())
    }

    fn caret(&self) -> usize {
        let scroll = self.scroll();
        draw(&self.text[self.line_start + scroll..self.offset]).width() + usize::from(scroll > 0)
    }

    fn drawn_after(&self, index: Option<usize>) -> Option<(usize, String)> {
        let (number, mut drawn) = self.drawn(index, &self.after, self.scroll(), self.line)?;
        // Where the difference is the line end itself, it is drawn too.
        if index == Some(0) && drawn.width() + 4 <= SIDE_WIDTH {
            drawn += match self.text[self.offset..] {
                [b'\r', b'\n', ..] => "\\r↵",
                [b'\r', ..] => "\\r",
                [b'\n', ..] => "↵",
                _ => "",
            };
        }
        Some((number, drawn))
    }

    fn drawn(
        &self,
        index: Option<usize>,
        lines: &[&[u8]],
        scroll: usize,
        first: usize,
    ) -> Option<(usize, String)> {
        let line = lines[index?];
        let scroll = if scroll <= line.len() { scroll } else { 0 };
        let shown = &line[scroll..line.len().min(scroll + 4 * SIDE_WIDTH + 4)];
        let mut drawn = format!("{}{}", if scroll > 0 { "…" } else { "" }, draw(shown));
        if drawn.width() > SIDE_WIDTH {
            while drawn.width() >= SIDE_WIDTH {
                drawn.pop();
            }
            drawn.push('…');
        }
        Some((first + index?, drawn))
    }

    fn character(&self) -> String {
        let rest = &self.text[self.offset..self.text.len().min(self.offset + 4)];
        match (
            rest.first(),
            rest.utf8_chunks()
                .next()
                .and_then(|chunk| chunk.valid().chars().next()),
        ) {
            (None, _) => "the end of the output".to_owned(),
            (Some(byte), None) => format!("the byte 0x{byte:02X}"),
            (_, Some('\n')) if self.offset == self.line_start => "an empty line".to_owned(),
            (_, Some('\n')) => "the end of the line".to_owned(),
            (_, Some('\r')) => "a carriage return".to_owned(),
            (_, Some(' ')) => "a space".to_owned(),
            (_, Some('\t')) => "a tab".to_owned(),
            (_, Some(plain @ '!'..='~')) => format!("'{plain}'"),
            (_, Some(other)) => format!(
                "'{}' (U+{:04X})",
                text::draw_character(other),
                u32::from(other)
            ),
        }
    }

    /// The short word at the spot, or else its character.
    fn word(&self) -> String {
        let (head, tail) = self.text.split_at(self.offset);
        let length = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take(25).take_while(|&&b| !is_space(b)).count()
        };
        let (back, on) = (length(&mut head.iter().rev()), length(&mut tail.iter()));
        if on == 0 || back + on > 24 {
            return self.character();
        }
        format!(
            "`{}`",
            text::one_line(&self.text[self.offset - back..self.offset + on], 40)
        )
    }
}

/// Spaces become dots; a real dot of that kind is escaped, so that the two cannot be confused.
fn draw(bytes: &[u8]) -> String {
    text::one_line(bytes, usize::MAX)
        .replace('·', "\\u{B7}")
        .replace(' ', "·")
}
