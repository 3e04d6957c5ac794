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
    /// Whether the sandbox is on. The next three fields say which of Linux's mechanisms to use.
    pub confined: bool,
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    /// Whether jobs may open TCP sockets.
    pub connects: bool,
    /// The paths that no job may read, even if they lie inside a readable folder.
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
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Runs a job. The job's stdin, stdout and stderr are attached. If the grader wants files that
    /// the job writes, a fourth file is attached to receive them. The reply is a `Report`.
    Run(Box<Job>),
    /// Starts a warm process, which is an interpreter that runs many cases. Its stdin, stdout and
    /// stderr are attached. Until `Stop`, each `Run` goes to that process, and brings no streams.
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
    /// Whether the warden may run another job. It may not if the job left something behind.
    pub reusable: bool,
}

/// A warden's answer to a request, or the message of its error.
pub type Reply<T> = Result<T, String>;
