//! Builds, runs and caches programs, whether they are a student's or the teacher's.
//!
//! Start with `executable.rs`, which holds a program that can be run. `executor.rs` builds a
//! program or restores its build from the cache. `machine.rs` holds what all programs share, and
//! keeps their timings fair.

mod build;
mod build_servers;
mod compilations;
mod executable;
mod executor;
mod headers;
mod linked_helper;
mod machine;
mod once;
mod placeholders;
mod reading;
mod rejection;
mod runnable;
mod scratch_copy;
mod staged_input;
mod toolchain;
mod warm;
mod watched;

pub use executable::{Executable, Launch};
pub use executor::Executor;
pub use machine::{Machine, RunResult};
pub use scratch_copy::MissingLibrary;
pub use warm::{WarmExecutable, warm_limits};
