//! Runs jobs for the grader. A job is one command with its files and limits.
//!
//! Each job is passed to a warden, which is a helper process that confines and measures it. A
//! `Runner` keeps a pool of wardens, and starts another whenever all of them are busy.

use std::fs::File;
use std::io::Seek;
use std::net::TcpListener;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::confinement::{Confinement, SandboxMode};
use super::interrupt::{self, wait_for_first_readable};
use super::job::{FinishedRun, Job};
use super::limits::Limits;
use super::messages::{Report, Request, Setup};
use super::outputs::{OutputFiles, anonymous_file};
use super::system;
use super::warden_handle::{LOST_WARDEN, WardenHandle};
use super::workspace::Workspace;
use crate::switches::{is_disabled, trace};

/// How a runner's jobs are to be confined.
#[derive(Clone, Debug, Default)]
pub struct SandboxPolicy {
    pub sandbox: SandboxMode,
    /// The paths that no job may read, even if they lie under a system folder.
    pub secrets: Vec<PathBuf>,
    /// Whether jobs may connect to the grader by TCP, as the players in some games must.
    pub allows_tcp: bool,
}

pub struct Runner {
    idle_wardens: Mutex<Vec<WardenHandle>>,
    /// The instructions with which each warden is started.
    setup: Setup,
    /// The protections that this machine can really enforce.
    confinement: Confinement,
    /// The grader's temporary folder.
    workspace: Arc<Workspace>,
}

/// A job in progress. Dropping this value ends the job.
pub struct RunningJob<'a> {
    runner: &'a Runner,
    warden: WardenHandle,
    outputs: OutputFiles,
    limits: Limits,
}

/// A job's standard streams. An output that is `None` is collected into the job's result.
struct JobStreams {
    stdin: OwnedFd,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
}

impl Runner {
    /// Starts the first warden, which finds out what this machine can enforce.
    pub fn new(workspace: Arc<Workspace>, policy: &SandboxPolicy) -> Result<Self> {
        let mut setup = setup_for(policy, &workspace);
        let mut first_start = WardenHandle::start(&workspace, &setup);
        if first_start.is_err() {
            // Some systems let a process create Linux namespaces and then forbid their use, which
            // makes the warden fail. So it is started once more without them.
            setup.namespaces = false;
            first_start = WardenHandle::start(&workspace, &setup);
        }
        let warden = first_start?;

        let available_mechanisms = warden.facilities;
        let confinement = Confinement::new(policy.sandbox, available_mechanisms, policy.allows_tcp);
        Ok(Self {
            idle_wardens: Mutex::new(vec![warden]),
            setup,
            confinement,
            workspace,
        })
    }

    pub fn confinement(&self) -> &Confinement {
        &self.confinement
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Runs a job to its end. An error is the machine's fault, and never the job's.
    pub fn run(&self, job: &Job, input: &[u8]) -> Result<FinishedRun> {
        let mut stdin = input_file(input)?;
        let job_stdin = stdin.try_clone()?;
        let no_custom_stdout = None;
        let running = self.start(job, job_stdin.into(), no_custom_stdout)?;
        let mut finished = running.wait()?;

        // `stdin` and its clone share one read position, which shows how much the job read.
        finished.has_read_input = stdin.stream_position()? > 0;
        Ok(finished)
    }

    /// Starts a job without waiting for its end. The job writes to `custom_stdout` if that is
    /// given. Otherwise its output is collected into its result.
    pub fn start(
        &self,
        job: &Job,
        stdin: OwnedFd,
        custom_stdout: Option<OwnedFd>,
    ) -> Result<RunningJob<'_>> {
        let warden = self.borrow_warden()?;
        let streams = JobStreams {
            stdin,
            stdout: custom_stdout,
            stderr: None,
        };
        self.start_in_warden(warden, job.clone(), streams)
    }

    /// Starts a job whose stdin, stdout and stderr are all one stream, as at a terminal.
    pub(super) fn start_with_one_stream(&self, job: &Job, stream: &File) -> Result<RunningJob<'_>> {
        let streams = JobStreams {
            stdin: stream.try_clone()?.into(),
            stdout: Some(stream.try_clone()?.into()),
            stderr: Some(stream.try_clone()?.into()),
        };
        self.start_in_warden(self.borrow_warden()?, job.clone(), streams)
    }

    /// Opens a TCP listener for one job, and starts the job. The job gets the listener's host and
    /// port as its last two arguments.
    pub(super) fn start_client(&self, job: &Job) -> Result<(RunningJob<'_>, TcpListener)> {
        let warden = self.borrow_warden()?;
        let listener = request_listener(&warden)?;
        let address = listener.local_addr()?;

        let mut client_job = job.clone();
        client_job.port = Some(address.port());
        client_job.arguments.push(address.ip().to_string());
        client_job.arguments.push(address.port().to_string());

        let streams = JobStreams {
            stdin: input_file(b"")?.into(),
            stdout: None,
            stderr: None,
        };
        let running = self.start_in_warden(warden, client_job, streams)?;
        Ok((running, listener))
    }

    fn start_in_warden(
        &self,
        warden: WardenHandle,
        job: Job,
        streams: JobStreams,
    ) -> Result<RunningJob<'_>> {
        // `trace` records an event for the tests to count.
        trace("run");
        let outputs = OutputFiles::for_job(&job)?;
        let limits = job.limits;

        let stdout = streams
            .stdout
            .as_ref()
            .map_or(outputs.stdout.as_fd(), AsFd::as_fd);
        let stderr = streams
            .stderr
            .as_ref()
            .map_or(outputs.stderr.as_fd(), AsFd::as_fd);
        let mut attached_files = vec![streams.stdin.as_fd(), stdout, stderr];
        // The archive is where the warden puts the files that the job wrote, if any are wanted.
        if let Some(archive) = &outputs.archive {
            attached_files.push(archive.as_fd());
        }

        let request = Request::Run(Box::new(job));
        warden
            .channel
            .send_with_files(&request, &attached_files)
            .context(LOST_WARDEN)?;
        Ok(RunningJob {
            runner: self,
            warden,
            outputs,
            limits,
        })
    }

    /// Takes an idle warden from the pool, or starts a new warden.
    pub(super) fn borrow_warden(&self) -> Result<WardenHandle> {
        interrupt::check()?;
        let idle_warden = self.idle_wardens().pop();
        match idle_warden {
            Some(warden) => Ok(warden),
            None => WardenHandle::start(&self.workspace, &self.setup),
        }
    }

    /// Puts a warden back into the pool. Tests can switch this off, to give each job a new warden.
    pub(super) fn return_warden(&self, warden: WardenHandle) {
        if !is_disabled("reuse") {
            trace("reuse");
            self.idle_wardens().push(warden);
        }
    }

    fn idle_wardens(&self) -> MutexGuard<'_, Vec<WardenHandle>> {
        self.idle_wardens
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl RunningJob<'_> {
    pub fn wait(self) -> Result<FinishedRun> {
        let report: Report = self.warden.receive_reply()?;
        // A warden is not reused if its job left a process or a file that could not be removed.
        if report.reusable {
            self.runner.return_warden(self.warden);
        }
        self.outputs.read_results(&report, self.limits)
    }

    /// Gives the job a grace period to end by itself, and then ends the job.
    pub fn stop(self, grace_period: Duration) -> Result<FinishedRun> {
        // The job's descriptor becomes readable when the job ends.
        let readable_index = wait_for_first_readable(&[self.as_fd()], Some(grace_period))?;
        let has_ended = readable_index.is_some();
        if !has_ended {
            let channel = &self.warden.channel;
            channel.send(&Request::Stop).context(LOST_WARDEN)?;
        }
        self.wait()
    }
}

impl AsFd for RunningJob<'_> {
    /// This descriptor becomes readable when the job has ended.
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.warden.channel.as_fd()
    }
}

/// The instructions that every warden of a runner gets. Tests can turn each mechanism off.
fn setup_for(policy: &SandboxPolicy, workspace: &Workspace) -> Setup {
    let is_confined = policy.sandbox != SandboxMode::Off;
    let mut secrets: Vec<PathBuf> = policy
        .secrets
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    // The workspace holds the other students' programs.
    secrets.push(workspace.path().to_owned());

    Setup {
        confined: is_confined,
        namespaces: is_confined && !is_disabled("namespaces"),
        landlock: is_confined && !is_disabled("landlock"),
        seccomp: is_confined && !is_disabled("seccomp"),
        allows_tcp: policy.allows_tcp,
        secrets,
        workspace: workspace.path().to_owned(),
        // Each warden has its own temporary folder, whose path is filled in when the warden starts.
        scratch: PathBuf::new(),
    }
}

/// Asks the warden to open a TCP listener that its next job can reach.
fn request_listener(warden: &WardenHandle) -> Result<TcpListener> {
    warden.channel.send(&Request::Listen)?;
    // The reply has no content, apart from the attached socket.
    let mut reply = warden.receive_reply_with_files::<()>()?;
    let socket = reply
        .files
        .pop()
        .context("no listener came from the warden")?;
    Ok(TcpListener::from(socket))
}

/// Puts the input into a temporary file. On Linux the file is sealed, so that no job can change it.
fn input_file(input: &[u8]) -> Result<File> {
    let file = anonymous_file()?;
    file.write_all_at(input, 0)
        .context("cannot write the input to a temporary file")?;
    system::seal(&file)?;
    Ok(file)
}
