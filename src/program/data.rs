//! The data files that a program looks for.

use std::collections::BTreeMap;

use super::survey::{Kind, Surveyed};
use crate::files::MIB;
use crate::text::split_extension;

/// Data files are copied for every run, and count towards its scratch folder.
const MOST_BYTES: u64 = 16 * MIB;

/// Each data file whose path ends as a string in the source does, with that string.
pub fn data_files(files: &[&Surveyed]) -> Vec<(String, String)> {
    let sources: Vec<&str> =
        files.iter().filter(|file| file.is_source()).map(|file| &*file.source.text).collect();
    let is_quoted = |path: &&str| {
        let starts = ["\"", "'", "\"./", "'./"].map(|start| format!("{start}{path}"));
        let ends_at = |rest: &str| rest.starts_with(['"', '\'']);
        sources.iter().any(|source| starts.iter().any(|start| source.split(start).skip(1).any(ends_at)))
    };
    let (mut found, mut bytes) = (BTreeMap::new(), 0);
    for file in files.iter().filter(|file| matches!(file.kind, Kind::Data) && !is_a_trial_input(file)) {
        let tails = file.source.name.match_indices('/').map(|(at, _)| &file.source.name[at + 1..]);
        if let Some(path) = [&*file.source.name].into_iter().chain(tails).find(is_quoted) {
            bytes += file.path.metadata().map_or(0, |metadata| metadata.len());
            if bytes <= MOST_BYTES {
                found.entry(path).or_insert(&file.source.name);
            }
        }
    }
    found.into_iter().map(|(path, name)| (name.clone(), path.to_owned())).collect()
}

/// Many programs read such a file in place of standard input if they find it.
fn is_a_trial_input(file: &Surveyed) -> bool {
    let (stem, extension) = split_extension(file.source.base_name());
    let word = stem.to_lowercase().chars().take_while(|c| c.is_alphabetic()).collect::<String>();
    ["in", "inp", "input", "entrada", "sample", "test"].iter().any(|name| *name == word || *name == extension)
}
