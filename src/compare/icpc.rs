//! Compares outputs as the default output validator of ICPC problem packages does: token by token,
//! ignoring letter case and spacing unless a flag says otherwise.

use anyhow::{Context, Result, bail};

use super::mismatch::{Mismatch, Offsets};
use super::numbers::{are_within_margin, parse_number};
use super::split::{Piece, first_difference, tokens};
use crate::verdict::Verdict;

/// The validator's settings.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct IcpcRule {
    case_sensitive: bool,
    space_change_sensitive: bool,
    /// The absolute error that is allowed in a number.
    absolute: Option<f64>,
    /// The relative error that is allowed in a number.
    relative: Option<f64>,
}

impl IcpcRule {
    /// Parses a package's validator flags, such as `case_sensitive float_tolerance 1e-6`.
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        let mut rule = Self::default();
        let mut words = flags.iter();
        while let Some(flag) = words.next() {
            match flag.as_str() {
                "case_sensitive" => rule.case_sensitive = true,
                "space_change_sensitive" => rule.space_change_sensitive = true,
                "float_absolute_tolerance" => {
                    rule.absolute = Some(parse_tolerance(flag, words.next())?);
                }
                "float_relative_tolerance" => {
                    rule.relative = Some(parse_tolerance(flag, words.next())?);
                }
                "float_tolerance" => {
                    rule = rule.with_tolerance(parse_tolerance(flag, words.next())?);
                }
                _ => bail!("the default output validator has no flag `{flag}`"),
            }
        }
        Ok(rule)
    }

    /// Sets both the absolute and the relative tolerance.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self {
            absolute: Some(tolerance),
            relative: Some(tolerance),
            ..self
        }
    }

    /// Returns `None` if the output is accepted.
    pub(super) fn compare(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        // A piece is a slice of text that remembers its offset, so that a difference can be
        // located.
        let expected = Piece::whole(expected);
        let actual = Piece::whole(actual);
        let compare_tokens =
            |expected_token, actual_token| self.compare_token(expected_token, actual_token);
        // Both texts are first split into tokens, which are compared in pairs. If spacing counts,
        // the gaps between the tokens are then compared in the same way.
        let mut difference = first_difference(expected, actual, tokens, compare_tokens);
        if difference.is_none() && self.space_change_sensitive {
            difference = first_difference(expected, actual, gaps, Piece::difference_from);
        }
        difference.map(|offsets| Mismatch::new(Verdict::Wa, offsets))
    }

    fn compare_token(&self, expected: Piece, actual: Piece) -> Option<Offsets> {
        if self.accepts_token(expected.bytes, actual.bytes) {
            return None;
        }
        expected.difference_from(actual)
    }

    fn accepts_token(&self, expected: &[u8], actual: &[u8]) -> bool {
        let has_tolerance = self.absolute.is_some() || self.relative.is_some();
        if has_tolerance && let Some(expected_number) = parse_number(expected) {
            let Some(actual_number) = parse_number(actual) else {
                return false;
            };
            let absolute_margin = self.absolute.unwrap_or(0.0);
            let relative_margin = self.relative.unwrap_or(0.0) * expected_number.abs();
            let margin = absolute_margin.max(relative_margin);
            return are_within_margin(expected_number, actual_number, margin);
        }

        if self.case_sensitive {
            expected == actual
        } else {
            expected.eq_ignore_ascii_case(actual)
        }
    }
}

/// Parses the word that follows a tolerance flag.
fn parse_tolerance(flag: &str, next_word: Option<&String>) -> Result<f64> {
    next_word
        .and_then(|word| parse_number(word.as_bytes()))
        .filter(|&tolerance| tolerance >= 0.0)
        .with_context(|| format!("{flag} needs a number after it"))
}

/// The whitespace before each token of a whole text, and after the last. A gap may be empty.
fn gaps(text: Piece) -> impl Iterator<Item = Piece> {
    // Each gap is found as the whitespace before a token. An empty token is added at the very end,
    // so that the trailing whitespace is found too.
    let end_marker = text.skip(text.bytes.len());
    let mut gap_start = 0;
    tokens(text).chain([end_marker]).map(move |token| {
        let text_before_token = text.take(token.start);
        let gap = text_before_token.skip(gap_start);
        gap_start = token.end();
        gap
    })
}
