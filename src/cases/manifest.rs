//! `manifest.json`: where a generated set came from, and what each of its files held.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{files, text};

pub const FILE_NAME: &str = "manifest.json";
/// The one other file that belongs beside a set.
pub const SETTINGS_FILE: &str = "fleetgrade.toml";
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub problem: String,
    /// The way from the set's folder to the problem's, unless the problem is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_folder: Option<PathBuf>,
    /// How such a problem judged the cases, in case they are moved away from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<String>,
    pub seed: u64,
    pub count: usize,
    /// Whether `--mutants` added cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mutants: bool,
    pub parameters: BTreeMap<String, String>,
    pub generator_version: u32,
    /// The hash of each file that `gen` wrote, by its path.
    pub hashes: BTreeMap<String, String>,
    /// The same for the files that `hunt` added, which no seed can make again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hunted: BTreeMap<String, String>,
    /// While `gen` is moving the files into place: the hashes of the set that they replace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacing: Option<BTreeMap<String, String>>,
}

impl Manifest {
    /// `None` if the folder has no manifest, or another tool's.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let document = serde_json::from_str::<serde_json::Value>(&files::read_document(&path)?);
        if document
            .is_ok_and(|value| value.get("format").is_none() && value.get("hashes").is_none())
        {
            return Ok(None);
        }
        files::read_versioned(&path, FORMAT).map(Some)
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        Ok((serde_json::to_string_pretty(self)? + "\n").into_bytes())
    }

    /// An input of one set beside an answer of another would fail every right program.
    pub fn refuse_half_written(&self, folder: &Path) -> Result<()> {
        anyhow::ensure!(
            self.replacing.is_none(),
            "the set in {} is half written, since `gen` was stopped; run `gen` on it again",
            folder.display()
        );
        Ok(())
    }

    /// Whether `gen` wrote the file of this name, and if so whether it is as it was then.
    pub fn is_unchanged(&self, folder: &Path, name: &str) -> Option<bool> {
        let written: Vec<&String> = self
            .hashes
            .get(name)
            .into_iter()
            .chain(self.replacing.iter().flat_map(|old| old.get(name)))
            .collect();
        let is_as_written = || {
            files::read_clean(&folder.join(name)).is_ok_and(|now| written.contains(&&hash(&now)))
        };
        (!written.is_empty()).then(is_as_written)
    }

    /// A warning if files of the set have gone, since that changes everybody's share.
    pub fn losses(&self, folder: &Path) -> Option<String> {
        let mut lost = self
            .hashes
            .keys()
            .chain(self.hunted.keys())
            .filter(|name| !folder.join(name).exists())
            .peekable();
        lost.peek().is_some().then(|| {
            format!(
                "the manifest lists files that are gone: {}",
                text::list(lost)
            )
        })
    }
}

/// The same as `b3sum` gives.
pub fn hash(content: &[u8]) -> String {
    blake3::hash(content).to_hex().to_string()
}
