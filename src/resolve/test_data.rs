//! Finds the files of data that the teacher's unit tests read.
//!
//! Those are the files that `tests` names, the files in a folder such as `tests`, and the files and
//! folders beside the tests whose names stand in quotes in them. Source code never counts as data,
//! since it may be the solution.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::setup::ProblemSetup;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::languages::{Notebook, TestFile};
use crate::text::{base_name, split_extension};
use crate::tree::{NamedFile, Tree};

const MAX_FILES_IN_FOLDER: usize = 1000;
const MAX_NAME_LENGTH: usize = 200;
/// Java's tests find the files in this folder on their class path.
const RESOURCES_FOLDER: &str = "src/test/resources";

/// `other_paths` are the listed files that hold no tests, each with whether it was named by itself.
pub fn find_data_files(
    test_files: &[(PathBuf, TestFile)],
    other_paths: &[(PathBuf, bool)],
    top_folder: &Path,
    setup: &ProblemSetup,
) -> Result<Vec<NamedFile>> {
    let mut paths = BTreeSet::new();
    for (path, is_named) in other_paths {
        let below_top = path.strip_prefix(top_folder).unwrap_or(path);
        let is_among_tests = files::folder_of(below_top)
            .iter()
            .any(|part| part == "test" || part == "tests");
        if *is_named || is_among_tests {
            paths.insert(path.clone());
        }
    }
    for (path, file) in test_files {
        let folders = [
            files::folder_of(path),
            top_folder,
            &top_folder.join(RESOURCES_FOLDER),
        ];
        for name in quoted_names(file) {
            for place in folders.map(|folder| folder.join(name)) {
                if place.exists() {
                    let tree = Tree::read(&place, MAX_FILES_IN_FOLDER)?;
                    paths.extend(tree.files.into_iter().map(|found| found.path));
                }
            }
        }
    }

    let mut data_files = Vec::new();
    for path in paths {
        let name = match path.strip_prefix(top_folder) {
            Ok(below_top) => below_top.to_string_lossy().into_owned(),
            Err(_) => files::name_of(&path),
        };
        let is_of_tests = test_files.iter().any(|(test_path, _)| *test_path == path);
        let is_provided = setup
            .recipe
            .provided_files
            .iter()
            .any(|file| file.name == name);
        if path.is_file() && !is_of_tests && !is_provided && !may_be_secret(&name, setup) {
            data_files.push(NamedFile { name, path });
        }
    }
    Ok(data_files)
}

fn may_be_secret(name: &str, setup: &ProblemSetup) -> bool {
    let (_, extension) = split_extension(name);
    setup.languages.for_extension(&extension).is_some()
        || matches!(extension.as_str(), Notebook::EXTENSION | "class" | "pyc")
        || base_name(name) == SETTINGS_FILE
}

/// The pieces of a file between quote marks that could name a file inside a folder.
fn quoted_names(file: &TestFile) -> BTreeSet<&str> {
    let pieces = file.text.split(['"', '\'']);
    pieces
        .map(|piece| piece.trim_start_matches("./").trim_matches('/'))
        .filter(|name| (1..=MAX_NAME_LENGTH).contains(&name.len()) && !name.contains('\n'))
        .filter(|name| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        })
        .collect()
}

/// The data without the files that only the hidden tests name, by themselves or by their folder.
pub fn public_data(data: &[NamedFile], all: &[TestFile], public: &[TestFile]) -> Vec<NamedFile> {
    let names_in_all: BTreeSet<&str> = all.iter().flat_map(quoted_names).collect();
    let names_in_public: BTreeSet<&str> = public.iter().flat_map(quoted_names).collect();
    let mut public_files = data.to_vec();
    public_files.retain(|file| {
        // The nearest name that any test has decides: the file's own, and then each folder's.
        for place in Path::new(&file.name).ancestors() {
            let is_named = |names: &BTreeSet<&str>| {
                let stem = place.with_extension("");
                names
                    .iter()
                    .any(|name| place.ends_with(name) || stem.ends_with(name))
            };
            if is_named(&names_in_all) {
                return is_named(&names_in_public);
            }
        }
        true
    });
    public_files
}
