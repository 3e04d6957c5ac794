//! The flags, such as `--rows 3..10`, with which a teacher bounds the size of the inputs that the
//! `gen` command generates.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A size flag that a problem offers.
#[derive(Debug)]
pub struct SizeParameter {
    pub name: &'static str,
    pub help: &'static str,
    pub allowed: RangeInclusive<usize>,
}

/// The size flags that the teacher gave, by name.
#[derive(Clone, Debug, Default)]
pub struct SizeBounds(pub BTreeMap<&'static str, Span>);

impl SizeBounds {
    pub fn is_given(&self, parameter: &SizeParameter) -> bool {
        self.0.contains_key(parameter.name)
    }

    /// The range that the teacher asked for or, without the flag, all that the problem allows.
    pub fn range(&self, parameter: &SizeParameter) -> RangeInclusive<usize> {
        match self.0.get(parameter.name) {
            Some(span) => span.min..=span.max,
            None => parameter.allowed.clone(),
        }
    }

    /// The range that the teacher asked for or, without the flag, `default`.
    pub fn range_or(
        &self,
        parameter: &SizeParameter,
        default: RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        if self.is_given(parameter) {
            self.range(parameter)
        } else {
            default
        }
    }

    /// Narrows the flag's range to its overlap with `preferred`, which is the range that the
    /// generator would like for one case. If the two do not overlap, the flag's range is returned.
    pub fn narrowed_range(
        &self,
        parameter: &SizeParameter,
        preferred: &RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        let allowed = self.range(parameter);
        let start = *allowed.start().max(preferred.start());
        let end = *allowed.end().min(preferred.end());
        if start <= end { start..=end } else { allowed }
    }
}

/// The value of a size flag. It is written `N` or `MIN..MAX`, and includes both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub min: usize,
    pub max: usize,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A single number is both ends of the range.
        let (min_text, max_text) = text.split_once("..").unwrap_or((text, text));
        // Rust's spelling, `3..=10`, is accepted too.
        let max_text = max_text.trim_start_matches('=');

        let min = parse_bound(min_text)?;
        let max = parse_bound(max_text)?;
        if min > max {
            return Err(format!("the smaller number comes first: {max}..{min}"));
        }
        Ok(Self { min, max })
    }
}

fn parse_bound(text: &str) -> Result<usize, String> {
    text.trim()
        .parse()
        .map_err(|_| "expected a whole number or a range such as 3..10".to_owned())
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { min, max } = self;
        if min == max {
            write!(formatter, "{min}")
        } else {
            write!(formatter, "{min}..{max}")
        }
    }
}
