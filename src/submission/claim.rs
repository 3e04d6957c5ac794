//! The entries of a download that are one student's, not yet opened.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::archive;
use super::note::Note;
use super::owner::Origin;
use super::people::Arrival;
use crate::tree::NamedFile;
use crate::{files, text};

#[derive(Debug, Default)]
pub struct Claim {
    pub id: String,
    pub origin: Origin,
    pub arrival: Arrival,
    pub notes: Vec<Note>,
    /// Files and folders, under the student's own names.
    pub entries: Vec<NamedFile>,
}

/// What a student hands in beside a program, such as a report.
#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
    "csv", "doc", "docx", "gif", "htm", "html", "jpeg", "jpg", "md", "mp4", "odp", "ods", "odt", "pages", "pdf", "png",
    "ppt", "pptx", "rtf", "svg", "tex", "txt", "xls", "xlsx",
];

/// Each entry is a submission, named without its extension. A document joins the program of its name.
///
/// Two programs of one name are two submissions, which keep their extensions.
pub fn plain(entries: &[PathBuf]) -> Vec<Claim> {
    let mut namesakes: BTreeMap<String, Vec<&PathBuf>> = BTreeMap::new();
    for path in entries {
        namesakes.entry(stem_of(path)).or_default().push(path);
    }
    let mut claims = Vec::new();
    for path in entries {
        let stem = stem_of(path);
        let Some(paths) = namesakes.remove(&stem) else {
            continue;
        };
        let (documents, programs): (Vec<&PathBuf>, Vec<&PathBuf>) =
            paths.iter().partition(|path| is_a_document(path));
        if programs.len() > 1 {
            for program in programs {
                claims.push(Claim::of(
                    files::name_of(program),
                    &[&[program], &documents[..]].concat(),
                ));
            }
            continue;
        }
        let mut claim = Claim::of(stem, &paths);
        if paths.len() > 1 {
            // Earlier releases gave each of them a row, under its whole name.
            claim.origin.former_ids = paths.iter().map(|path| files::name_of(path)).collect();
        }
        claims.push(claim);
    }
    with_distinct_ids(claims)
}

impl Claim {
    fn of(id: String, paths: &[&PathBuf]) -> Self {
        let entries = paths
            .iter()
            .map(|&path| NamedFile {
                name: files::name_of(path),
                path: path.clone(),
            })
            .collect();
        Self {
            id,
            entries,
            ..Self::default()
        }
    }
}

fn stem_of(path: &Path) -> String {
    match files::name_of(path) {
        name if path.is_dir() => name,
        name if archive::is_archive(&name) => archive::stem(&name).to_owned(),
        _ => path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    }
}

fn is_a_document(path: &Path) -> bool {
    path.is_file() && DOCUMENTS.contains(&text::split_extension(&files::name_of(path)).1.as_str())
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
