//! Notes the other text that an output has around the right answer, such as `Enter n:` or `The sum
//! is`. Such text can fail a right program, or hide a wrong one, so the teacher is told about it.
//!
//! A lexeme is a word or a number, and the lead is all that stands before the answer. One output
//! cannot show whether its lead is a prompt, so `assess/` weighs these notes from all the cases.

use serde::{Deserialize, Serialize};

use super::lead::Lead;
use super::lexemes::{Lexeme, has_word, lexemes, numbers, set_of_numbers};
use super::numbers::{first_unequal_numbers, lexemes_match};

/// `numbers_before_answer` returns at most this many numbers.
const MAX_NUMBERS_BEFORE_ANSWER: usize = 32;
/// How much of a lead is kept, from its end.
const KEPT_LEAD_BYTES: usize = 256;
/// An output, or its end, is not kept if it is longer than this.
const MAX_ENDING_BYTES: usize = 2048;

/// How a rejected output holds the right answer among other text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnswerInside {
    /// What stands before the answer, if the output ends with the answer.
    pub lead: Option<Lead>,
    /// The answer as it was printed, after the end of its lead. This is `None` if the output does
    /// not end with the answer, or if the answer is long.
    #[serde(with = "serde_bytes")]
    pub ending: Option<Vec<u8>>,
    /// The whole output, unless it is long.
    #[serde(with = "serde_bytes")]
    pub output: Option<Vec<u8>>,
    /// The first word that is no part of the answer, if the output has the whole answer in order.
    pub first_other_word: Option<String>,
    /// Whether the answer has only numbers, and the output adds only words to them.
    pub has_same_numbers: bool,
}

pub fn find_answer_inside(
    expected: &[u8],
    actual: &[u8],
    tolerance: Option<f64>,
) -> Option<AnswerInside> {
    let lead = Lead::of_ending(expected, actual, tolerance);
    let lead = lead.filter(|found| may_be_a_prompt(found, actual));
    let first_other_word = first_word_beside_answer(expected, actual, tolerance);
    if lead.is_none() && first_other_word.is_none() {
        return None;
    }

    let ending = lead
        .as_ref()
        .map(|found| &actual[found.end.saturating_sub(KEPT_LEAD_BYTES)..])
        .filter(|ending| ending.len() <= MAX_ENDING_BYTES);
    let has_same_numbers = first_other_word.is_some()
        && !has_word(expected)
        && first_unequal_numbers(expected, actual, tolerance).is_none();
    Some(AnswerInside {
        lead,
        ending: ending.map(<[u8]>::to_vec),
        output: (actual.len() <= MAX_ENDING_BYTES).then(|| actual.to_vec()),
        first_other_word,
        has_same_numbers,
    })
}

/// A prompt has a word, or is a mere mark such as `> `. A lead of numbers is a wrong answer.
fn may_be_a_prompt(lead: &Lead, output: &[u8]) -> bool {
    let text = &output[..lead.end];
    let is_a_mark = !text.trim_ascii().is_empty() && lexemes(text).next().is_none();
    has_word(text) || (is_a_mark && !lead.cuts_a_number)
}

/// If the output has every lexeme of the answer in order, returns its first word besides those.
fn first_word_beside_answer(
    expected: &[u8],
    actual: &[u8],
    tolerance: Option<f64>,
) -> Option<String> {
    let mut answer = lexemes(expected);
    let mut next_expected = Some(answer.next()?);
    let mut first_other_word = None;
    for lexeme in lexemes(actual) {
        if next_expected.is_some_and(|next| lexemes_match(next, lexeme, tolerance)) {
            next_expected = answer.next();
        } else if first_other_word.is_none() && !lexeme.is_number() {
            first_other_word = Some(lexeme);
        }
    }
    if next_expected.is_some() {
        return None;
    }
    first_other_word.map(|word| format!("{:.40}", word.canonical_text()))
}

/// A number that a program printed before its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberBeforeAnswer {
    pub text: String,
    /// Whether the case's input has this number too. If so, the program might only be repeating its
    /// input.
    pub is_in_input: bool,
    /// Whether the number's line has only numbers, and so is no part of a prompt.
    pub stands_alone: bool,
}

/// Returns the first numbers of an output's lead, if the output ends with the answer.
pub fn numbers_before_answer(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
    tolerance: Option<f64>,
) -> Vec<NumberBeforeAnswer> {
    let Some(lead) = Lead::of_ending(expected, actual, tolerance) else {
        return Vec::new();
    };
    describe_numbers(input, actual, numbers(&actual[..lead.end]))
}

/// Returns the first numbers of an output that its answer lacks, if the answer has no word that
/// could tell it from them.
pub fn numbers_beside_answer(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
    tolerance: Option<f64>,
) -> Vec<NumberBeforeAnswer> {
    if has_word(expected) || numbers(expected).next().is_none() {
        return Vec::new();
    }
    let mut wanted_numbers = numbers(expected).peekable();
    let other_numbers = numbers(actual).filter(|&printed| {
        wanted_numbers
            .next_if(|&wanted| lexemes_match(wanted, printed, tolerance))
            .is_none()
    });
    describe_numbers(input, actual, other_numbers)
}

fn describe_numbers<'a>(
    input: &[u8],
    output: &[u8],
    printed: impl Iterator<Item = Lexeme<'a>>,
) -> Vec<NumberBeforeAnswer> {
    let first_numbers: Vec<Lexeme> = printed.take(MAX_NUMBERS_BEFORE_ANSWER).collect();
    if first_numbers.is_empty() {
        return Vec::new();
    }

    let input_numbers = set_of_numbers(input);
    let mut earlier_numbers = Vec::new();
    for number in first_numbers {
        let text = number.canonical_text();
        earlier_numbers.push(NumberBeforeAnswer {
            is_in_input: input_numbers.contains(&text),
            stands_alone: is_among_numbers_only(number, output),
            text,
        });
    }
    earlier_numbers
}

fn is_among_numbers_only(number: Lexeme, output: &[u8]) -> bool {
    let is_on_the_line = |byte: &&u8| **byte != b'\n';
    let before = output[..number.start]
        .iter()
        .rev()
        .take_while(is_on_the_line);
    let after = output[number.end..].iter().take_while(is_on_the_line);
    before
        .chain(after)
        .all(|byte| byte.is_ascii_digit() || b" \t\r,.-".contains(byte))
}
