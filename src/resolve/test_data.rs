//! Finds the files of data that the teacher's unit tests read.
//!
//! Those are the files that `tests` names, the files in a folder such as `tests`, and the files and
//! folders beside the tests whose names stand in quotes in them. Source code never counts as data,
//! since it may be the solution.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::quoted_names::QuotedNames;
use super::test_neighbours::Search;
use crate::cases::SETTINGS_FILE;
use crate::languages::{Notebook, RESOURCES_FOLDER};
use crate::log::Log;
use crate::store::RESULTS_FILE;
use crate::text::{base_name, split_extension};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

const MAX_FILES_IN_FOLDER: usize = 1000;
/// A folder that is named by chance may be much larger than one of data.
const MAX_FILES_LOOKED_AT: usize = 200_000;
/// A folder that has both of these holds the results of a grading.
const ENTRIES_OF_RESULTS: [&str; 2] = [RESULTS_FILE, "feedback"];

pub struct DataSearch<'a> {
    code: &'a Search<'a>,
    quoted: QuotedNames<'a>,
    /// The folders from which a test may name a file.
    folders: BTreeSet<PathBuf>,
    paths: BTreeSet<PathBuf>,
}

impl<'a> DataSearch<'a> {
    pub fn new(code: &'a Search<'a>) -> Self {
        let mut folders = BTreeSet::from([
            code.top_folder.clone(),
            code.top_folder.join(RESOURCES_FOLDER),
        ]);
        folders.extend(
            code.files
                .iter()
                .map(|(path, _)| files::folder_of(path).to_owned()),
        );
        Self {
            code,
            quoted: QuotedNames::find(code.files.iter().map(|(_, file)| file)),
            folders,
            paths: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, path: &Path) {
        if self.may_be_data(path) {
            self.paths.insert(path.to_owned());
        }
    }

    pub fn add_quoted(&mut self) -> Result<()> {
        let mut paths = Vec::new();
        for folder in &self.folders {
            for place in self.quoted.names.iter().map(|name| folder.join(name)) {
                if place.is_file() {
                    paths.push(place);
                } else if place.is_dir() {
                    paths.extend(self.data_in_folder(&place)?);
                }
            }
        }
        let nearby_files = self.nearby_files().into_iter();
        paths.extend(nearby_files.filter(|path| self.quoted.has_pattern_for(path)));
        for path in paths {
            self.add(&path);
        }
        Ok(())
    }

    /// A word in quotes may name a folder of submissions by chance, so one with code gives nothing.
    fn data_in_folder(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let found = Tree::read(folder, MAX_FILES_LOOKED_AT)
            .with_context(|| too_much_data_message(folder))?
            .files;
        let has_code = found
            .iter()
            .any(|file| self.may_be_secret(&file.name) && !self.code.is_among_tests(&file.path));
        let has_only_archives = found.iter().all(|file| file.name.ends_with(".zip"));
        if has_code || has_only_archives {
            return Ok(Vec::new());
        }
        // A test that loops over a folder which was left out would pass for anybody.
        ensure!(
            found.len() <= MAX_FILES_IN_FOLDER,
            too_much_data_message(folder)
        );
        Ok(found.into_iter().map(|file| file.path).collect())
    }

    /// The files beside the tests, and in the folders that a name such as `out/{n}.txt` starts with.
    fn nearby_files(&self) -> BTreeSet<PathBuf> {
        let mut subfolders = BTreeSet::from([Path::new("")]);
        for name in &self.quoted.names {
            let below_unknown_folder = name.split_once("}/").map_or(*name, |(_, rest)| rest);
            subfolders.extend(Path::new(below_unknown_folder).parent());
        }
        let mut paths = BTreeSet::new();
        for folder in &self.folders {
            for subfolder in &subfolders {
                paths.extend(files::entries(&folder.join(subfolder)).unwrap_or_default());
            }
        }
        paths.retain(|path| self.may_be_data(path));
        paths
    }

    /// A test may put a name together, as in `name + ".csv"`, and could pass for lack of the file.
    pub fn warn_of_files_left_out(&self, log: &dyn Log) {
        let has_its_ending = |path: &PathBuf| {
            let (_, extension) = split_extension(&path.to_string_lossy());
            self.quoted.has_open_name_with(&extension)
        };
        let mut left_out = self.nearby_files();
        left_out.retain(|path| !self.paths.contains(path) && has_its_ending(path));
        if !left_out.is_empty() {
            log.warn(&format!(
                "the tests do not get your {}; name any that they read under `tests`",
                text::list(left_out.iter().map(|path| self.code.name_of(path)))
            ));
        }
    }

    pub fn into_files(self) -> Vec<NamedFile> {
        let with_name = |path: PathBuf| NamedFile {
            name: self.code.name_of(&path),
            path,
        };
        self.paths.into_iter().map(with_name).collect()
    }

    fn may_be_data(&self, path: &Path) -> bool {
        let name = self.code.name_of(path);
        let is_of_tests = self
            .code
            .files
            .iter()
            .any(|(test_path, _)| test_path == path);
        let is_provided = self
            .code
            .setup
            .recipe
            .provided_files
            .iter()
            .any(|file| file.name == name);
        let is_among_results = path.ancestors().any(|folder| {
            ENTRIES_OF_RESULTS
                .iter()
                .all(|entry| folder.join(entry).exists())
        });
        path.is_file()
            && !is_of_tests
            && !is_provided
            && !is_among_results
            && !self.may_be_secret(&name)
    }

    fn may_be_secret(&self, name: &str) -> bool {
        let (_, extension) = split_extension(name);
        self.code
            .setup
            .languages
            .for_extension(&extension)
            .is_some()
            || matches!(extension.as_str(), Notebook::EXTENSION | "class" | "pyc")
            || base_name(name) == SETTINGS_FILE
    }
}

fn too_much_data_message(folder: &Path) -> String {
    format!(
        "the tests name the folder {}, and can be given at most {MAX_FILES_IN_FOLDER} readable files \
         from it; put the data into fewer files",
        folder.display()
    )
}
