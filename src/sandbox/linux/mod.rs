//! The sandbox's back end for Linux. `portable/` has the same interface for other systems.
//!
//! Start with `isolation.rs`, which combines the three means of confinement: namespaces
//! (`namespaces.rs`), Landlock (`paths.rs`) and seccomp (`syscalls.rs`). `child.rs` starts a job,
//! which is one command in the sandbox, and `processes.rs` measures the job while it runs.

mod child;
mod isolation;
mod namespaces;
mod paths;
mod private_tmp;
mod processes;
mod signals;
mod syscalls;

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

pub use child::start_child;
pub use isolation::Isolation;
pub use processes::{peak_memory, sample};

/// How often a running job is measured. Each measurement is called a sample. Most jobs end before
/// their first sample.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// Whether a job's orphaned processes become children of the process that started the job.
pub const ADOPTS_ORPHANS: bool = true;

/// A path to this program. The path in `/proc` stays valid even if an upgrade replaces the file.
pub fn current_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}

/// Creates a nameless file in memory, so that a full disk cannot cut a program's output short.
pub fn anonymous_file() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let descriptor = memfd_create("fleetgrade", flags)?;
    Ok(File::from(descriptor))
}

/// Forbids any further change to a file from `anonymous_file`.
pub fn seal(file: &File) -> io::Result<()> {
    fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(())
}

/// Makes Linux acknowledge the next TCP data at once, instead of after 40 ms. This is for games in
/// which a student's program talks to the grader by TCP.
///
/// If a program sends a reply in two writes, TCP holds the second back until the first is
/// acknowledged. Without this call, each such reply would be 40 ms late.
pub fn acknowledge_promptly(connection: BorrowedFd) {
    let _ = rustix::net::sockopt::set_tcp_quickack(connection, true);
}
