//! A two-way connection to a running job (a command in the sandbox), such as a player in a game.
//! No operation on the connection waits beyond its deadline.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::interrupt::wait_for_first_readable;
use super::job::Job;
use super::runner::{Runner, RunningJob};
use super::system;

/// How long to wait before writing again to a connection that is full.
const RETRY_DELAY: Duration = Duration::from_millis(5);
const READ_BUFFER_SIZE: usize = 16 * 1024;

pub struct Connection {
    incoming: File,
    outgoing: File,
}

/// The result of waiting for bytes from the job.
pub enum ReadResult {
    /// Some bytes arrived.
    Bytes,
    /// Nothing arrived before the deadline.
    TimedOut,
    /// The connection is closed.
    Closed,
}

impl Connection {
    /// Starts a job, and connects to its stdin and stdout.
    pub fn start_with_pipes<'a>(runner: &'a Runner, job: &Job) -> Result<(RunningJob<'a>, Self)> {
        let (job_stdin, outgoing) = io::pipe()?;
        let (incoming, job_stdout) = io::pipe()?;
        let running_job = runner.start(job, job_stdin.into(), Some(job_stdout.into()))?;
        let connection = Self::new(incoming.into(), outgoing.into())?;
        Ok((running_job, connection))
    }

    /// Starts a job, and waits for it to connect by TCP. The connection is `None` if the job ends
    /// first, or if the deadline passes.
    pub fn start_with_tcp<'a>(
        runner: &'a Runner,
        job: &Job,
        deadline: Instant,
    ) -> Result<(RunningJob<'a>, Option<Self>)> {
        // The runner opens a TCP listener, and gives its address to the job as arguments.
        let (running_job, listener) = runner.start_client(job)?;

        // The listener becomes readable when the job connects, and `running_job` when the job ends.
        const LISTENER_INDEX: usize = 0;
        let watched_files = [listener.as_fd(), running_job.as_fd()];
        let timeout = deadline.saturating_duration_since(Instant::now());
        let ready_index = wait_for_first_readable(&watched_files, Some(timeout))?;
        if ready_index != Some(LISTENER_INDEX) {
            return Ok((running_job, None));
        }

        let (stream, _) = listener.accept()?;
        // Short messages are sent at once, instead of being gathered into larger packets.
        stream.set_nodelay(true)?;
        let incoming = stream.try_clone()?;
        let connection = Self::new(incoming.into(), stream.into())?;
        Ok((running_job, Some(connection)))
    }

    fn new(incoming: OwnedFd, outgoing: OwnedFd) -> io::Result<Self> {
        // Writes are made non-blocking, so that a job which never reads cannot hang the grader.
        let is_non_blocking = true;
        rustix::io::ioctl_fionbio(&outgoing, is_non_blocking)?;
        Ok(Self {
            incoming: incoming.into(),
            outgoing: outgoing.into(),
        })
    }

    /// Sends bytes to the job. If the job has ended or does not read, this function gives up
    /// without an error. The caller notices the failure when no reply comes.
    pub fn send(&mut self, bytes: &[u8], deadline: Instant) {
        let mut unsent = bytes;
        while !unsent.is_empty() {
            match self.outgoing.write(unsent) {
                Ok(sent_count) => unsent = &unsent[sent_count..],
                Err(error) => {
                    let is_full = error.kind() == ErrorKind::WouldBlock;
                    if !is_full || Instant::now() >= deadline {
                        return;
                    }
                    std::thread::sleep(RETRY_DELAY);
                }
            }
        }
    }

    /// Waits for bytes from the job, and appends them to `received_bytes`.
    ///
    /// After Ctrl-C, this function returns `Closed`. The caller then stops the job, and that step
    /// reports the interrupt.
    pub fn receive(&mut self, received_bytes: &mut Vec<u8>, deadline: Instant) -> ReadResult {
        // TCP holds back the second piece of a reply until the first piece is acknowledged. So the
        // acknowledgement must not be delayed.
        system::acknowledge_promptly(self.incoming.as_fd());
        let timeout = deadline.saturating_duration_since(Instant::now());
        match wait_for_first_readable(&[self.incoming.as_fd()], Some(timeout)) {
            Ok(Some(_ready_index)) => self.read_available_bytes(received_bytes),
            Ok(None) => ReadResult::TimedOut,
            Err(_interrupt) => ReadResult::Closed,
        }
    }

    fn read_available_bytes(&mut self, received_bytes: &mut Vec<u8>) -> ReadResult {
        let mut buffer = [0; READ_BUFFER_SIZE];
        match self.incoming.read(&mut buffer) {
            // A read of 0 bytes means that the job has closed its end.
            Ok(0) | Err(_) => ReadResult::Closed,
            Ok(length) => {
                received_bytes.extend(&buffer[..length]);
                ReadResult::Bytes
            }
        }
    }
}
