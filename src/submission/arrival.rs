//! When a submission was handed in.

use serde::{Deserialize, Serialize};

use crate::moment::Moment;

/// What the course platform says about when a submission arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrival {
    /// Whether the platform itself calls the submission late.
    #[serde(rename = "flagged_late")]
    pub is_flagged_late: bool,
    pub handed_in: Option<Moment>,
    /// A later deadline that was granted on the platform for this submission.
    pub extension: Option<Moment>,
    /// The deadline that the platform shows to this student, with any exception that it has for them.
    pub platform_due: Option<Moment>,
}

impl Arrival {
    /// Adds what another source, such as a row of the roster, says about the same submission.
    pub fn merge(&mut self, addition: Self) {
        self.is_flagged_late |= addition.is_flagged_late;

        // `self.handed_in` came with the files that were graded. `addition` might describe a later
        // upload, so its time is used only if `self` has none.
        if self.handed_in.is_none() {
            self.handed_in = addition.handed_in;
        }
        self.extension = later_of(self.extension, addition.extension);
        self.platform_due = later_of(self.platform_due, addition.platform_due);
    }

    /// Only the deadlines, which hold for any hand-in of the same student.
    pub fn without_time(self) -> Self {
        Self {
            is_flagged_late: false,
            handed_in: None,
            ..self
        }
    }
}

fn later_of(first: Option<Moment>, second: Option<Moment>) -> Option<Moment> {
    let deadlines = first.into_iter().chain(second);
    deadlines.max_by_key(|deadline| deadline.local_datetime())
}
