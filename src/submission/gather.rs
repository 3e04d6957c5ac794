//! Opens one student's folders and archives into a flat list of files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::archive::{self, Budget};
use super::claim::{self, Claim};

use super::note::{Note, Omission};
use super::owner::Owner;
use super::people::Arrival;
use crate::sandbox::{Folder, Workspace};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

/// How many archives deep a file may lie.
const NESTING_LIMIT: usize = 3;

/// One submission: the files that a person or a team gave in.
#[derive(Debug, Default)]
pub struct Submission {
    pub owner: Owner,
    pub arrival: Arrival,
    /// What was chosen or left out on the student's behalf.
    pub notes: Vec<Note>,
    pub files: Vec<NamedFile>,
    /// Why the files could not be had. The teacher must look.
    pub refusal: Option<String>,
    _unpacked: Vec<Folder>,
}

impl Submission {
    /// One file, folder or archive that the teacher names.
    pub fn at(path: &Path, workspace: &Workspace) -> Result<Self> {
        let real = path
            .canonicalize()
            .with_context(|| format!("cannot open the program {}", path.display()))?;
        let claim = claim::plain(&[real])
            .pop()
            .context("there is no program here")?;
        Ok(submission(claim, workspace))
    }

    /// The teacher may name a file as the download does.
    pub fn own_name_of<'a>(&'a self, entry: &'a str) -> &'a str {
        let is_meant = |file: &&NamedFile| {
            format!("_{}", files::name_of(&file.path)).ends_with(&format!("_{entry}"))
        };
        let is_as_downloaded =
            self.owner.origin.upload.is_some() && self.files.iter().all(|file| file.name != entry);
        self.files
            .iter()
            .filter(|_| is_as_downloaded)
            .find(is_meant)
            .map_or(entry, |file| &file.name)
    }

    pub fn empty(owner: Owner) -> Self {
        Self {
            owner,
            ..Self::default()
        }
    }
}

pub fn submission(claim: Claim, workspace: &Workspace) -> Submission {
    let Claim {
        id,
        origin,
        arrival,
        notes,
        entries,
    } = claim;
    let mut gatherer = Gatherer {
        submission: Submission {
            owner: Owner {
                id,
                name: origin.name.clone(),
                origin,
            },
            arrival,
            notes,
            ..Submission::default()
        },
        budget: Budget::SUBMISSION,
        workspace,
    };
    let is_alone = entries.len() == 1;
    let outcome = entries
        .into_iter()
        .try_for_each(|entry| gatherer.add_entry(entry, is_alone));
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

    fn add_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        depth: usize,
        is_uncounted: bool,
    ) -> Result<()> {
        let Tree { mut files, links } = Tree::read(folder, Budget::SUBMISSION.files)?;
        let root = folder.canonicalize()?;
        for link in links {
            match link
                .path
                .canonicalize()
                .ok()
                .filter(|target| target.starts_with(&root) && target.is_file())
            {
                Some(path) => files.push(NamedFile { path, ..link }),
                None => self
                    .submission
                    .notes
                    .push(Note::LeftOut(link.name, Omission::LinkToElsewhere)),
            }
        }
        let is_alone = files.len() == 1;
        for file in files {
            if is_uncounted {
                self.budget.spend(file.path.metadata()?.len())?;
            }
            self.add_file(
                NamedFile {
                    name: format!("{prefix}{}", file.name),
                    ..file
                },
                depth,
                is_alone && prefix.is_empty(),
            )?;
        }
        Ok(())
    }

    fn add_file(&mut self, file: NamedFile, depth: usize, is_alone: bool) -> Result<()> {
        // The name comes from a platform's label. It becomes a path in the scratch copy, and an archive's becomes a folder.
        ensure!(
            !matches!(file.name.as_str(), "" | "." | ".."),
            "{} has no usable name; rename it",
            file.path.display()
        );
        if !archive::is_archive(&file.name) && !archive::is_unnamed_archive(&file.name, &file.path)
        {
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
            format!(
                "cannot unpack {} (ask for it again, or unpack it into a folder)",
                file.name
            )
        })?);
        let prefix = if is_alone {
            String::new()
        } else {
            format!("{}/", file.name)
        };
        let outcome = self.add_folder(&folder, &prefix, depth + 1, false);
        self.submission._unpacked.push(folder);
        outcome
    }
}
