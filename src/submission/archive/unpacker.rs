//! Writes the entries of a zip or tar file to disk.
//!
//! Only plain files and folders are written, and only below the target folder. A budget limits
//! their number and total size. Clutter, such as `.DS_Store` or what a build tool has generated, is
//! skipped.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flate2::read::MultiGzDecoder;

use super::budget::Budget;
use crate::files::{self, MIB};
use crate::sandbox::interrupt;
use crate::submission::note::{Note, Omission};
use crate::text;
use crate::tree::{DEPTH_LIMIT, is_build_folder, is_clutter};

/// The first bytes of a gzip file.
pub const GZIP_SIGNATURE: &[u8] = &[0x1F, 0x8B];
/// A tar file has this word near its start, ending at the offset `TAR_SIGNATURE_END`.
const TAR_SIGNATURE: &[u8] = b"ustar";
const TAR_SIGNATURE_END: u64 = 262;

/// The longest name that file systems allow for a file or a folder.
const MAX_NAME_BYTES: usize = 255;
/// The longest path that a symbolic link can point to.
const MAX_LINK_BYTES: u64 = 4096;
/// Empty folders are created only down to this depth. Near the top, an empty folder matters. It may
/// belong to a student who handed in nothing, or be the `.git` that marks a repository.
const MAX_EMPTY_FOLDER_DEPTH: usize = 3;
/// At most this many entries get a note for being left out for the same reason.
const MAX_NOTES_PER_REASON: usize = 50;
const MAX_QUOTED_NAME_CHARS: usize = 120;

/// Unpacks one archive. Each entry that is left out, renamed or replaced gets a note.
pub struct Unpacker<'a> {
    target: &'a Path,
    budget: &'a mut Budget,
    /// Whether a file such as `.timelimit` is written, although a hidden file is normally clutter.
    pub keeps_hidden_files: bool,
    pub notes: Vec<Note>,
    /// The symbolic links of a zip file. They are not created here, but the caller may do so.
    pub links: Vec<Link>,
    /// The path of every entry. A folder such as `target` is skipped only if a `Cargo.toml` lies
    /// beside it, and that file might come later in the archive. So all the paths are collected
    /// before anything is written.
    entry_paths: HashSet<String>,
}

/// A symbolic link in an archive.
pub struct Link {
    /// Where the link belongs, below the target folder.
    pub path: PathBuf,
    pub points_to: String,
}

impl<'a> Unpacker<'a> {
    pub fn new(target: &'a Path, budget: &'a mut Budget) -> Self {
        Self {
            target,
            budget,
            keeps_hidden_files: false,
            notes: Vec::new(),
            links: Vec::new(),
            entry_paths: HashSet::new(),
        }
    }

    /// Unpacks a zip, tar or tar.gz file. Its first bytes decide which it is, because students
    /// rename archives.
    pub fn unpack(&mut self, archive: &Path) -> Result<()> {
        let open = || File::open(archive).map(BufReader::new);

        let mut file = open()?;
        let mut head = Vec::new();
        file.by_ref()
            .take(TAR_SIGNATURE_END)
            .read_to_end(&mut head)?;
        file.rewind()?;

        if head.starts_with(GZIP_SIGNATURE) {
            self.unpack_tar(|| open().map(MultiGzDecoder::new))
        } else if head.ends_with(TAR_SIGNATURE) {
            self.unpack_tar(open)
        } else {
            self.unpack_zip(file)
        }
    }

    fn unpack_zip(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut archive = zip::ZipArchive::new(file)?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            self.remember_path(entry.name_raw());
        }

        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            // UTF-8 is tried first, because many zip tools write it without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name()?.into_owned(),
            };
            if entry.is_dir() {
                self.create_folder(&name)?;
            } else if entry.is_symlink() {
                self.record_link(&name, &mut entry)?;
            } else {
                self.write_file(&name, entry.size(), &mut entry)?;
            }
        }
        Ok(())
    }

    /// Unpacks the stream that `open` gives. It is read twice: first for the paths, and then for
    /// the contents.
    fn unpack_tar<R: Read>(&mut self, open: impl Fn() -> io::Result<R>) -> Result<()> {
        // Clutter is not counted in the budget, but it takes time to decompress. So the whole
        // stream has a limit too, which leaves room for as much clutter as real files.
        let stream_limit = 2 * self.budget.max_bytes;

        // The first pass stops quietly at a damaged entry, which the second pass then reports.
        let mut first_pass = tar::Archive::new(open()?.take(stream_limit));
        for entry in first_pass.entries()?.map_while(Result::ok) {
            interrupt::check()?;
            self.remember_path(&entry.path_bytes());
        }

        let mut second_pass = tar::Archive::new(open()?.take(stream_limit));
        for entry in second_pass.entries()? {
            let mut entry = entry?;
            let (name, _encoding) = text::decode(&entry.path_bytes());
            let entry_type = entry.header().entry_type();
            if entry_type.is_dir() {
                self.create_folder(&name)?;
            } else if entry_type.is_file() {
                self.write_file(&name, entry.size(), &mut entry)?;
            } else if !entry_type.is_pax_global_extensions() {
                // A "pax global" entry holds only facts about the archive, so it needs no note.
                self.note_left_out(&name, Omission::SpecialFile);
            }
        }

        // `take` ends the stream silently at the limit, which can look like the archive's real end.
        // So an archive that used up the whole limit is refused.
        let bytes_left_in_limit = second_pass.into_inner().limit();
        ensure!(
            bytes_left_in_limit > 0,
            "it holds more than the limit of {} MiB",
            self.budget.max_bytes / MIB
        );
        Ok(())
    }

    /// Adds an entry's path to `entry_paths`.
    fn remember_path(&mut self, raw_name: &[u8]) {
        let name = String::from_utf8_lossy(raw_name);
        if let Some(parts) = split_safe_path(&name) {
            self.entry_paths.insert(parts.join("/"));
        }
    }

    /// Creates a folder that the archive lists, if it is near the top. A deeper folder is created
    /// only when a file is written into it.
    fn create_folder(&mut self, name: &str) -> Result<()> {
        if let Some(parts) = split_safe_path(name)
            && parts.len() <= MAX_EMPTY_FOLDER_DEPTH
        {
            self.budget.spend_empty_entry()?;
            fs::create_dir_all(self.path_on_disk(&parts))?;
        }
        Ok(())
    }

    /// Records a symbolic link without creating it. The link gets a note that it was left out, and
    /// is added to `links`. In a zip file, a link's `content` is the path that it points to.
    fn record_link(&mut self, name: &str, content: &mut impl Read) -> Result<()> {
        self.note_left_out(name, Omission::Link);
        let Some(parts) = split_safe_path(name) else {
            return Ok(());
        };
        if parts.is_empty() || self.should_skip(&parts) {
            return Ok(());
        }

        self.budget.spend_empty_entry()?;
        let mut points_to = Vec::new();
        content.take(MAX_LINK_BYTES).read_to_end(&mut points_to)?;
        self.links.push(Link {
            path: self.path_on_disk(&parts),
            points_to: String::from_utf8_lossy(&points_to).into_owned(),
        });
        Ok(())
    }

    fn write_file(&mut self, name: &str, stated_size: u64, content: &mut impl Read) -> Result<()> {
        interrupt::check()?;
        let parts = match split_safe_path(name) {
            Some(parts) if !parts.is_empty() => parts,
            _ => {
                self.note_left_out(name, Omission::PathLeadsOut);
                return Ok(());
            }
        };
        ensure!(
            parts.len() <= DEPTH_LIMIT,
            "it has folders more than {DEPTH_LIMIT} deep"
        );
        if self.should_skip(&parts) {
            return Ok(());
        }
        self.budget.spend(stated_size)?;

        let path = self.path_on_disk(&parts);
        if parts.iter().any(|part| part.len() > MAX_NAME_BYTES) {
            self.notes.push(Note::Shortened(name.to_owned()));
        }
        let overwrites_earlier_entry = path.exists();
        if overwrites_earlier_entry {
            self.notes.push(Note::TookLastEntry(name.to_owned()));
        }

        fs::create_dir_all(files::folder_of(&path))?;
        // One byte more than the stated size is enough to show that an entry is too long.
        let mut limited_content = content.take(stated_size + 1);
        let written_size = io::copy(&mut limited_content, &mut File::create(path)?)?;
        ensure!(
            written_size == stated_size,
            "the entry {} is not of its stated size",
            text::one_line(name, MAX_QUOTED_NAME_CHARS)
        );
        Ok(())
    }

    /// The place for an entry whose path has these parts, such as `["src", "main.c"]`.
    fn path_on_disk(&self, parts: &[&str]) -> PathBuf {
        let relative_path: PathBuf = parts.iter().map(|part| shorten_if_needed(part)).collect();
        self.target.join(relative_path)
    }

    /// Whether the file at this path is clutter, or lies in a folder of clutter or of build output.
    fn should_skip(&self, parts: &[&str]) -> bool {
        let Some((name, folders)) = parts.split_last() else {
            return true;
        };
        // On macOS, archivers add a file `._NAME` that holds the attributes of `NAME`.
        let is_hidden_file = name.starts_with('.') && !name.starts_with("._");
        let is_kept_anyway = self.keeps_hidden_files && is_hidden_file;
        (is_clutter(name) && !is_kept_anyway)
            || folders.iter().any(|folder| is_clutter(folder))
            || self.is_in_build_folder(parts)
    }

    /// Whether a file lies in a folder that a build tool has generated. Such a folder is known by
    /// its name and by its siblings, as `target` is by the `Cargo.toml` beside it.
    fn is_in_build_folder(&self, parts: &[&str]) -> bool {
        // The last part is the file's own name.
        let folders = &parts[..parts.len() - 1];
        for (depth, folder) in folders.iter().enumerate() {
            let parent = &folders[..depth];
            let has_sibling = |name: &str| self.has_entry(parent, name);
            if is_build_folder(folder, has_sibling) {
                return true;
            }
        }
        false
    }

    /// Whether the archive has an entry called `name` in the folder whose path is `folder`.
    fn has_entry(&self, folder: &[&str], name: &str) -> bool {
        let mut parts = folder.to_vec();
        parts.push(name);
        self.entry_paths.contains(&parts.join("/"))
    }

    fn note_left_out(&mut self, name: &str, reason: Omission) {
        let notes_with_this_reason = self
            .notes
            .iter()
            .filter(|note| matches!(note, Note::LeftOut(_, omission) if *omission == reason))
            .count();
        if notes_with_this_reason < MAX_NOTES_PER_REASON {
            self.notes.push(Note::LeftOut(name.to_owned(), reason));
        }
    }
}

/// Splits an entry's path at slashes, and at the backslashes that Windows tools write. Returns
/// `None` if the path is unsafe, because it holds `..` or a null byte.
fn split_safe_path(name: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    if parts.contains(&"..") || name.contains('\0') {
        return None;
    }
    Some(parts)
}

/// If a name is too long for a disk, replaces its middle with a hash. The start is kept because it
/// often names the student, and the end because it has the extension.
fn shorten_if_needed(name: &str) -> String {
    const START_BYTES: usize = 160;
    const HASH_DIGITS: usize = 8;
    const END_BYTES: usize = 60;

    if name.len() <= MAX_NAME_BYTES {
        return name.to_owned();
    }
    let start = &name[..name.floor_char_boundary(START_BYTES)];
    let hash = &files::hash([name])[..HASH_DIGITS];
    let end = &name[name.floor_char_boundary(name.len() - END_BYTES)..];
    format!("{start}{hash}{end}")
}
