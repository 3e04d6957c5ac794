//! Defines the types that a setting's value can have, such as a number of seconds or a list of
//! names. A value gets the same checks whether it comes from a flag or from a file.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

/// Defines a wrapper of `f64` that refuses numbers outside `$range`, with a message such as
/// "expected seconds from 0.01 to 3600".
macro_rules! bounded_number {
    ($name:ident, $range:expr, $description:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(f64);

        impl $name {
            pub fn value(self) -> f64 {
                self.0
            }
        }

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(value: f64) -> Result<Self, String> {
                let range = $range;
                if range.contains(&value) {
                    return Ok(Self(value));
                }
                Err(format!(
                    "expected {} from {} to {}",
                    $description,
                    range.start(),
                    range.end()
                ))
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                // NaN is in no range, so text that is not a number gets the same message.
                let value = text.parse().unwrap_or(f64::NAN);
                Self::try_from(value)
            }
        }
    };
}

bounded_number!(Seconds, 0.01..=3600.0, "seconds");
bounded_number!(Minutes, 0.0..=10_080.0, "minutes");
bounded_number!(Mebibytes, 0.001..=1_048_576.0, "MiB");
bounded_number!(Fraction, 0.0..=1.0, "a number");
bounded_number!(Percent, 0.0..=100.0, "a percentage");
bounded_number!(Points, 0.0..=1e9, "a number");
bounded_number!(MaxScore, 0.01..=1e9, "a number");

/// The value of `compare`: how a program's output is compared with the expected answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    /// The output is compared line by line.
    Lines,
    Exact,
    /// The output is compared word by word, whatever the spacing.
    Tokens,
    /// The standard comparison of the online judge Jutge.org.
    Jutge,
    /// Each line of the answer must be found in the output, so prompts are allowed anywhere.
    Contains,
    /// The output must end with the answer, so prompts before the answer are allowed.
    Ending,
    /// Only the numbers in the output are compared.
    Numbers,
}

/// The value of `credit`: what a case pays for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// Only a whole right output earns anything.
    Cases,
    /// Each right line earns its share.
    Lines,
}

/// A list of names. A settings file may write `"a.c"` as short for `["a.c"]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "StringOrList")]
pub struct Names(Vec<String>);

impl Names {
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.0.clone()
    }
}

/// A program's arguments: one text that is quoted as in a shell, or a list.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "StringOrList")]
pub struct Arguments(Vec<String>);

impl TryFrom<StringOrList> for Arguments {
    type Error = &'static str;

    fn try_from(value: StringOrList) -> Result<Self, Self::Error> {
        let arguments = match value {
            StringOrList::String(line) => {
                shlex::split(&line).ok_or("a quote within the arguments is not closed")?
            }
            StringOrList::List(arguments) => arguments,
        };
        if arguments.iter().any(|argument| argument.contains('\0')) {
            return Err("no argument can hold a zero byte");
        }
        Ok(Self(arguments))
    }
}

impl From<Arguments> for Vec<String> {
    fn from(arguments: Arguments) -> Self {
        arguments.0
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum StringOrList {
    String(String),
    List(Vec<String>),
}

impl From<StringOrList> for Names {
    fn from(value: StringOrList) -> Self {
        match value {
            StringOrList::String(name) => Self(vec![name]),
            StringOrList::List(names) => Self(names),
        }
    }
}

/// Deserializes an enum from a variant's name in any letter case, so `Exact` means `exact`.
///
/// The result is always `Some`, because this is the `deserialize_with` function of optional fields.
pub fn in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let lowercase_name = String::deserialize(deserializer)?.to_lowercase();
    T::deserialize(lowercase_name.into_deserializer()).map(Some)
}
