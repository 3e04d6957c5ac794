//! What goes into a run, and what comes out.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::written::{Wanted, WrittenFiles};
use crate::files::MIB;

/// The processes and threads that a confined run may have at once.
pub const PROCESS_LIMIT: usize = 256;
/// The bytes, and the files, that a confined run may keep in its scratch folder.
pub const SCRATCH_LIMIT: u64 = 64 * MIB;
pub const SCRATCH_FILE_LIMIT: u64 = 4096;
pub const OPEN_FILE_LIMIT: u64 = 1024;
/// The size of each file that a confined job writes in a folder of its own. Precompiled headers are large.
pub const BUILT_FILE_LIMIT: u64 = 256 * MIB;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The first is the program's absolute path.
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// What a confined job may read and execute, besides the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Where the job works and writes. `None` is a fresh scratch folder.
    pub folder: Option<PathBuf>,
    /// Files to copy into the scratch folder first, each with its path there.
    pub supplies: Vec<(PathBuf, String)>,
    /// The folder below the scratch folder that the job starts in.
    pub start_in: String,
    /// The files to bring back from there. They count as its output.
    pub wanted: Wanted,
    /// The loopback port that a confined job may connect to.
    pub port: Option<u16>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// The backstop for sleepers. Time spent waiting for a core does not count towards it.
    pub idle: Duration,
    pub memory: u64,
    /// For standard output, and separately for standard error.
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Over(Limit),
    /// The caller ended it.
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Idle,
    /// The machine gave the job so little time that no other limit was reached.
    Starvation,
    Memory,
    Output,
    ErrorOutput,
    Processes,
    Scratch,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ResourceUse {
    pub cpu: Duration,
    pub memory: u64,
    /// How long the job was ready to run and had no core.
    pub waited: Duration,
    /// What was left on the disk that it wrote to, unless that disk was its own.
    pub free_space: Option<u64>,
}

/// One look at a job's living processes.
#[derive(Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub processes: usize,
    pub tasks: usize,
    /// Whether any of them wants a core or the disk.
    pub busy: bool,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub usage: ResourceUse,
    pub limits: Limits,
    /// Whether it took anything from its standard input.
    pub read_input: bool,
    pub stdout: Vec<u8>,
    /// Its start and its end, if it is long.
    pub stderr: Vec<u8>,
    pub files: WrittenFiles,
    /// The stack that its program was linked with, where that stands in for the system's limit.
    pub linked_stack: Option<u64>,
}

impl Ending {
    pub const SUCCESS: Self = Self::Exited(0);

    /// What happened, in words for a first-year student.
    pub fn describe(self) -> String {
        match self {
            Self::Exited(code) => format!("ended with exit code {code}"),
            Self::Signalled(signal) => describe_signal(signal),
            Self::Over(Limit::Cpu) => "ran out of time".to_owned(),
            Self::Over(Limit::Idle) => "slept or waited until it ran out of time".to_owned(),
            Self::Over(Limit::Starvation) => "got too little time on a busy machine".to_owned(),
            Self::Over(Limit::Memory) => "used too much memory".to_owned(),
            Self::Over(Limit::Output) => "printed too much".to_owned(),
            Self::Over(Limit::ErrorOutput) => "printed too much on standard error".to_owned(),
            Self::Over(Limit::Processes) => {
                format!("started more than {PROCESS_LIMIT} processes or threads")
            }
            Self::Over(Limit::Scratch) => {
                format!(
                    "wrote more than {} MiB or {SCRATCH_FILE_LIMIT} files",
                    SCRATCH_LIMIT / MIB
                )
            }
            Self::Stopped => "was stopped".to_owned(),
        }
    }
}

fn describe_signal(signal: i32) -> String {
    let (name, cause) = match signal {
        libc::SIGSEGV => (
            "SIGSEGV",
            "it used memory that is not its own, as with an index out of range",
        ),
        libc::SIGBUS => (
            "SIGBUS",
            "it used memory that is not its own, as with a bad pointer",
        ),
        libc::SIGABRT => (
            "SIGABRT",
            "it aborted, as after a failed assertion or an uncaught exception",
        ),
        libc::SIGFPE => ("SIGFPE", "it divided an integer by zero"),
        libc::SIGILL => (
            "SIGILL",
            "it ran an illegal instruction, as when a function lacks its return",
        ),
        libc::SIGTRAP => (
            "SIGTRAP",
            "it reached a trap, as when a function lacks its return",
        ),
        libc::SIGPIPE => ("SIGPIPE", "it wrote to a connection that was closed"),
        libc::SIGSYS => ("SIGSYS", "it made a system call that is not allowed"),
        libc::SIGKILL => ("SIGKILL", "it was killed"),
        libc::SIGTERM => ("SIGTERM", "it was told to end"),
        _ => return format!("was ended by signal {signal}"),
    };
    format!("crashed with {name}: {cause}")
}
