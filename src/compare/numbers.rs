//! Decides whether a number in a program's output is close enough to the number in the answer.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Matches numbers such as `12`, `-0.5` and `1.5e-3`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
        .expect("the pattern is a valid constant")
});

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
pub fn are_close_numbers(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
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

/// Whether two tokens are the same, apart from errors within the tolerance in their numbers. A
/// number may be embedded in other text, which must then match exactly. For example, `(0.33,` can
/// match `(0.333,`.
pub fn match_within_tolerance(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    if are_close_numbers(expected, actual, tolerance) {
        return true;
    }
    let has_same_text_around_numbers = NUMBER.split(expected).eq(NUMBER.split(actual));
    if !has_same_text_around_numbers {
        return false;
    }

    let mut number_pairs = NUMBER.find_iter(expected).zip(NUMBER.find_iter(actual));
    number_pairs.all(|(expected_number, actual_number)| {
        embedded_numbers_match(
            expected_number.as_bytes(),
            actual_number.as_bytes(),
            tolerance,
        )
    })
}

/// Compares two numbers that are embedded in other text. Only a number with a decimal point gets
/// the tolerance. Any other number must have exactly the same digits, since `id007` is not `id7`.
fn embedded_numbers_match(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    expected == actual
        || (expected.contains(&b'.') && are_close_numbers(expected, actual, tolerance))
}

fn is_written_as_integer(token: &[u8]) -> bool {
    token
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
}
