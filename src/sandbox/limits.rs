//! The limits on a job, which is one command that the sandbox runs. Some limits are chosen for each
//! job, and the others are the same for every confined job.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::files::MIB;

/// How many processes and threads a confined job may have at once.
pub const PROCESS_LIMIT: usize = 256;
/// How many bytes a confined job may keep in its temporary folder.
pub const SCRATCH_LIMIT: u64 = 64 * MIB;
/// How many files a confined job may keep in its temporary folder.
pub const SCRATCH_FILE_LIMIT: u64 = 4096;
/// How many files each process of a confined job may have open.
pub const OPEN_FILE_LIMIT: u64 = 1024;
/// The largest file that a confined build may write. Precompiled headers need this much.
pub const BUILT_FILE_LIMIT: u64 = 256 * MIB;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// How long the job may sleep or wait for input. Time spent waiting for a core does not count.
    pub idle: Duration,
    /// How many bytes of memory the job may use.
    pub memory: u64,
    /// How many bytes the job may write to stdout. It may write as many again to stderr.
    pub output: u64,
}
