//! The messages between the grader and a warden. A warden is a helper process that runs jobs
//! (commands with their files and limits) for the grader, one at a time.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::job::Job;
use super::usage::ResourceUse;

/// The first message to a warden. It says how the warden must confine itself and its jobs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// Whether the sandbox is on.
    pub confined: bool,
    // These three fields say which of Linux's means of confinement to use.
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    /// Whether jobs may open TCP sockets.
    pub allows_tcp: bool,
    /// The paths that jobs are forbidden to read, even if they lie inside a readable folder.
    pub secrets: Vec<PathBuf>,
    /// The grader's temporary folder, which all its wardens share.
    pub workspace: PathBuf,
    /// This warden's private folder within the workspace.
    pub scratch: PathBuf,
}

impl Setup {
    /// The folder in which a job works, unless the job names another folder.
    pub fn home(&self) -> PathBuf {
        self.scratch.join("home")
    }

    /// The folder in which this job works and writes.
    pub fn working_folder_for(&self, job: &Job) -> PathBuf {
        job.folder.clone().unwrap_or_else(|| self.home())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Runs a job. The job's stdin, stdout and stderr are attached. If the grader wants files that
    /// the job writes, a fourth file is attached to receive them. The reply is a `Report`.
    Run(Box<Job>),
    /// Starts a server, which is an interpreter that runs many cases. Its stdin, stdout and stderr
    /// are attached. Until the next `Stop`, each `Run` is a case for that server. Such a `Run` has
    /// no streams attached, because the server already has them.
    Serve(Box<Job>),
    /// Ends the job if it is still running.
    Stop,
    /// Asks for a TCP listener that the warden's jobs can reach. The reply has it attached.
    Listen,
}

/// What a warden says about a job that has ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub usage: ResourceUse,
    /// Whether the warden may run another job. This is false if the job left a process or a file
    /// that could not be removed.
    pub reusable: bool,
}

/// A warden's answer to a request, or the message of its error.
pub type Reply<T> = Result<T, String>;
