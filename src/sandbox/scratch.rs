//! Fills, measures and empties the scratch folder, which is the temporary folder that a job (a
//! command in the sandbox) works in.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{OWNER_ONLY_MODE, readable_entries};
use super::job::Job;
use super::limits::{SCRATCH_FILE_LIMIT, SCRATCH_LIMIT};
use crate::files;

/// `stat` counts a file's disk space in blocks of this many bytes.
const STAT_BLOCK_SIZE: u64 = 512;

/// Copies the job's supplies into `folder`. The supplies are the files that the job needs.
pub fn copy_supplies(job: &Job, folder: &Path) -> Result<()> {
    for (original, destination) in &job.supplies {
        copy_as_executable(original, &folder.join(destination))
            .context("cannot copy a file to the scratch folder; is the disk full?")?;
    }
    for name in &job.empty_folders {
        // A student's file gives way to a folder of its name, as it does to a file of the case.
        for leading_part in Path::new(name).ancestors() {
            let path = folder.join(leading_part);
            if path.is_file() {
                fs::remove_file(path)?;
            }
        }
        fs::create_dir_all(folder.join(name))
            .context("cannot make a folder in the scratch folder")?;
    }
    Ok(())
}

/// Every copy is executable, because a student's script may start the files beside it.
fn copy_as_executable(original: &Path, destination: &Path) -> io::Result<()> {
    fs::create_dir_all(files::folder_of(destination))?;
    // `OWNER_ONLY_MODE` lets the owner read, write and execute the file.
    let mut copy = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(OWNER_ONLY_MODE)
        .open(destination)?;
    copy.write_all(&fs::read(original)?)
}

/// Removes everything in a folder. This fails if a job left something that is hard to remove, such
/// as a subfolder without permissions.
pub fn empty(folder: &Path) -> io::Result<()> {
    let keep_nothing = |_: &Path| false;
    empty_except(folder, keep_nothing)
}

/// Removes each entry of a folder, unless `should_keep` accepts the entry's path.
pub fn empty_except(folder: &Path, should_keep: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_folder = entry.file_type()?.is_dir();
        let path = entry.path();
        if should_keep(&path) {
            continue;
        }

        if is_folder {
            fs::remove_dir_all(path)?;
        } else {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Whether the scratch folder holds more bytes or more files than a job may write.
pub fn is_over_limit(scratch_folder: &Path) -> bool {
    let mut total_bytes = 0;
    let mut entry_count = 0;
    let mut folders_to_search = vec![scratch_folder.to_owned()];
    while let Some(folder) = folders_to_search.pop() {
        for entry in readable_entries(&folder) {
            let Ok(metadata) = entry.metadata() else {
                continue;
            };
            entry_count += 1;
            if metadata.is_dir() {
                folders_to_search.push(entry.path());
            } else {
                total_bytes += counted_size(&metadata);
            }

            if total_bytes > SCRATCH_LIMIT || entry_count > SCRATCH_FILE_LIMIT {
                return true;
            }
        }
    }
    false
}

/// The size that counts towards the limit: the file's length or its disk space, whichever is more.
/// A program could make either of them large while the other stays small, as with a sparse file.
fn counted_size(metadata: &Metadata) -> u64 {
    let disk_space = metadata.blocks() * STAT_BLOCK_SIZE;
    metadata.len().max(disk_space)
}

/// How many bytes can still be written on a folder's disk, or `None` if the disk does not say.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    let total_blocks = disk.f_blocks;
    let free_blocks = disk.f_bavail;
    let block_size = disk.f_frsize;
    let total_inodes = disk.f_files;
    let free_inodes = disk.f_favail;

    // Some file systems report a total of 0 blocks, or of 0 inodes, when they keep no count.
    if total_blocks == 0 {
        return None;
    }
    // Each file needs an inode, so a disk that has no inodes left is as good as full.
    let counts_inodes = total_inodes > 0;
    if counts_inodes && free_inodes == 0 {
        return Some(0);
    }
    Some(free_blocks.saturating_mul(block_size))
}
