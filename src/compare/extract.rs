//! The teacher's `extract` setting: a regular expression that picks out the parts of an output that
//! are compared with the answer.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Regex);

impl Pattern {
    /// Returns each match on a line of its own. If the pattern has capture groups, it returns what
    /// they captured instead: `x=(\d+)` turns `x=1, x=2` into the lines `1` and `2`.
    pub fn extract_matches(&self, output: &[u8]) -> Vec<u8> {
        let output = text::normalise(output.to_vec());
        let mut lines = Vec::new();
        for span in self.picked_spans(&output) {
            lines.extend_from_slice(&output[span]);
            lines.push(b'\n');
        }
        lines
    }

    /// Finds the byte of an output from which a byte of its extracted text comes. Returns `None`
    /// if the output had to be converted first, since its offsets have then moved.
    pub fn offset_in_output(&self, output: &[u8], mut extracted_offset: usize) -> Option<usize> {
        if text::normalise(output.to_vec()) != output {
            return None;
        }
        for span in self.picked_spans(output) {
            if extracted_offset <= span.len() {
                // The line end after a match is not the program's, and stands for its last byte.
                return Some((span.start + extracted_offset).min(span.end - 1));
            }
            extracted_offset -= span.len() + 1;
        }
        None
    }

    fn picked_spans(&self, output: &[u8]) -> Vec<Range<usize>> {
        // Group 0 is always the whole match, so the teacher's own groups start at 1.
        let has_capture_groups = self.0.captures_len() > 1;
        let first_group = if has_capture_groups { 1 } else { 0 };

        let mut spans = Vec::new();
        for captures in self.0.captures_iter(output) {
            // A group that took no part in the match is `None`, and `flatten` leaves it out.
            let groups = captures.iter().skip(first_group).flatten();
            spans.extend(
                groups
                    .filter(|group| !group.is_empty())
                    .map(|group| group.range()),
            );
        }
        spans
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match RegexBuilder::new(&text).multi_line(true).build() {
            Ok(regex) => Ok(Self(regex)),
            Err(error) => {
                // The regex crate's message takes several lines, and the last gives the cause.
                let message = error.to_string();
                let last_line = message.lines().last().unwrap_or_default();
                let cause = last_line.replace("error: ", "");
                Err(format!("this is not a regular expression: {cause}"))
            }
        }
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
