//! Notices changes to the teacher's files and folders that a build or a run can read.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::cache::Key;
use crate::files::{self, MIB};
use crate::program::Program;

/// Up to here a folder is known by its content. A larger one is known by its files' sizes and dates.
const CONTENT_LIMIT: (usize, u64) = (1000, 64 * MIB);
const MOST_FILES: usize = 100_000;

/// Changes with anything at or below the path. For what cannot be listed it matches nothing, so nothing is cached.
pub fn state_of(path: &Path) -> Key {
    let entries = WalkDir::new(path)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| {
            !matches!(
                files::name_of(entry.path()).as_str(),
                "__pycache__" | ".git"
            )
        });
    let mut listing = Vec::new();
    for (count, entry) in entries.flatten().enumerate() {
        if count == MOST_FILES {
            return Key::unique();
        }
        listing.extend(
            std::fs::metadata(entry.path())
                .ok()
                .filter(|own| own.is_file())
                .map(|own| (entry.into_path(), own)),
        );
    }
    listing.sort_by(|a, b| a.0.cmp(&b.0));
    let bytes: u64 = listing.iter().map(|(_, metadata)| metadata.len()).sum();
    let is_small = listing.len() <= CONTENT_LIMIT.0 && bytes <= CONTENT_LIMIT.1;
    let states = listing.iter().map(|(path, own)| {
        let state = match is_small {
            true => files::read(path, CONTENT_LIMIT.1).unwrap_or_default(),
            false => [own.len() as i64, own.ctime(), own.ctime_nsec()]
                .map(i64::to_le_bytes)
                .concat(),
        };
        files::hash([path.as_os_str().as_encoded_bytes(), &state])
    });
    Key::of("state", &files::hash(states))
}

/// What a program that is not confined can read beyond its own files: the paths that its source
/// spells out, and the search paths that it inherits.
pub fn named_outside(program: &Program) -> Vec<PathBuf> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["'](/[^"'\n]+)["']|[\s=<](/[^\s"';)|]+)"#)
            .expect("our own patterns are valid")
    });
    const SYSTEM: &[&str] = &["/dev", "/proc", "/sys", "/usr", "/bin", "/lib"];
    let mut paths: Vec<PathBuf> = Vec::new();
    for (_, source) in program.sources() {
        let named = PATH
            .captures_iter(&source)
            .filter_map(|found| found.get(1).or(found.get(2)));
        paths
            .extend(named.map(|path| String::from_utf8_lossy(path.as_bytes()).into_owned().into()));
    }
    for variable in ["PYTHONPATH", "CLASSPATH", "CPATH"] {
        paths.extend(
            std::env::var_os(variable)
                .iter()
                .flat_map(std::env::split_paths),
        );
    }
    // `/` and the folders just below it are named in passing, as in a comment's `//`.
    paths.retain(|path| {
        path.components().count() > 2 && SYSTEM.iter().all(|system| !path.starts_with(system))
    });
    paths
}
