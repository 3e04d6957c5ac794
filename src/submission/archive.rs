//! Unpacks zip and tar files. Only plain files are written, only below the target, and only so many.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::note::{Note, Omission};
use crate::files::{self, MIB};
use crate::sandbox::interrupt;
use crate::text;
use crate::tree::{DEPTH_LIMIT, is_build_folder, is_clutter};

const EXTENSIONS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];

/// In bytes.
const LONGEST_NAME: usize = 255;

#[derive(Clone, Copy)]
pub struct Budget {
    pub files: usize,
    bytes: u64,
    limits: (usize, u64),
}

impl Budget {
    pub const SUBMISSION: Self = Self::of(5000, 256 * MIB);
    pub const DOWNLOAD: Self = Self::of(500_000, 16 * 1024 * MIB);

    const fn of(files: usize, bytes: u64) -> Self {
        Self {
            files,
            bytes,
            limits: (files, bytes),
        }
    }

    /// Counts one file of this size.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        ensure!(
            self.files > 0,
            "it holds more than the limit of {} files",
            self.limits.0
        );
        ensure!(
            self.bytes >= bytes,
            "it holds more than the limit of {} MiB",
            self.limits.1 / MIB
        );
        (self.files, self.bytes) = (self.files - 1, self.bytes - bytes);
        Ok(())
    }
}

pub fn is_archive(name: &str) -> bool {
    stem(name).len() < name.len()
}

/// For a file whose name does not say. Documents and jars are zips too, and have their own extensions.
pub fn is_unnamed_archive(name: &str, path: &Path) -> bool {
    let mut head = [0; 4];
    text::split_extension(name).1.is_empty()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut head))
            .is_ok()
        && matches!(&head, b"PK\x03\x04" | [0x1F, 0x8B, ..])
}

pub fn stem(name: &str) -> &str {
    let without = |extension: &&str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    };
    EXTENSIONS.iter().find_map(without).unwrap_or(name)
}

/// Returns a note for each entry that was left out or replaced.
pub fn unpack(archive: &Path, target: &Path, budget: &mut Budget) -> Result<Vec<Note>> {
    Ok(unpacker_after(archive, target, budget)?.notes)
}

/// For a teacher's own archive, of which nothing may be left out. Its links must stay inside it.
pub fn unpack_whole(archive: &Path, target: &Path) -> Result<()> {
    let mut budget = Budget::DOWNLOAD;
    let Unpacker { notes, links, .. } = unpacker_after(archive, target, &mut budget)?;
    let remedy = "unpack it yourself, and name the folder";
    let is_link = |note: &Note| matches!(note, Note::LeftOut(_, Omission::Link));
    ensure!(
        notes.iter().all(is_link),
        "it has entries that cannot be unpacked here; {remedy}"
    );
    // With every folder made first, no link can be put behind another.
    links
        .iter()
        .try_for_each(|(link, _)| fs::create_dir_all(files::folder_of(link)))?;
    links
        .iter()
        .try_for_each(|(link, original)| std::os::unix::fs::symlink(original, link))?;
    let top = target.canonicalize()?;
    for (link, _) in &links {
        let name = link.strip_prefix(target)?.display();
        let stays_inside = link.canonicalize().is_ok_and(|real| {
            real.starts_with(&top) && !top.join(name.to_string()).starts_with(&real)
        });
        ensure!(
            stays_inside,
            "its link {name} leads out of it, or in a circle; {remedy}"
        );
    }
    Ok(())
}

fn unpacker_after<'a>(
    archive: &Path,
    target: &'a Path,
    budget: &'a mut Budget,
) -> Result<Unpacker<'a>> {
    let mut file = BufReader::new(File::open(archive)?);
    let mut head = Vec::new();
    file.by_ref().take(262).read_to_end(&mut head)?;
    file.rewind()?;
    let mut unpacker = Unpacker {
        target,
        budget,
        notes: Vec::new(),
        links: Vec::new(),
        names: HashSet::new(),
    };
    // Students rename archives, so the content decides.
    match head.as_slice() {
        [0x1F, 0x8B, ..] => unpacker.tar(|| {
            Ok(flate2::read::MultiGzDecoder::new(BufReader::new(
                File::open(archive)?,
            )))
        })?,
        _ if head.ends_with(b"ustar") => {
            unpacker.tar(|| Ok(BufReader::new(File::open(archive)?)))?
        }
        _ => unpacker.zip(file)?,
    }
    Ok(unpacker)
}

struct Unpacker<'a> {
    target: &'a Path,
    budget: &'a mut Budget,
    notes: Vec<Note>,
    /// Where each link that was left out would stand, and what it names.
    links: Vec<(PathBuf, String)>,
    /// Every entry's path, by which the folders of build tools are known before they are written.
    names: HashSet<String>,
}

impl Unpacker<'_> {
    fn zip(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut archive = zip::ZipArchive::new(file)?;
        for position in 0..archive.len() {
            self.note_name(&String::from_utf8_lossy(
                archive.by_index_raw(position)?.name_raw(),
            ));
        }
        for position in 0..archive.len() {
            let mut entry = archive.by_index(position)?;
            // Many zip tools write UTF-8 without saying so.
            let name = String::from_utf8(entry.name_raw().to_vec())
                .or_else(|_| entry.name().map(|name| name.into_owned()))?;
            match entry.size() {
                _ if entry.is_dir() => self.folder(&name)?,
                _ if entry.is_symlink() => self.link(&name, &mut entry)?,
                size => self.file(&name, size, &mut entry)?,
            }
        }
        Ok(())
    }

    fn link(&mut self, name: &str, content: &mut impl Read) -> Result<()> {
        self.leave_out(name, Omission::Link);
        if let Some(parts) =
            parts(name).filter(|parts| !parts.is_empty() && !self.is_clutter(parts))
        {
            self.budget.spend(0)?;
            let mut original = Vec::new();
            content.take(4096).read_to_end(&mut original)?;
            self.links.push((
                self.path_of(&parts),
                String::from_utf8_lossy(&original).into_owned(),
            ));
        }
        Ok(())
    }

    fn note_name(&mut self, name: &str) {
        self.names.extend(parts(name).map(|parts| parts.join("/")));
    }

    fn tar<R: Read>(&mut self, open: impl Fn() -> io::Result<R>) -> Result<()> {
        // Entries that are skipped must be read too, so the stream has a limit of its own.
        let most = 2 * self.budget.limits.1;
        for entry in tar::Archive::new(open()?.take(most))
            .entries()?
            .map_while(Result::ok)
        {
            interrupt::check()?;
            self.note_name(&String::from_utf8_lossy(&entry.path_bytes()));
        }
        let mut archive = tar::Archive::new(open()?.take(most));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let name = text::decode(&entry.path_bytes()).0;
            match entry.header().entry_type() {
                kind if kind.is_dir() => self.folder(&name)?,
                kind if kind.is_file() => self.file(&name, entry.size(), &mut entry)?,
                kind if kind.is_pax_global_extensions() => {}
                _ => self.leave_out(&name, Omission::SpecialFile),
            }
        }
        ensure!(
            archive.into_inner().limit() > 0,
            "it holds more than the limit of {} MiB",
            self.budget.limits.1 / MIB
        );
        Ok(())
    }

    /// Only the top levels are made: there, an empty folder is a student or the mark of a repository.
    fn folder(&mut self, name: &str) -> Result<()> {
        if let Some(parts) = parts(name).filter(|parts| parts.len() <= 3) {
            self.budget.spend(0)?;
            fs::create_dir_all(self.path_of(&parts))?;
        }
        Ok(())
    }

    fn file(&mut self, name: &str, size: u64, content: &mut impl Read) -> Result<()> {
        interrupt::check()?;
        let Some(parts) = parts(name).filter(|parts| !parts.is_empty()) else {
            self.leave_out(name, Omission::PathLeadsOut);
            return Ok(());
        };
        ensure!(
            parts.len() <= DEPTH_LIMIT,
            "it has folders more than {DEPTH_LIMIT} deep"
        );
        if self.is_clutter(&parts) {
            return Ok(());
        }
        self.budget.spend(size)?;
        let path = self.path_of(&parts);
        if parts.iter().any(|part| part.len() > LONGEST_NAME) {
            self.notes.push(Note::Shortened(name.to_owned()));
        }
        if path.exists() {
            self.notes.push(Note::TookLastEntry(name.to_owned()));
        }
        fs::create_dir_all(files::folder_of(&path))?;
        if io::copy(&mut content.take(size + 1), &mut File::create(path)?)? != size {
            bail!(
                "the entry {} is not of its stated size",
                text::one_line(name, 120)
            );
        }
        Ok(())
    }

    /// A long name keeps its start, which says whose it is, and its end, which says what it is.
    fn path_of(&self, parts: &[&str]) -> PathBuf {
        let fitting = |part: &&str| match part.len() {
            ..=LONGEST_NAME => (*part).to_owned(),
            length => {
                let (start, end) = (
                    &part[..part.floor_char_boundary(160)],
                    &part[part.floor_char_boundary(length - 60)..],
                );
                format!("{start}{}{end}", &files::hash([part])[..8])
            }
        };
        self.target
            .join(parts.iter().map(fitting).collect::<PathBuf>())
    }

    fn is_clutter(&self, parts: &[&str]) -> bool {
        let is_built = |depth: usize| {
            is_build_folder(parts[depth], |name| {
                self.names
                    .contains(&[&parts[..depth], &[name]].concat().join("/"))
            })
        };
        parts.iter().any(|part| is_clutter(part)) || (0..parts.len() - 1).any(is_built)
    }

    fn leave_out(&mut self, name: &str, reason: Omission) {
        let is_alike = |note: &&Note| matches!(note, Note::LeftOut(_, own) if *own == reason);
        if self.notes.iter().filter(is_alike).count() < 50 {
            self.notes.push(Note::LeftOut(name.to_owned(), reason));
        }
    }
}

/// The parts of an entry's path; `None` if it climbs. Windows tools write backslashes.
fn parts(name: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    (!parts.contains(&"..") && !name.contains('\0')).then_some(parts)
}
