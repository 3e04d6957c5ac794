//! The teacher's rules about a program's source code.
//!
//! A rule forbids or requires subjects. A subject is either a name, such as `sorted`, or a
//! construct, such as `@loop`. A breach is a place where a program does not keep to a rule.

use serde::Serialize;

use crate::languages::{GLOBAL, GOTO, LOOP, RECURSION};

/// The constructs that can be seen in the source code.
pub const SOURCE_CONSTRUCTS: [&str; 4] = [LOOP, RECURSION, GLOBAL, GOTO];
/// The constructs that can be seen only by running the program under a memory checker.
pub const MEMORY_CONSTRUCTS: [&str; 2] = ["@memory-error", "@leak"];

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// The subjects that a program must not use.
    pub forbid: Vec<String>,
    /// The subjects that a program must use.
    pub require: Vec<String>,
    /// What breaking the rule costs, in percent of the earned mark.
    pub penalty: f64,
    /// The teacher's explanation for the student.
    pub message: String,
}

/// Says which subject of a rule is breached, and where.
#[derive(Debug, PartialEq)]
pub struct BreachSite {
    pub subject: String,
    pub file: String,
    /// The line is `None` if it is unknown, or if the breach is that a required subject is missing.
    pub line: Option<usize>,
    /// Where that line is, if the file is a notebook.
    pub cell: Option<String>,
}

impl Rule {
    pub fn forbids(&self, subject: &str) -> bool {
        self.forbid.iter().any(|forbidden| forbidden == subject)
    }

    /// The forbidden subjects that can be seen in the source code.
    pub(super) fn forbidden_in_source(&self) -> Vec<&str> {
        self.forbid
            .iter()
            .map(String::as_str)
            .filter(|subject| !MEMORY_CONSTRUCTS.contains(subject))
            .collect()
    }

    /// Whether the source code must be read to check this rule.
    pub(super) fn is_about_source(&self) -> bool {
        !self.forbidden_in_source().is_empty() || !self.require.is_empty()
    }
}
