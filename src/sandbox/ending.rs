//! The ways in which a job (one command that the sandbox runs) can end, and the words for each.

use serde::{Deserialize, Serialize};

use super::limits::{PROCESS_LIMIT, SCRATCH_FILE_LIMIT, SCRATCH_LIMIT};
use crate::files::MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The job ended by itself, with this exit code.
    Exited(i32),
    /// The signal with this number ended the job.
    Signalled(i32),
    /// The job went over this limit.
    Over(Limit),
    /// The grader asked for the job to be ended.
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    /// The job slept or waited for too long.
    Idle,
    /// The job lasted very long by the clock. The machine was so busy that the job got too little
    /// CPU time to reach the CPU limit.
    Starvation,
    Memory,
    Output,
    ErrorOutput,
    Processes,
    /// The job wrote too much into its temporary folder.
    Scratch,
}

impl Ending {
    pub const SUCCESS: Self = Self::Exited(0);

    /// Says what happened, in words that a first-year student understands.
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
