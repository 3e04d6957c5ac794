//! Builds, runs and caches a program, the student's and the teacher's alike.

mod build;
mod command;
mod executable;
mod executor;
mod headers;
mod machine;
mod rejection;
mod toolchain;

pub use executable::Executable;
pub use executor::Executor;
pub use machine::{Machine, Timed};
