//! The hand-ins that a results folder keeps, so that it can be graded again without the download.
//!
//! - `record.rs` describes one hand-in: its files by their hashes, and what the download said of it.
//! - `pack.rs` writes and reads the archives that hold the records and the files.
//! - `keeper.rs` knows all the packs of one folder. Start there.
//! - `class.rs` makes a class of the kept hand-ins.
//!
//! `submission/hand_ins.rs` says which of a student's hand-ins counts.

mod class;
mod keeper;
mod pack;
mod record;

pub use class::{add_absent_owners, owners_to_grade};
pub use keeper::{KEPT_FOLDER, Keeper, roster_copy_in};
pub use record::Receipt;
