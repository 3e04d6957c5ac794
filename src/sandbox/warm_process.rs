//! The grader's side of a warm process, which is an interpreter that is started once and then runs
//! case after case. A warden (the sandbox's helper process) controls the interpreter. The warden's
//! side is in `server.rs`, where the interpreter is called a server.

use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::job::{FinishedRun, Job};
use super::messages::{Report, Request};
use super::outputs::{OutputFiles, anonymous_file};
use super::runner::Runner;
use super::warden_handle::WardenHandle;

/// A running warm process. Dropping this value ends the process.
pub struct WarmProcess {
    runner: Arc<Runner>,
    /// The warden that controls the process. This is `None` after an error.
    warden: Option<WardenHandle>,
    /// The file into which each case's input is written.
    input_writer: File,
    /// The same file, opened for reading. The process has a copy of this descriptor as its stdin,
    /// so the position shows how much the process has read.
    stdin: File,
    outputs: OutputFiles,
}

impl WarmProcess {
    pub fn start(runner: &Arc<Runner>, job: &Job) -> Result<Self> {
        let can_measure_running_processes = runner.confinement().facilities.sampling;
        ensure!(
            can_measure_running_processes,
            "a warm process cannot be measured here"
        );
        let warden = runner.borrow_warden()?;
        let input_writer = anonymous_file()?;
        let outputs = OutputFiles::for_job(job)?;
        // The input file has no name, so it is opened a second time through `/dev/fd`.
        let stdin = File::open(format!("/dev/fd/{}", input_writer.as_raw_fd()))?;

        // `Serve` asks the warden to start the interpreter, with these three streams.
        let request = Request::Serve(Box::new(job.clone()));
        let streams = [
            stdin.as_fd(),
            outputs.stdout.as_fd(),
            outputs.stderr.as_fd(),
        ];
        warden.channel.send_with_files(&request, &streams)?;
        // The warden replies when the process is ready for its first case.
        warden.receive_reply::<()>()?;

        Ok(Self {
            runner: runner.clone(),
            warden: Some(warden),
            input_writer,
            stdin,
            outputs,
        })
    }

    /// Runs one case. The interpreter is already running, so `job.arguments` must leave out its
    /// command, and hold only the arguments for the student's program.
    ///
    /// An error ends the process, and does not mean that the student's program is wrong.
    pub fn run(&mut self, job: &Job, input: &[u8]) -> Result<FinishedRun> {
        // The warden is taken out of `self`, and is put back after a good reply. An early return
        // therefore drops the warden, which ends the process.
        let Some(warden) = self.warden.take() else {
            bail!("the warm process has ended");
        };
        self.replace_input(input)?;
        self.outputs.reset_for(job)?;

        let request = Request::Run(Box::new(job.clone()));
        // If the job asks for files that the program writes, the warden packs them into an archive.
        let mut attached_files = Vec::new();
        if let Some(archive) = &self.outputs.archive {
            attached_files.push(archive.as_fd());
        }
        warden.channel.send_with_files(&request, &attached_files)?;
        let report: Report = warden.receive_reply()?;
        self.warden = Some(warden);

        let has_read_input = self.stdin.stream_position()? > 0;
        let mut finished = self.outputs.read_results(&report, job.limits)?;
        finished.has_read_input = has_read_input;
        Ok(finished)
    }

    fn replace_input(&mut self, input: &[u8]) -> Result<()> {
        self.input_writer.set_len(0)?;
        self.input_writer.write_all_at(input, 0)?;
        self.stdin.rewind()?;
        Ok(())
    }
}

impl Drop for WarmProcess {
    fn drop(&mut self) {
        let Some(warden) = self.warden.take() else {
            return;
        };
        let is_reusable = stop_process(&warden).unwrap_or(false);
        if is_reusable {
            self.runner.return_warden(warden);
        }
    }
}

/// Ends the warden's warm process, and returns whether the warden can be used again.
fn stop_process(warden: &WardenHandle) -> Result<bool> {
    warden.channel.send(&Request::Stop)?;
    warden.receive_reply()
}
