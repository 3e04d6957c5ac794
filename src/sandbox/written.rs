//! The files that a job wrote, read once all of its processes have ended.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use walkdir::WalkDir;

use crate::tree::is_clutter;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    #[default]
    Nothing,
    Named(Vec<String>),
    /// Those that were not supplied as they are now.
    Changed,
}

pub type WrittenFiles = Vec<(String, ByteBuf)>;

/// The wanted files below `folder`, or `None` if they pass `limit` bytes. No link is followed.
pub fn collect(
    folder: &Path,
    wanted: &Wanted,
    limit: u64,
    was_supplied: impl Fn(&Path, &[u8]) -> bool,
) -> Option<WrittenFiles> {
    let (mut found, mut room) = (Vec::new(), limit);
    if folder.canonicalize().is_ok_and(|real| real != folder) {
        return Some(found);
    }
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        let name = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy();
        let is_wanted = match wanted {
            Wanted::Named(names) => names.iter().any(|own| *own == name),
            _ => !name.split('/').any(is_clutter),
        };
        if !is_wanted || !entry.file_type().is_file() {
            continue;
        }
        if entry.metadata().is_ok_and(|own| own.len() > room) {
            return None;
        }
        let Ok(bytes) = fs::read(entry.path()) else {
            continue;
        };
        if *wanted != Wanted::Changed || !was_supplied(entry.path(), &bytes) {
            room = room.saturating_sub(bytes.len() as u64);
            found.push((name.into_owned(), ByteBuf::from(bytes)));
        }
    }
    Some(found)
}
