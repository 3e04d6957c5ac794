//! `history/`: a whole copy of the reports, made before a grading would drop anything from them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

pub struct History {
    reports: PathBuf,
}

impl History {
    pub fn of(reports: &Path) -> Self {
        Self { reports: reports.to_owned() }
    }

    /// The copies with their numbers, the newest first.
    pub fn copies(&self) -> Vec<(u64, PathBuf)> {
        let entries = files::entries(&self.reports.join("history")).unwrap_or_default();
        entries
            .into_iter()
            .rev()
            .filter_map(|path| Some((files::name_of(&path).parse().ok()?, path)))
            .collect()
    }

    /// Copies those of the named files that exist, and returns where to.
    pub fn keep(&self, names: impl IntoIterator<Item = String>) -> Result<PathBuf> {
        let folder = self.reports.join("history");
        let number = self.copies().first().map_or(1, |(newest, _)| newest.saturating_add(1));
        let kept = folder.join(format!("{number:03}"));
        let attempt = || {
            fs::create_dir_all(&folder)?;
            let draft = tempfile::Builder::new().prefix(".fleetgrade-draft-").tempdir_in(&folder)?;
            for name in names.into_iter().filter(|name| self.reports.join(name).is_file()) {
                let copy = draft.path().join(&name);
                fs::create_dir_all(files::folder_of(&copy))?;
                fs::copy(self.reports.join(&name), copy)?;
            }
            fs::rename(draft.path(), &kept)
        };
        attempt().with_context(|| {
            format!("cannot keep the earlier results in {}; nothing was overwritten", kept.display())
        })?;
        Ok(kept)
    }
}
