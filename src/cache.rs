//! Work kept between runs, under keys made from everything that it depends on.
//!
//! An entry is one file, renamed into place and led by its own checksum, so two graders, a kill
//! or a damaged disk can only cause a miss. For the same reason no failure here is an error.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::files::{self, DATA_LIMIT, MIB};

const DEFAULT_LIMIT_MIB: u64 = 1024;

/// Changes with any change to our source, which the version number alone does not.
const OUR_BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("FLEETGRADE_SOURCE_HASH"));

pub struct Cache {
    folder: Option<PathBuf>,
    has_grown: AtomicBool,
}

impl Cache {
    pub fn open(enabled: bool) -> Self {
        Self { folder: Self::location().filter(|_| enabled), has_grown: AtomicBool::new(false) }
    }

    pub fn location() -> Option<PathBuf> {
        let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        Some(named.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("fleetgrade"))
    }

    pub fn limit() -> u64 {
        let named = std::env::var("FLEETGRADE_CACHE_MIB").ok().and_then(|value| value.parse().ok());
        named.unwrap_or(DEFAULT_LIMIT_MIB).saturating_mul(MIB)
    }

    pub fn contains(&self, key: &str) -> bool {
        self.path(key).is_some_and(|path| path.exists())
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut checksum = files::read(&path, DATA_LIMIT).ok()?;
        let content = checksum.split_off(checksum.len().min(32));
        // The date only chooses what to evict.
        let _ = fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        (checksum == files::hash([key.as_bytes(), &content]).as_bytes()).then_some(content)
    }

    pub fn put(&self, key: &str, content: &[u8]) {
        use std::os::unix::fs::DirBuilderExt;
        let Some(path) = self.path(key) else { return };
        if !self.has_grown.swap(true, Ordering::Relaxed) {
            // Entries hold students' programs and parts of hidden answers.
            let _ = fs::DirBuilder::new().recursive(true).mode(0o700).create(files::folder_of(&path));
        }
        let _ = files::write(&path, &[files::hash([key.as_bytes(), content]).as_bytes(), content].concat());
    }

    pub fn get_value<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&self.get(key)?).ok()
    }

    pub fn put_value(&self, key: &str, value: &impl Serialize) {
        if self.folder.is_some()
            && let Ok(content) = serde_json::to_vec(value)
        {
            self.put(key, &content);
        }
    }

    /// The number of entries and their size in bytes.
    pub fn usage(&self) -> (usize, u64) {
        let entries = self.entries();
        (entries.len(), entries.iter().map(|entry| entry.size).sum())
    }

    pub fn clear(&self) -> Result<()> {
        self.entries().iter().try_for_each(|entry| match fs::remove_file(&entry.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            other => other.with_context(|| format!("cannot remove {}", entry.path.display())),
        })
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(entry_folder(self.folder.as_ref()?).join(files::hash([OUR_BUILD, key])))
    }

    fn entries(&self) -> Vec<Entry> {
        let listing = self.folder.iter().flat_map(|folder| fs::read_dir(entry_folder(folder))).flatten();
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Entry { path: entry.path(), size: metadata.len(), used: metadata.modified().ok()? })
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
