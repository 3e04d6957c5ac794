//! The data files that a program expects in its working folder.

use std::collections::BTreeMap;

use super::survey::{Kind, Surveyed, split_extension};
use crate::files::MIB;

/// They are copied for every run, and count towards its scratch folder.
const MOST_BYTES: u64 = 16 * MIB;

/// Each data file whose path ends as a string in the source does, with that string.
pub fn named_in_sources(files: &[&Surveyed]) -> Vec<(String, String)> {
    let sources: Vec<&str> = files.iter().filter(|file| file.is_source()).map(|file| &*file.text).collect();
    let is_quoted = |path: &&str| {
        let starts = ["\"", "'", "\"./", "'./"].map(|start| format!("{start}{path}"));
        let ends_at = |rest: &str| rest.starts_with(['"', '\'']);
        sources.iter().any(|source| starts.iter().any(|start| source.split(start).skip(1).any(ends_at)))
    };
    let (mut found, mut bytes) = (BTreeMap::new(), 0);
    for file in files.iter().filter(|file| matches!(file.kind, Kind::Data) && !is_a_trial_input(file)) {
        let tails = file.name.match_indices('/').map(|(at, _)| &file.name[at + 1..]);
        if let Some(path) = [&*file.name].into_iter().chain(tails).find(is_quoted) {
            bytes += file.path.metadata().map_or(0, |metadata| metadata.len());
            if bytes <= MOST_BYTES {
                found.entry(path).or_insert(&file.name);
            }
        }
    }
    found.into_iter().map(|(path, name)| (name.clone(), path.to_owned())).collect()
}

/// Many programs read such a file in place of standard input if they find it.
fn is_a_trial_input(file: &Surveyed) -> bool {
    let (stem, extension) = split_extension(file.base_name());
    let word = stem.to_lowercase().chars().take_while(|c| c.is_alphabetic()).collect::<String>();
    ["in", "inp", "input", "entrada", "sample", "test"].iter().any(|name| *name == word || *name == extension)
}
