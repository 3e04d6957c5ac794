//! A folder's history: numbered backups of its files, in subfolders such as `history/001`. A backup
//! is made before a command overwrites anything that would otherwise be lost.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

pub const HISTORY_FOLDER: &str = "history";

/// For a backup such as `results/history/001`, this is `results`. Any other folder is returned as it is.
pub fn folder_with_history(folder: &Path) -> &Path {
    let parent = files::folder_of(folder);
    let is_numbered = files::name_of(folder).parse::<u64>().is_ok();
    if is_numbered && files::name_of(parent) == HISTORY_FOLDER {
        files::folder_of(parent)
    } else {
        folder
    }
}

pub struct History {
    /// The folder whose files are backed up.
    original_folder: PathBuf,
    /// The folder that holds the numbered backups.
    path: PathBuf,
}

pub struct Backup {
    number: u64,
    pub path: PathBuf,
}

impl History {
    pub fn new(original_folder: &Path, subfolder_name: &str) -> Self {
        Self {
            original_folder: original_folder.to_owned(),
            path: original_folder.join(subfolder_name),
        }
    }

    pub fn backups_newest_first(&self) -> Vec<Backup> {
        let mut backups = Vec::new();
        // The entries come in the order of their numbers. There are none before the first backup.
        let sorted_entries = files::entries(&self.path).unwrap_or_default();
        for path in sorted_entries.into_iter().rev() {
            // An entry whose name is not a number is no backup.
            if let Ok(number) = files::name_of(&path).parse() {
                backups.push(Backup { number, path });
            }
        }
        backups
    }

    /// Copies the named files into a new backup, and returns its path. Missing files are skipped.
    pub fn back_up(&self, file_names: &[String]) -> Result<PathBuf> {
        let number = match self.backups_newest_first().first() {
            Some(newest) => newest.number.saturating_add(1),
            None => 1,
        };
        let destination = self.path.join(format!("{number:03}"));
        self.copy_files(file_names, &destination).with_context(|| {
            format!(
                "cannot keep the earlier files in {}; nothing was overwritten",
                destination.display()
            )
        })?;
        Ok(destination)
    }

    /// Copies into a temporary folder and then renames it, so that no backup is ever incomplete.
    fn copy_files(&self, file_names: &[String], destination: &Path) -> Result<()> {
        fs::create_dir_all(&self.path)?;
        let draft = tempfile::Builder::new()
            .prefix(files::DRAFT_PREFIX)
            .tempdir_in(&self.path)?;

        for name in file_names {
            // `join_inside` refuses a name such as `../a`, which would lead out of the folder.
            let original = files::join_inside(&self.original_folder, name)?;
            if original.is_file() {
                let copy = draft.path().join(name);
                fs::create_dir_all(files::folder_of(&copy))?;
                fs::copy(original, copy)?;
            }
        }
        fs::rename(draft.path(), destination)?;
        Ok(())
    }
}
