//! Checks that the command `gen` can write a case set into a folder without destroying any work.
//!
//! The folder's manifest, if it has one, lists the files that `gen` wrote there before.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::cases::find::MAX_FILES;
use crate::cases::manifest::{self, FileState, Manifest, SETTINGS_FILE};
use crate::text;
use crate::tree::Tree;

/// Refuses a folder that holds files which `gen` could not make again. `is_forced` allows such
/// files. Another tool's manifest is refused even then, since `gen` would overwrite it.
pub fn check_destination(folder: &Path, is_forced: bool) -> Result<()> {
    let manifest_path = folder.join(manifest::FILE_NAME);
    ensure!(
        !has_manifest_of_another_tool(folder),
        "{} is another tool's, and gen would replace it; choose another folder",
        manifest_path.display()
    );
    if is_forced || !folder.is_dir() {
        return Ok(());
    }

    let names_at_risk = files_at_risk(folder)?;
    ensure!(
        names_at_risk.is_empty(),
        "{} holds files that gen did not write, or that were changed since: {}; choose another \
         folder, or add --force to replace the case files and keep the rest",
        folder.display(),
        text::list(names_at_risk)
    );
    Ok(())
}

/// Whether the folder has a `manifest.json` that fleetgrade did not write.
fn has_manifest_of_another_tool(folder: &Path) -> bool {
    if !folder.join(manifest::FILE_NAME).exists() {
        return false;
    }
    match Manifest::read(folder) {
        Ok(Some(_fleetgrade_manifest)) => false,
        // The file exists, so `None` means that another tool wrote it.
        Ok(None) => true,
        // A file that cannot be read might be a damaged manifest of fleetgrade's.
        Err(_) => false,
    }
}

/// The names of the files that `gen` did not write, or that somebody has changed since.
fn files_at_risk(folder: &Path) -> Result<Vec<String>> {
    let manifest = Manifest::read(folder)?;
    let tree = Tree::read(folder, MAX_FILES)?;

    let mut names = Vec::new();
    for file in tree.files.into_iter().chain(tree.links) {
        if file.name == SETTINGS_FILE || file.name == manifest::FILE_NAME {
            continue;
        }
        let state = match &manifest {
            Some(manifest) => manifest.state_of_file(folder, &file.name),
            None => FileState::NotGenerated,
        };
        if state != FileState::Unchanged {
            names.push(file.name);
        }
    }
    Ok(names)
}
