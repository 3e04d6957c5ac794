//! Draws one side of a side-by-side difference: the lines of either the answer or the output around
//! the offset at which they first differ.

use unicode_width::UnicodeWidthStr;

use super::split::{Piece, first_character, is_space, is_utf8_continuation, lines};
use crate::text;

/// The width of one side. Two sides, their line numbers and a gutter then fit in 80 columns.
pub const SIDE_WIDTH: usize = 29;

const MAX_WHOLE_LINE_LENGTH: usize = 160;
const MAX_LINES_BEFORE: usize = 2;
const MAX_LINES_FROM_DIFFERENCE: usize = 8;
/// At least this many columns must be visible after the difference. If the difference lies too far
/// to the right for that, the line is scrolled: its start is replaced by `…`.
const MIN_COLUMNS_AFTER: usize = 8;
/// The columns that stay visible to the left of the difference in a scrolled line.
const COLUMNS_BEFORE_WHEN_SCROLLED: usize = 12;
/// A line ending is drawn as a symbol such as `↵`, but only if this many columns are free.
const COLUMNS_FOR_LINE_ENDING: usize = 4;
/// A UTF-8 character has at most this many bytes. So filling 10 columns takes at most 40 bytes of a
/// line, and the rest of a huge line need not be looked at.
const MAX_CHARACTER_BYTES: usize = 4;
/// A word of more bytes than this is not quoted.
const MAX_WORD_BYTES: usize = 24;
/// Escapes such as `\x1B` make a word longer. A quoted word is cut off at this many characters.
const MAX_DRAWN_WORD_LENGTH: usize = 40;

/// A line's number, counted from 1, and its text as it is drawn.
pub type NumberedLine = (usize, String);

pub struct Side<'a> {
    text: &'a [u8],
    /// The offset of the difference in `text`.
    offset: usize,
    /// The offset at which the line of the difference starts.
    line_start: usize,
    /// The number of that line, counted from 1.
    pub line_number: usize,
    /// The last few lines before the line of the difference.
    pub lines_before: Vec<&'a [u8]>,
    /// The line of the difference, and the next few lines.
    pub lines_from_difference: Vec<&'a [u8]>,
}

impl<'a> Side<'a> {
    pub fn new(text: &'a [u8], offset: usize) -> Self {
        let previous_line_ending = memchr::memrchr2(b'\n', b'\r', &text[..offset]);
        let line_start = previous_line_ending.map_or(0, |ending| ending + 1);

        let mut line_number = 1;
        let mut lines_before = Vec::new();
        for line in lines(Piece::whole(&text[..line_start])) {
            line_number += 1;
            lines_before.push(line.bytes);
            if lines_before.len() > MAX_LINES_BEFORE {
                lines_before.remove(0);
            }
        }

        let lines_from_difference = lines(Piece::whole(&text[line_start..]))
            .take(MAX_LINES_FROM_DIFFERENCE)
            .map(|line| line.bytes)
            .collect();
        Self {
            text,
            offset,
            line_start,
            line_number,
            lines_before,
            lines_from_difference,
        }
    }

    /// The position of the difference in its line, in characters and counted from 1.
    pub fn column(&self) -> usize {
        let text_before = String::from_utf8_lossy(self.line_up_to_difference());
        text_before.chars().count() + 1
    }

    /// The column at which to draw a `^` under the difference, counted from 0. It allows for
    /// scrolling and for wide characters.
    pub fn caret_column(&self) -> usize {
        let scrolled_bytes = self.bytes_to_scroll();
        let ellipsis_width = if scrolled_bytes > 0 { 1 } else { 0 };
        ellipsis_width + draw(&self.line_up_to_difference()[scrolled_bytes..]).width()
    }

    /// Draws the line that is `distance` lines above the difference, if there is one.
    pub fn draw_line_before(&self, distance: usize) -> Option<NumberedLine> {
        let index = self.lines_before.len().checked_sub(distance)?;
        let no_scrolling = 0;
        let drawn = draw_to_fit(self.lines_before[index], no_scrolling);
        Some((self.line_number - distance, drawn))
    }

    /// Draws the line of the difference for index 0, the next line for index 1, and so on.
    pub fn draw_line_from_difference(&self, index: usize) -> NumberedLine {
        let mut drawn = draw_to_fit(self.lines_from_difference[index], self.bytes_to_scroll());

        // If the difference is at the line ending, that ending is drawn too.
        let is_line_of_difference = index == 0;
        let has_room_for_ending = drawn.width() + COLUMNS_FOR_LINE_ENDING <= SIDE_WIDTH;
        if is_line_of_difference && has_room_for_ending {
            drawn += match self.text[self.offset..] {
                [b'\r', b'\n', ..] => "\\r↵",
                [b'\r', ..] => "\\r",
                [b'\n', ..] => "↵",
                _ => "",
            };
        }
        (self.line_number + index, drawn)
    }

    /// Names the character at the difference, as in `'x'` or `a space`.
    pub fn describe_character(&self) -> String {
        let Some(byte) = self.text.get(self.offset) else {
            return "the end of the output".to_owned();
        };
        let Some(character) = first_character(&self.text[self.offset..]) else {
            return format!("the byte 0x{byte:02X}");
        };
        match character {
            '\n' if self.offset == self.line_start => "an empty line".to_owned(),
            '\n' => "the end of the line".to_owned(),
            '\r' => "a carriage return".to_owned(),
            ' ' => "a space".to_owned(),
            '\t' => "a tab".to_owned(),
            _ if character.is_ascii_graphic() => format!("'{character}'"),
            _ => {
                let code_point = u32::from(character);
                format!("'{}' (U+{code_point:04X})", text::draw_character(character))
            }
        }
    }

    /// Quotes the word at the difference. If there is no short word there, it names the character.
    /// A word that ends just there is quoted if `other_side` goes on with it, as `5.0` does with `5`.
    pub fn describe_word(&self, other_side: &Self) -> String {
        let (before, after) = self.text.split_at(self.offset);
        let bytes_before = count_word_bytes(before.iter().rev());
        let bytes_after = count_word_bytes(after.iter());
        let other_byte = other_side.text.get(other_side.offset);
        let is_cut_short = bytes_before > 0 && other_byte.is_some_and(|&byte| !is_space(byte));
        let has_word = bytes_after > 0 || is_cut_short;
        if !has_word || bytes_before + bytes_after > MAX_WORD_BYTES {
            return self.describe_character();
        }
        let word = &self.text[self.offset - bytes_before..self.offset + bytes_after];
        format!("`{}`", text::one_line(word, MAX_DRAWN_WORD_LENGTH))
    }

    /// Whether the line of the difference is too long for a side.
    pub fn is_line_cut(&self) -> bool {
        self.whole_line().width() > SIDE_WIDTH
    }

    /// The line of the difference with its plain spaces, and cut only if it is very long.
    pub fn whole_line(&self) -> String {
        let line = self.lines_from_difference.first().copied();
        text::one_line(line.unwrap_or_default(), MAX_WHOLE_LINE_LENGTH)
    }

    /// The column of the difference in `whole_line`, counted from 0, unless it is cut off there.
    pub fn column_in_whole_line(&self) -> Option<usize> {
        let before = text::one_line(self.line_up_to_difference(), MAX_WHOLE_LINE_LENGTH);
        (before.chars().count() + 1 < MAX_WHOLE_LINE_LENGTH).then(|| before.width())
    }

    fn line_up_to_difference(&self) -> &'a [u8] {
        &self.text[self.line_start..self.offset]
    }

    /// How many bytes to leave out at the start of each line, so that the difference is in view.
    fn bytes_to_scroll(&self) -> usize {
        let before_difference = self.line_up_to_difference();
        // The length in bytes is checked first, so that a huge line is never drawn.
        let could_fit = before_difference.len() <= MAX_CHARACTER_BYTES * SIDE_WIDTH;
        if could_fit && draw(before_difference).width() <= SIDE_WIDTH - MIN_COLUMNS_AFTER {
            return 0;
        }

        // The line is scrolled byte by byte, until at most `COLUMNS_BEFORE_WHEN_SCROLLED` columns
        // are left before the difference. To save time, the search starts near the difference.
        let max_visible_bytes = MAX_CHARACTER_BYTES * COLUMNS_BEFORE_WHEN_SCROLLED;
        let least_scroll = before_difference.len().saturating_sub(max_visible_bytes);
        for scrolled_bytes in least_scroll..before_difference.len() {
            let visible = &before_difference[scrolled_bytes..];
            let starts_a_character = !is_utf8_continuation(visible[0]);
            if starts_a_character && draw(visible).width() <= COLUMNS_BEFORE_WHEN_SCROLLED {
                return scrolled_bytes;
            }
        }
        before_difference.len()
    }
}

/// Counts the bytes up to the next whitespace, and stops once there are too many to quote.
fn count_word_bytes<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes
        .take(MAX_WORD_BYTES + 1)
        .take_while(|&&byte| !is_space(byte))
        .count()
}

/// Draws a line without its first `scrolled_bytes` bytes, and cuts it off with `…` if it is wider
/// than a side. A line that would be scrolled out of view is drawn from its start.
fn draw_to_fit(line: &[u8], mut scrolled_bytes: usize) -> String {
    if scrolled_bytes > line.len() {
        scrolled_bytes = 0;
    }
    // Only the start of a huge line is drawn. That start has one character more than fits, so that
    // the check below sees that the line is too wide.
    let max_bytes = MAX_CHARACTER_BYTES * (SIDE_WIDTH + 1);
    let end = line.len().min(scrolled_bytes + max_bytes);
    let ellipsis = if scrolled_bytes > 0 { "…" } else { "" };
    let mut drawn = format!("{ellipsis}{}", draw(&line[scrolled_bytes..end]));

    if drawn.width() > SIDE_WIDTH {
        // One column is kept free for the `…`.
        while drawn.width() >= SIDE_WIDTH {
            drawn.pop();
        }
        drawn.push('…');
    }
    drawn
}

/// Makes text safe to print, and shows each space as `·`. A real `·` is escaped, so that the two
/// cannot be confused.
fn draw(bytes: &[u8]) -> String {
    let no_length_limit = usize::MAX;
    text::one_line(bytes, no_length_limit)
        .replace('·', "\\u{B7}")
        .replace(' ', "·")
}
