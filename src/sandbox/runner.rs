//! The grader's side of a run: a pool of wardens, and the files that a job reads and writes.

use std::fs::File;
use std::io::Seek;
use std::net::{Shutdown, TcpListener};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::channel::{Channel, Reply, Report, Request, Setup};
use super::confinement::{Confinement, Facilities, Sandbox};
use super::interrupt::is_readable_within;
use super::job::{Finished, Job, Limits};
use super::outputs::{OutputFiles, anonymous_file};
use super::workspace::{Folder, Workspace};
use super::{interrupt, system, warden};
use crate::switches::{is_disabled, trace};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub sandbox: Sandbox,
    /// Paths that no job may read, even if they lie under a system folder.
    pub secrets: Vec<PathBuf>,
    /// Whether jobs reach a referee by TCP.
    pub connects: bool,
}

pub struct Runner {
    idle: Mutex<Vec<Warden>>,
    setup: Setup,
    confinement: Confinement,
    workspace: Arc<Workspace>,
}

impl Runner {
    /// Starts a first warden, which shows what this machine can enforce.
    pub fn new(workspace: Arc<Workspace>, policy: &Policy) -> Result<Self> {
        let confined = policy.sandbox != Sandbox::Off;
        let mut setup = Setup {
            confined,
            namespaces: confined && !is_disabled("namespaces"),
            landlock: confined && !is_disabled("landlock"),
            seccomp: confined && !is_disabled("seccomp"),
            connects: policy.connects,
            secrets: policy
                .secrets
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            workspace: workspace.path().to_owned(),
            scratch: PathBuf::new(),
        };
        setup.secrets.push(workspace.path().to_owned());
        let first = Warden::start(&workspace, &setup).or_else(|_| {
            // Some systems let a process make namespaces and then forbid their use.
            setup.namespaces = false;
            Warden::start(&workspace, &setup)
        })?;
        let confinement = Confinement::new(policy.sandbox, first.facilities, policy.connects);
        Ok(Self {
            idle: Mutex::new(vec![first]),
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

    /// Runs a job to its end. An error is the machine's fault, never the job's.
    pub fn run(&self, job: &Job, input: &[u8]) -> Result<Finished> {
        let mut stdin = input_file(input)?;
        let finished = self.start(job, stdin.try_clone()?.into(), None)?.wait()?;
        // The job's copy of the file shares its position with ours.
        Ok(Finished {
            read_input: stdin.stream_position()? > 0,
            ..finished
        })
    }

    /// Starts a job that the caller talks to. Without `stdout`, its output is collected.
    pub fn start(&self, job: &Job, stdin: OwnedFd, stdout: Option<OwnedFd>) -> Result<Running<'_>> {
        self.start_with(self.borrow_warden()?, job.clone(), stdin, stdout)
    }

    /// Starts a job with `HOST PORT` as its last arguments, and listens there for it alone.
    pub fn start_client(&self, job: &Job) -> Result<(Running<'_>, TcpListener)> {
        let warden = self.borrow_warden()?;
        warden.channel.send(&Request::Listen, &[])?;
        let ((), mut files) = warden.reply()?;
        let listener = TcpListener::from(files.pop().context("no listener came from the warden")?);
        let address = listener.local_addr()?;
        let mut job = Job {
            port: Some(address.port()),
            ..job.clone()
        };
        job.arguments
            .extend([address.ip().to_string(), address.port().to_string()]);
        Ok((
            self.start_with(warden, job, input_file(b"")?.into(), None)?,
            listener,
        ))
    }

    fn start_with(
        &self,
        warden: Warden,
        job: Job,
        stdin: OwnedFd,
        given: Option<OwnedFd>,
    ) -> Result<Running<'_>> {
        trace("run");
        let (outputs, limits) = (OutputFiles::for_job(&job)?, job.limits);
        let stdout = given.as_ref().map_or(outputs.stdout.as_fd(), AsFd::as_fd);
        let mut streams = vec![stdin.as_fd(), stdout, outputs.stderr.as_fd()];
        streams.extend(outputs.written.as_ref().map(AsFd::as_fd));
        warden
            .channel
            .send(&Request::Run(Box::new(job)), &streams)
            .context(LOST_WARDEN)?;
        Ok(Running {
            runner: self,
            warden,
            outputs,
            limits,
        })
    }

    pub(super) fn take_back(&self, warden: Warden) {
        if !is_disabled("reuse") {
            trace("reuse");
            self.idle
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(warden);
        }
    }

    pub(super) fn borrow_warden(&self) -> Result<Warden> {
        interrupt::check()?;
        let idle = self
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        idle.map_or_else(|| Warden::start(&self.workspace, &self.setup), Ok)
    }
}

/// A job in progress. Dropping it ends the job.
pub struct Running<'a> {
    runner: &'a Runner,
    warden: Warden,
    outputs: OutputFiles,
    limits: Limits,
}

impl Running<'_> {
    pub fn wait(self) -> Result<Finished> {
        let (report, _): (Report, _) = self.warden.reply()?;
        if report.reusable {
            self.runner.take_back(self.warden);
        }
        self.outputs.finished(&report, self.limits)
    }

    /// Gives the job `grace` to end by itself, and then ends it.
    pub fn stop(self, grace: Duration) -> Result<Finished> {
        if is_readable_within(&[self.as_fd()], Some(grace))?.is_none() {
            self.warden
                .channel
                .send(&Request::Stop, &[])
                .context(LOST_WARDEN)?;
        }
        self.wait()
    }
}

impl AsFd for Running<'_> {
    /// Becomes readable when the job has ended.
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.warden.channel.as_fd()
    }
}

const LOST_WARDEN: &str =
    "the helper process that watches a run ended early; is the machine out of memory?";

pub(super) struct Warden {
    pub channel: Channel,
    process: Child,
    facilities: Facilities,
    _scratch: Folder,
}

impl Warden {
    fn start(workspace: &Workspace, setup: &Setup) -> Result<Self> {
        let scratch = workspace.folder()?;
        let setup = Setup {
            scratch: scratch.to_owned(),
            ..setup.clone()
        };
        let (ours, theirs) =
            UnixStream::pair().context("cannot open a channel to a helper process")?;
        let mut command = Command::new(system::own_executable()?);
        command
            .arg0("fleetgrade")
            .arg(warden::ARGUMENT)
            .current_dir("/");
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if setup.confined {
            command.env_clear();
        }
        let process = command.spawn().context("cannot start a helper process")?;
        drop(command);
        let mut warden = Self {
            channel: Channel(ours),
            process,
            facilities: Facilities::default(),
            _scratch: scratch,
        };
        warden.channel.send(&setup, &[]).context(LOST_WARDEN)?;
        (warden.facilities, _) = warden.reply()?;
        Ok(warden)
    }

    pub fn reply<T: DeserializeOwned>(&self) -> Result<(T, Vec<OwnedFd>)> {
        is_readable_within(&[self.channel.as_fd()], None)?;
        let (reply, files): (Reply<T>, _) = self.channel.receive().context(LOST_WARDEN)?;
        Ok((reply.map_err(|message| anyhow!(message))?, files))
    }
}

impl Drop for Warden {
    /// The warden ends its job when the channel closes. Only then can the scratch folder go.
    fn drop(&mut self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

fn input_file(input: &[u8]) -> Result<File> {
    let file = anonymous_file()?;
    file.write_all_at(input, 0)
        .context("cannot write the input to a temporary file")?;
    system::seal(&file)?;
    Ok(file)
}
