//! What the results record about a case that a program failed.

use serde::{Deserialize, Serialize};

use super::omit_defaults::is_default;
use crate::compare::Difference;
use crate::problem::Picture;
use crate::verdict::Verdict;

/// A failed case, with everything that a report needs to show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(rename = "case")]
    pub case_name: String,
    /// Whether students may see the case.
    pub public: bool,
    pub verdict: Verdict,
    /// One line that says what went wrong.
    pub message: String,
    /// What the student is told instead, if `message` is for the teacher only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_student: Option<String>,
    /// In what way the output is wrong, in a student's words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape_message: String,
    /// The case's standard input, cut short if it is long.
    pub input: String,
    /// The command-line arguments, quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// The start of each file that the case gives to the program.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "files")]
    pub input_files: Vec<SourceText>,
    /// The output file that the program wrote wrongly, or `None` if the failure is not in a file.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "file")]
    pub output_file_name: Option<String>,
    /// Whether `difference` is about standard error.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "in_stderr")]
    pub differs_in_stderr: bool,
    /// The run as a terminal shows it, with the typed lines in place, if the program prompts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogue: String,
    /// Where the output, or the output file, first differs from the answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// What a unit test said as it failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub test_message: String,
    /// The start of the program's output, if there is no `difference` to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: String,
    /// The start of the answer, if there is no `difference` to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: String,
    /// Drawings of the failure, such as the board at the first difference or the rounds of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
}

impl Failure {
    /// Whether a reader who has seen one of two failures would learn little from the other.
    pub fn seems_like(&self, other: &Self) -> bool {
        let is_same_kind =
            self.verdict == other.verdict && self.shape_message == other.shape_message;
        match (&self.difference, &other.difference) {
            (Some(first), Some(second)) => {
                is_same_kind && wanted_words(first) == wanted_words(second)
            }
            _ => is_same_kind && self.message == other.message,
        }
    }
}

/// The words on the answer's line of a difference. They tell `Max: 3` from `Min: 3`.
fn wanted_words(difference: &Difference) -> String {
    let line = difference.differing_line().expected.unwrap_or_default();
    line.chars()
        .filter(|character| character.is_alphabetic())
        .collect()
}

/// What the inputs of all the failed cases have in common, and no other case's input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailsWhen {
    /// Words such as "`n` is 1".
    pub property: String,
    /// Whether the student may be told, because an input that they may see has the property.
    pub public: bool,
}

/// The smallest input that was found on which a program fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SmallestFailure {
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// Whether a student can be shown the input. An input that was cut down from a hidden case
    /// might give that case away.
    pub shareable: bool,
    /// How many times the program was run in the search for this input.
    #[serde(rename = "runs")]
    pub run_count: usize,
    /// The details of how the program fails on this input.
    pub failure: Failure,
}

/// A file's name and its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}
