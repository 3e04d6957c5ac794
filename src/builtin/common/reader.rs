//! Reads an input token by token, however it is spaced, and says where it is wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::problem::Flaw;
use crate::text;

/// Text that is pasted from a web page is indented with these.
const NO_BREAK_SPACE: &[u8] = "\u{A0}".as_bytes();

pub struct Reader<'a> {
    input: &'a [u8],
    position: usize,
    /// Where the last token began.
    start: usize,
    pub warnings: Vec<Flaw>,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            input,
            position: 0,
            start: 0,
            warnings: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Option<&'a [u8]> {
        let (input, mut at) = (self.input, self.position);
        let space_at = |at: usize| match input[at] {
            b'!'..=b'~' => 0,
            b' ' | b'\t'..=b'\r' => 1,
            _ => 2 * usize::from(input[at..].starts_with(NO_BREAK_SPACE)),
        };
        while let Some(width @ 1..) = (at < input.len()).then(|| space_at(at)) {
            at += width;
        }
        if at == input.len() {
            return None;
        }
        self.start = at;
        while at < input.len() && space_at(at) == 0 {
            at += 1;
        }
        self.position = at;
        Some(&input[self.start..at])
    }

    pub fn token(&mut self, what: impl Display) -> Result<&'a [u8], Flaw> {
        self.next_token().ok_or_else(|| {
            Flaw::at(
                self.input,
                self.position,
                None,
                format!("the input ends before {what}"),
            )
        })
    }

    pub fn integer<T>(&mut self, what: impl Display, range: RangeInclusive<T>) -> Result<T, Flaw>
    where
        T: std::str::FromStr + PartialOrd + Display,
    {
        let token = self.token(&what)?;
        let value = std::str::from_utf8(token)
            .ok()
            .and_then(|token| token.parse().ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            let (least, most, found) = (range.start(), range.end(), text::one_line(token, 24));
            self.flaw(
                0,
                format!("{what} must be a whole number from {least} to {most}, not `{found}`"),
            )
        })
    }

    /// One of `words`, in any letter case, by its position.
    pub fn choice(&mut self, what: &str, words: &[&str]) -> Result<usize, Flaw> {
        let token = self.token(what)?;
        let position = words
            .iter()
            .position(|word| word.as_bytes().eq_ignore_ascii_case(token));
        let complaint = || {
            format!(
                "{what} must be {}, not `{}`",
                words.join(" or "),
                text::one_line(token, 24)
            )
        };
        position.ok_or_else(|| self.flaw(0, complaint()))
    }

    /// A token of exactly `length` characters, each of which `allows` takes. `alphabet` names them.
    pub fn row(
        &mut self,
        what: &str,
        length: usize,
        alphabet: &str,
        allows: impl Fn(u8) -> bool,
    ) -> Result<&'a [u8], Flaw> {
        let row = self.token(what)?;
        // Counting first lets the compiler check many characters at once.
        if row.iter().filter(|&&byte| !allows(byte)).count() > 0 {
            let at = row.iter().take_while(|&&byte| allows(byte)).count();
            let character: String = String::from_utf8_lossy(&row[at..])
                .chars()
                .take(1)
                .collect();
            return Err(self.flaw(
                at,
                format!(
                    "{what} may hold only {alphabet}, not `{}`",
                    text::one_line(character, 12)
                ),
            ));
        }
        if row.len() != length {
            let rule = format!(
                "{what} has {}, and must have {length}",
                text::count(row.len(), "character")
            );
            return Err(self.flaw(row.len().min(length), rule));
        }
        Ok(row)
    }

    pub fn finish(&mut self) -> Result<(), Flaw> {
        self.next_token().map_or(Ok(()), |_| {
            Err(self.flaw(0, "the input should have ended before this"))
        })
    }

    /// A flaw `offset` bytes into the last token.
    pub fn flaw(&self, offset: usize, rule: impl Into<String>) -> Flaw {
        Flaw::at(self.input, self.start + offset, None, rule)
    }

    pub fn token_start(&self) -> usize {
        self.start
    }

    pub fn input(&self) -> &'a [u8] {
        self.input
    }
}
