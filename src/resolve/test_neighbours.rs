//! Sorts the *neighbours* of the teacher's unit tests, which are the files of code that they use.
//!
//! A neighbour is either a helper, which every program gets, or the teacher's own version of a file
//! that students write. To take the second for the first would give the solution to everybody. So a
//! neighbour is a helper only if something shows that.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::setup::ProblemSetup;
use crate::files;
use crate::languages::{TestFile, TestSupport, is_folder_of_tests};
use crate::text::{base_name, split_extension};

pub struct Search<'a> {
    pub setup: &'a ProblemSetup,
    support: &'static dyn TestSupport,
    /// The teacher's files are named from this folder.
    pub top_folder: PathBuf,
    pub files: Vec<(PathBuf, TestFile)>,
    pub wanted_files: Vec<String>,
    pub guessed_helpers: Vec<String>,
    pub undecided_neighbours: Vec<String>,
}

impl<'a> Search<'a> {
    pub fn new(
        setup: &'a ProblemSetup,
        support: &'static dyn TestSupport,
        top_folder: PathBuf,
    ) -> Self {
        Self {
            setup,
            support,
            top_folder,
            files: Vec::new(),
            wanted_files: Vec::new(),
            guessed_helpers: Vec::new(),
            undecided_neighbours: Vec::new(),
        }
    }

    pub fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.top_folder) {
            Ok(below_top) => below_top.to_string_lossy().into_owned(),
            Err(_) => files::name_of(path),
        }
    }

    pub fn add_listed(&mut self, path: &Path, text: &str) -> Result<()> {
        let name = self.name_of(path);
        if let Some((other_path, _)) = self.files.iter().find(|(_, file)| file.name == name) {
            ensure!(
                other_path == path,
                "two files of tests are named {name}; rename one"
            );
            return Ok(());
        }
        let mut file = TestFile {
            has_tests: !self.support.companion_names().contains(&base_name(&name)),
            name,
            text: text.to_owned(),
        };
        if self.setup.settings.run_disabled_tests {
            file.text = self.support.enable_all(&file.text);
        }
        if let Some(documents) = self.support.only_documents(&file, &|_| true) {
            file.text = documents;
        }
        self.files.push((path.to_owned(), file));
        Ok(())
    }

    /// `self.files` is also the queue of files whose neighbours are still to be found.
    pub fn add_neighbours(&mut self) -> Result<()> {
        let mut next_index = 0;
        while let Some((path, file)) = self.files.get(next_index).cloned() {
            next_index += 1;
            let code = self.support.code(&file);
            if self.support.is_code(&file) {
                self.add_companions(&path)?;
            }
            let folders = [
                files::folder_of(&path),
                &self.support.import_root(&path, &file.text),
                &self.top_folder.clone(),
            ];
            for dependency in self.support.possible_dependencies(&code) {
                let mut places = folders.iter().map(|folder| folder.join(&dependency));
                if let Some(neighbour) = places.find(|place| place.is_file()) {
                    self.sort_neighbour(&neighbour, dependency)?;
                }
            }
        }
        Ok(())
    }

    fn add_companions(&mut self, path: &Path) -> Result<()> {
        let top_folder = self.top_folder.clone();
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|outer| outer.starts_with(&top_folder))
        {
            for name in self.support.companion_names() {
                let companion = folder.join(name);
                if companion.is_file()
                    && !self.is_package_of_students(&companion)
                    && self
                        .support
                        .is_read_as_companion(name, &files::read_document(&companion)?)
                {
                    self.add_helper(&companion)?;
                }
            }
        }
        Ok(())
    }

    fn add_helper(&mut self, path: &Path) -> Result<()> {
        if self.files.iter().all(|(known_path, _)| known_path != path) {
            let helper = TestFile {
                name: self.name_of(path),
                text: files::read_document(path)?,
                has_tests: false,
            };
            self.files.push((path.to_owned(), helper));
        }
        Ok(())
    }

    /// Whether a file lies in a folder such as `tests`.
    pub fn is_among_tests(&self, path: &Path) -> bool {
        let name = self.name_of(path);
        Path::new(&name).ancestors().skip(1).any(is_folder_of_tests)
    }

    fn is_package_of_students(&self, path: &Path) -> bool {
        self.support.stands_for_its_folder(&files::name_of(path)) && !self.is_among_tests(path)
    }

    /// `used_name` is the path by which the tests know the neighbour.
    fn sort_neighbour(&mut self, path: &Path, used_name: String) -> Result<()> {
        let recipe = &self.setup.recipe;
        let file_name = files::name_of(path);
        let is_provided = recipe
            .provided_files
            .iter()
            .any(|file| base_name(&file.name) == file_name);
        // The module that holds doctests is the teacher's copy of the student's.
        let is_code_of_tests = self
            .files
            .iter()
            .any(|(known_path, file)| known_path == path && self.support.is_code(file));
        if is_provided || is_code_of_tests {
            return Ok(());
        }

        let helper = TestFile {
            name: file_name,
            text: files::read_document(path)?,
            has_tests: false,
        };
        let is_named_as_tests = helper.name.to_lowercase().starts_with("test");
        let is_not_submitted =
            self.setup.settings.is_given("submit") && !self.is_package_of_students(path);
        if self.is_written_by_students(path, &used_name) {
            self.wanted_files.push(used_name);
        } else if is_named_as_tests || is_not_submitted {
            self.add_helper(path)?;
        } else if self.is_among_tests(path) || self.support.is_test_code(&helper) {
            self.add_helper(path)?;
            if !self
                .support
                .companion_names()
                .contains(&helper.name.as_str())
            {
                self.guessed_helpers.push(self.name_of(path));
            }
        } else {
            self.undecided_neighbours.push(used_name);
        }
        Ok(())
    }

    fn is_written_by_students(&self, path: &Path, used_name: &str) -> bool {
        let file_name = files::name_of(path);
        let is_solution = self.setup.settings.solution_path().is_some_and(|solution| {
            files::name_of(&solution) == file_name || solution.join(&file_name).is_file()
        });
        let (stem, _) = split_extension(&file_name);
        let is_subject_of_tests = self
            .files
            .iter()
            .any(|(_, file)| file.has_tests && subject_of(&file.name).eq_ignore_ascii_case(stem));
        let submit = &self.setup.recipe.submit;
        submit.matches(used_name)
            || is_solution
            || (is_subject_of_tests && !self.setup.settings.is_given("submit"))
    }
}

/// The `calc` of `test_calc.py`, `calc_test.py` and `CalcTest.java`, in any letter case.
pub fn subject_of(test_file: &str) -> String {
    let stem = split_extension(base_name(test_file)).0.to_lowercase();
    let without_word = stem
        .trim_start_matches("test")
        .trim_end_matches("tests")
        .trim_end_matches("test");
    without_word.trim_matches('_').to_owned()
}
