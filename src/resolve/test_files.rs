//! Finds the files of the teacher's unit tests, and the *neighbours* beside them that they use.
//!
//! A neighbour is either a helper, which every program gets, or the teacher's own version of a file
//! that students write. To take the second for the first would give the solution to everybody. So a
//! neighbour is a helper only if something shows that.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::setup::ProblemSetup;
use super::test_data::find_data_files;
use crate::files;
use crate::languages::{Language, TestFile, TestSupport};
use crate::program::{TestSet, UnitTests};
use crate::text::{base_name, split_extension};
use crate::tree::{NamedFile, Tree};

const MAX_FILES: usize = 1000;
const MAX_FILE_BYTES: usize = 4 * files::MIB as usize;
/// Maven and Gradle keep a project's tests here.
const PROJECT_TESTS: &str = "src/test";

pub struct FoundTests {
    /// Its wanted files are only those that are known so far, and it has no public copy yet.
    pub tests: UnitTests,
    /// The files that the teacher named one by one, and not by their folder.
    pub named_files: Vec<String>,
    /// The neighbours that may be the teacher's or the student's. They are not among the tests.
    pub undecided_neighbours: Vec<String>,
}

pub fn find_tests(setup: &ProblemSetup) -> Result<FoundTests> {
    let origin = setup.settings.describe_origin("tests");
    let listed = list_files(setup).with_context(|| format!("{origin}: in `tests`"))?;
    let (language, support, first_file) = language_of(&listed, setup).with_context(|| {
        format!(
            "{} has no tests for pytest, unittest, doctest or JUnit; name a file such as \
             test_calc.py, or set `test-command` for another framework",
            crate::text::list(setup.settings.tests.as_slice())
        )
    })?;
    let import_root = support.import_root(&first_file.path, &first_file.text);
    let mut search = Search {
        setup,
        support,
        top_folder: project_around(&import_root).unwrap_or(import_root),
        files: Vec::new(),
        wanted_files: Vec::new(),
        undecided_neighbours: Vec::new(),
    };
    let mut named_files = Vec::new();
    let mut other_paths = Vec::new();
    for file in &listed {
        if !file.is_for(support) {
            other_paths.push((file.path.clone(), file.is_named));
        } else if search.add_listed(file)? && file.is_named {
            named_files.push(search.name_of(&file.path));
        }
    }
    search.add_neighbours()?;

    let data = find_data_files(&search.files, &other_paths, &search.top_folder, setup)?;
    let test_files: Vec<TestFile> = search.files.into_iter().map(|(_, file)| file).collect();
    let tests = UnitTests {
        libraries: support.find_libraries(&test_files, &language.commands)?,
        language,
        support,
        wanted_files: search.wanted_files,
        all: TestSet {
            files: test_files,
            data,
        },
        public: None,
    };
    Ok(FoundTests {
        tests,
        named_files,
        undecided_neighbours: search.undecided_neighbours,
    })
}

/// A file that `tests` names, by itself or by a folder that holds it.
struct ListedFile {
    path: PathBuf,
    /// This is empty unless the file could be one of tests.
    text: String,
    is_named: bool,
}

impl ListedFile {
    fn is_for(&self, support: &dyn TestSupport) -> bool {
        let name = files::name_of(&self.path);
        if self.is_named {
            support.can_read(&name, &self.text)
        } else {
            support.is_found_in_folder(&name, &self.text)
        }
    }
}

fn list_files(setup: &ProblemSetup) -> Result<Vec<ListedFile>> {
    let mut listed = Vec::new();
    for path in setup.settings.test_paths() {
        ensure!(
            path.exists(),
            "cannot find {}; correct its name",
            path.display()
        );
        // The file's own name counts even if it is a link.
        let mut place = files::folder_of(&path)
            .canonicalize()?
            .join(files::name_of(&path));
        if path.is_dir() {
            place = path.canonicalize()?;
        }
        if place.join(PROJECT_TESTS).is_dir() {
            place.push(PROJECT_TESTS);
        }
        let tree = Tree::read(&place, MAX_FILES)?;
        for NamedFile {
            path: file_path, ..
        } in tree.files.into_iter().chain(tree.links)
        {
            let size = file_path
                .metadata()
                .map_or(u64::MAX, |metadata| metadata.len());
            let is_small = file_path.is_file() && size <= MAX_FILE_BYTES as u64;
            ensure!(
                is_small || path.is_dir(),
                "{} is larger than 4 MiB; name a file of data under `provide`",
                path.display()
            );
            listed.push(ListedFile {
                text: if is_small {
                    files::read_document(&file_path).unwrap_or_default()
                } else {
                    String::new()
                },
                path: file_path,
                is_named: !path.is_dir(),
            });
        }
    }
    Ok(listed)
}

fn language_of<'a>(
    listed: &'a [ListedFile],
    setup: &ProblemSetup,
) -> Option<(Arc<Language>, &'static dyn TestSupport, &'a ListedFile)> {
    listed.iter().find_map(|file| {
        setup.languages.all().iter().find_map(|language| {
            let support = language
                .test_support()
                .filter(|support| file.is_for(*support))?;
            Some((language.clone(), support, file))
        })
    })
}

fn project_around(folder: &Path) -> Option<PathBuf> {
    let tests_folder = folder
        .ancestors()
        .take(2)
        .find(|outer| outer.ends_with(PROJECT_TESTS))?;
    Some(tests_folder.parent()?.parent()?.to_owned())
}

struct Search<'a> {
    setup: &'a ProblemSetup,
    support: &'static dyn TestSupport,
    /// The teacher's files are named from this folder.
    top_folder: PathBuf,
    files: Vec<(PathBuf, TestFile)>,
    wanted_files: Vec<String>,
    undecided_neighbours: Vec<String>,
}

impl Search<'_> {
    fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.top_folder) {
            Ok(below_top) => below_top.to_string_lossy().into_owned(),
            Err(_) => files::name_of(path),
        }
    }

    /// Returns whether tests are to be looked for in the file.
    fn add_listed(&mut self, listed: &ListedFile) -> Result<bool> {
        let name = self.name_of(&listed.path);
        if let Some((other_path, _)) = self.files.iter().find(|(_, file)| file.name == name) {
            if *other_path == listed.path {
                return Ok(false);
            }
            bail!("two files of tests are named {name}; rename one");
        }
        let mut file = TestFile {
            has_tests: !self.support.companion_names().contains(&base_name(&name)),
            name,
            text: listed.text.clone(),
        };
        if self.setup.settings.run_disabled_tests {
            file.text = self.support.enable_all(&file.text);
        }
        if let Some(documents) = self.support.only_documents(&file, &|_| true) {
            file.text = documents;
        }
        let has_tests = file.has_tests;
        self.files.push((listed.path.clone(), file));
        Ok(has_tests)
    }

    /// `self.files` is also the queue of files whose neighbours are still to be found.
    fn add_neighbours(&mut self) -> Result<()> {
        let mut next_index = 0;
        while let Some((path, file)) = self.files.get(next_index).cloned() {
            next_index += 1;
            let code = self.support.code(&file);
            if code.text == file.text {
                self.add_companions(&path)?;
            }
            let folders = [
                files::folder_of(&path),
                &self.support.import_root(&path, &file.text),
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
                // A package that is not one of tests is the student's.
                let is_students = name.starts_with("__") && !self.is_among_tests(&companion);
                if companion.is_file() && !is_students {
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
    fn is_among_tests(&self, path: &Path) -> bool {
        let name = self.name_of(path).to_lowercase();
        name.split('/')
            .rev()
            .skip(1)
            .any(|folder| matches!(folder, "test" | "tests"))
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
        let is_code_of_tests = self.files.iter().any(|(known_path, file)| {
            known_path == path && self.support.code(file).text == file.text
        });
        if is_provided || is_code_of_tests {
            return Ok(());
        }

        let helper = TestFile {
            name: file_name,
            text: files::read_document(path)?,
            has_tests: false,
        };
        let code = self.support.code(&helper);
        let uses_framework = code.outline().imports.iter().any(|import| {
            ["pytest", "unittest", "org.junit", "junit"]
                .iter()
                .any(|name| import.starts_with(name))
        });
        let is_test_code = uses_framework || helper.name.to_lowercase().starts_with("test");
        let is_package_of_students = helper.name.starts_with("__") && !self.is_among_tests(path);
        let is_not_submitted = self.setup.settings.is_given("submit") && !is_package_of_students;
        if self.is_written_by_students(path, &used_name) {
            self.wanted_files.push(used_name);
        } else if self.is_among_tests(path) || is_test_code || is_not_submitted {
            self.add_helper(path)?;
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
