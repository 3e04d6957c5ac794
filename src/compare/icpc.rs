//! The default output validator of ICPC problem packages.

use anyhow::{Context, Result, bail};

use super::mismatch::Spot;
use super::numbers;
use super::split::{Piece, first_parting, tokens};

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct IcpcRule {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl IcpcRule {
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        let mut rule = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let value = flags
                    .next()
                    .and_then(|value| numbers::parse(value.as_bytes()));
                value
                    .filter(|&value| value >= 0.0)
                    .with_context(|| format!("{flag} needs a number after it"))
            };
            match flag.as_str() {
                "case_sensitive" => rule.case_sensitive = true,
                "space_change_sensitive" => rule.space_change_sensitive = true,
                "float_absolute_tolerance" => rule.absolute = Some(tolerance()?),
                "float_relative_tolerance" => rule.relative = Some(tolerance()?),
                "float_tolerance" => {
                    rule.absolute = Some(tolerance()?);
                    rule.relative = rule.absolute;
                }
                _ => bail!("the default output validator has no flag `{flag}`"),
            }
        }
        Ok(rule)
    }

    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self {
            absolute: Some(tolerance),
            relative: Some(tolerance),
            ..self
        }
    }

    pub(super) fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Spot> {
        let (expected, actual) = (Piece::whole(expected), Piece::whole(actual));
        let in_tokens = first_parting(
            (expected, tokens(expected)),
            (actual, tokens(actual)),
            |left, right| (!self.accepts(left.bytes, right.bytes)).then(|| left.parting(right)),
        );
        if in_tokens.is_some() || !self.space_change_sensitive {
            return in_tokens;
        }
        first_parting(
            (expected, gaps(expected)),
            (actual, gaps(actual)),
            |left, right| (left.bytes != right.bytes).then(|| left.parting(right)),
        )
    }

    fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let has_tolerance = self.absolute.is_some() || self.relative.is_some();
        match numbers::parse(expected).filter(|_| has_tolerance) {
            Some(wanted) => numbers::parse(actual).is_some_and(|given| {
                let margin = self
                    .absolute
                    .unwrap_or(0.0)
                    .max(self.relative.unwrap_or(0.0) * wanted.abs());
                numbers::within(wanted, given, margin)
            }),
            None if self.case_sensitive => expected == actual,
            None => expected.eq_ignore_ascii_case(actual),
        }
    }
}

/// The whitespace before each token, and after the last.
fn gaps(text: Piece) -> impl Iterator<Item = Piece> {
    let bounds = tokens(text)
        .map(|token| (token.start, token.end()))
        .chain([(text.end(), text.end())]);
    bounds.scan(0, move |previous_end, (start, end)| {
        Some(text.first(start).from(std::mem::replace(previous_end, end)))
    })
}
