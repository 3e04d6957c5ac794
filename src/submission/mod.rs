//! From a folder or a download to a list of students and their files.

mod archive;
mod gather;
mod layout;
mod platform;
mod roster;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::sandbox::{Folder, Workspace};
use crate::tree::{NamedFile, is_clutter};
use crate::{files, text};
use layout::Claim;
pub use layout::Layout;
pub use roster::{ID_HEADINGS, Roster, TEAM_HEADINGS, is_team, same_id};

#[derive(Debug, Default)]
pub struct Submission {
    pub id: String,
    pub name: Option<String>,
    pub is_late: bool,
    /// What was chosen or left out on the student's behalf.
    pub notes: Vec<String>,
    pub files: Vec<NamedFile>,
    /// Why the files could not be had. The teacher must look.
    pub refusal: Option<String>,
    /// Files that a later upload replaced.
    superseded: Vec<PathBuf>,
    _unpacked: Vec<Folder>,
}

pub struct Class {
    pub layout: Layout,
    pub submissions: Vec<Submission>,
    pub warnings: Vec<String>,
    _unpacked: Option<Folder>,
}

impl Class {
    /// `excluded` are the teacher's own paths, such as the results, which may lie among the submissions.
    /// With `only`, the others are listed but not opened.
    pub fn read(
        path: &Path,
        excluded: &[PathBuf],
        only: Option<&str>,
        workspace: &Workspace,
    ) -> Result<Self> {
        let metadata =
            path.metadata().with_context(|| format!("cannot open the submissions {}", path.display()))?;
        let (mut warnings, mut unpacked) = (Vec::new(), None);
        let (layout, mut claims) = if metadata.is_dir() {
            claims_in(path, excluded, false)?
        } else if archive::is_archive(&files::name_of(path)) {
            let folder = unpacked.insert(workspace.folder()?);
            let outcome = archive::unpack(path, folder, &mut archive::Budget::DOWNLOAD.clone());
            warnings =
                outcome.with_context(|| format!("cannot unpack {}; download it again", path.display()))?;
            claims_in(folder, &[], true)?
        } else {
            (Layout::Plain, layout::plain(&[path.canonicalize()?]))
        };
        ensure!(!claims.is_empty(), "{} holds no submissions; check the path", path.display());
        claims.sort_by(|a, b| a.id.cmp(&b.id));
        let open = |claim: Claim| match only {
            Some(id) if !same_id(id, &claim.id) => {
                Submission { id: claim.id, name: claim.name, ..Submission::default() }
            }
            _ => gather::submission(claim, workspace),
        };
        Ok(Self {
            layout,
            submissions: claims.into_par_iter().map(open).collect(),
            warnings,
            _unpacked: unpacked,
        })
    }

    pub fn keep_only(&mut self, id: &str) -> Result<()> {
        let is_exact = self.submissions.iter().any(|submission| submission.id == id);
        let is_meant = |submission: &Submission| {
            if is_exact { submission.id == id } else { same_id(id, &submission.id) }
        };
        if self.submissions.iter().filter(|submission| is_meant(submission)).count() != 1 {
            let ids =
                text::list(self.submissions.iter().map(|submission| text::one_line(&submission.id, 40)));
            bail!("--only {id} names no single submission; the ids are {ids}");
        }
        self.submissions.retain(is_meant);
        Ok(())
    }
}

impl Submission {
    /// One file, folder or archive that the teacher names.
    pub fn at(path: &Path, workspace: &Workspace) -> Result<Self> {
        let real =
            path.canonicalize().with_context(|| format!("cannot open the program {}", path.display()))?;
        let claim = layout::plain(&[real]).pop().context("there is no program here")?;
        Ok(gather::submission(claim, workspace))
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

    pub fn of_files(id: &str, files: Vec<NamedFile>) -> Self {
        Self { id: id.to_owned(), files, ..Self::default() }
    }
}

fn claims_in(folder: &Path, excluded: &[PathBuf], is_unpacked: bool) -> Result<(Layout, Vec<Claim>)> {
    let is_excluded =
        |path: &Path| !path.is_symlink() && path.canonicalize().is_ok_and(|real| excluded.contains(&real));
    let mut entries = files::entries(folder)?;
    entries.retain(|path| !is_clutter(&files::name_of(path)) && !is_excluded(path));
    let own = layout::recognise(folder, &entries);
    // Zipping a folder, or unpacking a zip, wraps everything in one more folder.
    if let ([wrapper], Layout::Plain) = (&entries[..], own.0)
        && wrapper.is_dir()
        && !wrapper.is_symlink()
    {
        let inner = claims_in(wrapper, excluded, false)?;
        if inner.0 != Layout::Plain || is_unpacked {
            return Ok(inner);
        }
    }
    Ok(own)
}
