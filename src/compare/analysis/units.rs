//! Splits a text into *units*: its words, its numbers, and each other visible character.

use crate::compare::lexemes::{Lexeme, lexemes};
use crate::compare::split::{Piece, first_character, is_space};

#[derive(Clone, Copy)]
pub struct Unit<'a> {
    /// The offset of the unit in its text.
    pub start: usize,
    pub bytes: &'a [u8],
    /// This is `None` for a *mark*, which is a character such as `:`.
    pub lexeme: Option<Lexeme<'a>>,
}

impl Unit<'_> {
    pub fn end(self) -> usize {
        self.start + self.bytes.len()
    }

    pub fn is_number(self) -> bool {
        self.lexeme.is_some_and(Lexeme::is_number)
    }

    pub fn is_word(self) -> bool {
        self.lexeme.is_some() && !self.is_number()
    }

    pub fn is_mark(self) -> bool {
        self.lexeme.is_none()
    }
}

pub fn units(text: &[u8]) -> impl Iterator<Item = Unit<'_>> {
    let mut later_lexemes = lexemes(text).peekable();
    let mut offset = Piece::without_bom(text).start;
    std::iter::from_fn(move || {
        let start = offset + text[offset..].iter().position(|&byte| !is_space(byte))?;
        let lexeme = later_lexemes.next_if(|lexeme| lexeme.start == start);
        offset = match lexeme {
            Some(lexeme) => lexeme.end,
            // A byte that is no UTF-8 is a mark by itself.
            None => start + first_character(&text[start..]).map_or(1, char::len_utf8),
        };
        Some(Unit {
            start,
            bytes: &text[start..offset],
            lexeme,
        })
    })
}
