//! One confined process: limits in, measurements out.
//!
//! Each worker borrows a *warden*: a small copy of this program that set up its namespaces once,
//! and then starts, watches and cleans up after one job at a time. Starting from a small process
//! keeps the grader's memory out of the measurements, and a warden ends its job if the grader dies.
#![allow(unsafe_code)]

mod channel;
mod confinement;
pub mod interrupt;
mod job;
mod line;
mod machine_faults;
mod outputs;
mod runner;
mod scratch;
mod server;
mod spawn;
mod warden;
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

pub use confinement::{Confinement, Sandbox};
pub use interrupt::{InterruptibleStdin, is_readable_within};
pub use job::{Ending, Finished, Job, Limit, Limits};
pub use line::{Heard, Line};
pub use machine_faults::inherited_limits;
pub use runner::{Policy, Runner};
pub use warden::serve_if_asked;
pub use warm_process::WarmProcess;
pub use workspace::{Folder, Workspace, without_scratch_paths};
pub use written::Wanted;
