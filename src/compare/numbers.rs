//! Tokens read as numbers.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// A finite decimal number. `nan` and `inf` are words, so they equal only themselves.
pub fn parse(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Whether two numbers are at most `margin` apart. The slack keeps an error of exactly the margin,
/// which binary fractions cannot represent, on the student's side.
pub fn within(expected: f64, actual: f64, margin: f64) -> bool {
    (expected - actual).abs() <= margin * (1.0 + 1e-9)
}

/// Within the absolute or relative tolerance. An integer in the answer gets none.
pub fn close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |token: &[u8]| {
        token
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
    };
    let (Some(wanted), Some(given)) = (parse(expected), parse(actual)) else {
        return false;
    };
    if is_integer(expected) {
        // Past 2^53, different integers share a float.
        return wanted == given && wanted.abs() < 9e15;
    }
    within(wanted, given, tolerance * wanted.abs().max(1.0))
}

/// Whether two tokens differ only by the tolerance of the numbers in them, as in `(0.33,`.
pub fn close_throughout(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
            .expect("our own patterns are valid")
    });
    let mut numbers = NUMBER
        .find_iter(expected)
        .zip(NUMBER.find_iter(actual))
        .map(|(a, b)| (a.as_bytes(), b.as_bytes()));
    // `007` and `7` are one number, but as parts of a word they are two texts.
    let is_close = |(wanted, given): (&[u8], &[u8])| {
        wanted == given || (wanted.contains(&b'.') && close(wanted, given, tolerance))
    };
    close(expected, actual, tolerance)
        || (NUMBER.split(expected).eq(NUMBER.split(actual)) && numbers.all(is_close))
}
