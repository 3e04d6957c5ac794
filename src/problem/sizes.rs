//! The size flags that a problem declares for `gen`, and their values.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    pub allowed: RangeInclusive<usize>,
}

/// `N` or `MIN..MAX`, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub least: usize,
    pub most: usize,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match (
            least.trim().parse(),
            most.trim_start_matches('=').trim().parse(),
        ) {
            (Ok(least), Ok(most)) if least <= most => Ok(Self { least, most }),
            (Ok(least), Ok(most)) => {
                Err(format!("the smaller number comes first: {most}..{least}"))
            }
            _ => Err("expected a whole number or a range such as 3..10".to_owned()),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { least, most } if least == most => write!(formatter, "{least}"),
            Self { least, most } => write!(formatter, "{least}..{most}"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sizes(pub BTreeMap<&'static str, Span>);

impl Sizes {
    pub fn is_given(&self, parameter: &Parameter) -> bool {
        self.0.contains_key(parameter.name)
    }

    /// What the flag asks for, or else all that the problem allows.
    pub fn of(&self, parameter: &Parameter) -> RangeInclusive<usize> {
        self.0
            .get(parameter.name)
            .map_or(parameter.allowed.clone(), |span| span.least..=span.most)
    }

    /// The part of `preferred` that the flag allows, or else all that the flag allows.
    pub fn within(
        &self,
        parameter: &Parameter,
        preferred: RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        let allowed = self.of(parameter);
        let shared = *allowed.start().max(preferred.start())..=*allowed.end().min(preferred.end());
        if shared.is_empty() { allowed } else { shared }
    }
}
