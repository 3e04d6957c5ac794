//! `manifest.json` records where a generated case set came from, and what each of its files held.
//!
//! The command `gen` generates a set. The command `hunt` searches for further inputs that break
//! students' programs, and can add them to the set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{files, text};

pub const FILE_NAME: &str = "manifest.json";
/// The teacher's settings, which may lie in the same folder as a set.
pub const SETTINGS_FILE: &str = "fleetgrade.toml";
/// The version of the manifest's format that this release writes.
pub const FORMAT: u32 = 1;

/// The hash of each file's content, by the file's path relative to the set's folder.
pub type FileHashes = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub problem: String,
    /// The path of the problem's folder, relative to the set's folder. A built-in problem has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_folder: Option<PathBuf>,
    /// How the problem in that folder judges outputs. If the set is later moved away from the
    /// problem, this shows whether the outputs would now be judged differently.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<String>,
    pub seed: u64,
    /// How many cases `gen` was asked for.
    pub count: usize,
    /// Whether `--mutants` added cases to catch mutants, which are slightly changed copies of the
    /// solution.
    #[serde(default, skip_serializing_if = "is_false")]
    pub mutants: bool,
    /// The size flags that `gen` was given, with their values, such as `rows` with `3..10`.
    pub parameters: BTreeMap<String, String>,
    pub generator_version: u32,
    /// The files that `gen` wrote.
    pub hashes: FileHashes,
    /// The files that `hunt` added. No seed can generate them again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hunted: FileHashes,
    /// The files of the earlier set that `gen` is replacing. `gen` sets this field before it moves
    /// the new files into place, and clears it afterwards. So `Some` means a half written set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacing: Option<FileHashes>,
}

/// How a file compares with what `gen` wrote.
#[derive(Clone, Copy, PartialEq)]
pub enum FileState {
    NotGenerated,
    Unchanged,
    Changed,
}

impl Manifest {
    /// Returns `None` if the folder has no `manifest.json`, or if another tool wrote that file.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.is_file() {
            return Ok(None);
        }
        if is_from_another_tool(&files::read_document(&path)?) {
            return Ok(None);
        }
        Ok(Some(files::read_versioned(&path, FORMAT)?))
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        let json = serde_json::to_string_pretty(self)?;
        Ok(format!("{json}\n").into_bytes())
    }

    /// Refuses a set that `gen` did not finish. An input of the new set may then lie beside an
    /// answer of the old set, and every right program would fail that case.
    pub fn refuse_half_written(&self, folder: &Path) -> Result<()> {
        ensure!(
            self.replacing.is_none(),
            "the set in {} is half written, since `gen` was stopped; run `gen` on it again",
            folder.display()
        );
        Ok(())
    }

    /// Compares a file in the set's folder with what `gen` wrote there. In a half written set, the
    /// old content and the new content both count as unchanged.
    pub fn state_of_file(&self, folder: &Path, name: &str) -> FileState {
        let new_hash = self.hashes.get(name);
        let old_hash = self.replacing.as_ref().and_then(|hashes| hashes.get(name));
        if new_hash.is_none() && old_hash.is_none() {
            return FileState::NotGenerated;
        }

        let path = folder.join(name);
        let mut recorded_hashes = new_hash.into_iter().chain(old_hash);
        if recorded_hashes.any(|recorded_hash| has_hash(&path, recorded_hash)) {
            FileState::Unchanged
        } else {
            FileState::Changed
        }
    }

    /// Whether `gen` or `hunt` wrote a file of this name for the present set.
    pub fn lists(&self, name: &str) -> bool {
        self.hashes.contains_key(name) || self.hunted.contains_key(name)
    }

    /// Returns a warning if files of the set are missing, since that changes everybody's mark.
    pub fn missing_files_warning(&self, folder: &Path) -> Option<String> {
        let listed_names = self.hashes.keys().chain(self.hunted.keys());
        let missing_names: Vec<&String> = listed_names
            .filter(|name| !folder.join(name).exists())
            .collect();
        if missing_names.is_empty() {
            return None;
        }
        let list = text::list(missing_names);
        Some(format!("the manifest lists files that are gone: {list}"))
    }
}

/// Whether another tool wrote this `manifest.json`. Our manifests have the keys `format` and
/// `hashes`, so a document that has neither is not ours.
fn is_from_another_tool(document: &str) -> bool {
    let Ok(json) = serde_json::from_str::<serde_json::Value>(document) else {
        // This might be a damaged manifest of ours, and the caller should report the damage.
        return false;
    };
    json.get("format").is_none() && json.get("hashes").is_none()
}

/// Tells serde to leave a flag that is off out of the file.
fn is_false(flag: &bool) -> bool {
    !flag
}

/// Whether a file still has the recorded content, apart from its encoding and line ends.
fn has_hash(path: &Path, recorded_hash: &str) -> bool {
    let Ok(content) = files::read(path, files::DATA_LIMIT) else {
        return false;
    };
    // A file that the solution wrote may be binary, and is then recorded as it is.
    hash(&content) == recorded_hash || hash(&text::normalise(content)) == recorded_hash
}

/// Hashes a file's content. The command `b3sum` prints the same hash.
pub fn hash(content: &[u8]) -> String {
    blake3::hash(content).to_hex().to_string()
}
