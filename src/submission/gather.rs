//! Opens one student's folders and archives into a flat list of files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::archive::{self, Budget};
use super::layout::{self, Claim};
use super::note::{Note, Omission};
use crate::sandbox::{Folder, Workspace};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

/// How many archives deep a file may lie.
const NESTING_LIMIT: usize = 3;

#[derive(Debug, Default)]
pub struct Submission {
    pub id: String,
    pub name: Option<String>,
    pub is_late: bool,
    /// What was chosen or left out on the student's behalf.
    pub notes: Vec<Note>,
    pub files: Vec<NamedFile>,
    /// The file that was matched to a problem of a lab.
    pub entry: Option<String>,
    /// The names of the files that are other problems', and are here only to be imported.
    pub borrowed: Vec<String>,
    /// Why the files could not be had. The teacher must look.
    pub refusal: Option<String>,
    /// Files that a later upload replaced.
    superseded: Vec<PathBuf>,
    _unpacked: Vec<Folder>,
}

impl Submission {
    /// One file, folder or archive that the teacher names.
    pub fn at(path: &Path, workspace: &Workspace) -> Result<Self> {
        let real =
            path.canonicalize().with_context(|| format!("cannot open the program {}", path.display()))?;
        let claim = layout::plain(&[real]).pop().context("there is no program here")?;
        Ok(submission(claim, workspace))
    }

    /// The files, with the earlier attempt that `entry` names if it names no other.
    pub fn files_with(&self, entry: Option<&str>) -> Vec<NamedFile> {
        let earlier =
            entry.filter(|entry| self.files.iter().all(|file| file.name != *entry)).and_then(|entry| {
                let is_named =
                    |path: &&PathBuf| format!("_{}", files::name_of(path)).ends_with(&format!("_{entry}"));
                Some(NamedFile {
                    name: entry.to_owned(),
                    path: self.superseded.iter().find(is_named)?.clone(),
                })
            });
        self.files.iter().cloned().chain(earlier).collect()
    }

    /// Some of its files, which last as long as it does.
    pub fn part(&self, files: Vec<NamedFile>) -> Self {
        let Self { id, name, is_late, notes, refusal, superseded, .. } = self;
        let (notes, refusal, superseded) = (notes.clone(), refusal.clone(), superseded.clone());
        Self { is_late: *is_late, notes, files, refusal, superseded, ..Self::empty(id.clone(), name.clone()) }
    }

    pub(super) fn empty(id: String, name: Option<String>) -> Self {
        Self { id, name, ..Self::default() }
    }

    pub fn of_files(id: &str, files: Vec<NamedFile>) -> Self {
        Self { id: id.to_owned(), files, ..Self::default() }
    }
}

pub fn submission(claim: Claim, workspace: &Workspace) -> Submission {
    let Claim { id, name, is_late, notes, entries, mut superseded } = claim;
    superseded.retain(|path| path.is_file() && !path.is_symlink());
    let mut gatherer = Gatherer {
        submission: Submission { id, name, is_late, notes, superseded, ..Submission::default() },
        budget: Budget::SUBMISSION,
        workspace,
    };
    let is_alone = entries.len() == 1;
    let outcome = entries.into_iter().try_for_each(|entry| gatherer.add_entry(entry, is_alone));
    let mut submission = gatherer.submission;
    if let Err(error) = outcome {
        submission.files.clear();
        submission.refusal = Some(text::one_line(format!("{error:#}"), 400));
    }
    submission
}

struct Gatherer<'a> {
    submission: Submission,
    budget: Budget,
    workspace: &'a Workspace,
}

impl Gatherer<'_> {
    fn add_entry(&mut self, entry: NamedFile, is_alone: bool) -> Result<()> {
        let kind = entry.path.symlink_metadata()?.file_type();
        if kind.is_dir() {
            return self.add_folder(&entry.path, "", 0, true);
        }
        if !kind.is_file() {
            bail!(
                "{} is a link or a special file, which could lead anywhere; put a real copy in its place",
                entry.name
            );
        }
        self.budget.spend(entry.path.metadata()?.len())?;
        self.add_file(entry, 0, is_alone)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str, depth: usize, is_uncounted: bool) -> Result<()> {
        let Tree { mut files, links } = Tree::read(folder, Budget::SUBMISSION.files)?;
        let root = folder.canonicalize()?;
        for link in links {
            match link.path.canonicalize().ok().filter(|target| target.starts_with(&root) && target.is_file())
            {
                Some(path) => files.push(NamedFile { path, ..link }),
                None => self.submission.notes.push(Note::LeftOut(link.name, Omission::LinkToElsewhere)),
            }
        }
        let is_alone = files.len() == 1;
        for file in files {
            if is_uncounted {
                self.budget.spend(file.path.metadata()?.len())?;
            }
            self.add_file(
                NamedFile { name: format!("{prefix}{}", file.name), ..file },
                depth,
                is_alone && prefix.is_empty(),
            )?;
        }
        Ok(())
    }

    fn add_file(&mut self, file: NamedFile, depth: usize, is_alone: bool) -> Result<()> {
        if !archive::is_archive(&file.name) && !archive::is_unnamed_archive(&file.name, &file.path) {
            // The name comes from a platform's label, and becomes a path in the scratch copy.
            ensure!(
                !matches!(file.name.as_str(), "" | "." | ".."),
                "{} has no usable name; rename it",
                file.path.display()
            );
            self.submission.files.push(file);
            return Ok(());
        }
        ensure!(
            depth < NESTING_LIMIT,
            "{} lies more than {NESTING_LIMIT} archives deep; unpack it into a folder",
            file.name
        );
        let folder = self.workspace.folder()?;
        let notes = archive::unpack(&file.path, &folder, &mut self.budget);
        self.submission.notes.extend(notes.with_context(|| {
            format!("cannot unpack {} (ask for it again, or unpack it into a folder)", file.name)
        })?);
        let prefix = if is_alone { String::new() } else { format!("{}/", file.name) };
        let outcome = self.add_folder(&folder, &prefix, depth + 1, false);
        self.submission._unpacked.push(folder);
        outcome
    }
}
