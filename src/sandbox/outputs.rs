//! The temporary files that receive the output of a job, which is a command in the sandbox.
//!
//! Files are used instead of pipes for two reasons. Writing to a file costs the job less time.
//! Also, a pipe would keep the grader waiting for as long as any leftover process held it open.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use super::job::{FinishedRun, Job};
use super::limits::Limits;
use super::messages::Report;
use super::system;
use super::written::{WantedFiles, WrittenFiles};

/// If stderr is long, this many bytes are kept from its start, and as many from its end.
const STDERR_KEPT_BYTES: u64 = 4096;

pub struct OutputFiles {
    pub stdout: File,
    pub stderr: File,
    /// Some cases check files that the job writes. When the job ends, the sandbox serialises those
    /// files into this one. It is `None` if the job's files are not wanted.
    pub archive: Option<File>,
}

impl OutputFiles {
    pub fn for_job(job: &Job) -> Result<Self> {
        Ok(Self {
            stdout: anonymous_file()?,
            stderr: anonymous_file()?,
            archive: archive_for(job)?,
        })
    }

    /// Empties the files, so that they can serve another job.
    pub fn reset_for(&mut self, job: &Job) -> Result<()> {
        for file in [&mut self.stdout, &mut self.stderr] {
            file.set_len(0)?;
            file.rewind()?;
        }
        self.archive = archive_for(job)?;
        Ok(())
    }

    /// Reads the output of a job that has ended. The result also takes in the `report`, which says
    /// how the job ended, and how much time and memory it used.
    pub fn read_results(&self, report: &Report, limits: Limits) -> Result<FinishedRun> {
        let files = self.read_written_files()?;
        let stdout = self.read_stdout(limits.output)?;
        let stderr = self.read_stderr()?;
        Ok(FinishedRun {
            ending: report.ending,
            usage: report.usage,
            limits,
            stdout,
            stderr,
            files,
            // The files do not show whether the job read its input, nor whether the linker fixed
            // its stack size. So these two values are placeholders, which a caller can overwrite.
            has_read_input: true,
            linked_stack: None,
            harness_report: Vec::new(),
        })
    }

    fn read_written_files(&self) -> Result<WrittenFiles> {
        let Some(archive) = &self.archive else {
            return Ok(Vec::new());
        };
        let length = archive.metadata()?.len();
        let bytes = read_range(archive, 0, length)?;
        Ok(rmp_serde::from_slice(&bytes)?)
    }

    fn read_stdout(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        let length = self.stdout.metadata()?.len();
        read_range(&self.stdout, 0, length.min(max_bytes))
    }

    fn read_stderr(&self) -> io::Result<Vec<u8>> {
        let length = self.stderr.metadata()?.len();
        if length <= 2 * STDERR_KEPT_BYTES {
            return read_range(&self.stderr, 0, length);
        }

        let head = read_range(&self.stderr, 0, STDERR_KEPT_BYTES)?;
        let tail = read_range(&self.stderr, length - STDERR_KEPT_BYTES, STDERR_KEPT_BYTES)?;
        Ok([head, b"\n[...]\n".to_vec(), tail].concat())
    }
}

/// Creates a file that has no name, and so disappears when it is closed.
pub fn anonymous_file() -> Result<File> {
    system::anonymous_file().context("cannot make a temporary file")
}

/// Creates the file into which the job's written files are packed, if the grader wants any.
fn archive_for(job: &Job) -> Result<Option<File>> {
    if job.wanted == WantedFiles::Nothing {
        return Ok(None);
    }
    Ok(Some(anonymous_file()?))
}

fn read_range(file: &File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}
