//! The entries of a download that are one student's, not yet opened.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::archive;
use super::note::Note;
use super::owner::Origin;
use super::people::Arrival;
use crate::files;
use crate::tree::NamedFile;

#[derive(Debug, Default)]
pub struct Claim {
    pub id: String,
    pub origin: Origin,
    pub arrival: Arrival,
    pub notes: Vec<Note>,
    /// Files and folders, under the student's own names.
    pub entries: Vec<NamedFile>,
}

/// Each entry is a submission, named without its extension unless two would then share a name.
pub fn plain(entries: &[PathBuf]) -> Vec<Claim> {
    let stem = |path: &PathBuf| match files::name_of(path) {
        name if path.is_dir() => name,
        name if archive::is_archive(&name) => archive::stem(&name).to_owned(),
        _ => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    };
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    entries.iter().for_each(|path| *uses.entry(stem(path)).or_default() += 1);
    let claim = |path: &PathBuf| Claim {
        id: if uses[&stem(path)] > 1 { files::name_of(path) } else { stem(path) },
        entries: vec![NamedFile { name: files::name_of(path), path: path.clone() }],
        ..Claim::default()
    };
    with_distinct_ids(entries.iter().map(claim).collect())
}

pub fn with_distinct_ids(mut claims: Vec<Claim>) -> Vec<Claim> {
    let mut taken = HashSet::new();
    for claim in &mut claims {
        claim.id = unused_id(&claim.id, &mut taken);
    }
    claims
}

/// The id with as many `+` after it as it takes to be a new one. It is then taken too.
pub fn unused_id(wanted: &str, taken: &mut HashSet<String>) -> String {
    let mut id = wanted.to_owned();
    while !taken.insert(id.clone()) {
        id.push('+');
    }
    id
}
