//! A whole class: the layout of its folder or download, and its submissions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::archive;
use super::gather::{self, Submission};
use super::layout::{self, Claim};
use super::note::Note;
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
        let (mut notes, mut unpacked) = (Vec::new(), None);
        let (layout, mut claims) = if metadata.is_dir() {
            claims_in(path, excluded, false)?
        } else if archive::is_archive(&files::name_of(path)) {
            let folder = unpacked.insert(workspace.folder()?);
            let outcome = archive::unpack(path, folder, &mut archive::Budget::DOWNLOAD.clone());
            notes =
                outcome.with_context(|| format!("cannot unpack {}; download it again", path.display()))?;
            claims_in(folder, &[], true)?
        } else {
            (Layout::Plain, layout::plain(&[path.canonicalize()?]))
        };
        ensure!(!claims.is_empty(), "{} holds no submissions; check the path", path.display());
        claims.sort_by(|a, b| a.id.cmp(&b.id));
        let open = |claim: Claim| match only {
            Some(id) if !same_id(id, &claim.id) => Submission::empty(claim.id, claim.name),
            _ => gather::submission(claim, workspace),
        };
        Ok(Self {
            layout,
            submissions: claims.into_par_iter().map(open).collect(),
            notes,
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
