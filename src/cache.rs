//! Keeps the results of slow work, such as builds, on disk between runs. Each result is stored
//! under a key that is made from everything that the result depends on.
//!
//! An entry is one file, which starts with a checksum and is renamed into place once it is
//! complete. So a second grader, a killed process or a damaged disk can only make an entry missing,
//! and never wrong. Missing work is simply done again, so failures to read or write are ignored.

use std::cmp::Reverse;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::files::{self, DATA_LIMIT, HASH_LENGTH, MIB};

const DEFAULT_LIMIT_MIB: u64 = 1024;
/// A larger value is not kept, so that one huge value cannot evict the entries of a whole class.
const MAX_VALUE_BYTES: u64 = 64 * MIB;

/// Identifies the fleetgrade executable that is running. It goes into each entry's file name, so
/// one version of fleetgrade never uses the results of another. The version number alone is not
/// enough, since the source may change while the number stays the same.
const BUILD_ID: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    "+",
    env!("FLEETGRADE_SOURCE_HASH")
);

/// A name for a piece of work, made from all that the work depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    /// The key for one kind of work, such as `"build"`, on these inputs.
    pub fn new(kind: &str, inputs: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new();
        let serialised = rmp_serde::encode::write(&mut hasher, &(kind, inputs));
        if serialised.is_err() {
            // Some inputs cannot be serialised, such as a path that is not UTF-8.
            return Self::unique();
        }
        Self(hasher.finalize().to_hex()[..HASH_LENGTH].to_owned())
    }

    /// A random key, under which nothing is ever found.
    pub fn unique() -> Self {
        // Each `RandomState` has a random seed, so the hash of any value is a random number.
        let random_number = RandomState::new().hash_one(0);
        Self::new("unique", &random_number)
    }

    /// The key for a later step, which depends on this key's work and on further inputs.
    pub fn extended_with(&self, further_inputs: impl Serialize) -> Self {
        Self::new(&self.0, &further_inputs)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.0
    }
}

pub struct Cache {
    /// The folder is `None` when the cache is turned off. Nothing is then found or kept.
    folder: Option<PathBuf>,
    /// Whether this command has added an entry.
    has_grown: AtomicBool,
}

impl Cache {
    pub fn open(is_enabled: bool) -> Self {
        let folder = if is_enabled { Self::location() } else { None };
        Self {
            folder,
            has_grown: AtomicBool::new(false),
        }
    }

    /// The cache's folder. It is `None` for a user who has no home folder.
    pub fn location() -> Option<PathBuf> {
        Some(user_cache_folder()?.join("fleetgrade"))
    }

    /// The most bytes that the entries may take together.
    pub fn limit() -> u64 {
        let setting = std::env::var("FLEETGRADE_CACHE_MIB").unwrap_or_default();
        let mebibytes = setting.parse().unwrap_or(DEFAULT_LIMIT_MIB);
        mebibytes.saturating_mul(MIB)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.entry_path(key).is_some_and(|path| path.exists())
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.entry_path(key)?;
        let entry = files::read(&path, DATA_LIMIT).ok()?;
        mark_as_used(&path);

        let (stored_checksum, content) = entry.split_at_checked(HASH_LENGTH)?;
        let is_intact = stored_checksum == checksum(key, content).as_bytes();
        is_intact.then(|| content.to_vec())
    }

    pub fn put(&self, key: &Key, content: &[u8]) {
        let Some(path) = self.entry_path(key) else {
            return;
        };
        self.has_grown.store(true, Ordering::Relaxed);
        create_private_folder(files::folder_of(&path));

        let entry = [checksum(key, content).as_bytes(), content].concat();
        let _ = files::write(&path, &entry);
    }

    pub fn get_value<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let content = self.get(key)?;
        rmp_serde::from_slice(&content).ok()
    }

    pub fn put_value(&self, key: &Key, value: &impl Serialize) {
        if self.folder.is_some()
            && let Ok(content) = rmp_serde::to_vec_named(value)
            && content.len() as u64 <= MAX_VALUE_BYTES
        {
            self.put(key, &content);
        }
    }

    /// Returns the value that is kept under `key`, or else does the work and keeps its value.
    /// An error is never kept.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(cached_value) = self.get_value(key) {
            return Ok(cached_value);
        }
        let value = work()?;
        self.put_value(key, &value);
        Ok(value)
    }

    /// The number of entries and their size in bytes.
    pub fn usage(&self) -> (usize, u64) {
        let entries = self.entries();
        let total_size = entries.iter().map(|entry| entry.size).sum();
        (entries.len(), total_size)
    }

    pub fn clear(&self) -> Result<()> {
        for entry in self.entries() {
            match fs::remove_file(&entry.path) {
                // Another grader may have evicted the entry meanwhile.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removal => {
                    removal.with_context(|| format!("cannot remove {}", entry.path.display()))?;
                }
            }
        }
        Ok(())
    }

    fn entries_folder(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("entries"))
    }

    fn entry_path(&self, key: &Key) -> Option<PathBuf> {
        let folder = self.entries_folder()?;
        Some(folder.join(files::hash([BUILD_ID, &key.0])))
    }

    fn entries(&self) -> Vec<Entry> {
        let Some(folder) = self.entries_folder() else {
            return Vec::new();
        };
        let Ok(listing) = fs::read_dir(folder) else {
            return Vec::new();
        };
        listing
            .filter_map(|file| Entry::describe(&file.ok()?))
            .collect()
    }
}

impl Drop for Cache {
    /// Removes the entries that were used longest ago, until the cache is within its limit.
    fn drop(&mut self) {
        // Only a new entry can have taken the cache over its limit.
        if !*self.has_grown.get_mut() {
            return;
        }
        let mut entries = self.entries();
        // The newest entries come first, and are kept for as long as they fit.
        entries.sort_by_key(|entry| Reverse(entry.last_used));

        let limit = Self::limit();
        let mut total_size = 0;
        for entry in entries {
            total_size += entry.size;
            if total_size > limit {
                let _ = fs::remove_file(entry.path);
            }
        }
    }
}

struct Entry {
    path: PathBuf,
    size: u64,
    last_used: SystemTime,
}

impl Entry {
    /// Returns `None` for anything but a plain file.
    fn describe(file: &fs::DirEntry) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        Some(Self {
            path: file.path(),
            size: metadata.len(),
            last_used: metadata.modified().ok()?,
        })
    }
}

/// The folder in which all of this user's programs keep their caches.
fn user_cache_folder() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from)
        && folder.is_absolute()
    {
        return Some(folder);
    }
    let home = std::env::home_dir()?;
    if cfg!(target_os = "macos") {
        Some(home.join("Library/Caches"))
    } else {
        Some(home.join(".cache"))
    }
}

/// The checksum of an entry. It covers the key too, so an entry that was copied to another key's
/// file is rejected.
fn checksum(key: &Key, content: &[u8]) -> String {
    files::hash([key.0.as_bytes(), content])
}

/// Sets the entry's modification time to now, so that the entry is among the last to be evicted.
fn mark_as_used(entry: &Path) {
    if let Ok(file) = fs::File::open(entry) {
        let _ = file.set_modified(SystemTime::now());
    }
}

/// Creates a folder that no other user can read, since entries hold students' programs and parts of
/// hidden answers.
fn create_private_folder(folder: &Path) {
    let _ = fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder);
}
