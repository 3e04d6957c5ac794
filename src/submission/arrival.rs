//! When a submission was handed in.

use crate::moment::Moment;

/// What the course platform says about when a submission arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrival {
    /// Whether the platform itself calls the submission late.
    pub is_flagged_late: bool,
    pub handed_in: Option<Moment>,
    /// A later deadline that was granted on the platform for this submission.
    pub extension: Option<Moment>,
}

impl Arrival {
    /// Adds what another source, such as a row of the roster, says about the same submission.
    pub fn merge(&mut self, other: Self) {
        self.is_flagged_late |= other.is_flagged_late;

        // A time that is already known stays, because it is the time of the work that was graded.
        self.handed_in = self.handed_in.or(other.handed_in);

        // Of two extensions, the later counts.
        if let Some(new_extension) = other.extension
            && self.extension.is_none_or(|extension| {
                extension.local_datetime() <= new_extension.local_datetime()
            })
        {
            self.extension = Some(new_extension);
        }
    }
}
