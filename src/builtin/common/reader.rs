//! Reads a case's input token by token, however it is spaced.
//!
//! An error is a `Flaw`, which is a message and the place in the input that it is about. A method's
//! `value_name` argument names the expected value in such a message, as in "the number of rows".

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::problem::Flaw;
use crate::text;

/// A no-break space counts as white space, because text that is pasted from a web page is often
/// indented with no-break spaces.
const NO_BREAK_SPACE: &[u8] = "\u{A0}".as_bytes();

pub struct Reader<'a> {
    input: &'a [u8],
    /// The offset of the first byte of the token that was read last.
    token_start: usize,
    /// The offset just after the token that was read last.
    token_end: usize,
    /// Places where the input is accepted but doubtful. A problem's parser adds to this list.
    pub warnings: Vec<Flaw>,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            input,
            token_start: 0,
            token_end: 0,
            warnings: Vec::new(),
        }
    }

    /// Reads the next token, or returns `None` at the end of the input. A token is never empty.
    #[inline(always)]
    pub fn next_token(&mut self) -> Option<&'a [u8]> {
        let input = self.input;

        let mut start = self.token_end;
        loop {
            if start >= input.len() {
                return None;
            }
            match space_length_at(input, start) {
                Some(length) => start += length,
                None => break,
            }
        }

        let mut end = start;
        while end < input.len() && space_length_at(input, end).is_none() {
            end += 1;
        }

        self.token_start = start;
        self.token_end = end;
        Some(&input[start..end])
    }

    /// Reads a token that must be there.
    pub fn read_token(&mut self, value_name: impl Display) -> Result<&'a [u8], Flaw> {
        self.next_token().ok_or_else(|| {
            let message = format!("the input ends before {value_name}");
            self.flaw_after_token(message)
        })
    }

    /// Reads an integer that must be in `range`.
    pub fn read_integer<T>(
        &mut self,
        value_name: impl Display,
        range: RangeInclusive<T>,
    ) -> Result<T, Flaw>
    where
        T: FromStr + PartialOrd + Display,
    {
        let token = self.read_token(&value_name)?;
        if let Some(number) = parse_number(token)
            && range.contains(&number)
        {
            return Ok(number);
        }

        Err(self.flaw_at_token(format!(
            "{value_name} must be a whole number from {} to {}, not `{}`",
            range.start(),
            range.end(),
            token_for_message(token)
        )))
    }

    /// Reads one of `words`, in any letter case, and returns the word's index.
    pub fn read_word_index(&mut self, value_name: &str, words: &[&str]) -> Result<usize, Flaw> {
        let token = self.read_token(value_name)?;
        for (index, word) in words.iter().enumerate() {
            if word.as_bytes().eq_ignore_ascii_case(token) {
                return Ok(index);
            }
        }

        Err(self.flaw_at_token(format!(
            "{value_name} must be {}, not `{}`",
            words.join(" or "),
            token_for_message(token)
        )))
    }

    /// Reads a token of exactly `length` characters, such as a row of a grid.
    ///
    /// Every byte must satisfy `is_allowed`. `alphabet` describes the allowed bytes for messages.
    pub fn read_row(
        &mut self,
        value_name: &str,
        length: usize,
        alphabet: &str,
        is_allowed: impl Fn(u8) -> bool,
    ) -> Result<&'a [u8], Flaw> {
        let row = self.read_token(value_name)?;

        // Nearly every row is valid, so the bad bytes are first only counted. Counting is faster
        // than searching, because a loop with no early exit lets the compiler check many bytes at
        // once.
        let bad_byte_count = row.iter().filter(|&&byte| !is_allowed(byte)).count();
        if bad_byte_count > 0 {
            let bad_offset = row.iter().take_while(|&&byte| is_allowed(byte)).count();
            let character = first_character_for_message(&row[bad_offset..]);
            let message = format!("{value_name} may hold only {alphabet}, not `{character}`");
            return Err(self.flaw_inside_token(bad_offset, message));
        }

        if row.len() != length {
            let actual_length = text::count(row.len(), "character");
            let message = format!("{value_name} has {actual_length}, and must have {length}");
            // The flaw points at the end of a short row, or at a long row's first extra character.
            let offset = row.len().min(length);
            return Err(self.flaw_inside_token(offset, message));
        }
        Ok(row)
    }

    /// Checks that no token is left.
    pub fn expect_end(&mut self) -> Result<(), Flaw> {
        match self.next_token() {
            Some(_) => Err(self.flaw_at_token("the input should have ended before this")),
            None => Ok(()),
        }
    }

    /// Makes a flaw that points at the token that was read last.
    pub fn flaw_at_token(&self, message: impl Into<String>) -> Flaw {
        self.flaw_inside_token(0, message)
    }

    /// Makes a flaw that points `offset` bytes into the token that was read last.
    pub fn flaw_inside_token(&self, offset: usize, message: impl Into<String>) -> Flaw {
        self.flaw_at_offset(self.token_start + offset, message)
    }

    /// Makes a flaw that points `offset` bytes into the whole input.
    pub fn flaw_at_offset(&self, offset: usize, message: impl Into<String>) -> Flaw {
        // A flaw quotes the line that it points at. It could quote earlier lines too.
        let earlier_line_to_quote = None;
        Flaw::at_offset(self.input, offset, earlier_line_to_quote, message)
    }

    /// Makes a flaw that points just after the token that was read last.
    pub fn flaw_after_token(&self, message: impl Into<String>) -> Flaw {
        self.flaw_at_offset(self.token_end, message)
    }

    pub fn token_start(&self) -> usize {
        self.token_start
    }

    pub fn input(&self) -> &'a [u8] {
        self.input
    }
}

/// If a white space character starts at `offset`, returns its length in bytes.
#[inline(always)]
fn space_length_at(input: &[u8], offset: usize) -> Option<usize> {
    match input[offset] {
        // Visible ASCII is by far the commonest, so it is tested first.
        b'!'..=b'~' => None,
        // The range holds tab, line feed, vertical tab, form feed and carriage return.
        b' ' | b'\t'..=b'\r' => Some(1),
        _ if input[offset..].starts_with(NO_BREAK_SPACE) => Some(NO_BREAK_SPACE.len()),
        _ => None,
    }
}

pub fn parse_number<T: FromStr>(digits: &[u8]) -> Option<T> {
    let text = std::str::from_utf8(digits).ok()?;
    text.parse().ok()
}

/// Shortens a token and makes it safe to print.
pub fn token_for_message(token: &[u8]) -> String {
    const MAX_WIDTH: usize = 24;
    text::one_line(token, MAX_WIDTH)
}

/// Makes the first character of `bytes` safe to print. An invisible character comes out as an
/// escape such as `\u{202E}`, so `MAX_WIDTH` leaves room for the longest escape.
fn first_character_for_message(bytes: &[u8]) -> String {
    const MAX_WIDTH: usize = 12;
    let character: String = String::from_utf8_lossy(bytes).chars().take(1).collect();
    text::one_line(character, MAX_WIDTH)
}
