//! Turns a folder, or a download from a course platform, into a list of submissions.
//!
//! A `Submission` is the files that one `Owner` handed in. An owner is a student or a team. A
//! `Person` is a student who is listed in a roster or a gradebook.
//!
//! To see how the files are read, start with `class.rs`. It calls `layout.rs` to group the
//! download's files by owner, and `gather.rs` to open them. To see how submissions are matched with
//! people, start with `owner.rs`, and then read `matching/`.

mod archive;
mod arrival;
mod claim;
mod class;
mod columns;
mod gather;
mod gradescope;
mod hand_ins;
mod identity;
mod layout;
mod matching;
mod names;
mod note;
mod owner;
mod people;
mod person;
mod platform;
mod platform_claim;
mod roster;

pub use archive::{is_archive, unpack_teachers_archive};
pub use arrival::Arrival;
pub use claim::take_unused_id;
pub use class::{Class, ReadOptions};
pub use columns::ID_HEADINGS;
pub use gather::Submission;
pub use hand_ins::{CountingReason, HandIn, HandIns};
pub use identity::successors;
pub use matching::{Ownership, Uncertainty, match_people};
pub use names::looks_like_a_person;
pub use note::{Note, Omission};
pub use owner::{Origin, Owner, find_by_id_or_name};
pub use people::StudentsInSheet;
pub use person::{Numbering, Person};
pub use platform::Layout;
pub use roster::{Attendance, Roster};
