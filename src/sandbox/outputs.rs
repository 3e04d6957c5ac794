//! The files that a job's output goes to. They cost it less than pipes do, and no leftover child can hold one
//! open against us.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use super::channel::Report;
use super::job::{Finished, Job, Limits};
use super::system;
use super::written::Wanted;

/// How much is kept from each end of standard error.
const STDERR_KEPT: u64 = 4096;

pub struct OutputFiles {
    pub stdout: File,
    pub stderr: File,
    /// The warden packs the wanted files into this one.
    pub written: Option<File>,
}

impl OutputFiles {
    pub fn for_job(job: &Job) -> Result<Self> {
        Ok(Self {
            stdout: anonymous_file()?,
            stderr: anonymous_file()?,
            written: file_for_written(job)?,
        })
    }

    pub fn empty_for(&mut self, job: &Job) -> Result<()> {
        for file in [&mut self.stdout, &mut self.stderr] {
            file.set_len(0)?;
            file.rewind()?;
        }
        self.written = file_for_written(job)?;
        Ok(())
    }

    pub fn finished(&self, report: &Report, limits: Limits) -> Result<Finished> {
        let files = match &self.written {
            Some(packed) => {
                rmp_serde::from_slice(&read_range(packed, 0, packed.metadata()?.len())?)?
            }
            None => Vec::new(),
        };
        let stdout = read_range(
            &self.stdout,
            0,
            self.stdout.metadata()?.len().min(limits.output),
        )?;
        let stderr = match self.stderr.metadata()?.len() {
            length if length <= 2 * STDERR_KEPT => read_range(&self.stderr, 0, length)?,
            length => {
                let [head, tail] =
                    [0, length - STDERR_KEPT].map(|at| read_range(&self.stderr, at, STDERR_KEPT));
                [head?, b"\n[...]\n".to_vec(), tail?].concat()
            }
        };
        let Report { ending, usage, .. } = *report;
        Ok(Finished {
            ending,
            usage,
            limits,
            read_input: true,
            stdout,
            stderr,
            files,
            linked_stack: None,
        })
    }
}

pub fn anonymous_file() -> Result<File> {
    system::anonymous_file().context("cannot make a temporary file")
}

fn file_for_written(job: &Job) -> Result<Option<File>> {
    (job.wanted != Wanted::Nothing)
        .then(anonymous_file)
        .transpose()
}

fn read_range(file: &File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}
