//! The sandbox's back end for Unix systems other than Linux, such as macOS. It has the same
//! interface as `linux/`, but it confines nothing, so only the limits on time, memory and output
//! apply.
//!
//! A job is one command that the sandbox runs. `ps.rs` measures a running job.

mod ps;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Pid, WaitOptions, waitpid};

use super::confinement::Facilities;
use super::ffi::positive_pid;
use super::job::Job;
use super::messages::Setup;
pub use ps::sample;

/// The time between two measurements of a running job. It is long, because each measurement starts
/// a `ps` process.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// Whether a job's orphaned processes become children of the process that started the job.
pub const ADOPTS_ORPHANS: bool = false;
/// The number of bytes in one unit of the peak memory that `wait4` reports.
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Shells use this exit code for a command that could not be started.
const CANNOT_START_EXIT_CODE: i32 = 127;

/// This type stands in for Linux's confinement, and does nothing.
pub struct Isolation;

impl Isolation {
    pub fn enter(_setup: &mut Setup) -> Result<Self> {
        Ok(Self)
    }

    /// The kernel's means of confinement that are in use, which here are none.
    pub fn facilities(&self) -> Facilities {
        Facilities::default()
    }

    pub fn prepare_for(&mut self, _job: &Job, _setup: &Setup) -> Result<()> {
        Ok(())
    }

    /// Always reports success, because there is no private `/tmp` to clean.
    pub fn clean_tmp(&self) -> bool {
        true
    }

    pub fn confine_child(&self) -> io::Result<()> {
        Ok(())
    }

    /// Always reports that nothing was killed, because descendants cannot be found here.
    pub fn kill_descendants(&self) -> bool {
        false
    }
}

/// The most bytes that a child held at once, going by what `wait4` reported.
pub fn peak_memory(rusage: &libc::rusage) -> u64 {
    rusage.ru_maxrss as u64 * MAXRSS_UNIT
}

pub fn current_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Does nothing, because only Linux can seal a file against changes.
pub fn seal(_file: &File) -> io::Result<()> {
    Ok(())
}

/// Does nothing, because only Linux can be told to acknowledge TCP data at once.
pub fn acknowledge_promptly(_connection: BorrowedFd) {}

/// Runs `become_job` in a new process. `become_job` must call `execve`, or return why it could not.
pub fn start_child(become_job: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    // A child that fails writes its error number to this pipe. If `execve` succeeds, the child's
    // end is closed instead, and the parent reads nothing.
    let (mut error_reader, mut error_writer) = io::pipe()?;

    // SAFETY: the calling process has one thread, and the child leaves by `execve` or `_exit`.
    let fork_result = unsafe { libc::fork() };
    let is_child = fork_result == 0;
    if is_child {
        let error = become_job();
        let error_number = error.raw_os_error().unwrap_or(libc::EINVAL);
        let _ = error_writer.write_all(&error_number.to_le_bytes());
        // SAFETY: `_exit` ends the child without running the parent's clean-up code.
        unsafe { libc::_exit(CANNOT_START_EXIT_CODE) }
    }
    // A negative result means that `fork` failed.
    let child = positive_pid(fork_result).ok_or_else(io::Error::last_os_error)?;

    // The parent closes its own writing end, or the read would wait for ever.
    drop(error_writer);
    let mut error_bytes = [0; size_of::<i32>()];
    let child_reported_error = error_reader.read_exact(&mut error_bytes).is_ok();
    if !child_reported_error {
        return Ok(child);
    }

    waitpid(Some(child), WaitOptions::empty())?;
    let error_number = i32::from_le_bytes(error_bytes);
    Err(io::Error::from_raw_os_error(error_number))
}
