//! A failed case, as the results keep it.

use serde::{Deserialize, Serialize};

use super::omission::is_default;
use crate::compare::Difference;
use crate::problem::Picture;
use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smallest {
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// False if showing it to a student could give a hidden case away.
    pub shareable: bool,
    pub runs: usize,
    pub failure: Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub case: String,
    pub public: bool,
    pub verdict: Verdict,
    pub message: String,
    /// What the student is told, where the message is for the teacher alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_student: Option<String>,
    /// The start of the input.
    pub input: String,
    /// Quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// The starts of the case's files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<SourceText>,
    /// The file that the difference is in, unless it is in the output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// The starts of the output and of the answer, where there is no difference to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: String,
    /// The board at the difference, or the rounds of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}
