//! Recognises zip and tar files, and unpacks them safely.
//!
//! This file has what the rest of the program calls. `unpacker.rs` writes the entries, and
//! `budget.rs` limits their number and size.

mod budget;
mod unpacker;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

use super::note::{Note, Omission};
use crate::{files, text};
pub use budget::Budget;
use unpacker::{GZIP_SIGNATURE, Link, Unpacker};

const EXTENSIONS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];

/// The first bytes of a zip file.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Unpacks a student's archive, or the download of a whole class, into `target`. Returns a note for
/// each entry that was left out, renamed or replaced.
pub fn unpack(archive: &Path, target: &Path, budget: &mut Budget) -> Result<Vec<Note>> {
    let mut unpacker = Unpacker::new(target, budget);
    unpacker.unpack(archive)?;
    Ok(unpacker.notes)
}

/// Unpacks a teacher's archive into `target`, and fails if any entry would have to be left out.
/// Symbolic links are made too, provided that they stay inside `target`.
pub fn unpack_teachers_archive(archive: &Path, target: &Path) -> Result<()> {
    // A teacher's archive may be as large as the download of a whole class's submissions.
    let mut budget = Budget::DOWNLOAD;
    let mut unpacker = Unpacker::new(target, &mut budget);
    // A package may keep a setting in a hidden file.
    unpacker.keeps_hidden_files = true;
    unpacker.unpack(archive)?;

    // The unpacker leaves out every link, with a note. That is no loss here, because the links are
    // created below.
    let remedy = "unpack it yourself, and name the folder";
    let only_links_are_missing = unpacker
        .notes
        .iter()
        .all(|note| matches!(note, Note::LeftOut(_, Omission::Link)));
    ensure!(
        only_links_are_missing,
        // In these messages "it" is the archive, which the caller names.
        "it has entries that cannot be unpacked here; {remedy}"
    );

    create_links(&unpacker.links)?;
    let root = target.canonicalize()?;
    for link in &unpacker.links {
        let name = link.path.strip_prefix(target)?;
        ensure!(
            is_safe_link(link, name, &root),
            "its link {} leads out of it, or in a circle; {remedy}",
            name.display()
        );
    }
    Ok(())
}

fn create_links(links: &[Link]) -> Result<()> {
    // All the folders are made before any link. Otherwise a link `a` could point outside the
    // target, and the link `a/b` would then be created out there.
    for link in links {
        fs::create_dir_all(files::folder_of(&link.path))?;
    }
    for link in links {
        std::os::unix::fs::symlink(&link.points_to, &link.path)?;
    }
    Ok(())
}

/// Whether a link leads to something inside `root`. A link to a folder above itself is unsafe too,
/// because following it would go in a circle. `name` is the link's path relative to `root`.
fn is_safe_link(link: &Link, name: &Path, root: &Path) -> bool {
    let Ok(destination) = link.path.canonicalize() else {
        return false;
    };
    let link_location = root.join(name);
    let leads_to_its_ancestor = link_location.starts_with(&destination);
    destination.starts_with(root) && !leads_to_its_ancestor
}

/// Whether a file's name ends in the extension of an archive.
pub fn is_archive(name: &str) -> bool {
    without_extension(name) != name
}

/// Whether a file has no extension, but starts as a zip or a gzip file does.
///
/// A file with an extension never counts, because documents and jars are zip files too.
pub fn is_archive_without_extension(name: &str, path: &Path) -> bool {
    let (_, extension) = text::split_extension(name);
    if !extension.is_empty() {
        return false;
    }

    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let mut head = [0; ZIP_SIGNATURE.len()];
    if file.read_exact(&mut head).is_err() {
        return false;
    }
    head.starts_with(ZIP_SIGNATURE) || head.starts_with(GZIP_SIGNATURE)
}

/// Removes an archive's extension, in any letter case: `hw.TAR.GZ` becomes `hw`. Any other name is
/// returned whole.
pub fn without_extension(name: &str) -> &str {
    for extension in EXTENSIONS {
        if let Some(stem_length) = name.len().checked_sub(extension.len())
            && let Some((stem, ending)) = name.split_at_checked(stem_length)
            && ending.eq_ignore_ascii_case(extension)
        {
            return stem;
        }
    }
    name
}
