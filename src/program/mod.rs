//! From the files of a hand-in to the one program among them.

mod assemble;
mod data;
mod description;
mod select;
mod survey;

pub use description::Program;
pub use select::{Hints, Unselected, select};
