//! What the results record about each test case: enough to show it in a report, and to tell in a
//! later grading whether it has changed.

use serde::{Deserialize, Serialize};

use super::omit_defaults::is_default;
use crate::problem::Case;
use crate::text;

// These limit how much of a case is kept in its excerpt.
const MAX_INPUT_LINES: usize = 40;
const MAX_INPUT_BYTES: usize = 1200;
const MAX_ANSWER_LINES: usize = 12;
const MAX_ANSWER_BYTES: usize = 400;
const MAX_ARGUMENTS_LENGTH: usize = 1200;

/// One test case, as the results record it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    /// Whether students may see the case.
    pub public: bool,
    /// What the case tests. A student who fails it is shown this and the hint.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_hash: Option<String>,
    /// A hash of the input and the answer together. Earlier releases did not record it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hash: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub excerpt: Option<CaseExcerpt>,
    /// This is set if the case is a unit test. Its input is then the test's source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub test: Option<TestProof>,
}

/// Whether a unit test is known to be one that can be passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestProof {
    PassedBySolution,
    Untried,
}

/// The start of a case's input and of its answer, which the HTML report shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseExcerpt {
    pub input: String,
    pub expected: String,
    /// The start of what the case expects on standard error, if that is compared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: Option<String>,
    /// Whether standard output is not compared.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "any_output")]
    pub ignores_stdout: bool,
    /// The command-line arguments, quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// How many files the case gives to the program or expects from it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "files")]
    pub file_count: usize,
}

impl CaseInfo {
    pub fn from_case(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            public: case.is_public(),
            title: case.caption.title.clone(),
            hint: case.caption.hint.clone(),
            input_hash: Some(case.input.hash()),
            hash: Some(case.hash()),
            excerpt: Some(CaseExcerpt::from_case(case)),
            test: None,
        }
    }
}

impl CaseExcerpt {
    pub fn from_case(case: &Case) -> Self {
        let arguments = case.input.arguments.iter().map(String::as_str);
        let quoted_arguments = shlex::try_join(arguments).unwrap_or_default();
        Self {
            input: text::excerpt(&case.input.stdin, MAX_INPUT_LINES, MAX_INPUT_BYTES),
            expected: answer_excerpt(&case.expected.stdout),
            stderr: case.expected.stderr.as_deref().map(answer_excerpt),
            ignores_stdout: case.expected.ignores_stdout,
            arguments: text::one_line(quoted_arguments, MAX_ARGUMENTS_LENGTH),
            file_count: case.input.files.len() + case.expected.files.len(),
        }
    }
}

fn answer_excerpt(answer: &[u8]) -> String {
    text::excerpt(answer, MAX_ANSWER_LINES, MAX_ANSWER_BYTES)
}
