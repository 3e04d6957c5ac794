//! Says whether a verdict depends on a *joiner*, which is a hyphen or a comma with no space beside it.
//!
//! The hyphen of `a-2` may be a minus sign or mere punctuation. The comma of `2,250` may group digits,
//! or may follow an *echo*, which is a number that the program repeats from its input. No run can
//! tell, so the teacher is asked.

use std::cell::LazyCell;

use super::comparison::Comparison;
use super::lexemes::{Lexeme, numbers, set_of_numbers};
use super::numbers::matches_but_for_hyphen;

/// A pattern for `extract` that keeps all of a text but its commas and the hyphens that touch a word
/// or a number on their left.
pub const PATTERN_WITHOUT_JOINERS: &str = r"(?:\B-|[^-,])+";

impl Comparison {
    /// Whether an accepted output would be wrong if the answer's `a-2` had a minus sign.
    pub fn has_forgiven_a_hyphen(&self, expected: &[u8], actual: &[u8]) -> bool {
        let Self::Numbers { tolerance } = self else {
            return false;
        };
        numbers(expected)
            .zip(numbers(actual))
            .any(|(wanted, printed)| matches_but_for_hyphen(wanted, printed, *tolerance))
    }

    /// Whether a rejected output would be right if no hyphen after a word were a minus sign.
    pub fn is_right_but_for_hyphens(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> bool {
        if !self.allows_prompts() {
            return false;
        }
        // In a formula such as `3x+1`, a hyphen is surely a minus sign.
        let mut all_numbers = numbers(expected).chain(numbers(actual));
        !all_numbers.any(Lexeme::follows_a_plus)
            && self.is_right(input, &without_hyphens(expected), &without_hyphens(actual))
    }

    /// Whether a rejected output would be right if a joiner parted each echo from the next number.
    pub fn is_right_but_for_echoes(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> bool {
        matches!(self, Self::Ending { .. } | Self::Contains(_))
            && self.is_right(input, expected, &with_echoes_apart(input, actual))
    }

    fn is_right(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> bool {
        self.check_with_input(input, expected, actual)
            .is_none_or(|mismatch| mismatch.verdict.has_right_content())
    }
}

fn without_hyphens(text: &[u8]) -> Vec<u8> {
    let mut spaced = text.to_vec();
    for number in numbers(text).filter(|number| number.has_doubtful_hyphen()) {
        spaced[number.start] = b' ';
    }
    spaced
}

fn with_echoes_apart(input: &[u8], output: &[u8]) -> Vec<u8> {
    let input_numbers = LazyCell::new(|| set_of_numbers(input));
    let mut spaced = output.to_vec();
    for (echo, next) in numbers(output).zip(numbers(output).skip(1)) {
        let is_joined = matches!(output[echo.end..next.start], [b',' | b'-']);
        // The `004` of `1,004` is no number by itself.
        let is_padded = matches!(next.as_bytes(), [b'0', b'0'..=b'9', ..]);
        if is_joined && !is_padded && input_numbers.contains(&echo.canonical_text()) {
            spaced[echo.end] = b' ';
        }
    }
    spaced
}
