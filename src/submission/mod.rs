//! From a folder or a download to a list of students and their files.

mod archive;
mod claim;
mod class;
mod gather;
mod gradescope;
mod layout;
mod names;
mod note;
mod people;
mod platform;
mod roster;
mod who;

pub use archive::unpack_whole;
pub use class::{Class, ReadOptions};
pub use gather::Submission;
pub use names::looks_like_a_person;
pub use note::{Note, Omission};
pub use people::{Arrival, ID_HEADINGS, Numbering, People, Person};
pub use platform::Layout;
pub use roster::{Roster, Unmatched};
pub use who::{Origin, Ownership, Uncertainty, Work, match_people};
