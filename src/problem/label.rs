//! What a problem is called inside its assignment.

use serde::{Deserialize, Serialize};

/// A problem's name in a lab. A problem that is the whole assignment has none, and adds nothing to any text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProblemLabel(Option<String>);

impl ProblemLabel {
    pub fn named(name: &str) -> Self {
        Self(Some(name.to_owned()))
    }

    /// Only what lays a lab out in its own way needs this. All else uses the methods below.
    pub fn name_in_lab(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }

    /// The name between two texts, or nothing at all where there is no name.
    pub fn between(&self, before: &str, after: &str) -> String {
        self.0
            .as_ref()
            .map(|name| format!("{before}{name}{after}"))
            .unwrap_or_default()
    }

    /// A case or a file under its problem, as in `ex1/sample`.
    pub fn qualify(&self, name: &str) -> String {
        self.between("", "/") + name
    }

    /// A message about this problem, as in `ex1: did not compile`.
    pub fn prefix(&self, message: &str) -> String {
        self.between("", ": ") + message
    }

    /// Says which problem an error is in.
    pub fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.0 {
            Some(name) => error.context(format!("in {name}")),
            None => error,
        }
    }

    /// The headings of the columns that these problems get beside the total.
    pub fn columns<'a>(labels: impl IntoIterator<Item = &'a Self>) -> Vec<&'a str> {
        labels
            .into_iter()
            .filter_map(|label| label.0.as_deref())
            .collect()
    }
}
