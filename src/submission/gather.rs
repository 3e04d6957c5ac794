//! Opens one student's folders and archives into a flat list of files.

use anyhow::{Context, Result, bail, ensure};

use super::Submission;
use super::archive::{self, Budget};
use super::layout::Claim;
use crate::sandbox::Workspace;
use crate::text;
use crate::tree::{NamedFile, Tree};

/// How many archives deep a file may lie.
const NESTING_LIMIT: usize = 3;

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

    fn add_folder(
        &mut self,
        folder: &std::path::Path,
        prefix: &str,
        depth: usize,
        is_uncounted: bool,
    ) -> Result<()> {
        let Tree { mut files, links } = Tree::read(folder, Budget::SUBMISSION.files)?;
        let root = folder.canonicalize()?;
        for link in links {
            match link.path.canonicalize().ok().filter(|target| target.starts_with(&root) && target.is_file())
            {
                Some(path) => files.push(NamedFile { path, ..link }),
                None => self.submission.notes.push(format!(
                    "left out {}, a link to no file of the submission",
                    text::one_line(&link.name, 80)
                )),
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
        if !archive::is_archive(&file.name) {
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
