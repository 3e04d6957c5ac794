//! From a folder or a download to a list of students and their files.

mod archive;
mod class;
mod gather;
mod layout;
mod note;
mod platform;
mod roster;

pub use class::Class;
pub use gather::Submission;
pub use note::{Note, Omission};
pub use roster::{ID_HEADINGS, Roster, TEAM_HEADINGS, is_team};
