//! A folder for each language: its commands, what its syntax tree says, and what its tools' messages mean.
//!
//! Start with `support.rs`, whose trait each of them implements. The files beside it serve them all.

mod c_family;
mod checks;
mod java;
mod loops;
mod mutations;
mod obstacle;
mod plain;
mod python;
mod reach;
mod rust;
mod settings;
mod signs;
mod support;
mod syntax;
mod table;
mod usage;
mod warm;

pub use c_family::{BareVariable, CompilerWarning, Header, telling_warnings, with_fills};
pub use checks::Checks;
pub use java::Java;
pub use loops::loops;
pub use mutations::{Change, Mutation, mutations};
pub use obstacle::Obstacle;
pub use python::Python;
pub use settings::{LanguageSettings, PATH_OPTIONS, Words};
pub use signs::{Exception, Missing};
pub use support::{
    Attempt, BINARY, CallsDriver, Commands, Concession, Installation, Outline, Plan, Recoding,
    Source, Support, Value,
};
pub use table::{Language, Languages};
pub use usage::{Defined, Definition, Statement, Usage, Use};
