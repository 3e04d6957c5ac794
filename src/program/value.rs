//! A `Program`: a set of files, with the language and the plan by which they are built and run.
//!
//! A program is built in a temporary *scratch copy* of its files, where some have new names. A
//! *driver* is code of the teacher's that starts the program and calls the student's functions.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::program_file::ProgramFile;
use super::recipe::{Driver, Streams, TestRunner};
use super::run_folder::RunFolder;
use crate::languages::{Checks, Header, Language, LinkedHelper, Plan, folder_part};
use crate::sandbox::interrupt;
use crate::{files, text};

/// If a program has only one file, that file gets this stem in the scratch copy. Equal programs
/// then have equal cache keys, whatever their students called them, and are built and run only
/// once.
pub(super) const LONE_FILE_STEM: &str = "handed_in";

/// A file name is cut to this many characters when it is put into a message.
pub(super) const MAX_SHOWN_NAME_LENGTH: usize = 200;

/// The serialised form is a cache key. It is equal for programs that are built and run in the same
/// way from the same content. Each file name here is the file's name in the scratch copy.
#[derive(Clone, Serialize)]
pub struct Program {
    pub language: Arc<Language>,
    pub(super) files: Vec<ProgramFile>,
    /// The folders to create even if they are empty, since a student's own build may expect them.
    pub(super) folders: BTreeSet<String>,
    /// The file that the program starts in. If there is a driver, this is the driver, or else the
    /// harness of ours that runs the driver.
    pub main: String,
    /// The student's main file. It is the same as `main` unless there is a driver.
    pub(super) student_main: String,
    /// How to build and run the program.
    pub plan: Plan,
    /// The files that the program finds around it when it runs.
    pub run_folder: RunFolder,
    /// The files that the program uses in place of standard input and output, if any.
    pub streams: Streams,
    pub driver: Option<Driver>,
    /// The student's files whose places the teacher's files take, as the student named them.
    #[serde(skip)]
    pub replaced_files: Vec<String>,
}

impl Program {
    /// The name that the student gave to their main file.
    pub fn submitted_main_name(&self) -> &str {
        match self.file_named(&self.student_main) {
            Some(file) => &file.submitted_name,
            None => &self.student_main,
        }
    }

    /// Whether the program starts in a runner of the teacher's unit tests.
    pub fn runs_unit_tests(&self) -> bool {
        self.runner().is_some()
    }

    pub fn runner(&self) -> Option<&TestRunner> {
        self.driver.as_ref()?.runner.as_ref()
    }

    /// Whether the scratch copy has a file of this name before the build.
    pub fn has_file(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }

    /// The names that the scratch copy has before the build.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    pub(super) fn file_named(&self, scratch_name: &str) -> Option<&ProgramFile> {
        self.files.iter().find(|file| file.name == scratch_name)
    }

    /// The files that are compiled. The plan may list several attempts at a build, and this goes by
    /// the first attempt.
    pub(super) fn compiled_files(&self) -> impl Iterator<Item = &ProgramFile> {
        let compiled_names: HashSet<&String> = self.plan.attempts[0].sources.iter().collect();
        self.files
            .iter()
            .filter(move |file| compiled_names.contains(&file.name))
    }

    /// The text of each compiled file that can be read.
    pub fn compiled_texts(&self) -> Vec<String> {
        self.compiled_files()
            .filter_map(ProgramFile::text)
            .collect()
    }

    /// The names that the student gave to the compiled files.
    pub(super) fn compiled_submitted_names(&self) -> impl Iterator<Item = &str> {
        self.compiled_files()
            .map(|file| file.submitted_name.as_str())
    }

    /// A hash of the code that is built. It is equal for copies of one program that lie in
    /// different folders of a submission.
    pub(super) fn built_code_hash(&self) -> String {
        let main_folder = folder_part(&self.student_main);
        let nearby_headers = self
            .files
            .iter()
            .filter(|file| file.is_in_language(&Header) && file.name.starts_with(main_folder));
        let distinct_hashes: BTreeSet<&String> = self
            .compiled_files()
            .chain(nearby_headers)
            .map(|file| &file.hash)
            .collect();

        // Two programs can have the same files but start in different ones. To tell them apart,
        // the main file's hash is put first, although it is among the distinct hashes too.
        let mut hashes = Vec::new();
        if self.depends_on_choice_of_main() {
            for file in &self.files {
                if file.name == self.student_main {
                    hashes.push(&file.hash);
                }
            }
        }
        hashes.extend(distinct_hashes);
        files::hash(hashes)
    }

    /// Whether it matters which of the student's files is called their main file.
    ///
    /// It normally does, since the program starts there. It does not matter if the student's code
    /// is linked with a driver. The driver then starts the program, whether we call `stack.c` or
    /// `stack.h` the student's main file.
    fn depends_on_choice_of_main(&self) -> bool {
        // Unit tests find each file by its name, whichever is called the main one.
        if self.runs_unit_tests() {
            return false;
        }
        // Only an interpreter can start a program in any of its files.
        let is_interpreted = self.language.support.can_run_any_file();
        let compiles_student_code = self.compiled_files().any(|file| !file.is_teachers);
        let is_linked_with_driver =
            self.driver.is_some() && compiles_student_code && !is_interpreted;
        !is_linked_with_driver
    }

    /// The student's files of code, each as the student's name for it and its content in UTF-8. The
    /// main file comes first, and then the other compiled files. Unreadable files are left out.
    pub fn student_sources(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        let compiled_names: HashSet<&str> = self.compiled_submitted_names().collect();
        let mut code_files: Vec<&ProgramFile> = self
            .files
            .iter()
            .filter(|file| file.is_student_code())
            .collect();
        code_files.sort_by_key(|file| {
            let is_main = file.name == self.student_main;
            let is_compiled = compiled_names.contains(file.submitted_name.as_str());
            (Reverse(is_main), Reverse(is_compiled))
        });

        code_files.into_iter().filter_map(|file| {
            let content = file.read_as_text().ok()?;
            Some((file.submitted_name.clone(), content))
        })
    }

    /// The text of every file in the program's language, including the teacher's files. The driver
    /// comes first, or else the student's main file.
    pub fn source_texts(&self) -> Vec<String> {
        let mut source_files: Vec<&ProgramFile> = self
            .files
            .iter()
            .filter(|file| file.is_in_language(self.language.support))
            .collect();
        let driver_name = self.driver.as_ref().and_then(|driver| driver.file.as_ref());
        let first_name = driver_name.unwrap_or(&self.student_main);
        source_files.sort_by_key(|file| Reverse(file.name == *first_name));
        source_files
            .into_iter()
            .map(|file| file.text().unwrap_or_default())
            .collect()
    }

    /// The text of the student's main file, as it is compiled.
    pub fn main_source(&self) -> Result<String> {
        let main_file = self
            .file_named(&self.student_main)
            .context("the program has no main file")?;
        Ok(String::from_utf8_lossy(&main_file.content()?).into_owned())
    }

    /// A copy of the program in which the student's main file has another text.
    pub fn with_main_source(&self, text: String) -> Self {
        self.with_source(&self.student_main, text)
    }

    /// A copy of the program in which the named file has another text.
    pub fn with_source(&self, scratch_name: &str, text: String) -> Self {
        let mut program = self.clone();
        if let Some(file) = program
            .files
            .iter_mut()
            .find(|file| file.name == scratch_name)
        {
            file.edited_text = Some(text);
        }
        program
    }

    /// A copy of the program that is built with checks, such as sanitizers, which show where it
    /// goes wrong.
    pub fn with_checks(&self, checks: &Checks) -> Self {
        let mut program = self.with_flags(&checks.flags);
        // The checks may need a source file of their own to be compiled into the program.
        let Some((extra_name, extra_text)) = checks.extra_source_file else {
            return program;
        };

        for attempt in &mut program.plan.attempts {
            attempt.sources.push(extra_name.to_owned());
        }
        program.files.push(ProgramFile {
            name: extra_name.to_owned(),
            edited_text: Some(extra_text.to_owned()),
            // This keeps the file from being taken for the student's code.
            is_teachers: true,
            // The other fields describe an original on disk. That is never read for a file whose
            // text is in `edited_text`, so it does not matter which file they are copied from.
            ..self.files[0].clone()
        });
        program
    }

    /// A copy of the program that is linked with a helper, which is compiled once for a whole class.
    pub fn with_linked_helper(&self, helper: LinkedHelper) -> Self {
        let mut program = self.clone();
        for attempt in &mut program.plan.attempts {
            attempt.sources.push(LinkedHelper::OBJECT_NAME.to_owned());
        }
        program.plan.linked_helper = Some(helper);
        program
    }

    /// A copy of the program that is built with more flags.
    pub fn with_flags(&self, flags: &[&str]) -> Self {
        let mut program = self.clone();
        for attempt in &mut program.plan.attempts {
            attempt
                .flags
                .extend(flags.iter().map(|&flag| flag.to_owned()));
        }
        // The leading includes are the `#include` lines at the top of the main file. Their headers
        // are normally precompiled, but a precompiled header works only with the usual flags.
        if !flags.is_empty() {
            program.plan.leading_includes.clear();
        }
        program
    }

    /// Rewrites a compiler's or a crash's message, so that it uses the student's name for the
    /// program's only file. For example, `handed_in.c:4` becomes `sum.c:4`.
    pub fn restore_file_name(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for file in &self.files {
            message = file.with_cells_for_lines(message);
        }
        let is_lone_file = self.main.starts_with(LONE_FILE_STEM);
        if !is_lone_file {
            return message;
        }
        let submitted_name = text::one_line(self.submitted_main_name(), MAX_SHOWN_NAME_LENGTH);
        message.replace(&self.main, &submitted_name)
    }

    /// Writes the scratch copy into a folder.
    pub fn copy_to(&self, scratch_folder: &Path) -> Result<()> {
        for folder_name in self.folders.iter().filter(|name| !name.is_empty()) {
            let folder = files::join_inside(scratch_folder, folder_name)?;
            fs::create_dir_all(folder).context("cannot write a scratch copy")?;
        }
        for file in &self.files {
            interrupt::check()?;
            file.copy_to(scratch_folder)?;
        }
        for attempt in &self.plan.attempts {
            for stand_in in attempt.stand_ins.values() {
                let path = files::join_inside(scratch_folder, &stand_in.name)?;
                fs::write(path, &stand_in.text).context("cannot write a scratch copy")?;
            }
        }
        Ok(())
    }
}
