//! The trait of a language whose test frameworks fleetgrade runs itself.
//!
//! Tests run in a *runner*, which is code of ours that starts the framework on a single test. The
//! teacher's files keep the names that they have below their own top folder. They are put into the
//! *root*, which is the folder of a submission from which the tests see the student's code.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::members::Grammar;
use crate::files;
use crate::languages::commands::Commands;
use crate::languages::plan::Plan;
use crate::languages::support::Source;

/// A file of the teacher's test code.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TestFile {
    pub name: String,
    pub text: String,
    /// Whether tests are looked for in it. Any other file is a helper that the tests use.
    pub has_tests: bool,
}

pub struct Library {
    pub name: String,
    pub install_command: String,
    /// Whether tests often use it, so that no student is likely to be writing a module of its name.
    pub is_well_known: bool,
}

/// Whether a folder has a name such as `tests`.
pub fn is_folder_of_tests(folder: &Path) -> bool {
    matches!(
        files::name_of(folder).to_lowercase().as_str(),
        "test" | "tests"
    )
}

pub trait TestSupport: Sync {
    // Finding the teacher's files.

    /// Whether this language's frameworks can read a file that the teacher names.
    fn can_read(&self, name: &str, text: &str) -> bool;

    /// Whether a file in a folder of tests is one that the framework would run.
    fn is_found_in_folder(&self, name: &str, text: &str) -> bool;

    /// Whether the code of a file beside the tests shows that it is no student's to write.
    fn is_test_code(&self, file: &TestFile) -> bool;

    /// The folder from which the imports of the file at `path` start.
    fn import_root(&self, path: &Path, text: &str) -> PathBuf;

    /// The files that the framework reads by itself, if they lie beside the tests or above them.
    fn companion_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the framework would read such a file, if the teacher has it.
    fn is_read_as_companion(&self, _name: &str, _text: &str) -> bool {
        true
    }

    /// Whether a file such as `__init__.py` belongs to whoever wrote the rest of its folder.
    fn stands_for_its_folder(&self, _name: &str) -> bool {
        false
    }

    /// The files that `code` may use. Each path starts from its folder or from its import root.
    fn possible_dependencies(&self, code: &Source) -> Vec<String>;

    /// The jars that the tests need and `commands` lack. It fails if one is not installed.
    fn find_libraries(&self, _files: &[TestFile], _commands: &Commands) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// The library that an absent file such as `numpy.py` may stand for.
    fn library_for(&self, _absent_file: &str) -> Option<Library> {
        None
    }

    // Reading them.

    fn grammar(&self) -> &'static Grammar;

    /// The code that runs when the file's tests do.
    fn code(&self, file: &TestFile) -> Source;

    /// Whether the file runs as it stands, which doctests do not.
    fn is_code(&self, file: &TestFile) -> bool {
        self.code(file).text == file.text
    }

    /// The text without the marks that disable single tests.
    fn enable_all(&self, text: &str) -> String;

    /// If the tests are documents and not code, this is the file with nothing but the tests that
    /// `is_kept` accepts. It gets the path of each, such as `["Stack", "push"]`.
    fn only_documents(
        &self,
        _file: &TestFile,
        _is_kept: &dyn Fn(&[&str]) -> bool,
    ) -> Option<String> {
        None
    }

    // Running them.

    /// The CPU time that a test gets beyond its limit, for the framework to start in.
    fn start_up_time(&self) -> Duration;

    /// The name that a file of tests has below the root.
    fn name_in_root(&self, file: &TestFile) -> String {
        file.name.clone()
    }

    fn arrange(&self, files: &TestedFiles, commands: &Commands) -> Arrangement;
}

/// The files from which one program is made.
pub struct TestedFiles<'a> {
    /// This is `None` if the tests are only to be listed.
    pub student_main: Option<&'a Source>,
    /// These include the main file.
    pub student_files: Vec<&'a Source>,
    pub provided_files: Vec<&'a Source>,
    pub test_files: &'a [TestFile],
    /// The files that the tests expect of a student, such as `calc.py`.
    pub wanted_files: &'a [String],
}

/// How the files of one program are laid out and built.
pub struct Arrangement {
    /// This is empty or ends in a `/`.
    pub root: String,
    /// Each of the student's files as it is built, in the order given. `None` leaves a file out.
    pub student_files: Vec<Option<Source>>,
    /// The name below the root and the text of each file of the runner. The first is its main file.
    pub runner_files: Vec<(&'static str, String)>,
    pub plan: Plan,
}
