//! Tokens read as numbers.

/// A finite decimal number. `nan` and `inf` are words, so they equal only themselves.
pub fn parse(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether two numbers are at most `margin` apart. The slack keeps an error of exactly the margin,
/// which binary fractions cannot represent, on the student's side.
pub fn within(expected: f64, actual: f64, margin: f64) -> bool {
    (expected - actual).abs() <= margin * (1.0 + 1e-9)
}

/// Within the absolute or relative tolerance. An integer in the answer gets none.
pub fn close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |token: &[u8]| token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
    let (Some(wanted), Some(given)) = (parse(expected), parse(actual)) else { return false };
    if is_integer(expected) {
        // Past 2^53, different integers share a float.
        return wanted == given && wanted.abs() < 9e15;
    }
    within(wanted, given, tolerance * wanted.abs().max(1.0))
}
