//! Looks at the prompts and sentences that a program prints around its answer, such as `Enter n:`
//! or `The sum is`. Such extra text can fail a right answer, or hide a wrong one, so the teacher is
//! told about it.
//!
//! Output is read as lexemes, which are words and numbers. Two comparisons allow extra text:
//! `ending` looks only at the last lexemes, and `numbers` only at the numbers.

use serde::{Deserialize, Serialize};

use super::ending::{KnownAnswers, compare_ending};
use super::lexemes::{Lexeme, canonical_text, compare_numbers, is_number, lexemes, set_of_numbers};

/// `numbers_before_answer` returns at most this many numbers.
const MAX_NUMBERS_BEFORE_ANSWER: usize = 32;

/// Says which of the two comparisons would accept an output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AcceptingComparisons {
    pub ending: bool,
    pub numbers: bool,
}

/// If the output has the whole answer among other words, says which comparisons would accept it.
pub fn find_answer_inside(expected: &[u8], actual: &[u8]) -> Option<AcceptingComparisons> {
    if !has_answer_among_other_words(expected, actual) {
        return None;
    }
    let no_input = b"";
    let no_other_answers = KnownAnswers::default();
    let no_tolerance = None;
    let ending_mismatch =
        compare_ending(no_input, expected, actual, &no_other_answers, no_tolerance);
    let is_answer_only_numbers = lexemes(expected).all(|lexeme| is_number(&lexeme));
    // `numbers` would ignore any words of the answer, so it suits only an answer without words.
    let is_accepted_by_numbers =
        is_answer_only_numbers && compare_numbers(expected, actual, no_tolerance).is_none();
    Some(AcceptingComparisons {
        ending: ending_mismatch.is_none(),
        numbers: is_accepted_by_numbers,
    })
}

/// Whether the output has every lexeme of the answer in order, and at least one more word.
fn has_answer_among_other_words(expected: &[u8], actual: &[u8]) -> bool {
    let mut answer = lexemes(expected);
    let mut next_expected = answer.next();
    let is_answer_empty = next_expected.is_none();
    if is_answer_empty {
        return false;
    }

    let mut has_other_words = false;
    for lexeme in lexemes(actual) {
        if next_expected.is_some_and(|next| next.as_bytes() == lexeme.as_bytes()) {
            next_expected = answer.next();
        } else if !is_number(&lexeme) {
            has_other_words = true;
        }
    }
    let has_whole_answer = next_expected.is_none();
    has_whole_answer && has_other_words
}

/// A number that a program printed before its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberBeforeAnswer {
    pub text: String,
    /// Whether the case's input has this number too. If so, the program might only be repeating its
    /// input.
    pub is_in_input: bool,
}

/// Returns the numbers that an output has before its answer, starting with the number nearest to
/// the answer. The caller must have checked that the answer is the last thing in the output.
pub fn numbers_before_answer(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
) -> Vec<NumberBeforeAnswer> {
    let answer_length = lexemes(expected).count();
    let mut before_answer: Vec<Lexeme> = lexemes(actual).collect();
    before_answer.truncate(before_answer.len().saturating_sub(answer_length));
    before_answer.retain(is_number);
    if before_answer.is_empty() {
        return Vec::new();
    }

    let input_numbers = set_of_numbers(input);
    let mut numbers = Vec::new();
    for &number in before_answer.iter().rev().take(MAX_NUMBERS_BEFORE_ANSWER) {
        let text = canonical_text(number);
        let is_in_input = input_numbers.contains(&text);
        numbers.push(NumberBeforeAnswer { text, is_in_input });
    }
    numbers
}
