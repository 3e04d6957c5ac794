//! Values that are checked alike whether a flag or the settings file gives them.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

macro_rules! bounded {
    ($name:ident, $range:expr, $what:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub f64);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(value: f64) -> Result<Self, String> {
                let complaint = || {
                    format!(
                        "expected {} from {} to {}",
                        $what,
                        $range.start(),
                        $range.end()
                    )
                };
                $range
                    .contains(&value)
                    .then_some(Self(value))
                    .ok_or_else(complaint)
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                text.parse().unwrap_or(f64::NAN).try_into()
            }
        }
    };
}

bounded!(Seconds, 0.01..=3600.0, "seconds");
bounded!(Mebibytes, 0.001..=1_048_576.0, "MiB");
bounded!(Fraction, 0.0..=1.0, "a number");
bounded!(Percent, 0.0..=100.0, "a percentage");
bounded!(Points, 0.0..=1e9, "a number");
bounded!(MaxScore, 0.01..=1e9, "a number");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Lines,
    Exact,
    Tokens,
    Jutge,
    Ending,
    Numbers,
}

/// One name, or a list of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "OneOrMore")]
pub struct Names(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Names {
    fn from(given: OneOrMore) -> Self {
        match given {
            OneOrMore::One(name) => Self(vec![name]),
            OneOrMore::More(names) => Self(names),
        }
    }
}

/// One of the words of an enum, whatever its letter case.
pub fn in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    word: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(
        String::deserialize(word)?
            .to_lowercase()
            .into_deserializer(),
    )
    .map(Some)
}
