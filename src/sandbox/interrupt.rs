//! Ctrl-C, SIGTERM and a closed terminal, and waits that they cut short.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub const EXIT_CODE: u8 = 130;

static HAPPENED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// Becomes readable on an interrupt, and stays so.
static INTERRUPT_PIPE: OnceLock<PipeReader> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on an interrupt ends the program at once, until `defer` is called.
pub fn install() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    INTERRUPT_PIPE.get_or_init(|| reader);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        if signal == libc::SIGHUP && is_under_nohup() {
            continue;
        }
        signal_hook::flag::register_conditional_shutdown(
            signal,
            EXIT_CODE.into(),
            EXITS_AT_ONCE.clone(),
        )?;
        signal_hook::flag::register(signal, HAPPENED.clone())?;
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    Ok(())
}

fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// There is now something to clean up, so an interrupt only asks the work to stop.
pub fn defer() {
    EXITS_AT_ONCE.store(false, Ordering::SeqCst);
}

pub fn happened() -> bool {
    HAPPENED.load(Ordering::SeqCst)
}

pub fn check() -> Result<(), Interrupted> {
    if happened() { Err(Interrupted) } else { Ok(()) }
}

/// The index of the first file that has something to read; `None` if time runs out first. An interrupt is an error.
pub fn is_readable_within(
    files: &[BorrowedFd],
    timeout: Option<Duration>,
) -> anyhow::Result<Option<usize>> {
    let deadline = timeout.map(|timeout| Instant::now() + timeout);
    let watched = files
        .iter()
        .copied()
        .chain(INTERRUPT_PIPE.get().map(AsFd::as_fd));
    let mut watched: Vec<PollFd> = watched
        .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN))
        .collect();
    rustix::io::retry_on_intr(|| {
        let left = deadline
            .and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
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
