//! Work kept between runs, under keys made from everything that it depends on.
//!
//! An entry is one file, renamed into place and led by its own checksum, so two graders, a kill
//! or a damaged disk can only cause a miss. For the same reason no failure here is an error.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::files::{self, DATA_LIMIT, MIB};

const DEFAULT_LIMIT_MIB: u64 = 1024;
/// One huge answer must not push a whole class out.
const LARGEST_VALUE: u64 = 64 * MIB;

/// Changes with any change to our source, which the version number alone does not.
const OUR_BUILD: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    "+",
    env!("FLEETGRADE_SOURCE_HASH")
);

/// A name for a piece of work, made from all that the work depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn of(kind: &str, inputs: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new();
        if rmp_serde::encode::write(&mut hasher, &(kind, inputs)).is_err() {
            // As for a path that is not UTF-8.
            return Self::unique();
        }
        Self(hasher.finalize().to_hex()[..32].to_owned())
    }

    /// Matches nothing, for work whose inputs cannot be written down.
    pub fn unique() -> Self {
        Self::of("unique", &RandomState::new().hash_one(0))
    }

    /// The key of work that depends on this work, and on more.
    pub fn then(&self, more: impl Serialize) -> Self {
        Self::of(&self.0, &more)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.0
    }
}

pub struct Cache {
    folder: Option<PathBuf>,
    has_grown: AtomicBool,
}

impl Cache {
    pub fn open(enabled: bool) -> Self {
        Self {
            folder: Self::location().filter(|_| enabled),
            has_grown: AtomicBool::new(false),
        }
    }

    pub fn location() -> Option<PathBuf> {
        let named = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let usual = if cfg!(target_os = "macos") {
            "Library/Caches"
        } else {
            ".cache"
        };
        Some(
            named
                .or_else(|| Some(std::env::home_dir()?.join(usual)))?
                .join("fleetgrade"),
        )
    }

    pub fn limit() -> u64 {
        let named = std::env::var("FLEETGRADE_CACHE_MIB")
            .ok()
            .and_then(|value| value.parse().ok());
        named.unwrap_or(DEFAULT_LIMIT_MIB).saturating_mul(MIB)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.path(key).is_some_and(|path| path.exists())
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut checksum = files::read(&path, DATA_LIMIT).ok()?;
        let content = checksum.split_off(checksum.len().min(32));
        // The date only chooses what to evict.
        let _ = fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        (checksum == files::hash([key.0.as_bytes(), &content]).as_bytes()).then_some(content)
    }

    pub fn put(&self, key: &Key, content: &[u8]) {
        use std::os::unix::fs::DirBuilderExt;
        let Some(path) = self.path(key) else { return };
        if !self.has_grown.swap(true, Ordering::Relaxed) {
            // Entries hold students' programs and parts of hidden answers.
            let _ = fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(files::folder_of(&path));
        }
        let _ = files::write(
            &path,
            &[files::hash([key.0.as_bytes(), content]).as_bytes(), content].concat(),
        );
    }

    pub fn get_value<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        rmp_serde::from_slice(&self.get(key)?).ok()
    }

    pub fn put_value(&self, key: &Key, value: &impl Serialize) {
        if self.folder.is_some()
            && let Ok(content) = rmp_serde::to_vec_named(value)
            && content.len() as u64 <= LARGEST_VALUE
        {
            self.put(key, &content);
        }
    }

    /// The kept result of some work, or else its fresh one. A failure is never kept.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(kept) = self.get_value(key) {
            return Ok(kept);
        }
        work().inspect(|value| self.put_value(key, value))
    }

    /// The number of entries and their size in bytes.
    pub fn usage(&self) -> (usize, u64) {
        let entries = self.entries();
        (entries.len(), entries.iter().map(|entry| entry.size).sum())
    }

    pub fn clear(&self) -> Result<()> {
        self.entries()
            .iter()
            .try_for_each(|entry| match fs::remove_file(&entry.path) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
                other => other.with_context(|| format!("cannot remove {}", entry.path.display())),
            })
    }

    fn path(&self, key: &Key) -> Option<PathBuf> {
        Some(entry_folder(self.folder.as_ref()?).join(files::hash([OUR_BUILD, &key.0])))
    }

    fn entries(&self) -> Vec<Entry> {
        let listing = self
            .folder
            .iter()
            .flat_map(|folder| fs::read_dir(entry_folder(folder)))
            .flatten();
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Entry {
                path: entry.path(),
                size: metadata.len(),
                used: metadata.modified().ok()?,
            })
        };
        listing.flatten().filter_map(describe).collect()
    }
}

impl Drop for Cache {
    /// Evicts what was used longest ago, until the rest fits.
    fn drop(&mut self) {
        if !*self.has_grown.get_mut() {
            return;
        }
        let mut entries = self.entries();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let (mut total, limit) = (0, Self::limit());
        for entry in entries {
            total += entry.size;
            if total > limit {
                let _ = fs::remove_file(entry.path);
            }
        }
    }
}

struct Entry {
    path: PathBuf,
    size: u64,
    used: SystemTime,
}

fn entry_folder(cache: &Path) -> PathBuf {
    cache.join("entries")
}
