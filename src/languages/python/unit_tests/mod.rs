//! Runs a teacher's tests with pytest, unittest or doctest.
//!
//! `framework.rs` tells which of the three reads a file, and `layout.rs` puts the student's files
//! where the tests look for them. The runner is the harness, from `harness/start_tests.py` on.

mod doctests;
mod framework;
mod layout;
mod members;

use std::path::{Path, PathBuf};
use std::time::Duration;

use framework::Framework;

use super::imports::is_named_as_tests;
use super::language::{COURSE_PACKAGES, Python};
use crate::files;
use crate::languages::commands::Commands;
use crate::languages::support::Source;
use crate::languages::unit_tests::members::Grammar;
use crate::languages::unit_tests::{Arrangement, TestFile, TestSupport, TestedFiles};
use crate::text::{base_name, split_extension};

/// The packages that tests commonly import, besides those that courses give to students.
#[rustfmt::skip]
const TESTING_PACKAGES: &[&str] = &[
    "freezegun", "gradescope_utils", "hypothesis", "mock", "nose", "parameterized", "pexpect",
    "pytest", "timeout_decorator",
];

pub struct PythonTests;

impl TestSupport for PythonTests {
    fn can_read(&self, name: &str, text: &str) -> bool {
        name.ends_with(".py") || doctests::is_text_with_examples(name, text)
    }

    fn is_found_in_folder(&self, name: &str, text: &str) -> bool {
        is_named_as_tests(name) && self.can_read(name, text)
    }

    /// Tests in a package, or in a folder such as `tests`, import from the folder above it.
    fn import_root(&self, path: &Path, _text: &str) -> PathBuf {
        let mut folder = files::folder_of(path);
        while is_folder_of_tests(folder) || folder.join("__init__.py").is_file() {
            let Some(parent) = folder.parent() else { break };
            folder = parent;
        }
        folder.to_owned()
    }

    fn companion_names(&self) -> &'static [&'static str] {
        &["conftest.py", "__init__.py", "pytest.ini"]
    }

    fn possible_dependencies(&self, code: &Source) -> Vec<String> {
        let mut paths = Vec::new();
        for module in &code.outline().imports {
            let path = module.replace('.', "/");
            paths.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
        }
        paths
    }

    fn install_command(&self, absent_file: &str) -> Option<String> {
        let package = absent_file.split(['/', '.']).next()?;
        let is_library = TESTING_PACKAGES.contains(&package)
            || COURSE_PACKAGES.contains(&package)
            || package.starts_with("pytest_");
        is_library.then(|| format!("python3 -m pip install {}", package.replace('_', "-")))
    }

    fn grammar(&self) -> &'static Grammar {
        &members::GRAMMAR
    }

    fn code(&self, file: &TestFile) -> Source {
        let text = if framework::has_only_doctests(file) {
            doctests::code_of_examples(file)
        } else if file.name.ends_with(".py") {
            file.text.clone()
        } else {
            String::new()
        };
        Source::new(file.name.clone(), text, Some(&Python))
    }

    fn enable_all(&self, text: &str) -> String {
        members::without_skip_marks(text)
    }

    fn only_documents(&self, file: &TestFile, is_kept: &dyn Fn(&[&str]) -> bool) -> Option<String> {
        framework::has_only_doctests(file).then(|| doctests::only_docstrings(file, is_kept))
    }

    fn start_up_time(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn name_in_root(&self, file: &TestFile) -> String {
        // The teacher's copy of a module must not take the place of the student's.
        if framework::has_only_doctests(file) {
            format!("{}.doctest", file.name)
        } else {
            file.name.clone()
        }
    }

    fn arrange(&self, files: &TestedFiles, _commands: &Commands) -> Arrangement {
        let mut imports = Vec::new();
        for file in files.test_files {
            imports.extend(self.code(file).outline().imports.iter().cloned());
        }
        let has_conftest = files
            .test_files
            .iter()
            .any(|file| base_name(&file.name) == "conftest.py");
        let mut frameworks = Vec::new();
        for file in files.test_files.iter().filter(|file| file.has_tests) {
            frameworks.push((file, Framework::for_file(file, has_conftest)));
        }
        layout::arrange(files, &imports, &frameworks)
    }
}

fn is_folder_of_tests(folder: &Path) -> bool {
    let name = files::name_of(folder).to_lowercase();
    matches!(split_extension(&name).0, "test" | "tests")
}
