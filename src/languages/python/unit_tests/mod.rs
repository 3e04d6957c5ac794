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

use framework::{Framework, has_test_functions, imports};

use super::imports::is_named_as_tests;
use super::language::{COURSE_PACKAGES, Python};
use crate::files;
use crate::languages::commands::Commands;
use crate::languages::support::Source;
use crate::languages::unit_tests::members::Grammar;
use crate::languages::unit_tests::{
    Arrangement, Library, TestFile, TestSupport, TestedFiles, is_folder_of_tests,
};
use crate::text::base_name;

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

    /// A solution may import a framework too, for tests of its own.
    fn is_test_code(&self, file: &TestFile) -> bool {
        let uses_framework = imports(file, "pytest") || imports(file, "unittest");
        uses_framework && !has_test_functions(file) && !file.text.contains("__main__")
    }

    /// Tests in a package, in a folder such as `tests`, or below pytest's own files import from the
    /// folder above.
    fn import_root(&self, path: &Path, _text: &str) -> PathBuf {
        let mut folder = files::folder_of(path);
        while let Some(parent) = folder.parent() {
            let is_inner = is_folder_of_tests(folder)
                || folder.join("__init__.py").is_file()
                || parent.join("conftest.py").is_file()
                || parent.join("pytest.ini").is_file();
            if !is_inner {
                break;
            }
            folder = parent;
        }
        folder.to_owned()
    }

    fn companion_names(&self) -> &'static [&'static str] {
        &[
            "conftest.py",
            "__init__.py",
            "pytest.ini",
            "pyproject.toml",
            "tox.ini",
            "setup.cfg",
        ]
    }

    /// Other tools keep their settings in the same files as pytest.
    fn is_read_as_companion(&self, name: &str, text: &str) -> bool {
        name.ends_with(".py") || text.contains("pytest]") || text.contains("[tool.pytest")
    }

    fn stands_for_its_folder(&self, name: &str) -> bool {
        base_name(name) == "__init__.py"
    }

    fn possible_dependencies(&self, code: &Source) -> Vec<String> {
        let mut paths = Vec::new();
        for module in &code.outline().imports {
            let path = module.replace('.', "/");
            paths.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
        }
        paths
    }

    fn library_for(&self, absent_file: &str) -> Option<Library> {
        let package = absent_file.split(['/', '.']).next()?;
        Some(Library {
            name: package.to_owned(),
            install_command: format!("python3 -m pip install {}", package.replace('_', "-")),
            is_well_known: TESTING_PACKAGES.contains(&package)
                || COURSE_PACKAGES.contains(&package)
                || package.starts_with("pytest_"),
        })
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
        let mut modules = Vec::new();
        for file in files.test_files {
            modules.extend(self.code(file).outline().imports.iter().cloned());
        }
        let needs_pytest = framework::needs_pytest(files.test_files);
        let mut frameworks = Vec::new();
        for file in files.test_files.iter().filter(|file| file.has_tests) {
            frameworks.push((file, Framework::for_file(file, needs_pytest)));
        }
        layout::arrange(files, &modules, &frameworks)
    }
}
