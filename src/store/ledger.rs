//! The ledger, which records the hash of each file that fleetgrade wrote in a folder. A file with
//! any other content has been edited by the teacher, and must not be silently overwritten.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, DATA_LIMIT};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    /// The hash of each file's content, by the file's path relative to the folder.
    pub hashes: BTreeMap<String, String>,
    /// The hashes of the files that a command is about to write. If it is killed meanwhile, each of
    /// those files has either hash, and must not be taken for an edit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pending: BTreeMap<String, String>,
}

/// What to do about a file that the teacher has edited.
#[derive(Clone, Copy, PartialEq)]
pub enum EditPolicy {
    /// Stop with an error, and write nothing.
    Refuse,
    /// Leave that file as it is, and write the other files. This suits a command that updates the
    /// reports only in passing.
    Leave,
    /// Keep a backup copy of the edited file, and then overwrite the file.
    Overwrite,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            format: FORMAT_VERSION,
            hashes: BTreeMap::new(),
            pending: BTreeMap::new(),
        }
    }
}

impl Ledger {
    /// Reads a ledger file. If there is no such file, the ledger is empty.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut ledger: Self = files::read_versioned(path, FORMAT_VERSION)?;
        for (name, hash) in std::mem::take(&mut ledger.pending) {
            let file = files::join_inside(files::folder_of(path), &name)?;
            if hash_on_disk(&file).as_ref() == Some(&hash) {
                ledger.hashes.insert(name, hash);
            }
        }
        Ok(ledger)
    }

    /// Whether a file exists and is not as fleetgrade left it. An unreadable file counts as edited.
    pub fn is_edited(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        if !path.exists() {
            return false;
        }
        let Some(present_hash) = hash_on_disk(&path) else {
            return true;
        };
        // A file that fleetgrade never wrote has no recorded hash, and so counts as edited too.
        let recorded_hash = self.hashes.get(name);
        recorded_hash != Some(&present_hash)
    }
}

/// The hash of a file's content, or `None` if the file cannot be read.
pub fn hash_on_disk(path: &Path) -> Option<String> {
    let content = files::read(path, DATA_LIMIT).ok()?;
    Some(files::hash([content]))
}
