//! Runs a job at a terminal, and types each line of its input when the job waits for it.
//!
//! That shows a run as a person would have seen it, with the prompts and the typed lines in their
//! places. Such a run watches the job as it goes, so it only illustrates, and never decides a mark.

use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use anyhow::Result;
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes};
use serde::{Deserialize, Serialize};

use super::interrupt::wait_for_first_readable;
use super::job::{FinishedRun, Job};
use super::runner::Runner;

/// How often the job is checked for whether it waits for a line.
const CHECK_INTERVAL: Duration = Duration::from_millis(2);
/// A job that prints more than this is stopped. It may be asking again without end.
const MAX_PRINTED_BYTES: usize = 16 * 1024;
/// Ctrl-D, which ends the input at a terminal.
const END_OF_INPUT: &[u8] = b"\x04";

/// What a terminal showed during a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dialogue {
    /// All that the job printed, on either stream, with the typed lines in place.
    #[serde(with = "serde_bytes")]
    pub screen: Vec<u8>,
    /// The same text without the typed lines.
    #[serde(with = "serde_bytes")]
    pub printed: Vec<u8>,
    /// Whether the job printed before its first read, or waited in the middle of a line.
    pub has_prompt: bool,
}

pub struct TerminalRun {
    pub finished: FinishedRun,
    pub dialogue: Dialogue,
}

impl Runner {
    /// Runs a job to its end. `input` must be text with short lines, as a person would type it.
    pub fn run_at_terminal(&self, job: &Job, input: &[u8]) -> Result<TerminalRun> {
        let terminal = Terminal::open()?;
        let running = self.start_with_one_stream(job, &terminal.jobs_side)?;
        let mut untyped_lines = input.split_inclusive(|&byte| byte == b'\n');
        let mut dialogue = Dialogue::default();

        while dialogue.printed.len() <= MAX_PRINTED_BYTES {
            let has_ended = is_readable(&running, CHECK_INTERVAL)?;
            let is_waiting = terminal.is_job_waiting()?;
            // The screen is read last, so that it has all that was printed before the job waited.
            dialogue.add_printed(&terminal.read_screen()?);
            if has_ended {
                break;
            }
            if !is_waiting {
                continue;
            }
            match untyped_lines.next() {
                Some(line) => {
                    let whole_line = [line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat();
                    terminal.type_keys(&whole_line)?;
                    dialogue.add_typed(&whole_line);
                }
                None => terminal.type_keys(END_OF_INPUT)?,
            }
        }
        let finished = running.stop(Duration::ZERO)?;
        Ok(TerminalRun { finished, dialogue })
    }
}

impl Dialogue {
    fn add_printed(&mut self, text: &[u8]) {
        self.screen.extend(text);
        self.printed.extend(text);
    }

    fn add_typed(&mut self, line: &[u8]) {
        let is_first_line = self.screen.len() == self.printed.len();
        if let Some(&last_byte) = self.screen.last() {
            self.has_prompt |= is_first_line || last_byte != b'\n';
        }
        self.screen.extend(line);
    }
}

/// A pseudo-terminal of this run's own.
struct Terminal {
    /// Stands for the keyboard and the screen.
    users_side: File,
    jobs_side: File,
    /// The job's side once more, opened so that a read never waits.
    probe: File,
}

impl Terminal {
    fn open() -> Result<Self> {
        let users_side = open_device("/dev/ptmx", libc::O_NONBLOCK)?;
        rustix::pty::grantpt(&users_side)?;
        rustix::pty::unlockpt(&users_side)?;
        let path = rustix::pty::ptsname(&users_side, Vec::new())?;
        let jobs_side = open_device(path.to_str()?, 0)?;
        let probe = open_device(path.to_str()?, libc::O_NONBLOCK)?;

        // The terminal hands over one line at a time, and neither shows nor changes any text.
        let mut modes = termios::tcgetattr(&jobs_side)?;
        modes.local_modes = LocalModes::ICANON;
        modes.input_modes = InputModes::empty();
        modes.output_modes = OutputModes::empty();
        termios::tcsetattr(&jobs_side, OptionalActions::Now, &modes)?;
        Ok(Self {
            users_side,
            jobs_side,
            probe,
        })
    }

    /// Whether the job has taken all that was typed, and is in a read that waits for more.
    ///
    /// Linux lets one reader at a time into a terminal. So even a read of no bytes is turned away
    /// while the job is in there.
    fn is_job_waiting(&self) -> Result<bool> {
        if is_readable(&self.probe, Duration::ZERO)? {
            return Ok(false);
        }
        let attempt = (&self.probe).read(&mut []);
        Ok(attempt.is_err_and(|error| error.kind() == ErrorKind::WouldBlock))
    }

    /// What the job has printed since the last call.
    fn read_screen(&self) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut limited_screen = (&self.users_side).take(MAX_PRINTED_BYTES as u64);
        match limited_screen.read_to_end(&mut text) {
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error.into()),
            _ => Ok(text),
        }
    }

    fn type_keys(&self, keys: &[u8]) -> Result<()> {
        Ok((&self.users_side).write_all(keys)?)
    }
}

/// Opens one side of a terminal, without making it the grader's own terminal.
fn open_device(path: &str, flags: libc::c_int) -> std::io::Result<File> {
    OpenOptions::new()
        .read(true)
        .write(true)
        .custom_flags(libc::O_NOCTTY | flags)
        .open(path)
}

fn is_readable(file: &impl AsFd, timeout: Duration) -> Result<bool> {
    Ok(wait_for_first_readable(&[file.as_fd()], Some(timeout))?.is_some())
}
