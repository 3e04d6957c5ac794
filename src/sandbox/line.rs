//! A two-way line to a running job, on which nothing waits past its deadline.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::interrupt::is_readable_within;
use super::job::Job;
use super::runner::{Runner, Running};
use super::system;

pub struct Line {
    incoming: File,
    outgoing: File,
}

pub enum Heard {
    Bytes,
    Silence,
    End,
}

impl Line {
    pub fn by_pipes<'a>(runner: &'a Runner, job: &Job) -> Result<(Running<'a>, Self)> {
        let ((stdin, outgoing), (incoming, stdout)) = (io::pipe()?, io::pipe()?);
        Ok((
            runner.start(job, stdin.into(), Some(stdout.into()))?,
            Self::new(incoming.into(), outgoing.into())?,
        ))
    }

    /// There is no line if the job ends, or the deadline comes, before it connects.
    pub fn by_tcp<'a>(
        runner: &'a Runner,
        job: &Job,
        deadline: Instant,
    ) -> Result<(Running<'a>, Option<Self>)> {
        let (running, listener) = runner.start_client(job)?;
        let timeout = deadline.saturating_duration_since(Instant::now());
        if is_readable_within(&[listener.as_fd(), running.as_fd()], Some(timeout))? != Some(0) {
            return Ok((running, None));
        }
        let (stream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        Ok((
            running,
            Some(Self::new(stream.try_clone()?.into(), stream.into())?),
        ))
    }

    fn new(incoming: OwnedFd, outgoing: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&outgoing, true)?;
        Ok(Self {
            incoming: incoming.into(),
            outgoing: outgoing.into(),
        })
    }

    /// Gives up quietly if the job has gone or does not read; its silence will show that.
    pub fn send(&mut self, mut bytes: &[u8], deadline: Instant) {
        while !bytes.is_empty() {
            match self.outgoing.write(bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(error)
                    if error.kind() == ErrorKind::WouldBlock && Instant::now() < deadline =>
                {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Err(_) => return,
            }
        }
    }

    /// Adds what comes next to `unread`. An interrupt sounds like the end, and shows when the job is stopped.
    pub fn receive(&mut self, unread: &mut Vec<u8>, deadline: Instant) -> Heard {
        system::acknowledge_promptly(self.incoming.as_fd());
        let timeout = deadline.saturating_duration_since(Instant::now());
        let mut packet = [0; 16 * 1024];
        let length = match is_readable_within(&[self.incoming.as_fd()], Some(timeout)) {
            Ok(Some(_)) => self.incoming.read(&mut packet).unwrap_or(0),
            Ok(None) => return Heard::Silence,
            Err(_) => 0,
        };
        unread.extend(&packet[..length]);
        if length == 0 {
            Heard::End
        } else {
            Heard::Bytes
        }
    }
}
