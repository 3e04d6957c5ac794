//! Numbered copies of a folder's files, made before a command would drop anything from them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

pub struct History {
    /// The folder whose files are copied.
    origin: PathBuf,
    /// The folder that holds the numbered copies.
    path: PathBuf,
}

impl History {
    /// The history of `origin`, in its subfolder of this name.
    pub fn of(origin: &Path, name: &str) -> Self {
        Self {
            origin: origin.to_owned(),
            path: origin.join(name),
        }
    }

    /// The copies with their numbers, the newest first.
    pub fn copies(&self) -> Vec<(u64, PathBuf)> {
        let mut copies = Vec::new();
        for path in files::entries(&self.path)
            .unwrap_or_default()
            .into_iter()
            .rev()
        {
            if let Ok(number) = files::name_of(&path).parse() {
                copies.push((number, path));
            }
        }
        copies
    }

    /// Copies those of the named files that exist, and returns where to.
    pub fn keep(&self, names: impl IntoIterator<Item = String>) -> Result<PathBuf> {
        let number = self
            .copies()
            .first()
            .map_or(1, |(newest, _)| newest.saturating_add(1));
        let kept = self.path.join(format!("{number:03}"));
        self.copy_to(&kept, names).with_context(|| {
            format!(
                "cannot keep the earlier files in {}; nothing was overwritten",
                kept.display()
            )
        })?;
        Ok(kept)
    }

    /// The copy gets its name only once it is whole.
    fn copy_to(&self, destination: &Path, names: impl IntoIterator<Item = String>) -> Result<()> {
        fs::create_dir_all(&self.path)?;
        let draft = tempfile::Builder::new()
            .prefix(".fleetgrade-draft-")
            .tempdir_in(&self.path)?;
        for name in names {
            let original = files::below(&self.origin, &name)?;
            if original.is_file() {
                let copy = draft.path().join(&name);
                fs::create_dir_all(files::folder_of(&copy))?;
                fs::copy(original, copy)?;
            }
        }
        Ok(fs::rename(draft.path(), destination)?)
    }
}
