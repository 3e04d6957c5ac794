//! A job is one command for the sandbox to run, with its files and limits. `FinishedRun` is the
//! result.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::limits::Limits;
use super::usage::ResourceUse;
use super::written::{WantedFiles, WrittenFiles};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The command. Its first word is the program's absolute path.
    pub arguments: Vec<String>,
    /// The name and value of each environment variable to set.
    pub environment: Vec<(String, String)>,
    /// The paths that the sandbox lets the job read and execute, besides the system's programs and
    /// libraries.
    pub readable: Vec<PathBuf>,
    /// The paths to withhold even if they lie in a system folder, since reading them would waste time.
    pub unreadable: Vec<PathBuf>,
    /// The folder in which the job works and writes. This is set only for a job that compiles a
    /// program, because its files must last. With `None`, the job gets an empty temporary folder,
    /// which is called its scratch folder.
    pub folder: Option<PathBuf>,
    /// The files to copy into the scratch folder before the job starts. Each pair is the original's
    /// path, and the copy's path within the scratch folder.
    pub supplies: Vec<(PathBuf, String)>,
    /// The empty folders to make in the scratch folder before the job starts.
    pub empty_folders: Vec<String>,
    /// The job's current directory, as a path within the folder that it works in.
    pub start_in: String,
    /// The files to bring back from `start_in` afterwards. The output limit applies to these files.
    pub wanted: WantedFiles,
    /// The loopback port that the sandbox lets the job connect to.
    pub port: Option<u16>,
    pub limits: Limits,
}

impl Job {
    /// Whether the job compiles something. Only a build names the folder that it works in.
    pub(super) fn is_build(&self) -> bool {
        self.folder.is_some()
    }
}

/// A job that has ended, with all that it produced.
#[derive(Clone, Debug)]
pub struct FinishedRun {
    pub ending: Ending,
    pub usage: ResourceUse,
    pub limits: Limits,
    /// Whether the job read anything from stdin.
    pub has_read_input: bool,
    pub stdout: Vec<u8>,
    /// What the job wrote to stderr. The middle of a long text is left out.
    pub stderr: Vec<u8>,
    /// The wanted files that the job wrote.
    pub files: WrittenFiles,
    /// The size of the program's stack, if a linker option set it. That size then applies instead
    /// of the system's limit on the stack.
    pub linked_stack: Option<u64>,
    /// The lines that fleetgrade's own code within the job wrote to stderr, once they have been
    /// taken out of `stderr`.
    pub harness_report: Vec<String>,
}
