//! A file for each language: its commands, and what its syntax tree says.

mod c;
mod c_family;
mod checks;
mod cpp;
mod includes;
mod java;
mod mutations;
mod obstacle;
mod plain;
mod python;
mod reach;
mod rust;
mod settings;
mod support;
mod syntax;
mod table;
mod usage;
mod warm;

pub use c_family::Header;
pub use checks::{BareVariable, Checks, loops, with_fills};
pub use java::Java;
pub use mutations::{Change, Mutation, mutations};
pub use obstacle::Obstacle;
pub use settings::{LanguageSettings, PATH_OPTIONS, Words};
pub use support::{
    Attempt, BINARY, Commands, Concession, Installation, Plan, Recoding, Source, Support, Value,
};
pub use table::{Language, Languages};
pub use usage::{Defined, Definition, Usage, Use};
