//! Splits a text into lines or tokens that remember their offsets, and walks two such texts side by
//! side to find their first difference. Nothing is copied.
//!
//! `expected` is always the right answer, and `actual` is what a program printed.

use super::mismatch::Offsets;
use crate::text::BOM;

/// A slice of a text, with its position in the whole text.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub start: usize,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn whole(text: &'a [u8]) -> Self {
        Self {
            start: 0,
            bytes: text,
        }
    }

    /// The whole text, except for a byte order mark at its start.
    pub fn without_bom(text: &'a [u8]) -> Self {
        let bom_length = if text.starts_with(BOM) { BOM.len() } else { 0 };
        Self::whole(text).skip(bom_length)
    }

    pub fn end(self) -> usize {
        self.start + self.bytes.len()
    }

    /// The piece without its first `length` bytes.
    pub fn skip(self, length: usize) -> Self {
        Self {
            start: self.start + length,
            bytes: &self.bytes[length..],
        }
    }

    /// The first `length` bytes of the piece.
    pub fn take(self, length: usize) -> Self {
        Self {
            start: self.start,
            bytes: &self.bytes[..length],
        }
    }

    /// Where this expected piece and an actual piece first differ, or `None` if they are equal.
    #[inline]
    pub fn difference_from(self, actual: Self) -> Option<Offsets> {
        if self.bytes == actual.bytes {
            return None;
        }
        Some(self.end_of_common_prefix(actual))
    }

    fn end_of_common_prefix(self, actual: Self) -> Offsets {
        let byte_pairs = self.bytes.iter().zip(actual.bytes);
        let mut length = byte_pairs
            .take_while(|(expected_byte, actual_byte)| expected_byte == actual_byte)
            .count();

        // A difference inside a character is reported at the start of that character.
        while length > 0 && length < self.bytes.len() && is_utf8_continuation(self.bytes[length]) {
            length -= 1;
        }
        Offsets {
            expected: self.start + length,
            actual: actual.start + length,
        }
    }

    /// Returns the offset to report when this text has run out of lines or tokens too early. That
    /// is the start of the line after `last_piece`, or the end of the text if no line follows.
    /// `last_piece` is `None` if the text had no pieces at all.
    fn offset_of_missing_piece(self, last_piece: Option<Self>) -> usize {
        let Some(last_piece) = last_piece else {
            return self.start;
        };
        let remainder = self.skip(last_piece.end() - self.start);
        match memchr::memchr(b'\n', remainder.bytes) {
            Some(line_feed) => remainder.start + line_feed + 1,
            None => self.end(),
        }
    }

    fn trim_end(self, unwanted: &[u8]) -> Self {
        match self.bytes.iter().rposition(|byte| !unwanted.contains(byte)) {
            Some(last_kept) => self.take(last_kept + 1),
            None => self.take(0),
        }
    }
}

/// Splits both texts with `split`, and compares the pieces in pairs. Returns where `compare` first
/// finds a difference, or where one text runs out of pieces before the other.
pub fn first_difference<'a, Pieces: Iterator<Item = Piece<'a>>>(
    expected: Piece<'a>,
    actual: Piece<'a>,
    split: impl Fn(Piece<'a>) -> Pieces,
    compare: impl Fn(Piece<'a>, Piece<'a>) -> Option<Offsets>,
) -> Option<Offsets> {
    let mut expected_pieces = split(expected);
    let mut actual_pieces = split(actual);
    let mut last_expected = None;
    let mut last_actual = None;
    loop {
        match (expected_pieces.next(), actual_pieces.next()) {
            (Some(expected_piece), Some(actual_piece)) => {
                if let Some(offsets) = compare(expected_piece, actual_piece) {
                    return Some(offsets);
                }
                last_expected = Some(expected_piece);
                last_actual = Some(actual_piece);
            }
            (Some(missing_piece), None) => {
                return Some(Offsets {
                    expected: missing_piece.start,
                    actual: actual.offset_of_missing_piece(last_actual),
                });
            }
            (None, Some(extra_piece)) => {
                return Some(Offsets {
                    expected: expected.offset_of_missing_piece(last_expected),
                    actual: extra_piece.start,
                });
            }
            (None, None) => return None,
        }
    }
}

/// The lines without their line endings, which may be LF, CRLF or CR.
pub fn lines(text: Piece) -> impl Iterator<Item = Piece> {
    let mut unread = text;
    std::iter::from_fn(move || {
        if unread.bytes.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', unread.bytes).unwrap_or(unread.bytes.len());
        let line = unread.take(length);
        let ending_length = match unread.bytes[length..] {
            // The last line of a text may have no ending.
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        unread = unread.skip(length + ending_length);
        Some(line)
    })
}

/// The lines without trailing spaces, and without the blank lines at the end of the text.
pub fn trimmed_lines(text: Piece) -> impl Iterator<Item = Piece> {
    lines(text.trim_end(b" \t\r\n")).map(|line| line.trim_end(b" \t"))
}

/// The runs of bytes between whitespace.
pub fn tokens(text: Piece) -> impl Iterator<Item = Piece> {
    let mut unread = text;
    std::iter::from_fn(move || {
        let token_start = unread.bytes.iter().position(|&byte| !is_space(byte))?;
        unread = unread.skip(token_start);

        let next_space = unread.bytes.iter().position(|&byte| is_space(byte));
        let length = next_space.unwrap_or(unread.bytes.len());
        let token = unread.take(length);
        unread = unread.skip(length);
        Some(token)
    })
}

/// Whether a byte is whitespace as C's `isspace` sees it, which includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    // The range holds tab, line feed, vertical tab, form feed and carriage return.
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether a byte is the second or a later byte of a UTF-8 character.
pub fn is_utf8_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

/// The character that `bytes` start with, or `None` if they do not start with valid UTF-8.
pub fn first_character(bytes: &[u8]) -> Option<char> {
    let first_bytes = &bytes[..bytes.len().min(char::MAX_LEN_UTF8)];
    // A chunk is a run of valid UTF-8, which may be empty, followed by any invalid bytes.
    let first_chunk = first_bytes.utf8_chunks().next()?;
    first_chunk.valid().chars().next()
}

/// The character that `bytes` end with, or `None` if they do not end with valid UTF-8.
pub fn last_character(bytes: &[u8]) -> Option<char> {
    let last_bytes = &bytes[bytes.len().saturating_sub(char::MAX_LEN_UTF8)..];
    let last_chunk = last_bytes.utf8_chunks().last()?;
    if !last_chunk.invalid().is_empty() {
        return None;
    }
    last_chunk.valid().chars().next_back()
}
