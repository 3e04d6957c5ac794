//! Says what a whole word and a whole number are, for every way of comparing.
//!
//! A *lexeme* is a word or a number. Punctuation and whitespace are skipped, so `Sum: -1.5!` has
//! the lexemes `Sum` and `-1.5`. A number has its sign and its decimal point: `−4` and `.4` are not
//! `4`. A *compound* is several lexemes that read as one, such as `1,004`, `1/4` or `non-prime`.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::split::{first_character, last_character};

/// The hyphen, the minus sign, and the dash that word processors put in their place.
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
/// Matches what follows a number's sign, such as `12`, `.5` or `1.5e-3`.
const UNSIGNED_NUMBER: &str = r"\.?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?";
/// Matches a run of word characters other than the digits.
const WORD: &str = r"[^\W0-9]+";

/// Each of these makes a compound of the numbers on its two sides.
const NUMBER_JOINERS: [char; 7] = [',', '.', '/', '^', '-', '−', '–'];
/// Each of these makes a compound of the words on its two sides.
const WORD_JOINERS: [char; 3] = ['-', '\'', '’'];

/// A word or a number, with the text that it stands in.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    text: &'a [u8],
    pub start: usize,
    pub end: usize,
}

pub fn lexemes(text: &[u8]) -> impl Iterator<Item = Lexeme<'_>> {
    static LEXEME: LazyLock<Regex> = LazyLock::new(|| {
        let signs = String::from_iter(MINUS_SIGNS);
        Regex::new(&format!("[{signs}]?{UNSIGNED_NUMBER}|{WORD}"))
            .expect("the pattern is a valid constant")
    });
    LEXEME.find_iter(text).map(|found| {
        let lexeme = Lexeme {
            text,
            start: found.start(),
            end: found.end(),
        };
        lexeme.without_punctuation()
    })
}

pub fn numbers(text: &[u8]) -> impl Iterator<Item = Lexeme<'_>> {
    lexemes(text).filter(|lexeme| lexeme.is_number())
}

/// The words of an output, without its numbers and punctuation.
pub fn words(output: &[u8]) -> Vec<&[u8]> {
    lexemes(output)
        .filter(|lexeme| !lexeme.is_number())
        .map(Lexeme::as_bytes)
        .collect()
}

pub fn has_word(text: &[u8]) -> bool {
    lexemes(text).any(|lexeme| !lexeme.is_number())
}

/// The numbers in a text, each written without needless zeros.
pub fn set_of_numbers(text: &[u8]) -> HashSet<String> {
    numbers(text).map(Lexeme::canonical_text).collect()
}

impl<'a> Lexeme<'a> {
    pub fn as_bytes(self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    /// A word has no digits and a number always ends with one, so the last byte tells them apart.
    pub fn is_number(self) -> bool {
        self.text[self.end - 1].is_ascii_digit()
    }

    /// The text in one fixed form: `012` and `12.0` both become `12`, `−.50` becomes `-0.5`, and
    /// `-0` becomes `0`. A word stays as it is, and so do the digits of a number with an exponent.
    pub fn canonical_text(self) -> String {
        let text = String::from_utf8_lossy(self.as_bytes());
        if !self.is_number() {
            return text.into_owned();
        }
        let unsigned = text.trim_start_matches(MINUS_SIGNS);
        let sign = if unsigned == text { "" } else { "-" };
        if unsigned.contains(['e', 'E']) {
            return format!("{sign}{unsigned}");
        }

        let mut digits = unsigned.trim_start_matches('0');
        if digits.contains('.') {
            digits = digits.trim_end_matches('0').trim_end_matches('.');
        }
        if digits.is_empty() {
            return "0".to_owned();
        }
        let leading_zero = if digits.starts_with('.') { "0" } else { "" };
        format!("{sign}{leading_zero}{digits}")
    }

    /// A number as it is written, with a hyphen for any other minus sign.
    pub fn with_ascii_sign(self) -> String {
        String::from_utf8_lossy(self.as_bytes()).replace(MINUS_SIGNS, "-")
    }

    pub fn lower_case(self) -> String {
        self.canonical_text().to_lowercase()
    }

    /// Whether this is a later part of a compound, as the `4` of `1/4` is.
    pub fn continues_a_compound(self) -> bool {
        let before = &self.text[..self.start];
        let Some(joiner) = last_character(before) else {
            return false;
        };
        let Some(previous) = last_character(&before[..self.start - joiner.len_utf8()]) else {
            return false;
        };
        if self.is_number() {
            NUMBER_JOINERS.contains(&joiner) && previous.is_ascii_digit()
        } else {
            WORD_JOINERS.contains(&joiner) && previous.is_alphabetic()
        }
    }

    /// Whether this number starts with a sign or a point that touches a word, as in `x-1` and
    /// `No.5`. That mark may be mere punctuation.
    pub fn has_doubtful_mark(self) -> bool {
        let starts_with_a_mark = self.is_number() && !self.text[self.start].is_ascii_digit();
        starts_with_a_mark && self.previous_character().is_some_and(char::is_alphabetic)
    }

    pub fn has_doubtful_hyphen(self) -> bool {
        self.has_doubtful_mark() && self.text[self.start] == b'-'
    }

    pub fn follows_a_plus(self) -> bool {
        self.text[..self.start].trim_ascii_end().ends_with(b"+")
    }

    /// Whether this is a part of a number with several points, such as `192.168.1.10`.
    pub fn is_among_points(self) -> bool {
        matches!(self.text[..self.start], [.., b'0'..=b'9', b'.'])
            || matches!(self.text[self.end..], [b'.', b'0'..=b'9', ..])
    }

    /// The digits after a number's point, as they are written.
    pub fn decimals(self) -> Option<&'a [u8]> {
        self.as_bytes().split(|&byte| byte == b'.').nth(1)
    }

    /// Reads a doubtful mark as punctuation. Returns the last character before the number that is
    /// no space, and the number. So both `x-1` and `x - 1` give `-` and `1`.
    pub fn mark_and_number(self) -> (Option<char>, Self) {
        let mut number = self;
        if self.has_doubtful_mark() {
            number = self.without_first_character();
        }
        let mark = last_character(self.text[..number.start].trim_ascii_end());
        (mark, number)
    }

    /// Drops a sign or a point that cannot be part of the number, as in `3-4` and `wait...4`.
    fn without_punctuation(mut self) -> Self {
        if !self.is_number() || self.text[self.start].is_ascii_digit() {
            return self;
        }
        let previous = self.previous_character();
        let follows_a_digit = previous.is_some_and(|character| character.is_ascii_digit());
        let starts_with_a_point = self.text[self.start] == b'.';
        if follows_a_digit || (starts_with_a_point && previous == Some('.')) {
            self = self.without_first_character();
        }

        // A number has only one decimal point, so the first point of `No.2.5` is punctuation.
        let mut points = memchr::memchr_iter(b'.', self.as_bytes());
        if let (Some(first_point), Some(_)) = (points.next(), points.next()) {
            self.start += first_point + 1;
        }
        self
    }

    fn without_first_character(mut self) -> Self {
        self.start += first_character(self.as_bytes()).map_or(0, char::len_utf8);
        self
    }

    fn previous_character(self) -> Option<char> {
        last_character(&self.text[..self.start])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn canonical_texts(text: &str) -> String {
        let texts: Vec<String> = lexemes(text.as_bytes())
            .map(Lexeme::canonical_text)
            .collect();
        texts.join(" ")
    }

    #[test]
    fn canonical_text_drops_only_needless_zeros() {
        assert_eq!(
            canonical_texts("012 12.0 100 100.00 0.50 -0.50 -0 -0.0 00.0 -007 1.0e3 word"),
            "12 12 100 100 0.5 -0.5 0 0 0 -7 1.0e3 word"
        );
    }

    #[test]
    fn a_number_has_its_sign_and_its_point_and_no_punctuation() {
        for (text, expected) in [
            (".4 −4 –.4 n-6", "0.4 -4 -0.4 n -6"),
            ("3-4 3−.5 wait...4 4.", "3 4 3 0.5 wait 4 4"),
            ("No.2.5 1.2.3 x-.1.5", "No 2.5 1.2 3 x 1.5"),
        ] {
            assert_eq!(canonical_texts(text), expected);
        }
    }

    #[test]
    fn one_joiner_with_no_space_makes_a_compound() {
        let ends_a_compound = |text: &str| {
            let last = lexemes(text.as_bytes()).last().unwrap();
            last.continues_a_compound()
        };
        for compound in ["1,004", "1/4", "1/-4", "1.2.4", "2^4", "3-4", "non-prime"] {
            assert!(ends_a_compound(compound), "{compound}");
        }
        for apart in ["4", "1, 4", "1:4", "km/4", "1-prime", "a,b"] {
            assert!(!ends_a_compound(apart), "{apart}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn lexemes_hold_every_digit_and_each_reads_alike_by_itself(text in "[-−.,/ 01eé]{0,12}") {
            let count_digits = |bytes: &[u8]| bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
            let mut digit_count = 0;
            for lexeme in lexemes(text.as_bytes()) {
                digit_count += count_digits(lexeme.as_bytes());
                let by_itself = canonical_texts(&text[lexeme.start..lexeme.end]);
                prop_assert_eq!(&by_itself, &lexeme.canonical_text());
                prop_assert!(!lexeme.is_number() || by_itself.parse::<f64>().is_ok());
            }
            prop_assert_eq!(digit_count, count_digits(text.as_bytes()));
        }
    }
}
