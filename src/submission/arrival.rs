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
    pub fn merge(&mut self, addition: Self) {
        self.is_flagged_late |= addition.is_flagged_late;

        // `self.handed_in` came with the files that were graded. `addition` might describe a later
        // upload, so its time is used only if `self` has none.
        if self.handed_in.is_none() {
            self.handed_in = addition.handed_in;
        }
        if let Some(new_extension) = addition.extension {
            self.extend_deadline_to(new_extension);
        }
    }

    /// Records an extension, unless a longer extension is recorded already.
    fn extend_deadline_to(&mut self, new_extension: Moment) {
        if let Some(old_extension) = self.extension
            && old_extension.local_datetime() > new_extension.local_datetime()
        {
            return;
        }
        self.extension = Some(new_extension);
    }
}
