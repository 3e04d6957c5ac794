//! Opens one student's or team's folders and archives, and gathers a flat list of their files.
//!
//! The input is a `Claim`, which lists the files and folders in a download that belong to one
//! owner.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::archive::{self, Budget};
use super::arrival::Arrival;
use super::claim::{self, Claim};
use super::note::{Note, Omission};
use super::owner::Owner;
use crate::sandbox::{TemporaryFolder, Workspace};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

/// A file may lie inside at most this many archives.
const NESTING_LIMIT: usize = 3;
const MAX_READ_ERROR_CHARS: usize = 400;

/// The files that one student or team handed in.
#[derive(Debug, Default)]
pub struct Submission {
    pub owner: Owner,
    pub arrival: Arrival,
    /// Notes on what the grader chose or left out, such as a link that it did not follow.
    pub notes: Vec<Note>,
    pub files: Vec<NamedFile>,
    /// The error that kept the files from being read, if there was one. The teacher must then look
    /// at the submission.
    pub read_error: Option<String>,
    /// The temporary folders of the unpacked archives. They are deleted with the submission.
    unpacked_folders: Vec<TemporaryFolder>,
}

impl Submission {
    /// Opens a single file, folder or archive that the teacher names.
    pub fn open(path: &Path, workspace: &Workspace) -> Result<Self> {
        let real_path = path
            .canonicalize()
            .with_context(|| format!("cannot open the program {}", path.display()))?;
        // The path is treated as a download with a single entry, which gives a single claim.
        let claim = claim::plain_claims(&[real_path])
            .pop()
            .context("there is no program here")?;
        Ok(Self::from_claim(claim, workspace))
    }

    /// Opens the entries of a download that belong to one owner. If that fails, the submission has
    /// no files, and `read_error` says why.
    pub(super) fn from_claim(claim: Claim, workspace: &Workspace) -> Self {
        let mut submission = Self {
            owner: Owner {
                id: claim.id,
                name: claim.origin.name.clone(),
                origin: claim.origin,
                ..Owner::default()
            },
            arrival: claim.arrival,
            notes: claim.notes,
            ..Self::default()
        };

        let mut gatherer = Gatherer {
            submission: &mut submission,
            budget: Budget::SUBMISSION,
            workspace,
        };
        if let Err(error) = gatherer.add_entries(claim.entries) {
            submission.files.clear();
            submission.read_error =
                Some(text::one_line(format!("{error:#}"), MAX_READ_ERROR_CHARS));
        }
        submission
    }

    pub fn empty(owner: Owner) -> Self {
        Self {
            owner,
            ..Self::default()
        }
    }

    /// Translates the teacher's name for a file into the name that it has in this submission.
    ///
    /// Canvas renames files, so the teacher may write `lastfirst_12_345_Main-1.java` or
    /// `Main-1.java` for the student's `Main.java`. Any other name is returned unchanged.
    pub fn resolve_file_name<'a>(&'a self, teachers_name: &'a str) -> &'a str {
        // `upload` is set only for a submission that was downloaded from Canvas.
        let is_from_canvas = self.owner.origin.upload.is_some();
        let is_already_right = self.files.iter().any(|file| file.name == teachers_name);
        if !is_from_canvas || is_already_right {
            return teachers_name;
        }

        // On disk, each file still has the long name that it has in Canvas's download.
        let ending = format!("_{teachers_name}");
        for file in &self.files {
            let downloaded_name = files::name_of(&file.path);
            if downloaded_name == teachers_name || downloaded_name.ends_with(&ending) {
                return &file.name;
            }
        }
        teachers_name
    }
}

/// Adds files to a submission, and unpacks the archives among them.
///
/// In its methods, `archive_depth` is the number of archives that a file or folder lies inside.
struct Gatherer<'a> {
    submission: &'a mut Submission,
    /// How many more files and bytes the submission may have.
    budget: Budget,
    workspace: &'a Workspace,
}

impl Gatherer<'_> {
    fn add_entries(&mut self, entries: Vec<NamedFile>) -> Result<()> {
        let archive_depth = 0;
        let is_only_file = entries.len() == 1;
        for entry in entries {
            let file_type = entry.path.symlink_metadata()?.file_type();
            if file_type.is_dir() {
                let no_prefix = "";
                self.add_folder(&entry.path, no_prefix, archive_depth)?;
                continue;
            }

            ensure!(
                file_type.is_file(),
                "{} is a link or a special file, which could lead anywhere; put a real copy in \
                 its place",
                entry.name
            );
            let file_size = entry.path.metadata()?.len();
            self.budget.spend(file_size)?;
            self.add_file(entry, archive_depth, is_only_file)?;
        }
        Ok(())
    }

    /// Adds every file below `folder`, and puts `prefix` before the name of each.
    fn add_folder(&mut self, folder: &Path, prefix: &str, archive_depth: usize) -> Result<()> {
        let files = self.list_files(folder)?;
        // There is a prefix only if this folder came out of an archive that had other files beside
        // it.
        let has_other_files_outside = !prefix.is_empty();
        let is_only_file = files.len() == 1 && !has_other_files_outside;
        for mut file in files {
            // A file that comes out of an archive was charged to the budget when it was unpacked.
            if archive_depth == 0 {
                self.budget.spend(file.path.metadata()?.len())?;
            }
            file.name.insert_str(0, prefix);
            self.add_file(file, archive_depth, is_only_file)?;
        }
        Ok(())
    }

    /// Lists the files below `folder`. A link counts as a file if it leads to a file in the folder.
    /// Any other link is left out with a note.
    fn list_files(&mut self, folder: &Path) -> Result<Vec<NamedFile>> {
        let Tree {
            mut files, links, ..
        } = Tree::read(folder, Budget::SUBMISSION.max_files)?;
        let root = folder.canonicalize()?;
        for link in links {
            if let Ok(destination) = link.path.canonicalize()
                && destination.starts_with(&root)
                && destination.is_file()
            {
                files.push(NamedFile {
                    name: link.name,
                    path: destination,
                });
            } else {
                let note = Note::LeftOut(link.name, Omission::LinkToElsewhere);
                self.submission.notes.push(note);
            }
        }
        Ok(files)
    }

    /// Adds a file, or the files inside it if it is an archive.
    ///
    /// The file `main.c` in `hw.zip` is named `hw.zip/main.c`. If the archive is the only file that
    /// was handed in, the name is just `main.c`.
    fn add_file(
        &mut self,
        file: NamedFile,
        archive_depth: usize,
        is_only_file: bool,
    ) -> Result<()> {
        // A platform's prefix has been cut off the name, so a file `lastfirst_12_345_..` would now
        // be named `..`. The name is later used as a path, where `..` would lead out of the folder.
        ensure!(
            !matches!(file.name.as_str(), "" | "." | ".."),
            "{} has no usable name; rename it",
            file.path.display()
        );

        let is_archive = archive::is_archive(&file.name)
            || archive::is_archive_without_extension(&file.name, &file.path);
        if !is_archive {
            self.submission.files.push(file);
            return Ok(());
        }

        let prefix = if is_only_file {
            String::new()
        } else {
            format!("{}/", file.name)
        };
        self.add_archive(&file, &prefix, archive_depth)
    }

    fn add_archive(&mut self, file: &NamedFile, prefix: &str, archive_depth: usize) -> Result<()> {
        ensure!(
            archive_depth < NESTING_LIMIT,
            "{} lies more than {NESTING_LIMIT} archives deep; unpack it into a folder",
            file.name
        );

        let folder = self.workspace.create_folder()?;
        let notes = archive::unpack(&file.path, &folder, &mut self.budget).with_context(|| {
            format!(
                "cannot unpack {} (ask for it again, or unpack it into a folder)",
                file.name
            )
        })?;
        self.submission.notes.extend(notes);

        // Dropping `folder` would delete the unpacked files, so the submission keeps it.
        let result = self.add_folder(&folder, prefix, archive_depth + 1);
        self.submission.unpacked_folders.push(folder);
        result
    }
}
