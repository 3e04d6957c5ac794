//! What the results keep of each case.

use serde::{Deserialize, Serialize};

use super::omission::is_default;
use crate::problem::Case;
use crate::text;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    pub public: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_hash: Option<String>,
    /// Of the input and the answer together. Earlier releases did not record it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hash: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub excerpt: Option<CaseExcerpt>,
}

/// The start of a case, for the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseExcerpt {
    pub input: String,
    pub expected: String,
    /// Quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// How many it gives the program or expects of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: usize,
}

impl CaseExcerpt {
    pub fn of(case: &Case) -> Self {
        let arguments =
            shlex::try_join(case.input.arguments.iter().map(String::as_str)).unwrap_or_default();
        Self {
            input: text::excerpt(&case.input.stdin, 40, 1200),
            expected: text::excerpt(&case.expected.stdout, 12, 400),
            arguments: text::one_line(arguments, 1200),
            files: case.input.files.len() + case.expected.files.len(),
        }
    }
}

impl CaseInfo {
    pub fn of(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            public: case.is_public(),
            input_hash: Some(case.input.hash()),
            hash: Some(case.hash()),
            excerpt: Some(CaseExcerpt::of(case)),
        }
    }
}
