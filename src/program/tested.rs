//! Makes the program in which the teacher's unit tests run on a student's code.
//!
//! The program starts in a *runner* of fleetgrade's, which counts as its driver. The language says
//! how the files are laid out. The teacher's all go into one folder, the *root*.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use super::construct::{make_program, usable_files};
use super::recipe::{Driver, TestRunner};
use super::survey::SurveyedFile;
use super::tests_recipe::UnitTests;
use super::value::Program;
use crate::languages::{Language, Languages, Source, TestFile, TestedFiles};
use crate::text::base_name;
use crate::tree::NamedFile;

/// The teacher's tests, with all that goes beside them.
pub struct TestBench<'a> {
    tests: &'a UnitTests,
    provided_files: Vec<SurveyedFile>,
    data_files: Vec<SurveyedFile>,
    /// The code that runs in each file of the tests.
    pub(super) code: Vec<Source>,
}

impl<'a> TestBench<'a> {
    pub fn new(
        tests: &'a UnitTests,
        provided: &[NamedFile],
        languages: &Languages,
    ) -> Result<Self> {
        let code = tests.all.files.iter().map(|file| tests.support.code(file));
        Ok(Self {
            tests,
            provided_files: SurveyedFile::read_teachers(provided, languages)?,
            data_files: SurveyedFile::read_teachers(&tests.all.data, languages)?,
            code: code.collect(),
        })
    }

    /// The program with no student's code, which can only list the tests.
    pub fn program_for_listing(&self) -> Program {
        self.assemble(None, &[])
    }

    /// Whether a student's file is their copy of a file of tests, as from a kit.
    pub(super) fn has_original_of(&self, file: &SurveyedFile) -> bool {
        self.tests.all.files.iter().any(|original| {
            let name = self.tests.support.name_in_root(original);
            base_name(&name) == file.source.base_name()
        })
    }

    pub(super) fn assemble(&self, main: Option<&SurveyedFile>, files: &[&SurveyedFile]) -> Program {
        let mut language = Language::clone(&self.tests.language);
        let class_path = &mut language.commands.class_path;
        class_path.extend_from_slice(&self.tests.libraries);
        let language = Arc::new(language);

        let submitted_files = main.map_or_else(Vec::new, |file| usable_files(file, files));
        let tested_files = TestedFiles {
            student_main: main.map(|file| &file.source),
            student_files: submitted_files.iter().map(|file| &file.source).collect(),
            provided_files: self
                .provided_files
                .iter()
                .map(|file| &file.source)
                .collect(),
            test_files: &self.tests.all.files,
            wanted_files: &self.tests.wanted_files,
        };
        let arrangement = self
            .tests
            .support
            .arrange(&tested_files, &language.commands);
        let root = &arrangement.root;

        let mut all_files = Vec::new();
        for (name, text) in arrangement.runner_files {
            all_files.push(SurveyedFile::generated(
                &format!("{root}{name}"),
                text,
                &language,
            ));
        }
        all_files.extend(self.teacher_files(root, &language));
        let mut main_index = 0;
        for (file, new_source) in submitted_files.iter().zip(arrangement.student_files) {
            let Some(source) = new_source else { continue };
            let is_main = main.is_some_and(|chosen| chosen.source.name == file.source.name);
            let is_taken = all_files
                .iter()
                .any(|other| other.source.name == source.name);
            if is_main {
                main_index = all_files.len();
            }
            if is_main || !is_taken {
                all_files.push(file.with_source(source));
            }
        }

        let file_list: Vec<&SurveyedFile> = all_files.iter().collect();
        let (runner, student_main) = (&all_files[0], &all_files[main_index]);
        let mut program = make_program(
            runner,
            student_main,
            &file_list,
            language,
            arrangement.plan,
            root,
        );
        program.driver = Some(self.describe_runner(root, &submitted_files));
        program
    }

    fn teacher_files(&self, root: &str, language: &Arc<Language>) -> Vec<SurveyedFile> {
        let mut files = Vec::new();
        for (file, code) in self.tests.all.files.iter().zip(&self.code) {
            let name = self.scratch_name(root, file);
            let mut copy = SurveyedFile::generated(&name, file.text.clone(), language);
            // A file that is code as it stands can be searched for what the student must leave alone.
            if self.tests.support.is_code(file) {
                copy.source = code.with_name(name);
            }
            files.push(copy);
        }
        for file in self.provided_files.iter().chain(&self.data_files) {
            files.push(file.with_name(format!("{root}{}", file.source.name)));
        }
        files
    }

    fn scratch_name(&self, root: &str, file: &TestFile) -> String {
        format!("{root}{}", self.tests.support.name_in_root(file))
    }

    fn describe_runner(&self, root: &str, submitted_files: &[&SurveyedFile]) -> Driver {
        let mut mentions = BTreeSet::new();
        for code in &self.code {
            mentions.extend(code.outline().mentioned_names.iter().cloned());
        }
        Driver {
            evaluates_calls: false,
            file: None,
            has_harness: self.tests.language.support.harness_name().is_some(),
            is_known_to_work: true,
            mentions,
            runner: Some(TestRunner {
                changes_for_public_tests: self.changes_for_public_tests(root),
                contested_helper: self.find_contested_helper(submitted_files),
            }),
        }
    }

    fn find_contested_helper(&self, submitted_files: &[&SurveyedFile]) -> Option<String> {
        let is_contested = |helper: &&TestFile| {
            self.tests.guessed_helpers.contains(&helper.name)
                && submitted_files.iter().any(|file| {
                    let has_same_words = file
                        .source
                        .text
                        .split_whitespace()
                        .eq(helper.text.split_whitespace());
                    file.source.base_name() == base_name(&helper.name) && !has_same_words
                })
        };
        let helper = self.tests.all.files.iter().find(is_contested)?;
        Some(helper.name.clone())
    }

    fn changes_for_public_tests(&self, root: &str) -> BTreeMap<String, Option<String>> {
        let mut changes = BTreeMap::new();
        let Some(public) = &self.tests.public else {
            return changes;
        };
        for file in &self.tests.all.files {
            let copy = public.files.iter().find(|copy| copy.name == file.name);
            if copy.is_none_or(|kept| kept.text != file.text) {
                changes.insert(
                    self.scratch_name(root, file),
                    copy.map(|kept| kept.text.clone()),
                );
            }
        }
        for file in &self.tests.all.data {
            if !public.data.contains(file) {
                changes.insert(format!("{root}{}", file.name), None);
            }
        }
        changes
    }
}

impl Program {
    /// The same program without the hidden tests, or `None` if that would change nothing.
    pub fn without_hidden_tests(&self) -> Option<Self> {
        let changes = &self.runner()?.changes_for_public_tests;
        if changes.is_empty() {
            return None;
        }
        let mut program = self.clone();
        for (name, new_text) in changes {
            // The student's own code may need a helper that only hidden tests name.
            let is_needed = self.plan.attempts[0].sources.contains(name);
            if let Some(text) = new_text {
                program = program.with_source(name, text.clone());
            } else if !is_needed {
                program.files.retain(|file| file.name != *name);
                program.run_folder.files.retain(|_, source| source != name);
            }
        }
        Some(program)
    }
}
