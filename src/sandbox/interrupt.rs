//! Handles interrupts, which are Ctrl-C, SIGTERM and the closing of the terminal.
//!
//! By default, an interrupt ends the program at once. After `defer` is called, an interrupt only
//! sets a flag and ends the waits in this module, so that the program can clean up.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Shells report this exit code for a program that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

static WAS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// This flag is true until `defer` is called.
static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// This pipe becomes readable on an interrupt. Nothing reads it, so it then stays readable.
static INTERRUPT_PIPE: OnceLock<PipeReader> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Installs the signal handlers.
pub fn install() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    // Setting the pipe fails only if `install` has been called before.
    let _ = INTERRUPT_PIPE.set(reader);

    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // `nohup` asks that the program outlive its terminal, so SIGHUP is left ignored.
        if signal == libc::SIGHUP && is_under_nohup() {
            continue;
        }
        // The signal gets three handlers. The first ends the program if `EXITS_AT_ONCE` is true.
        // Otherwise the second sets `WAS_INTERRUPTED`, and the third writes to the pipe.
        signal_hook::flag::register_conditional_shutdown(
            signal,
            EXIT_CODE.into(),
            EXITS_AT_ONCE.clone(),
        )?;
        signal_hook::flag::register(signal, WAS_INTERRUPTED.clone())?;
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    Ok(())
}

/// Whether SIGHUP is ignored, as it is when `nohup` starts the program.
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut current_action: libc::sigaction = unsafe { std::mem::zeroed() };
    let no_new_action = std::ptr::null();
    // SAFETY: without a new action, the call only fills in `current_action`.
    let status = unsafe { libc::sigaction(libc::SIGHUP, no_new_action, &mut current_action) };
    status == 0 && current_action.sa_sigaction == libc::SIG_IGN
}

/// Keeps interrupts from ending the program at once. Call this when there is something to clean up.
pub fn defer() {
    EXITS_AT_ONCE.store(false, Ordering::SeqCst);
}

/// Whether an interrupt has arrived.
pub fn was_interrupted() -> bool {
    WAS_INTERRUPTED.load(Ordering::SeqCst)
}

/// Fails if an interrupt has arrived.
pub fn check() -> Result<(), Interrupted> {
    if was_interrupted() {
        Err(Interrupted)
    } else {
        Ok(())
    }
}

/// Waits until one of the files has something to read, and returns the index of the first such
/// file. Returns `None` if the timeout passes first. An interrupt ends the wait with an error.
pub fn wait_for_first_readable(
    files: &[BorrowedFd],
    timeout: Option<Duration>,
) -> anyhow::Result<Option<usize>> {
    let deadline = timeout.map(|timeout| Instant::now() + timeout);
    let mut poll_fds: Vec<PollFd> = files
        .iter()
        .map(|file| PollFd::new(file, PollFlags::IN))
        .collect();
    // The interrupt pipe is watched too, so that an interrupt wakes `poll`.
    if let Some(interrupt_pipe) = INTERRUPT_PIPE.get() {
        poll_fds.push(PollFd::new(interrupt_pipe, PollFlags::IN));
    }

    // Any signal can cut `poll` short. It is then called again with the time that is left.
    rustix::io::retry_on_intr(|| {
        let time_left = deadline.and_then(time_until);
        poll(&mut poll_fds, time_left.as_ref())
    })?;
    // If the interrupt pipe woke `poll`, this returns early. So the index below is that of a file.
    check()?;
    Ok(poll_fds.iter().position(is_ready))
}

/// Waits without a timeout until the file has something to read. An interrupt is an error.
pub(super) fn wait_until_readable(file: BorrowedFd) -> anyhow::Result<()> {
    let no_timeout = None;
    wait_for_first_readable(&[file], no_timeout)?;
    Ok(())
}

/// Whether the last `poll` reported an event on this file.
pub(super) fn is_ready(poll_fd: &PollFd) -> bool {
    !poll_fd.revents().is_empty()
}

fn time_until(deadline: Instant) -> Option<Timespec> {
    let time_left = deadline.saturating_duration_since(Instant::now());
    Timespec::try_from(time_left).ok()
}

/// Reads stdin, but fails on an interrupt. A plain read would go on waiting after `defer`.
pub struct InterruptibleStdin;

impl io::Read for InterruptibleStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_until_readable(io::stdin().as_fd()).map_err(io::Error::other)?;
        Ok(rustix::io::read(io::stdin(), buffer)?)
    }
}
