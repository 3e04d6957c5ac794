//! What stands in for `linux/` on other Unix systems: limits alone.

mod ps;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Pid, WaitOptions, waitpid};

use super::channel::Setup;
use super::confinement::Facilities;
use super::job::Job;
pub use ps::sample;

/// Each sample starts a process.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
pub const ADOPTS_ORPHANS: bool = false;
pub const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub struct Isolation;

impl Isolation {
    pub fn enter(_: &mut Setup) -> Result<Self> {
        Ok(Self)
    }

    pub fn facilities(&self) -> Facilities {
        Facilities::default()
    }

    pub fn prepare(&mut self, _: &Job, _: &Setup) -> Result<()> {
        Ok(())
    }

    pub fn clean_up(&self) -> bool {
        true
    }

    pub fn confine_child(&self) -> bool {
        true
    }

    pub fn kill_descendants(&self) -> bool {
        false
    }
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn seal(_: &File) -> io::Result<()> {
    Ok(())
}

/// Runs `become_job` in a new process. It returns only to say why it failed.
pub fn start_child(become_job: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the warden has one thread, and the child leaves by `execve` or `_exit`.
    let child = match unsafe { libc::fork() } {
        0 => {
            let _ = writer.write_all(
                &become_job()
                    .raw_os_error()
                    .unwrap_or(libc::EINVAL)
                    .to_le_bytes(),
            );
            // SAFETY: ends the child without running the parent's clean-up.
            unsafe { libc::_exit(127) }
        }
        id => Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?,
    };
    drop(writer);
    let mut code = [0; 4];
    if reader.read_exact(&mut code).is_err() {
        return Ok(child);
    }
    waitpid(Some(child), WaitOptions::empty())?;
    Err(io::Error::from_raw_os_error(i32::from_le_bytes(code)))
}

pub fn acknowledge_promptly(_: std::os::fd::BorrowedFd) {}
