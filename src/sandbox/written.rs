//! Collects the files that a job (a command in the sandbox) wrote, after all its processes have
//! ended.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use walkdir::WalkDir;

use crate::tree::is_clutter;

/// Which of a job's files the grader wants back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum WantedFiles {
    #[default]
    Nothing,
    /// The grader wants the files with these names.
    Named(Vec<String>),
    /// The grader wants every file that the job created or changed.
    Changed,
    /// The grader wants every file below this folder.
    Below(String),
}

/// The name and content of each file.
pub type WrittenFiles = Vec<(String, ByteBuf)>;

/// Reads the wanted files below `folder`. Returns `None` if they hold more than `max_bytes` in all.
///
/// `is_unchanged` says whether a file with this path and content was there before the job started.
pub fn collect(
    folder: &Path,
    wanted: &WantedFiles,
    max_bytes: u64,
    is_unchanged: impl Fn(&Path, &[u8]) -> bool,
) -> Option<WrittenFiles> {
    // This code runs with more rights than the job had, and a link could lead to a file that the
    // job is forbidden to read. So no link is followed, not even a link that the job has put in
    // place of `folder` itself.
    let is_behind_link = folder
        .canonicalize()
        .is_ok_and(|real_path| real_path != folder);
    if is_behind_link {
        return Some(Vec::new());
    }

    let mut files = Vec::new();
    let mut bytes_left = max_bytes;
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in entries.filter_map(Result::ok) {
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        if !is_name_wanted(&name, wanted) || !entry.file_type().is_file() {
            continue;
        }

        let is_too_large = entry
            .metadata()
            .is_ok_and(|metadata| metadata.len() > bytes_left);
        if is_too_large {
            return None;
        }

        let Ok(content) = fs::read(path) else {
            continue;
        };
        if *wanted == WantedFiles::Changed && is_unchanged(path, &content) {
            continue;
        }
        bytes_left = bytes_left.saturating_sub(content.len() as u64);
        files.push((name.into_owned(), ByteBuf::from(content)));
    }
    Some(files)
}

fn is_name_wanted(name: &str, wanted: &WantedFiles) -> bool {
    match wanted {
        WantedFiles::Nothing => false,
        WantedFiles::Named(wanted_names) => {
            wanted_names.iter().any(|wanted_name| wanted_name == name)
        }
        // Clutter is what tools leave behind by themselves, such as `__pycache__`.
        WantedFiles::Changed => !name.split('/').any(is_clutter),
        WantedFiles::Below(folder) => Path::new(name).starts_with(folder),
    }
}
