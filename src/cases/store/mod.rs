//! Writes cases into a folder without harming anything else there.
//!
//! Start reading at `replace`, which writes a whole generated set. `destination` checks beforehand
//! that this is safe. `append` adds a few cases to an existing set. `naming` decides what the files
//! are called.

mod append;
mod destination;
mod naming;
mod replace;

pub use append::add_to_set;
pub use destination::check_destination;
pub use naming::CaseNaming;
pub use replace::write_set;
