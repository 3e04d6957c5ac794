//! The grader's side of a warm process. `server.rs` has the protocol.

use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;

use anyhow::{Result, ensure};

use super::channel::{Report, Request};
use super::job::{Finished, Job};
use super::outputs::{OutputFiles, anonymous_file};
use super::runner::{Runner, Warden};

/// Dropping it ends the process.
pub struct WarmProcess<'a> {
    runner: &'a Runner,
    /// `None` after an error.
    warden: Option<Warden>,
    input: File,
    /// The same file as the process has it: for reading only, and with a position that it shares with us.
    stdin: File,
    outputs: OutputFiles,
}

impl<'a> WarmProcess<'a> {
    pub fn start(runner: &'a Runner, job: &Job) -> Result<Self> {
        ensure!(
            runner.confinement().facilities.sampling,
            "a warm process cannot be measured here"
        );
        let (warden, input, outputs) = (
            runner.borrow_warden()?,
            anonymous_file()?,
            OutputFiles::for_job(job)?,
        );
        let stdin = File::open(format!("/dev/fd/{}", input.as_raw_fd()))?;
        let streams = [&stdin, &outputs.stdout, &outputs.stderr].map(AsFd::as_fd);
        warden
            .channel
            .send(&Request::Serve(Box::new(job.clone())), &streams)?;
        warden.reply::<()>()?;
        Ok(Self {
            runner,
            warden: Some(warden),
            input,
            stdin,
            outputs,
        })
    }

    /// `job` has only the case's own arguments. An error says nothing of the program, and ends the process.
    pub fn run(&mut self, job: &Job, input: &[u8]) -> Result<Finished> {
        let warden = self
            .warden
            .take()
            .ok_or_else(|| anyhow::anyhow!("the warm process has ended"))?;
        self.input.set_len(0)?;
        self.input.write_all_at(input, 0)?;
        self.stdin.rewind()?;
        self.outputs.empty_for(job)?;
        let written: Vec<_> = self.outputs.written.iter().map(AsFd::as_fd).collect();
        warden
            .channel
            .send(&Request::Run(Box::new(job.clone())), &written)?;
        let (report, _): (Report, _) = warden.reply()?;
        self.warden = Some(warden);
        let read_input = self.stdin.stream_position()? > 0;
        Ok(Finished {
            read_input,
            ..self.outputs.finished(&report, job.limits)?
        })
    }
}

impl Drop for WarmProcess<'_> {
    fn drop(&mut self) {
        if let Some(warden) = self.warden.take()
            && warden.channel.send(&Request::Stop, &[]).is_ok()
            && warden.reply().is_ok_and(|(is_reusable, _)| is_reusable)
        {
            self.runner.take_back(warden);
        }
    }
}
