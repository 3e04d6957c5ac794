//! Measurements of a job, which is one command that the sandbox runs.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a job used from its start to its end.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ResourceUse {
    pub cpu: Duration,
    /// The most bytes of memory that the job held at once.
    pub memory: u64,
    /// How long the job was ready to run but had no core.
    pub waited: Duration,
    /// The bytes left on the disk that the job wrote to. This is `None` if the job wrote only to a
    /// private file system in memory.
    pub free_space: Option<u64>,
}

/// The state of a job's living processes at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    /// The bytes of memory that the processes hold.
    pub memory: u64,
    pub process_count: usize,
    /// The number of threads in all the processes together.
    pub thread_count: usize,
    /// Whether any thread is running, or is waiting for a core or for the disk.
    pub is_busy: bool,
}
