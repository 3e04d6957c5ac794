//! Cuts a text into lines or tokens that remember where they stood.

use super::mismatch::Spot;
use crate::text::BOM;

#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub start: usize,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self { start: 0, bytes }
    }

    /// All but a byte order mark.
    pub fn text(bytes: &'a [u8]) -> Self {
        Self::whole(bytes).from(if bytes.starts_with(BOM) { BOM.len() } else { 0 })
    }

    pub fn end(self) -> usize {
        self.start + self.bytes.len()
    }

    pub fn from(self, offset: usize) -> Self {
        Self {
            start: self.start + offset,
            bytes: &self.bytes[offset..],
        }
    }

    pub fn first(self, length: usize) -> Self {
        Self {
            start: self.start,
            bytes: &self.bytes[..length],
        }
    }

    /// The first character at which this expected piece and an actual one differ.
    pub fn parting(self, actual: Self) -> Spot {
        let mut shared = self
            .bytes
            .iter()
            .zip(actual.bytes)
            .take_while(|(a, b)| a == b)
            .count();
        while shared > 0
            && self
                .bytes
                .get(shared)
                .is_some_and(|byte| byte & 0xC0 == 0x80)
        {
            shared -= 1;
        }
        Spot {
            expected: self.start + shared,
            actual: actual.start + shared,
        }
    }

    /// Where the next line starts after an offset, or else the end. With no offset, the start.
    fn line_after(self, offset: Option<usize>) -> usize {
        let Some(offset) = offset else {
            return self.start;
        };
        memchr::memchr(b'\n', &self.bytes[offset - self.start..])
            .map_or(self.end(), |length| offset + length + 1)
    }

    fn without_last(self, unwanted: &[u8]) -> Self {
        self.first(
            self.bytes
                .iter()
                .rposition(|byte| !unwanted.contains(byte))
                .map_or(0, |last| last + 1),
        )
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Lines without their ends, which are LF, CRLF or CR.
pub fn raw_lines(mut rest: Piece) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        if rest.bytes.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', rest.bytes).unwrap_or(rest.bytes.len());
        let line = rest.first(length);
        let end = if rest.bytes[length..].starts_with(b"\r\n") {
            2
        } else {
            1
        };
        rest = rest.from(rest.bytes.len().min(length + end));
        Some(line)
    })
}

/// Lines without trailing spaces, up to the last that is not empty.
pub fn lines(text: Piece) -> impl Iterator<Item = Piece> {
    raw_lines(text.without_last(b" \t\r\n")).map(|line| line.without_last(b" \t"))
}

pub fn tokens(mut rest: Piece) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        rest = rest.from(rest.bytes.iter().position(|&byte| !is_space(byte))?);
        let token = rest.first(
            rest.bytes
                .iter()
                .position(|&byte| is_space(byte))
                .unwrap_or(rest.bytes.len()),
        );
        rest = rest.from(token.bytes.len());
        Some(token)
    })
}

/// Walks the pieces of both texts until `differ` finds a spot or one side runs out.
pub fn first_parting<'a>(
    (expected, mut expected_pieces): (Piece<'a>, impl Iterator<Item = Piece<'a>>),
    (actual, mut actual_pieces): (Piece<'a>, impl Iterator<Item = Piece<'a>>),
    differ: impl Fn(Piece<'a>, Piece<'a>) -> Option<Spot>,
) -> Option<Spot> {
    let mut last_ends = None;
    loop {
        let (expected_end, actual_end) = last_ends.unzip();
        match (expected_pieces.next(), actual_pieces.next()) {
            (None, None) => return None,
            (Some(left), None) => {
                return Some(Spot {
                    expected: left.start,
                    actual: actual.line_after(actual_end),
                });
            }
            (None, Some(right)) => {
                return Some(Spot {
                    expected: expected.line_after(expected_end),
                    actual: right.start,
                });
            }
            (Some(left), Some(right)) => {
                last_ends = Some((left.end(), right.end()));
                if let Some(spot) = differ(left, right) {
                    return Some(spot);
                }
            }
        }
    }
}
