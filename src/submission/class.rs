//! Reads the submissions of a whole class from a folder or from a course platform's download.
//!
//! This takes two steps. First the entries (files and folders) are grouped by their names. The
//! entries that seem to belong to one student or team are called a `Claim`. Then each claim's
//! folders and archives are opened, which gives a `Submission`.
//!
//! The *layout* is the way in which the entries are named. Each platform has a layout of its own.
//! In the *plain* layout, each entry is simply named after its student.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::archive::{self, Budget};
use super::claim::Claim;
use super::gather::Submission;
use super::layout::{self, Grouping};
use super::note::Note;
use super::owner::{Owner, find_by_id_or_name};
use super::person::Person;
use super::platform::Layout;
use crate::files;
use crate::sandbox::{TemporaryFolder, Workspace};
use crate::text::{self, same_id};
use crate::tree::is_clutter;

/// An id is cut to this length in a message.
const MAX_ID_CHARS: usize = 40;

/// Everybody's submissions, sorted by id.
pub struct Class {
    pub layout: Layout,
    pub submissions: Vec<Submission>,
    /// The notes that concern the download as a whole.
    pub notes: Vec<Note>,
    /// The temporary folder of the unpacked download, which is deleted when the class is dropped.
    _unpacked_folder: Option<TemporaryFolder>,
}

/// How a folder or a download is to be read.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// Paths that are not submissions although they may lie among them, such as the results folder.
    pub excluded_paths: &'a [PathBuf],
    /// The id of the only submission to open. The others are then listed without their files.
    pub only_id: Option<&'a str>,
    /// The students on the roster, if there is one.
    pub roster: &'a [Person],
    /// Whether to take each entry for one student's submission, whatever the names look like.
    pub is_plain_layout: bool,
}

/// Where a folder of submissions came from.
#[derive(Clone, Copy, PartialEq)]
enum FolderKind {
    Ordinary,
    UnpackedDownload,
}

impl Class {
    /// Reads the submissions in a folder or an archive. Any other file is taken for the submission
    /// of a single student.
    pub fn read(path: &Path, options: ReadOptions, workspace: &Workspace) -> Result<Self> {
        let metadata = path
            .metadata()
            .with_context(|| format!("cannot open the submissions {}", path.display()))?;

        let mut notes = Vec::new();
        let mut unpacked_folder = None;
        let grouping = if metadata.is_dir() {
            group_entries(path, FolderKind::Ordinary, options)?
        } else if archive::is_archive(&files::name_of(path)) {
            let folder = workspace.create_folder()?;
            // The budget limits how many files and bytes the archive can unpack to.
            let mut budget = Budget::DOWNLOAD;
            notes = archive::unpack(path, &folder, &mut budget)
                .with_context(|| format!("cannot unpack {}; download it again", path.display()))?;
            let unpacked_grouping = group_entries(&folder, FolderKind::UnpackedDownload, options)?;
            unpacked_folder = Some(folder);
            unpacked_grouping
        } else {
            Grouping::plain(&[path.canonicalize()?])
        };

        let Grouping { layout, mut claims } = grouping;
        ensure!(
            !claims.is_empty(),
            "{} holds no submissions; check the path",
            path.display()
        );
        claims.sort_by(|first, second| first.id.cmp(&second.id));
        if let Some(id) = options.only_id {
            clear_other_claims(&mut claims, id);
        }

        let submissions = claims
            .into_par_iter()
            .map(|claim| Submission::from_claim(claim, workspace))
            .collect();
        Ok(Self {
            layout,
            submissions,
            notes,
            _unpacked_folder: unpacked_folder,
        })
    }

    pub fn from_submissions(submissions: Vec<Submission>) -> Self {
        Self {
            layout: Layout::Plain,
            submissions,
            notes: Vec::new(),
            _unpacked_folder: None,
        }
    }

    pub fn owners(&self) -> Vec<&Owner> {
        self.submissions
            .iter()
            .map(|submission| &submission.owner)
            .collect()
    }

    /// Removes every submission but that of one student or team.
    pub fn keep_only(&mut self, id_or_name: &str) -> Result<()> {
        let owners = self.owners();
        let Some(index) = find_by_id_or_name(&owners, id_or_name) else {
            let ids = text::list(
                owners
                    .iter()
                    .map(|owner| text::one_line(&owner.id, MAX_ID_CHARS)),
            );
            bail!("--only {id_or_name} names no single submission; the ids are {ids}");
        };
        let kept_submission = self.submissions.swap_remove(index);
        self.submissions = vec![kept_submission];
        Ok(())
    }
}

/// Removes the entries of every claim that does not have this id, to save the work of opening them.
///
/// If no claim has the id, nothing is removed. The teacher may have given a student's name instead
/// of an id. Only the roster, which is applied later, shows which submission that name means.
fn clear_other_claims(claims: &mut [Claim], id: &str) {
    if !claims.iter().any(|claim| same_id(id, &claim.id)) {
        return;
    }
    for claim in claims {
        if !same_id(id, &claim.id) {
            claim.entries.clear();
        }
    }
}

/// Recognises the layout of a folder, and groups its entries by student or team.
fn group_entries(folder: &Path, kind: FolderKind, options: ReadOptions) -> Result<Grouping> {
    let mut entries = files::entries(folder)?;
    // Clutter is what editors and operating systems leave behind, such as `.DS_Store`.
    entries.retain(|path| !is_clutter(&files::name_of(path)) && !is_excluded(path, options));
    if options.is_plain_layout {
        return Ok(Grouping::plain(&entries));
    }

    let grouping = layout::recognise(folder, &entries, options.roster)?;

    // A lone subfolder is often only a wrapper around the class, made by zipping or unzipping. In
    // an unpacked download it is always taken for a wrapper. In an ordinary folder it could also be
    // the submission of one student, so its contents decide.
    if grouping.layout == Layout::Plain
        && let [wrapper] = &entries[..]
        && wrapper.is_dir()
        && !wrapper.is_symlink()
    {
        let inner_grouping = group_entries(wrapper, FolderKind::Ordinary, options)?;
        if kind == FolderKind::UnpackedDownload || is_surely_a_class(&inner_grouping) {
            return Ok(inner_grouping);
        }
    }
    Ok(grouping)
}

fn is_excluded(path: &Path, options: ReadOptions) -> bool {
    // A link is an entry in its own right, even if it points to an excluded path.
    if path.is_symlink() {
        return false;
    }
    path.canonicalize()
        .is_ok_and(|real_path| options.excluded_paths.contains(&real_path))
}

/// Whether a folder with this grouping holds a class, and not the files of a single student.
fn is_surely_a_class(grouping: &Grouping) -> bool {
    match grouping.layout {
        Layout::Plain => false,
        // One student's files can look like these layouts, so it takes two submissions to be sure.
        Layout::Canvas | Layout::Repositories => {
            let claims_in_layout = grouping
                .claims
                .iter()
                .filter(|claim| claim.origin.layout == grouping.layout);
            claims_in_layout.count() > 1
        }
        Layout::Moodle | Layout::Blackboard | Layout::Brightspace | Layout::Gradescope => true,
    }
}
