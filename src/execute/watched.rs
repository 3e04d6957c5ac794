//! Notices changes to the teacher's files and folders that a build or a run can read, so that the
//! cache gives no stale results.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::cache::Key;
use crate::files::{self, MIB};
use crate::program::Program;

/// Within these two limits, a folder's files are hashed by their content. In a larger folder, only
/// their sizes and dates are hashed.
const MAX_FILES_TO_READ: usize = 1000;
const MAX_BYTES_TO_READ: u64 = 64 * MIB;
/// A folder with more entries than this is not even listed.
const MAX_ENTRIES_TO_LIST: usize = 100_000;

const IGNORED_NAMES: &[&str] = &["__pycache__", ".git"];
const SYSTEM_FOLDERS: &[&str] = &["/dev", "/proc", "/sys", "/usr", "/bin", "/lib"];

/// Matches an absolute path in source code. The path is either quoted, as in
/// `open("/data/in.txt")`, or bare, as in `cat </data/in.txt`.
static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let quoted_path = r#"["'](?<quoted>/[^"'\n]+)["']"#;
    let bare_path = r#"[\s=<](?<bare>/[^\s"';)|]+)"#;
    Regex::new(&format!("{quoted_path}|{bare_path}")).expect("the pattern is a valid constant")
});

/// A cache key that changes with anything at or below the path. For a folder that is too large to
/// list, the key is new each time, so that nothing is taken from the cache.
pub fn content_key(root: &Path) -> Key {
    let Some(listing) = list_files(root) else {
        return Key::unique();
    };
    let total_bytes: u64 = listing.iter().map(|(_, metadata)| metadata.len()).sum();
    let is_small = listing.len() <= MAX_FILES_TO_READ && total_bytes <= MAX_BYTES_TO_READ;

    let file_hashes = listing.iter().map(|(path, metadata)| {
        let content_or_summary = if is_small {
            files::read(path, MAX_BYTES_TO_READ).unwrap_or_default()
        } else {
            size_and_date(metadata)
        };
        files::hash([path.as_os_str().as_encoded_bytes(), &content_or_summary])
    });
    // The first argument is only a tag, which keeps this kind of key apart from other kinds.
    Key::new("state", &files::hash(file_hashes))
}

/// The files at or below `root`, sorted by path, or `None` if there are too many.
fn list_files(root: &Path) -> Option<Vec<(PathBuf, Metadata)>> {
    let entries = WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| !IGNORED_NAMES.contains(&files::name_of(entry.path()).as_str()))
        .filter_map(Result::ok);

    let mut listing = Vec::new();
    for (entries_seen, entry) in entries.enumerate() {
        if entries_seen == MAX_ENTRIES_TO_LIST {
            return None;
        }
        if let Ok(metadata) = fs::metadata(entry.path())
            && metadata.is_file()
        {
            listing.push((entry.into_path(), metadata));
        }
    }
    listing.sort_by(|(first_path, _), (second_path, _)| first_path.cmp(second_path));
    Some(listing)
}

/// A file's size and the time of its last change, as bytes to hash.
fn size_and_date(metadata: &Metadata) -> Vec<u8> {
    [
        metadata.len().to_le_bytes(),
        metadata.ctime().to_le_bytes(),
        metadata.ctime_nsec().to_le_bytes(),
    ]
    .concat()
}

/// Guesses which paths a program reads besides its own files, when it runs without the sandbox.
/// They are the absolute paths in its source, and the folders that variables such as `PYTHONPATH`
/// name.
pub fn outside_paths(program: &Program) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for (_name, source) in program.student_sources() {
        for captures in ABSOLUTE_PATH.captures_iter(&source) {
            if let Some(path_match) = captures.name("quoted").or(captures.name("bare")) {
                let path_text = String::from_utf8_lossy(path_match.as_bytes());
                paths.push(PathBuf::from(path_text.into_owned()));
            }
        }
    }
    for variable in ["PYTHONPATH", "CLASSPATH", "CPATH"] {
        if let Some(search_path) = std::env::var_os(variable) {
            paths.extend(std::env::split_paths(&search_path));
        }
    }

    paths.retain(|path| is_worth_watching(path));
    paths
}

fn is_worth_watching(path: &Path) -> bool {
    // Text such as `//` or `a /b` looks like a path by accident. Such paths are short, so `/` (one
    // component) and `/b` (two components) are left out.
    let is_near_root = path.components().count() <= 2;
    let is_system = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    !is_near_root && !is_system
}
