//! The other files that a program looks for, made findable as they were on the student's machine.

use std::collections::BTreeMap;

use super::survey::{Kind, Surveyed, split_extension};
use crate::compile::syntax;
use crate::files::MIB;

/// Data files are copied for every run, and count towards its scratch folder.
const MOST_BYTES: u64 = 16 * MIB;

/// Each data file whose path ends as a string in the source does, with that string.
pub fn data_files(files: &[&Surveyed]) -> Vec<(String, String)> {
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

/// Windows finds `Lib/Board.h` for `#include "lib\board.h"`. These are such names, with the files that they mean.
pub fn header_aliases<'a>(files: &[&'a Surveyed]) -> BTreeMap<String, &'a Surveyed> {
    let is_code = |file: &&&Surveyed| file.is_source() || matches!(file.kind, Kind::Header);
    let mut aliases = BTreeMap::new();
    for file in files.iter().filter(is_code) {
        for included in syntax::local_includes(&file.text) {
            let name = format!("{}{included}", file.folder());
            let meant = name.replace("\\\\", "/").replace('\\', "/");
            if files.iter().all(|other| other.name != name) {
                let target = files.iter().find(|other| other.name.eq_ignore_ascii_case(&meant));
                aliases.extend(target.map(|target| (name, *target)));
            }
        }
    }
    aliases
}

/// An IDE lets `src/main.py` import `src.logic`. This is the folder that holds such a `src`.
pub fn import_root(main: &Surveyed) -> Option<String> {
    let folders: Vec<&str> = main.folder().split_terminator('/').collect();
    let imported = folders.iter().position(|folder| main.imports.iter().any(|name| name == folder))?;
    Some(folders[..imported].join("/"))
}
