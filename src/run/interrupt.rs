//! Ctrl-C, SIGTERM and a closed terminal.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

pub const EXIT_CODE: u8 = 130;

static HAPPENED: AtomicBool = AtomicBool::new(false);
static DEFERRED: AtomicBool = AtomicBool::new(false);
static BELL_ROPE: AtomicI32 = AtomicI32::new(-1);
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

/// Becomes readable on an interrupt, and stays so.
pub(super) fn bell() -> Option<BorrowedFd<'static>> {
    BELL.get().map(AsFd::as_fd)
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
