//! The teacher's pattern, which cuts an output down to what counts.

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Regex);

impl Pattern {
    /// The matches, or their groups if the pattern has any, one to a line.
    pub fn cut(&self, output: &[u8]) -> Vec<u8> {
        let (output, mut lines) = (text::clean(output.to_vec()), Vec::new());
        for found in self.0.captures_iter(&output) {
            let parts = found.iter().skip(usize::from(found.len() > 1)).flatten();
            for part in parts.filter(|part| !part.is_empty()) {
                lines.extend(part.as_bytes().iter().chain(b"\n"));
            }
        }
        lines
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let cause = |error: regex::Error| {
            error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .replace("error: ", "")
        };
        let built = RegexBuilder::new(&text).multi_line(true).build();
        built
            .map(Self)
            .map_err(|error| format!("this is not a regular expression: {}", cause(error)))
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.as_str().to_owned()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}
