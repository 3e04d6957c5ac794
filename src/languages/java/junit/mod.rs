//! Runs a teacher's tests with JUnit 4 or 5.
//!
//! The student's classes are built as usual, with none of the tests, so no compiler's message can
//! quote one. `TestCompiler.java` then compiles the tests against those classes, and `TestRun.java`
//! runs one test. `jars.rs` finds the frameworks, and `layout.rs` picks the student's files.

mod jars;
mod layout;
mod members;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::language::Java;
use super::parsed_file::ParsedFile;
use crate::files;
use crate::languages::commands::Commands;
use crate::languages::support::Source;
use crate::languages::unit_tests::members::{Grammar, MemberKind};
use crate::languages::unit_tests::{Arrangement, TestFile, TestSupport, TestedFiles};

pub struct JavaTests;

impl TestSupport for JavaTests {
    fn can_read(&self, name: &str, _text: &str) -> bool {
        name.ends_with(".java")
    }

    /// A class that only inherits its tests is known by its name.
    fn is_found_in_folder(&self, name: &str, text: &str) -> bool {
        if !self.can_read(name, text) {
            return false;
        }
        let members = self.grammar().members(text);
        let has_test = members.iter().any(|member| member.kind == MemberKind::Test);
        (has_test && text.contains("junit"))
            || (name.ends_with("Test.java") && text.contains("extends"))
    }

    fn is_test_code(&self, file: &TestFile) -> bool {
        self.code(file).outline().is_test
    }

    fn import_root(&self, path: &Path, text: &str) -> PathBuf {
        let mut folder = files::folder_of(path);
        let prefix = ParsedFile::new(text).package_prefix();
        for part in prefix.split_terminator('.').rev() {
            if let Some(parent) = folder.parent().filter(|_| folder.ends_with(part)) {
                folder = parent;
            }
        }
        folder.to_owned()
    }

    fn possible_dependencies(&self, code: &Source) -> Vec<String> {
        let outline = code.outline();
        let mut class_names = Vec::from_iter(&outline.mentioned_names);
        class_names.retain(|name| name.starts_with(char::is_uppercase));
        // An import names a package, with or without one of its classes after it.
        let mut folders = vec![String::new()];
        for import in &outline.imports {
            let package = import
                .split('.')
                .take_while(|part| part.starts_with(char::is_lowercase));
            folders.push(package.map(|part| format!("{part}/")).collect());
        }
        folders.sort();
        folders.dedup();

        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(
                class_names
                    .iter()
                    .map(|name| format!("{folder}{name}.java")),
            );
        }
        paths
    }

    fn find_libraries(&self, files: &[TestFile], commands: &Commands) -> Result<Vec<PathBuf>> {
        let mut imports = Vec::new();
        for file in files {
            imports.extend(self.code(file).outline().imports.iter().cloned());
        }
        jars::find_missing(&imports, &commands.class_path)
    }

    fn grammar(&self) -> &'static Grammar {
        &members::GRAMMAR
    }

    fn code(&self, file: &TestFile) -> Source {
        Source::new(file.name.clone(), file.text.clone(), Some(&Java))
    }

    fn enable_all(&self, text: &str) -> String {
        members::without_disabling_marks(text)
    }

    fn start_up_time(&self) -> Duration {
        Duration::from_secs(3)
    }

    fn arrange(&self, files: &TestedFiles, commands: &Commands) -> Arrangement {
        let tests: Vec<Source> = files
            .test_files
            .iter()
            .map(|file| self.code(file))
            .collect();
        layout::arrange(files, &tests, commands)
    }
}
