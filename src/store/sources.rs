//! A folder with each student's graded files, for a tool that looks for copying.
//!
//! Students choose the names of these files. So the record of what we wrote is JSON, each name is
//! checked to lie below the folder, and a file is removed only while it has the content that we gave it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::folder::{Edits, file_stems};
use super::history::History;
use super::ledger::{Ledger, hash_on_disk};
use crate::files::{self, Batch, DATA_LIMIT};
use crate::log::Log;
use crate::text;
use crate::tree::NamedFile;

const LEDGER: &str = ".fleetgrade-sources.json";
/// Earlier releases left this list of names. A student could add lines to it, so it is never read.
const EARLIER_MARKER: &str = ".fleetgrade-sources";
/// It is hidden, so that `DIR/*` names students alone.
const HISTORY: &str = ".history";

/// One student's part of the folder.
pub struct StudentSources<'a> {
    pub id: &'a str,
    /// `None` for a student who was not graded this time, and whose earlier copies stay.
    pub files: Option<Vec<NamedFile>>,
}

pub struct SourcesFolder<'a> {
    path: PathBuf,
    ledger: Ledger,
    edits: Edits,
    log: &'a dyn Log,
}

impl<'a> SourcesFolder<'a> {
    /// Finds out before the long work whether the folder is ours to fill.
    pub fn open(path: &Path, submissions: &Path, edits: Edits, log: &'a dyn Log) -> Result<Self> {
        ensure!(
            !std::path::absolute(path)?.starts_with(std::path::absolute(submissions)?),
            "{} would be taken for a student next time; name a folder outside the submissions",
            path.display()
        );
        files::ensure_writable(path)?;
        let is_ours = path.join(LEDGER).exists() || path.join(EARLIER_MARKER).exists();
        ensure!(
            is_ours || files::entries(path)?.is_empty(),
            "{} holds files that --sources did not write; name a new folder",
            path.display()
        );
        let ledger = Ledger::read(&path.join(LEDGER))?;
        Ok(Self {
            path: path.to_owned(),
            ledger,
            edits,
            log,
        })
    }

    /// Finds out before the long work whether a copy that belongs to one of these students was edited.
    pub fn check(&self, ids: &[&str]) -> Result<()> {
        let stems: BTreeSet<String> = file_stems(ids).into_iter().collect();
        let mut edited: Vec<&String> = self.ledger.hashes.keys().collect();
        edited.retain(|name| {
            stems.contains(stem_of(name)) && self.ledger.is_edited(&self.path, name)
        });
        self.refuse(&edited)
    }

    pub fn write(mut self, students: &[StudentSources]) -> Result<()> {
        let ids: Vec<&str> = students.iter().map(|student| student.id).collect();
        let mut originals = BTreeMap::new();
        let mut untouched_stems = BTreeSet::new();
        for (student, stem) in students.iter().zip(file_stems(&ids)) {
            let Some(files) = &student.files else {
                untouched_stems.insert(stem);
                continue;
            };
            for file in files {
                originals.insert(format!("{stem}/{}", file.name), file.path.as_path());
            }
        }
        self.protect_edits(&originals)?;

        let mut obsolete: Vec<String> = self.ledger.hashes.keys().cloned().collect();
        obsolete.retain(|name| {
            !originals.contains_key(name) && !untouched_stems.contains(stem_of(name))
        });
        // They go first, since an earlier file may have the name that a folder now needs.
        for name in obsolete {
            self.remove_unless_edited(&name)?;
        }

        let mut batch = Batch::default();
        for (name, original) in originals {
            let content = files::read(original, DATA_LIMIT)?;
            batch.add(&files::below(&self.path, &name)?, &content)?;
            self.ledger.hashes.insert(name, files::hash([content]));
        }
        batch.add(
            &self.path.join(LEDGER),
            &serde_json::to_vec_pretty(&self.ledger)?,
        )?;
        batch.commit()
    }

    /// Refuses to write over what may be the teacher's own words, or else keeps a copy of them.
    fn protect_edits(&self, originals: &BTreeMap<String, &Path>) -> Result<()> {
        let mut edited = Vec::new();
        for (name, original) in originals {
            let copy = files::below(&self.path, name)?;
            let differs = copy.is_file() && hash_on_disk(&copy) != hash_on_disk(original);
            if differs && self.ledger.is_edited(&self.path, name) {
                edited.push(name);
            }
        }
        if edited.is_empty() {
            return Ok(());
        }
        // Earlier releases recorded no hashes, so their copies cannot be told from edited ones.
        let has_unrecorded_copies = self.path.join(EARLIER_MARKER).exists();
        let mut surely_edited = edited.clone();
        surely_edited
            .retain(|name| !has_unrecorded_copies || self.ledger.hashes.contains_key(*name));
        self.refuse(&surely_edited)?;

        let kept = History::of(&self.path, HISTORY).keep(edited.into_iter().cloned())?;
        self.log.warn(&format!(
            "--sources replaces copies that may be edited. They are kept in {}",
            kept.display()
        ));
        Ok(())
    }

    fn remove_unless_edited(&mut self, name: &str) -> Result<()> {
        let copy = files::below(&self.path, name)?;
        if copy.is_file() && !self.ledger.is_edited(&self.path, name) {
            fs::remove_file(&copy)
                .with_context(|| format!("cannot remove the earlier {}", copy.display()))?;
            for folder in copy
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.path)
            {
                // This fails for a folder that is not empty, as it should.
                let _ = fs::remove_dir(folder);
            }
        }
        self.ledger.hashes.remove(name);
        Ok(())
    }

    fn refuse(&self, edited: &[&String]) -> Result<()> {
        ensure!(
            edited.is_empty() || self.edits == Edits::Overwrite,
            "in {}, these files were edited or are not fleetgrade's: {}. No copy was overwritten. Move them \
             away, name a new folder for --sources, or add --force",
            self.path.display(),
            text::list(edited.iter().map(|name| text::one_line(name, 120)))
        );
        Ok(())
    }
}

/// The student's folder in a copy's name.
fn stem_of(name: &str) -> &str {
    name.split('/').next().unwrap_or_default()
}
