//! From a folder or a download to a list of submissions, each with its owner and its files.
//!
//! A `Person` is a row of a sheet. An `Owner` is the person or the team behind a `Submission`.
//! Start with `class.rs` for the files, and with `owner.rs` for the people.

mod archive;
mod claim;
mod class;
mod gather;
mod gradescope;
mod identity;
mod layout;
mod names;
mod note;
mod owner;
mod people;
mod platform;
mod roster;
mod who;

pub use archive::unpack_whole;
pub use claim::unused_id;
pub use class::{Class, ReadOptions};
pub use gather::Submission;
pub use identity::successors;
pub use names::looks_like_a_person;
pub use note::{Note, Omission};
pub use owner::{Origin, Owner, find_by_id};
pub use people::{Arrival, ID_HEADINGS, Numbering, People, Person};
pub use platform::Layout;
pub use roster::{Attendance, Roster};
pub use who::{Ownership, Uncertainty, match_people};
