//! A whole class: the layout of its folder or download, and its submissions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::archive;
use super::claim::{self, Claim};
use super::gather::{self, Submission};
use super::layout;
use super::note::Note;
use super::owner::{Owner, find_by_id_or_name};
use super::people::Person;
use super::platform::Layout;
use crate::files;
use crate::sandbox::{Folder, Workspace};
use crate::text::{self, same_id};
use crate::tree::is_clutter;

pub struct Class {
    pub layout: Layout,
    pub submissions: Vec<Submission>,
    /// About the download as a whole.
    pub notes: Vec<Note>,
    _unpacked: Option<Folder>,
}

/// How a folder or a download is to be read.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// The teacher's own paths, such as the results, which may lie among the submissions.
    pub excluded: &'a [PathBuf],
    /// The others are then listed but not opened.
    pub only: Option<&'a str>,
    /// The students of a roster.
    pub known: &'a [Person],
    /// Whether each entry is one student's, whatever the names look like.
    pub is_plain: bool,
}

impl Class {
    pub fn read(path: &Path, reading: ReadOptions, workspace: &Workspace) -> Result<Self> {
        let metadata = path
            .metadata()
            .with_context(|| format!("cannot open the submissions {}", path.display()))?;
        let (mut notes, mut unpacked) = (Vec::new(), None);
        let (layout, mut claims) = if metadata.is_dir() {
            claims_in(path, reading, false)?
        } else if archive::is_archive(&files::name_of(path)) {
            let folder = unpacked.insert(workspace.folder()?);
            let outcome = archive::unpack(path, folder, &mut archive::Budget::DOWNLOAD.clone());
            notes = outcome
                .with_context(|| format!("cannot unpack {}; download it again", path.display()))?;
            claims_in(folder, reading, true)?
        } else {
            (Layout::Plain, claim::plain(&[path.canonicalize()?]))
        };
        ensure!(
            !claims.is_empty(),
            "{} holds no submissions; check the path",
            path.display()
        );
        claims.sort_by(|a, b| a.id.cmp(&b.id));
        // A name may be one that only the roster knows.
        let only = reading
            .only
            .filter(|id| claims.iter().any(|claim| same_id(id, &claim.id)));
        let open = |claim: Claim| match only {
            Some(id) if !same_id(id, &claim.id) => gather::submission(
                Claim {
                    entries: Vec::new(),
                    ..claim
                },
                workspace,
            ),
            _ => gather::submission(claim, workspace),
        };
        Ok(Self {
            layout,
            submissions: claims.into_par_iter().map(open).collect(),
            notes,
            _unpacked: unpacked,
        })
    }

    #[cfg(test)]
    pub fn of(submissions: Vec<Submission>) -> Self {
        Self {
            layout: Layout::Plain,
            submissions,
            notes: Vec::new(),
            _unpacked: None,
        }
    }

    pub fn owners(&self) -> Vec<&Owner> {
        self.submissions
            .iter()
            .map(|submission| &submission.owner)
            .collect()
    }

    /// Leaves out all but one student, who may be given by id or by name.
    pub fn keep_only(&mut self, wanted: &str) -> Result<()> {
        let owners = self.owners();
        let Some(position) = find_by_id_or_name(&owners, wanted) else {
            let ids = text::list(owners.iter().map(|owner| text::one_line(&owner.id, 40)));
            bail!("--only {wanted} names no single submission; the ids are {ids}");
        };
        self.submissions = vec![self.submissions.swap_remove(position)];
        Ok(())
    }
}

fn claims_in(
    folder: &Path,
    reading: ReadOptions,
    is_unpacked: bool,
) -> Result<(Layout, Vec<Claim>)> {
    let is_excluded = |path: &Path| {
        !path.is_symlink()
            && path
                .canonicalize()
                .is_ok_and(|real| reading.excluded.contains(&real))
    };
    let mut entries = files::entries(folder)?;
    entries.retain(|path| !is_clutter(&files::name_of(path)) && !is_excluded(path));
    if reading.is_plain {
        return Ok((Layout::Plain, claim::plain(&entries)));
    }
    let own = layout::recognise(folder, &entries, reading.known)?;
    // Zipping a folder, or unpacking a zip, wraps everything in one more folder.
    if let ([wrapper], Layout::Plain) = (&entries[..], own.0)
        && wrapper.is_dir()
        && !wrapper.is_symlink()
    {
        let inner = claims_in(wrapper, reading, false)?;
        // One student's own files can look like these.
        let is_telling = inner
            .1
            .iter()
            .filter(|own| own.origin.layout == inner.0)
            .count()
            > 1
            || !matches!(inner.0, Layout::Canvas | Layout::Repositories);
        if is_unpacked || (inner.0 != Layout::Plain && is_telling) {
            return Ok(inner);
        }
    }
    Ok(own)
}
