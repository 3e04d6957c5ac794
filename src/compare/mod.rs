//! Two byte streams to a match or a first difference, in one linear pass.

mod difference;
mod icpc;
mod jutge;
mod mismatch;
mod numbers;
mod prompts;
mod split;

pub use difference::{Difference, SIDE_WIDTH};
pub use icpc::IcpcRule;
pub use jutge::JutgeRule;
pub use prompts::holds_answer;

use crate::text::{self, BOM};
use crate::verdict::Verdict;
use mismatch::{Mismatch, Spot};
use split::{Piece, lines, tokens};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Comparison {
    Lines { tolerance: Option<f64> },
    Exact,
    Tokens { tolerance: Option<f64> },
    Jutge(JutgeRule),
    Icpc(IcpcRule),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::LINES
    }
}

impl Comparison {
    pub const LINES: Self = Self::Lines { tolerance: None };

    /// `None` if `actual` is accepted.
    pub fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let mismatch = self.check_bytes(expected, actual)?;
        // A C program prints its literals in the code page that its source was saved in.
        let may_be_recoded =
            self.compares_text() && !expected.is_ascii() && std::str::from_utf8(actual).is_err();
        if may_be_recoded && actual.len() <= 2 * expected.len() {
            self.check_bytes(expected, text::decode(actual).0.as_bytes())?;
        }
        Some(mismatch)
    }

    /// Whether an answer stands for its text, and not for its bytes.
    pub fn compares_text(&self) -> bool {
        matches!(self, Self::Lines { .. } | Self::Tokens { .. })
    }

    fn check_bytes(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let wrong_or_misspaced = |spot| {
            // `12 3` and `1 23` differ in more than spacing.
            let same = squeezed(expected).eq(squeezed(actual)) && digit_runs(expected).eq(digit_runs(actual));
            Mismatch::new(if same { Verdict::Pe } else { Verdict::Wa }, spot)
        };
        match self {
            Self::Exact => Some(wrong_or_misspaced(Piece::whole(expected).parting(Piece::whole(actual)))),
            Self::Lines { tolerance } => by_lines(expected, actual, *tolerance).map(wrong_or_misspaced),
            Self::Tokens { tolerance } => by_tokens(Piece::text(expected), Piece::text(actual), *tolerance)
                .map(|spot| Mismatch::new(Verdict::Wa, spot)),
            Self::Jutge(rule) => rule.check(expected, actual),
            Self::Icpc(rule) => rule.check(expected, actual).map(|spot| Mismatch::new(Verdict::Wa, spot)),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Lines { tolerance: None } => "lines".to_owned(),
            Self::Lines { tolerance: Some(tolerance) } => format!("lines, tolerance {tolerance:e}"),
            Self::Tokens { tolerance: None } => "tokens".to_owned(),
            Self::Tokens { tolerance: Some(tolerance) } => format!("tokens, tolerance {tolerance:e}"),
            Self::Exact => "exact".to_owned(),
            Self::Jutge(_) => "jutge".to_owned(),
            Self::Icpc(_) => "icpc".to_owned(),
        }
    }
}

/// Equal for two outputs that `lines` takes as equal.
pub fn fingerprint(output: &[u8]) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    lines(Piece::text(output)).for_each(|line| line.bytes.hash(&mut hasher));
    hasher.finish()
}

fn by_lines(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Spot> {
    let (expected, actual) = (Piece::text(expected), Piece::text(actual));
    split::first_parting(
        (expected, lines(expected)),
        (actual, lines(actual)),
        |left, right| match tolerance {
            _ if left.bytes == right.bytes => None,
            None => Some(left.parting(right)),
            Some(_) => by_tokens(left, right, tolerance),
        },
    )
}

fn by_tokens(expected: Piece, actual: Piece, tolerance: Option<f64>) -> Option<Spot> {
    split::first_parting((expected, tokens(expected)), (actual, tokens(actual)), |left, right| {
        let close = || {
            tolerance.is_some_and(|tolerance| numbers::close_throughout(left.bytes, right.bytes, tolerance))
        };
        (left.bytes != right.bytes && !close()).then(|| left.parting(right))
    })
}

fn digit_runs(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// The text without whitespace or letter case.
fn squeezed(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.strip_prefix(BOM).unwrap_or(bytes).utf8_chunks().flat_map(|chunk| {
        let letters = chunk.valid().chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase);
        letters.map(u32::from).chain(chunk.invalid().iter().map(|&byte| u32::MAX - u32::from(byte)))
    })
}

#[cfg(test)]
mod tests;
