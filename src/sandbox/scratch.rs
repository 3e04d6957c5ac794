//! A warden's scratch folder: filled for each job, and emptied after it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::job::Job;
use crate::files;

pub fn supply(job: &Job, home: &Path) -> Result<()> {
    let copy = |original, name| {
        let path = home.join(name);
        fs::create_dir_all(files::folder_of(&path))?;
        // A script may start its neighbours.
        File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o700)
            .open(path)?
            .write_all(&fs::read(original)?)
    };
    for (original, name) in &job.supplies {
        copy(original, name)
            .context("cannot copy a file to the scratch folder; is the disk full?")?;
    }
    Ok(())
}

/// Removes all in a folder but what `stays`. It fails where a job left what only a new warden is free of.
pub fn empty(folder: &Path, stays: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            _ if stays(&entry.path()) => {}
            true => fs::remove_dir_all(entry.path())?,
            false => fs::remove_file(entry.path())?,
        }
    }
    Ok(())
}

/// The bytes that can still be written on a folder's disk.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    let lacks_inodes = disk.f_files > 0 && disk.f_favail == 0;
    (disk.f_blocks > 0).then(|| {
        if lacks_inodes {
            0
        } else {
            disk.f_bavail.saturating_mul(disk.f_frsize)
        }
    })
}
