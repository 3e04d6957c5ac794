//! The record of what fleetgrade wrote in a folder, by which it knows the teacher's edits.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, DATA_LIMIT};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    pub hashes: BTreeMap<String, String>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            format: FORMAT,
            hashes: BTreeMap::new(),
        }
    }
}

impl Ledger {
    pub fn read(path: &Path) -> Result<Self> {
        if path.exists() {
            files::read_versioned(path, FORMAT)
        } else {
            Ok(Self::default())
        }
    }

    /// Whether the file exists and is not as we left it.
    pub fn is_edited(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        path.exists() && hash_on_disk(&path).is_none_or(|hash| self.hashes.get(name) != Some(&hash))
    }
}

pub fn hash_on_disk(path: &Path) -> Option<String> {
    Some(files::hash([files::read(path, DATA_LIMIT).ok()?]))
}
