//! Ctrl-C, SIGTERM and a closed terminal, and waits that they cut short.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub const EXIT_CODE: u8 = 130;

static HAPPENED: AtomicBool = AtomicBool::new(false);
static DEFERRED: AtomicBool = AtomicBool::new(false);
static BELL_ROPE: AtomicI32 = AtomicI32::new(-1);
/// Becomes readable on an interrupt, and stays so.
static BELL: OnceLock<PipeReader> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on an interrupt ends the program at once, until `defer` is called.
pub fn install() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    BELL_ROPE.store(writer.into_raw_fd(), Ordering::SeqCst);
    BELL.get_or_init(|| reader);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only uses atomics, `write` and `_exit`.
        unsafe {
            let previous = libc::signal(signal, on_signal as *const () as libc::sighandler_t);
            if signal == libc::SIGHUP && previous == libc::SIG_IGN {
                // Started by nohup.
                libc::signal(signal, previous);
            }
        }
    }
    Ok(())
}

/// There is now something to clean up, so an interrupt only asks the work to stop.
pub fn defer() {
    DEFERRED.store(true, Ordering::SeqCst);
}

pub fn happened() -> bool {
    HAPPENED.load(Ordering::SeqCst)
}

pub fn check() -> Result<(), Interrupted> {
    if happened() { Err(Interrupted) } else { Ok(()) }
}

/// The index of the first file that has something to read; `None` if time runs out first. An interrupt is an error.
pub fn is_readable_within(files: &[BorrowedFd], patience: Option<Duration>) -> anyhow::Result<Option<usize>> {
    let deadline = patience.map(|patience| Instant::now() + patience);
    let watched = files.iter().copied().chain(BELL.get().map(AsFd::as_fd));
    let mut watched: Vec<PollFd> =
        watched.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN)).collect();
    rustix::io::retry_on_intr(|| {
        let left =
            deadline.and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
        poll(&mut watched, left.as_ref())
    })?;
    check()?;
    Ok(watched.iter().position(|file| !file.revents().is_empty()))
}

/// Standard input, which would otherwise go on waiting after a deferred interrupt.
pub struct InterruptibleStdin;

impl io::Read for InterruptibleStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        is_readable_within(&[io::stdin().as_fd()], None).map_err(io::Error::other)?;
        Ok(rustix::io::read(io::stdin(), buffer)?)
    }
}

extern "C" fn on_signal(_: libc::c_int) {
    // SAFETY: both calls are async-signal-safe, and the pipe is never closed.
    unsafe {
        if !DEFERRED.load(Ordering::SeqCst) {
            libc::_exit(EXIT_CODE.into());
        }
        if !HAPPENED.swap(true, Ordering::SeqCst) {
            libc::write(BELL_ROPE.load(Ordering::SeqCst), c"!".as_ptr().cast(), 1);
        }
    }
}
