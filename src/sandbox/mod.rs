//! Runs a job, which is one command with its files and limits, in a confined process. It reports
//! how the job ended and what it used. All of the project's `unsafe` code is here.
//!
//! The grader does not start a job itself. It hands the job to a *warden*, which is a small second
//! process of this same executable. A warden puts itself into the sandbox once, and its children
//! inherit that. It then runs one job at a time: it starts the job, watches it, and cleans up after
//! it. A warden also ends its job if the grader dies.
//!
//! Wardens also keep the measurements of memory true. The kernel counts a parent's memory towards
//! the peak of a child that it starts, so the large grader would make every job look large.
//!
//! Start with `runner.rs` for the grader's side, and `warden.rs` for the warden's side. The module
//! `system` is `linux/` on Linux, and `portable/` elsewhere.
#![allow(unsafe_code)]

mod channel;
mod children;
mod confinement;
mod connection;
mod context;
mod ending;
mod ffi;
mod folder;
pub mod interrupt;
mod job;
mod limits;
mod machine_faults;
mod messages;
mod outputs;
mod rlimits;
mod runner;
mod scratch;
mod server;
mod spawn;
mod terminal;
mod totals;
mod usage;
mod warden;
mod warden_handle;
mod warm_process;
mod watch;
mod workspace;
mod written;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
#[path = "portable/mod.rs"]
mod system;

pub use confinement::{Confinement, SandboxMode};
pub use connection::{Connection, ReadResult};
pub use ending::{Ending, Limit};
pub use folder::TemporaryFolder;
pub use interrupt::{InterruptibleStdin, wait_for_first_readable};
pub use job::{FinishedRun, Job};
pub use limits::Limits;
pub use machine_faults::inherited_limits;
pub use runner::{Runner, SandboxPolicy};
pub use terminal::{Dialogue, TerminalRun};
pub use warden::serve_if_asked;
pub use warm_process::WarmProcess;
pub use workspace::{Workspace, without_scratch_paths};
pub use written::WantedFiles;
