//! Finds the teacher's unit tests, with all the files that go with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::setup::ProblemSetup;
use super::test_data::DataSearch;
use super::test_neighbours::Search;
use crate::languages::{Language, TestFile, TestSupport};
use crate::log::Log;
use crate::program::{TestSet, UnitTests};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

const MAX_FILES: usize = 1000;
const MAX_FILE_BYTES: u64 = 4 * files::MIB;
/// Maven and Gradle keep a project's tests here.
const PROJECT_TESTS: &str = "src/test";

pub struct FoundTests {
    /// Its wanted files are only those that are known so far, and it has no public copy yet.
    pub tests: UnitTests,
    /// The neighbours that may be the teacher's or the student's. They are not among the tests.
    pub undecided_neighbours: Vec<String>,
}

pub fn find_tests(setup: &ProblemSetup, log: &dyn Log) -> Result<FoundTests> {
    let origin = setup.settings.describe_origin("tests");
    let listed = list_files(setup).with_context(|| format!("{origin}: in `tests`"))?;
    let (language, support) = language_of(&listed, setup).with_context(|| {
        format!(
            "{} has no tests for pytest, unittest, doctest or JUnit; name a file such as \
             test_calc.py, or set `test-command` for another framework",
            text::list(setup.settings.tests.as_slice())
        )
    })?;
    let (with_tests, others): (Vec<_>, Vec<_>) =
        listed.iter().partition(|file| file.is_for(support));
    let mut search = Search::new(setup, support, top_folder(&with_tests, support));
    for file in with_tests {
        search.add_listed(&file.path, &file.text)?;
    }
    search.add_neighbours()?;

    let mut data_search = DataSearch::new(&search);
    for file in others {
        if file.is_named() || search.is_among_tests(&file.path) {
            data_search.add(&file.path);
        }
    }
    data_search.add_quoted()?;
    data_search.warn_of_files_left_out(log);
    let data = data_search.into_files();

    let test_files: Vec<TestFile> = search.files.into_iter().map(|(_, file)| file).collect();
    let tests = UnitTests {
        libraries: support.find_libraries(&test_files, &language.commands)?,
        language,
        support,
        wanted_files: search.wanted_files,
        guessed_helpers: search.guessed_helpers,
        all: TestSet {
            files: test_files,
            data,
        },
        public: None,
    };
    Ok(FoundTests {
        tests,
        undecided_neighbours: search.undecided_neighbours,
    })
}

/// A file that `tests` names, by itself or by a folder that holds it.
struct ListedFile {
    path: PathBuf,
    /// This is empty unless the file could be one of tests.
    text: String,
    /// The folder that `tests` names, unless it names the file itself.
    named_folder: Option<PathBuf>,
}

impl ListedFile {
    fn is_named(&self) -> bool {
        self.named_folder.is_none()
    }

    fn is_for(&self, support: &dyn TestSupport) -> bool {
        let name = files::name_of(&self.path);
        if self.is_named() {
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
            let is_small = file_path.is_file() && size <= MAX_FILE_BYTES;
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
                named_folder: path.is_dir().then(|| place.clone()),
            });
        }
    }
    Ok(listed)
}

fn language_of(
    listed: &[ListedFile],
    setup: &ProblemSetup,
) -> Option<(Arc<Language>, &'static dyn TestSupport)> {
    listed.iter().find_map(|file| {
        setup.languages.all().iter().find_map(|language| {
            let support = language
                .test_support()
                .filter(|support| file.is_for(*support))?;
            Some((language.clone(), support))
        })
    })
}

/// The folder from which the teacher's files are named. It is the outermost that the tests import
/// from, or that `tests` names, around the first file.
fn top_folder(with_tests: &[&ListedFile], support: &dyn TestSupport) -> PathBuf {
    let mut roots = Vec::new();
    for file in with_tests {
        roots.push(support.import_root(&file.path, &file.text));
        if let Some(folder) = &file.named_folder {
            roots.push(support.import_root(&folder.join("any file"), ""));
        }
    }
    let first_root = roots.first().cloned().unwrap_or_default();
    roots.retain(|root| first_root.starts_with(root));
    let outermost = roots.into_iter().min().unwrap_or(first_root);
    project_around(&outermost).unwrap_or(outermost)
}

fn project_around(folder: &Path) -> Option<PathBuf> {
    let tests_folder = folder
        .ancestors()
        .take(2)
        .find(|outer| outer.ends_with(PROJECT_TESTS))?;
    Some(tests_folder.parent()?.parent()?.to_owned())
}
