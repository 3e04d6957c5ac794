//! Decides whether the numbers in a program's output are those of the answer, or close enough.
//!
//! A lexeme is a word or a number. A tolerance is the error that a decimal number may have.

use super::lexemes::{Lexeme, numbers};
use super::mismatch::{Mismatch, Offsets};

/// Integers are compared as floats only below this limit, which is just under 2^53. Above that,
/// different integers can turn into the same float.
const EXACT_INTEGER_LIMIT: f64 = 9e15;

/// Widens a margin very slightly. Floats cannot hold most decimal fractions exactly, and an error
/// of exactly the margin should still be accepted.
const ROUNDING_SLACK: f64 = 1.0 + 1e-9;

/// Parses a finite decimal number. `nan` and `inf` count as words, so they equal only themselves.
pub fn parse_number(token: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(token).ok()?;
    let number: f64 = text.parse().ok()?;
    number.is_finite().then_some(number)
}

pub fn are_within_margin(expected: f64, actual: f64, margin: f64) -> bool {
    (expected - actual).abs() <= margin * ROUNDING_SLACK
}

/// Whether both tokens are numbers, and the absolute or the relative error is within the tolerance.
/// A token is a piece of text between spaces. If the answer is written as an integer, there is no
/// tolerance.
fn are_close_numbers(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let Some(expected_number) = parse_number(expected) else {
        return false;
    };
    let Some(actual_number) = parse_number(actual) else {
        return false;
    };

    if is_written_as_integer(expected) {
        return expected_number == actual_number && expected_number.abs() < EXACT_INTEGER_LIMIT;
    }
    // The tolerance is relative for a number larger than 1 in size, and absolute for a smaller
    // number.
    let margin = tolerance * expected_number.abs().max(1.0);
    are_within_margin(expected_number, actual_number, margin)
}

/// Whether two lexemes are the same word, or numbers that are equal within the tolerance.
pub fn lexemes_match(expected: Lexeme, actual: Lexeme, tolerance: Option<f64>) -> bool {
    let (expected, actual) = without_shared_punctuation(expected, actual);
    if expected.as_bytes() == actual.as_bytes() {
        return true;
    }
    if !expected.is_number() || !actual.is_number() {
        return false;
    }
    if expected.is_among_points() && expected.decimals() != actual.decimals() {
        return false;
    }
    if expected.canonical_text() == actual.canonical_text() {
        return true;
    }
    let tolerance = tolerance.unwrap_or(0.0);
    are_close_numbers(
        expected.with_ascii_sign().as_bytes(),
        actual.with_ascii_sign().as_bytes(),
        tolerance,
    )
}

/// Like `lexemes_match`, but the letter case of words does not matter.
pub fn lexemes_are_alike(expected: Lexeme, actual: Lexeme, tolerance: Option<f64>) -> bool {
    lexemes_match(expected, actual, tolerance)
        || (!expected.is_number() && expected.lower_case() == actual.lower_case())
}

/// Whether two numbers match only if the hyphen of the answer's `a-2` is no minus sign.
pub fn matches_but_for_hyphen(expected: Lexeme, actual: Lexeme, tolerance: Option<f64>) -> bool {
    expected.has_doubtful_hyphen()
        && !actual.follows_a_plus()
        && !lexemes_match(expected, actual, tolerance)
        && lexemes_match(expected.mark_and_number().1, actual, tolerance)
}

/// The `-` of `x-1` may be a sign. It is only punctuation if the other text has it too, as `x - 1`
/// does.
fn without_shared_punctuation<'e, 'a>(
    expected: Lexeme<'e>,
    actual: Lexeme<'a>,
) -> (Lexeme<'e>, Lexeme<'a>) {
    if expected.has_doubtful_mark() || actual.has_doubtful_mark() {
        let (expected_mark, expected_number) = expected.mark_and_number();
        let (actual_mark, actual_number) = actual.mark_and_number();
        if expected_mark == actual_mark {
            return (expected_number, actual_number);
        }
    }
    (expected, actual)
}

/// Whether two tokens are the same, apart from errors within the tolerance in their numbers. A
/// number may be embedded in other text, which must then match exactly. For example, `(0.33,` can
/// match `(0.333,`.
pub fn match_within_tolerance(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    if are_close_numbers(expected, actual, tolerance) {
        return true;
    }
    if text_around_numbers(expected) != text_around_numbers(actual) {
        return false;
    }
    let mut number_pairs = numbers(expected).zip(numbers(actual));
    number_pairs.all(|(expected_number, actual_number)| {
        embedded_numbers_match(expected_number, actual_number, tolerance)
    })
}

/// The text before each number of a token, and after the last.
fn text_around_numbers(token: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    for number in numbers(token) {
        pieces.push(&token[piece_start..number.start]);
        piece_start = number.end;
    }
    pieces.push(&token[piece_start..]);
    pieces
}

/// Compares two numbers that are embedded in other text. Only a number with a decimal point gets
/// the tolerance. Any other number must have exactly the same digits, since `id007` is not `id7`.
fn embedded_numbers_match(expected: Lexeme, actual: Lexeme, tolerance: f64) -> bool {
    let (_, expected_number) = expected.mark_and_number();
    let is_decimal = expected_number.as_bytes().contains(&b'.');
    expected.as_bytes() == actual.as_bytes()
        || (is_decimal && lexemes_match(expected, actual, Some(tolerance)))
}

/// The first numbers of an answer and an output that do not match.
pub struct UnequalNumbers<'e, 'a> {
    /// This is `None` if the answer has no more numbers.
    pub expected: Option<Lexeme<'e>>,
    /// This is `None` if the output has no more numbers.
    pub actual: Option<Lexeme<'a>>,
}

pub fn first_unequal_numbers<'e, 'a>(
    expected: &'e [u8],
    actual: &'a [u8],
    tolerance: Option<f64>,
) -> Option<UnequalNumbers<'e, 'a>> {
    let mut expected_numbers = numbers(expected);
    let mut actual_numbers = numbers(actual);
    loop {
        match (expected_numbers.next(), actual_numbers.next()) {
            (None, None) => return None,
            (Some(expected_number), Some(actual_number))
                if lexemes_match(expected_number, actual_number, tolerance)
                    || matches_but_for_hyphen(expected_number, actual_number, tolerance) => {}
            (expected_number, actual_number) => {
                return Some(UnequalNumbers {
                    expected: expected_number,
                    actual: actual_number,
                });
            }
        }
    }
}

/// Compares only the numbers of an answer and an output. Returns `None` if they match.
pub fn compare_numbers(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Mismatch> {
    let unequal = first_unequal_numbers(expected, actual, tolerance)?;
    let offsets = Offsets {
        expected: unequal
            .expected
            .map_or(expected.len(), |number| number.start),
        actual: unequal.actual.map_or(actual.len(), |number| number.start),
    };
    let remark = format!(
        "expected {}, got {}",
        describe_number(unequal.expected),
        describe_number(unequal.actual)
    );
    Some(Mismatch::wrong_answer_with_remark(offsets, remark))
}

/// Quotes a number, up to its first 40 characters. `None` stands for a text that has run out.
fn describe_number(number: Option<Lexeme>) -> String {
    match number {
        Some(number) => format!("`{:.40}`", number.canonical_text()),
        None => "no more numbers".to_owned(),
    }
}

fn is_written_as_integer(token: &[u8]) -> bool {
    token
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
}
