//! Waits for this process's children, and finds out how much CPU time and memory they used.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::process::Pid;

use super::system;
use super::usage::ResourceUse;

/// Which children a wait is for.
#[derive(Clone, Copy)]
pub enum Children {
    Any,
    Process(Pid),
    /// The wait is for any child in the process group with this id.
    Group(Pid),
}

#[derive(Clone, Copy)]
pub enum WaitMode {
    /// The call returns at once, even if no child has ended.
    NoBlocking,
    UntilEnded,
    UntilEndedOrPaused,
}

pub enum WaitResult {
    /// A child has ended or been paused.
    Changed(ChildChange),
    /// All the children that the wait is for are still running.
    StillRunning,
    /// This process has none of the children that the wait is for.
    NoChildren,
}

pub struct ChildChange {
    pub process_id: i32,
    /// The raw status, which functions such as `libc::WIFEXITED` can decode.
    pub status: i32,
    /// What the child has used since it started.
    pub usage: ResourceUse,
}

/// Calls `wait4`. A child that has ended is reaped: the kernel reports it once, and then forgets
/// it.
pub fn wait(children: Children, mode: WaitMode) -> WaitResult {
    // `wait4` takes -1 for any child, and a negated id for a process group.
    let selector = match children {
        Children::Any => -1,
        Children::Process(process) => process.as_raw_pid(),
        Children::Group(group) => -group.as_raw_pid(),
    };
    let flags = match mode {
        WaitMode::NoBlocking => libc::WNOHANG,
        WaitMode::UntilEnded => 0,
        WaitMode::UntilEndedOrPaused => libc::WUNTRACED,
    };

    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut rusage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to local variables of the right types.
    let process_id = unsafe { libc::wait4(selector, &mut status, flags, &mut rusage) };

    if process_id < 0 {
        return WaitResult::NoChildren;
    }
    if process_id == 0 {
        return WaitResult::StillRunning;
    }
    let usage = ResourceUse {
        cpu: to_duration(rusage.ru_utime) + to_duration(rusage.ru_stime),
        memory: system::peak_memory(&rusage),
        ..ResourceUse::default()
    };
    WaitResult::Changed(ChildChange {
        process_id,
        status,
        usage,
    })
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// A pipe that becomes readable when a child ends, so that `poll` can wait for children too.
pub struct SigchldPipe {
    reader: PipeReader,
}

impl SigchldPipe {
    /// Installs a handler that writes a byte to the pipe for each SIGCHLD.
    pub fn install() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        // `drain` must return at once if the pipe is empty.
        let is_non_blocking = true;
        rustix::io::ioctl_fionbio(&reader, is_non_blocking)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        Ok(Self { reader })
    }

    /// Empties the pipe, so that the next `poll` waits until another child ends.
    pub fn drain(&self) {
        let mut buffer = [0; 1024];
        // The read fails if the pipe is empty already, which does no harm.
        let _ = (&self.reader).read(&mut buffer);
    }
}

impl AsFd for SigchldPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
