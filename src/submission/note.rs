//! What was chosen or left out on a student's behalf.

use super::platform::Layout;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// No disk takes a name so long.
    Shortened(String),
    TookLatestAttempt {
        date: String,
        others: Vec<String>,
    },
    /// An archive has several entries of this name.
    TookLastEntry(String),
    LeftOut(String, Omission),
    /// The entry's name is not one that this layout has.
    StrayName(Layout),
    NotOnRoster,
    /// A file of another name, for a problem of a lab.
    TookForProblem {
        file: String,
        problem: String,
    },
    /// Such a file was tried in vain.
    DoesNotFit(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Omission {
    Link,
    SpecialFile,
    LinkToElsewhere,
    PathLeadsOut,
}

impl Note {
    /// Whether it belongs in the student's feedback.
    pub fn concerns_student(&self) -> bool {
        !matches!(self, Self::StrayName(_) | Self::NotOnRoster)
    }
}
