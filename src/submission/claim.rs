//! Says which files belong to which student, before any of those files is opened.
//!
//! An *entry* is a file or a folder at the top level of a class's download. A *claim* is a
//! student's id with the entries that belong to it. This file also makes the claims of a *plain*
//! folder, which comes from no course platform, and whose entries are named after the students.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::archive;
use super::arrival::Arrival;
use super::note::Note;
use super::owner::Origin;
use crate::tree::NamedFile;
use crate::{files, text};

/// The entries of a folder or a download that belong to one student or team.
#[derive(Debug, Default)]
pub struct Claim {
    pub id: String,
    /// The platform that the submission came from, and how that platform names its owner.
    pub origin: Origin,
    /// When the submission was handed in.
    pub arrival: Arrival,
    /// Remarks about the submission, for the teacher.
    pub notes: Vec<Note>,
    /// The files and folders, each under the name that the student gave it.
    pub entries: Vec<NamedFile>,
}

/// The extensions of files that a student may hand in beside a program, such as a report.
const DOCUMENT_EXTENSIONS: &[&str] = &[
    "csv", "doc", "docx", "gif", "htm", "html", "jpeg", "jpg", "md", "mp4", "odp", "ods", "odt",
    "pages", "pdf", "png", "ppt", "pptx", "rtf", "svg", "tex", "txt", "xls", "xlsx",
];

impl Claim {
    fn new(id: String, paths: &[&Path]) -> Self {
        let entries = paths
            .iter()
            .map(|path| NamedFile {
                name: files::name_of(path),
                path: path.to_path_buf(),
            })
            .collect();
        Self {
            id,
            entries,
            ..Self::default()
        }
    }
}

/// Makes a claim of each entry, whose id is the entry's name without its extension.
///
/// A document joins the program of the same name, so `s01.c` and `s01.pdf` are one claim, `s01`.
/// Two programs of the same name are two claims, which keep their extensions: `s01.c` and `s01.py`.
pub fn plain_claims(entries: &[PathBuf]) -> Vec<Claim> {
    let mut paths_by_stem: BTreeMap<String, Vec<&Path>> = BTreeMap::new();
    for path in entries {
        paths_by_stem.entry(stem_of(path)).or_default().push(path);
    }

    // The claims must come in the order of `entries`, and not in the map's order. Each group is
    // removed from the map at its first entry, so that it is handled only once.
    let mut claims = Vec::new();
    for path in entries {
        let stem = stem_of(path);
        if let Some(paths) = paths_by_stem.remove(&stem) {
            claims.extend(claims_for_stem(stem, &paths));
        }
    }
    with_distinct_ids(claims)
}

/// Makes the claims for the entries whose names differ only in their extensions.
fn claims_for_stem(stem: String, paths: &[&Path]) -> Vec<Claim> {
    let (documents, programs): (Vec<&Path>, Vec<&Path>) =
        paths.iter().partition(|path| is_a_document(path));

    if programs.len() > 1 {
        let mut claims = Vec::new();
        for program in programs {
            let mut program_and_documents = vec![program];
            program_and_documents.extend(&documents);
            claims.push(Claim::new(files::name_of(program), &program_and_documents));
        }
        return claims;
    }

    let mut claim = Claim::new(stem, paths);
    if paths.len() > 1 {
        // Earlier releases graded `s01.c` and `s01.pdf` separately, with those names as the ids. A
        // teacher's older files may still use such an id, so it is remembered.
        claim.origin.former_ids = paths.iter().map(|path| files::name_of(path)).collect();
    }
    vec![claim]
}

/// A file's name without its extension, or a folder's whole name.
fn stem_of(path: &Path) -> String {
    let name = files::name_of(path);
    if path.is_dir() {
        name
    } else if archive::is_archive(&name) {
        // An archive's extension can have two parts, as in `s01.tar.gz`.
        archive::without_extension(&name).to_owned()
    } else {
        let stem = path.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }
}

fn is_a_document(path: &Path) -> bool {
    let (_, extension) = text::split_extension(&files::name_of(path));
    path.is_file() && DOCUMENT_EXTENSIONS.contains(&extension.as_str())
}

/// Changes the id of each claim that has the same id as an earlier claim.
pub fn with_distinct_ids(mut claims: Vec<Claim>) -> Vec<Claim> {
    let mut taken_ids = HashSet::new();
    for claim in &mut claims {
        claim.id = take_unused_id(&claim.id, &mut taken_ids);
    }
    claims
}

/// Returns an id that is not yet in `taken_ids`, and adds it to that set. If `s01` is taken, the id
/// is `s01+`, or else `s01++`, and so on.
pub fn take_unused_id(preferred_id: &str, taken_ids: &mut HashSet<String>) -> String {
    let mut id = preferred_id.to_owned();
    while taken_ids.contains(&id) {
        id.push('+');
    }
    taken_ids.insert(id.clone());
    id
}
