//! What a problem is called inside its assignment.

use serde::{Deserialize, Serialize};

/// The name of a problem in a lab, which is an assignment of several problems.
///
/// A problem that is the whole assignment has no name. Its label then adds nothing to a text:
/// `qualify("sample")` gives just `sample`. So callers need not ask whether they are in a lab.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProblemLabel(Option<String>);

impl ProblemLabel {
    pub fn named(name: &str) -> Self {
        Self(Some(name.to_owned()))
    }

    /// The name, or `None` outside a lab. Use this only where a lab needs a different layout, and
    /// prefer the other methods everywhere else.
    pub fn name_in_lab(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// The name, or an empty string outside a lab.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }

    /// Puts the name between two texts. Outside a lab, the whole result is empty.
    pub fn name_between(&self, before: &str, after: &str) -> String {
        match &self.0 {
            Some(name) => format!("{before}{name}{after}"),
            None => String::new(),
        }
    }

    /// Puts the problem's name before the name of a case or a file, as in `ex1/sample`.
    pub fn qualify(&self, name: &str) -> String {
        self.name_between("", "/") + name
    }

    /// Puts the problem's name before a message, as in `ex1: did not compile`.
    pub fn prefix_message(&self, message: &str) -> String {
        self.name_between("", ": ") + message
    }

    /// Adds the problem's name to an error, as in `in ex1`.
    pub fn add_to_error(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.0 {
            Some(name) => error.context(format!("in {name}")),
            None => error,
        }
    }

    /// The headings for a table of marks that has a column for each problem. Outside a lab there
    /// are none, because the total is the only column.
    pub fn column_headings<'a>(labels: impl IntoIterator<Item = &'a Self>) -> Vec<&'a str> {
        labels.into_iter().filter_map(Self::name_in_lab).collect()
    }
}
