//! Limits on the number and size of files, so that no archive can fill the disk.

use anyhow::{Result, ensure};

use crate::files::MIB;

/// The limits for one submission or one download, and how much of them is still unspent.
#[derive(Clone, Copy)]
pub struct Budget {
    pub max_files: usize,
    pub max_bytes: u64,
    files_left: usize,
    bytes_left: u64,
}

impl Budget {
    /// The budget for the files of one student or team.
    pub const SUBMISSION: Self = Self::new(5000, 256 * MIB);
    /// The budget for the files of a whole class.
    pub const DOWNLOAD: Self = Self::new(500_000, 16 * 1024 * MIB);

    const fn new(max_files: usize, max_bytes: u64) -> Self {
        Self {
            max_files,
            max_bytes,
            files_left: max_files,
            bytes_left: max_bytes,
        }
    }

    /// Counts one folder or link, which holds no bytes.
    pub fn spend_empty_entry(&mut self) -> Result<()> {
        self.spend(0)
    }

    /// Counts one file of this size, or fails if that would exceed a limit. The "it" of the error
    /// messages is the submission or the download.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        ensure!(
            self.files_left > 0,
            "it holds more than the limit of {} files",
            self.max_files
        );
        ensure!(
            self.bytes_left >= bytes,
            "it holds more than the limit of {} MiB",
            self.max_bytes / MIB
        );

        self.files_left -= 1;
        self.bytes_left -= bytes;
        Ok(())
    }
}
