//! Reads an output as a list of lexemes, for programs that print sentences around their answer.
//!
//! A lexeme is a word or a number. Punctuation and whitespace are skipped, so `Sum: -1.5!` has the
//! lexemes `Sum` and `-1.5`.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::{Match, Regex};

use super::mismatch::{Mismatch, Offsets};
use super::numbers::are_close_numbers;

/// Matches `12`, `-0.5` or `1.5e-3`. A `-` straight after a word or a digit, as in `3-4`, is not
/// taken for a sign.
const NUMBER: &str = r"(?:\B-)?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?";
/// Matches a run of word characters other than the digits.
const WORD: &str = r"[^\W0-9]+";

/// A word or a number, with its position in the text.
pub type Lexeme<'a> = Match<'a>;

pub fn lexemes(text: &[u8]) -> impl Iterator<Item = Lexeme<'_>> {
    static LEXEME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("{NUMBER}|{WORD}")).expect("the pattern is a valid constant")
    });
    LEXEME.find_iter(text)
}

/// A word has no digits and a number always ends with one, so the last byte tells them apart.
pub fn is_number(lexeme: &Lexeme) -> bool {
    lexeme.as_bytes().last().is_some_and(u8::is_ascii_digit)
}

pub fn numbers(text: &[u8]) -> impl Iterator<Item = Lexeme<'_>> {
    lexemes(text).filter(is_number)
}

/// The words of an output, without its numbers and punctuation.
pub fn words(output: &[u8]) -> Vec<&[u8]> {
    lexemes(output)
        .filter(|lexeme| !is_number(lexeme))
        .map(|word| word.as_bytes())
        .collect()
}

/// The numbers in a text, each written without needless zeros.
pub fn set_of_numbers(text: &[u8]) -> HashSet<String> {
    numbers(text).map(canonical_text).collect()
}

/// A lexeme's text without needless zeros: `012` and `12.0` both become `12`, and `-0` becomes `0`.
/// Words, and numbers with an exponent, stay as they are.
pub fn canonical_text(lexeme: Lexeme) -> String {
    let text = String::from_utf8_lossy(lexeme.as_bytes());
    if !is_number(&lexeme) || text.contains(['e', 'E']) {
        return text.into_owned();
    }

    // The sign and all leading zeros are removed here. The sign, and the zero of a number such as
    // `0.5`, are put back below.
    let mut digits = text.trim_start_matches(['-', '0']);
    if digits.contains('.') {
        digits = digits.trim_end_matches('0').trim_end_matches('.');
    }
    if digits.is_empty() {
        return "0".to_owned();
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let leading_zero = if digits.starts_with('.') { "0" } else { "" };
    format!("{sign}{leading_zero}{digits}")
}

/// Whether two lexemes are the same word, or numbers that are equal within the tolerance.
pub fn lexemes_match(expected: Lexeme, actual: Lexeme, tolerance: Option<f64>) -> bool {
    if canonical_text(expected) == canonical_text(actual) {
        return true;
    }
    let tolerance = tolerance.unwrap_or(0.0);
    is_number(&expected) && are_close_numbers(expected.as_bytes(), actual.as_bytes(), tolerance)
}

/// Compares only the numbers of an answer and an output. Returns `None` if they match.
pub fn compare_numbers(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Mismatch> {
    let mut expected_numbers = numbers(expected);
    let mut actual_numbers = numbers(actual);
    loop {
        let next_expected = expected_numbers.next();
        let next_actual = actual_numbers.next();
        if next_expected.is_none() && next_actual.is_none() {
            return None;
        }
        if let Some(expected_number) = next_expected
            && let Some(actual_number) = next_actual
            && lexemes_match(expected_number, actual_number, tolerance)
        {
            continue;
        }

        // The numbers differ, or one text has run out of numbers.
        let offsets = Offsets {
            expected: next_expected.map_or(expected.len(), |number| number.start()),
            actual: next_actual.map_or(actual.len(), |number| number.start()),
        };
        let remark = format!(
            "expected {}, got {}",
            describe_number(next_expected),
            describe_number(next_actual)
        );
        return Some(Mismatch::wrong_answer_with_remark(offsets, remark));
    }
}

/// Quotes a number, up to its first 40 characters. `None` stands for a text that has run out.
fn describe_number(number: Option<Lexeme>) -> String {
    match number {
        Some(number) => format!("`{:.40}`", canonical_text(number)),
        None => "no more numbers".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canonical_text_drops_only_needless_zeros() {
        let output = b"012 12.0 100 100.00 0.50 -0.50 -0 -0.0 00.0 -007 1.0e3 word";
        let texts: Vec<String> = lexemes(output).map(canonical_text).collect();
        assert_eq!(
            texts.join(" "),
            "12 12 100 100 0.5 -0.5 0 0 0 -7 1.0e3 word"
        );
    }
}
