//! A *pack* is a tar.gz with the hand-ins that were new at one grading. It is never changed.
//!
//! Its first entry is an index. The files that no other pack holds follow in the index's order, under
//! names such as `s01/main.c`, so that a teacher can open the pack without fleetgrade. We ourselves
//! know a file only by its place and its hash, and never by that name.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::record::{Receipt, Record};
use crate::files::{self, DATA_LIMIT};
use crate::sandbox::interrupt;
use crate::store::file_stems::file_stems;

const FORMAT_VERSION: u32 = 1;
const INDEX_NAME: &str = "hand-ins.json";
const EXTENSION: &str = ".tar.gz";
/// A pack's name ends with this many digits of its hash, by which damage is noticed.
const HASH_DIGITS_IN_NAME: usize = 8;
const ENTRY_MODE: u32 = 0o644;

pub struct Pack {
    pub path: PathBuf,
    pub hand_ins: Vec<PackedHandIn>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    hand_ins: Vec<PackedHandIn>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedHandIn {
    pub key: String,
    /// The id that its owner had then. Only a person who opens the pack needs it.
    id: String,
    #[serde(flatten)]
    pub record: Record,
    /// The indices of the record's files that are in this pack.
    packed: Vec<usize>,
}

pub fn is_pack(path: &Path) -> bool {
    files::name_of(path).ends_with(EXTENSION)
}

impl Pack {
    /// Returns `None` if the pack is not as it was written.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !files::name_of(path).ends_with(&name_ending(path)?) {
            return Ok(None);
        }
        let damaged = || {
            format!(
                "{} is not as fleetgrade wrote it; move it away",
                path.display()
            )
        };
        let bytes = read_index(path).with_context(damaged)?;
        let index: Index = files::parse_versioned(&bytes, path, FORMAT_VERSION, damaged)?;
        Ok(Some(Self {
            path: path.to_owned(),
            hand_ins: index.hand_ins,
        }))
    }

    /// Writes a pack, whole or not at all. `held_hashes` are those of the files in other packs.
    pub fn write(
        folder: &Path,
        number: usize,
        receipts: &[Receipt],
        mut held_hashes: HashSet<String>,
    ) -> Result<Self> {
        let mut hand_ins = Vec::new();
        for receipt in receipts {
            let kept_files = &receipt.record.files;
            let is_new = |&index: &usize| held_hashes.insert(kept_files[index].hash.clone());
            hand_ins.push(PackedHandIn {
                key: receipt.key.clone(),
                id: receipt.owner_id.clone(),
                record: receipt.record.clone(),
                packed: (0..kept_files.len()).filter(is_new).collect(),
            });
        }
        let index = Index {
            format: FORMAT_VERSION,
            hand_ins,
        };

        let draft = files::create_draft(folder)?;
        write_entries(draft.as_file(), &index, receipts)?;
        // The teacher may delete the download next, so this must be on the disk itself.
        draft.as_file().sync_all()?;
        let path = folder.join(format!("{number:03}{}", name_ending(draft.path())?));
        draft.persist(&path)?;
        Ok(Self {
            path,
            hand_ins: index.hand_ins,
        })
    }

    /// The hash of each file in the pack, in their order.
    pub fn file_hashes(&self) -> impl Iterator<Item = &String> {
        self.hand_ins.iter().flat_map(|hand_in| {
            let packed_files = hand_in.packed.iter();
            packed_files.filter_map(|&index| Some(&hand_in.record.files.get(index)?.hash))
        })
    }

    /// Gives `receive` the hash and the content of each wanted file that is in the pack.
    pub fn extract(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        mut receive: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Result<()> {
        if !self.file_hashes().any(|hash| is_wanted(hash)) {
            return Ok(());
        }
        let mut archive = open_archive(&self.path)?;
        let mut entries_after_index = archive.entries()?.skip(1);
        for hash in self.file_hashes() {
            interrupt::check()?;
            let entry = entries_after_index.next().context("it lacks a file")??;
            if is_wanted(hash) {
                let content = read_entry(entry)?;
                ensure!(files::hash([&content]) == *hash, "a file in it was changed");
                receive(hash, &content)?;
            }
        }
        Ok(())
    }
}

fn name_ending(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut hasher = blake3::Hasher::new();
    let file = File::open(path).with_context(cannot_read)?;
    hasher.update_reader(file).with_context(cannot_read)?;
    let digits = &hasher.finalize().to_hex()[..HASH_DIGITS_IN_NAME];
    Ok(format!("-{digits}{EXTENSION}"))
}

fn open_archive(path: &Path) -> Result<tar::Archive<impl Read>> {
    Ok(tar::Archive::new(GzDecoder::new(File::open(path)?)))
}

fn read_index(path: &Path) -> Result<Vec<u8>> {
    let mut archive = open_archive(path)?;
    read_entry(archive.entries()?.next().context("it is empty")??)
}

fn read_entry(entry: tar::Entry<impl Read>) -> Result<Vec<u8>> {
    let size = entry.size();
    files::read_within(entry, size, DATA_LIMIT)
}

fn write_entries(file: &File, index: &Index, receipts: &[Receipt]) -> Result<()> {
    let encoder = GzEncoder::new(BufWriter::new(file), Compression::default());
    let mut archive = tar::Builder::new(encoder);
    append(&mut archive, INDEX_NAME, &serde_json::to_vec(index)?)?;

    let ids: Vec<&str> = receipts.iter().map(|receipt| &*receipt.owner_id).collect();
    let folder_names = file_stems(&ids);
    for ((receipt, hand_in), folder_name) in receipts.iter().zip(&index.hand_ins).zip(folder_names)
    {
        for &file_index in &hand_in.packed {
            interrupt::check()?;
            let kept_file = &receipt.record.files[file_index];
            let path = &receipt.paths[file_index];
            let content = files::read(path, DATA_LIMIT)?;
            ensure!(
                files::hash([&content]) == kept_file.hash,
                "{} changed while it was read; run the command again",
                path.display()
            );
            append(
                &mut archive,
                &format!("{folder_name}/{}", kept_file.name),
                &content,
            )?;
        }
    }
    Ok(archive.into_inner()?.finish()?.flush()?)
}

fn append(archive: &mut tar::Builder<impl Write>, name: &str, content: &[u8]) -> Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(content.len() as u64);
    header.set_mode(ENTRY_MODE);
    Ok(archive.append_data(&mut header, name, content)?)
}
