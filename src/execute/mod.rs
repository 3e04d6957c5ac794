//! Builds, runs and caches a program, the student's and the teacher's alike.

mod build;
mod command;
mod executable;
mod executor;
mod headers;
mod machine;
mod placeholders;
mod rejection;
mod toolchain;
mod warm;
mod watched;

pub use command::MissingLibrary;
pub use executable::{Executable, Launch};
pub use executor::Executor;
pub use machine::{Machine, Timed};
pub use warm::Warm;
