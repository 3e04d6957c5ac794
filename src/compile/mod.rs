//! From a student's files to something that can be run.

mod builder;
mod executable;
mod headers;
mod language;
mod program;
mod rejection;
mod select;
mod syntax;
mod toolchain;

pub use builder::{Build, Builder};
pub use executable::Executable;
pub use language::{LanguageSettings, Languages};
pub use program::Program;
pub use select::{Hints, Selection, select};
