//! Answers questions about the student's code in a program.
//!
//! Only the student's files that the program really uses count, so drafts are left out. So is the
//! teacher's *driver*, which is code that starts the program and calls the student's functions.
//! With a driver, `Program::main` is the driver, and `student_main` is the student's main file.
//! Without a driver, the two are the same file.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use super::program_file::ProgramFile;
use super::value::Program;
use crate::files;
use crate::languages::{
    Author, Definition, Exception, Outline, Python, Question, Reader, folder_part,
};
use crate::text::{base_name, split_extension};
use crate::tree::NamedFile;

const C_AND_CPP_ENDINGS: [&str; 4] = [".c", ".cc", ".cpp", ".cxx"];

impl Program {
    /// The functions and types that the student's main file offers to other files.
    pub fn main_definitions(&self) -> Vec<Definition> {
        if let Some(file) = self.file_named(&self.student_main)
            && let Some(dialect) = file.language_support.and_then(|support| support.dialect())
            && let Some(text) = file.text()
        {
            return dialect.definitions(&text);
        }
        Vec::new()
    }

    /// The readers of the program's languages. Only a project with its own build can have several.
    pub fn readers(&self) -> Vec<&'static Reader> {
        let mut supports = vec![self.language.support];
        if self.run_folder.is_build_output {
            supports.extend(
                self.compiled_files()
                    .filter_map(|file| file.language_support),
            );
        }
        let mut readers: Vec<&Reader> = supports
            .iter()
            .filter_map(|support| support.reader())
            .collect();
        readers.sort_by_key(|reader| reader.compilers);
        readers.dedup_by_key(|reader| reader.compilers);
        // A jar is in Java, but has no source.
        let has_source = self
            .compiled_files()
            .any(|file| file.language_support.is_some());
        readers.retain(|_| has_source);
        readers
    }

    /// What a reader is asked, to find these `names` in the student's code. The teacher's code may
    /// call the `called_names`.
    pub fn question(&self, names: &BTreeSet<String>, called_names: &BTreeSet<String>) -> Question {
        let has_driver = self.driver.is_some();
        let mut files = BTreeMap::new();
        for file in &self.files {
            // All of the file that starts a program runs, even if other problems import it.
            let starts_program = !has_driver && file.name == self.student_main;
            let author = if file.is_teachers {
                Author::Teacher
            } else if file.is_shared && !starts_program {
                Author::Shared
            } else {
                Author::Student
            };
            files.insert(file.name.clone(), author);
        }
        // A stand-in is a file that fleetgrade writes, to be compiled in the place of a source.
        for stand_in in self
            .plan
            .attempts
            .iter()
            .flat_map(|attempt| attempt.stand_ins.values())
        {
            files.insert(stand_in.name.clone(), Author::Teacher);
        }
        Question {
            main: self.student_main.clone(),
            files,
            has_driver,
            runs_unit_tests: self.runs_unit_tests(),
            called_names: called_names.clone(),
            names: names.clone(),
        }
    }

    /// The student's name for a file of the scratch copy. A file that the build made has no other.
    pub fn submitted_name<'a>(&'a self, scratch_name: &'a str) -> &'a str {
        self.file_named(scratch_name)
            .map_or(scratch_name, |file| &file.submitted_name)
    }

    /// A hash of the student's code. The names of the files do not affect it.
    pub fn code_hash(&self) -> String {
        let student_files = self.used_student_files();
        let mut hashes: Vec<&String> = student_files.iter().map(|file| &file.hash).collect();
        hashes.sort();
        files::hash(hashes)
    }

    /// The student's files that the program uses, under the names that the student gave them.
    pub fn graded_files(&self) -> Vec<NamedFile> {
        self.used_student_files()
            .into_iter()
            .map(|file| NamedFile {
                name: file.submitted_name.clone(),
                path: file.path.clone(),
            })
            .collect()
    }

    /// Whether any of the student's files is written in Python 2.
    pub fn is_python_2(&self) -> bool {
        let names_and_texts = self.student_texts();
        names_and_texts
            .iter()
            .any(|(name, text)| name.ends_with(".py") && Python::is_version_2(text))
    }

    /// Returns a more exact kind for an exception, if the source code shows its cause.
    pub fn refine_exception(&self, exception: Exception) -> Exception {
        if exception != Exception::EndOfInput {
            return exception;
        }
        // The input seems to end early if one reader has buffered what another reader needs.
        let reader_count: usize = self
            .student_texts()
            .iter()
            .map(|(_, text)| self.language.support.count_stdin_readers(text))
            .sum();
        if reader_count > 1 {
            Exception::SecondReader
        } else {
            exception
        }
    }

    /// Whether the program may manage its own memory, as a C program does, and so could corrupt it.
    pub fn manages_own_memory(&self) -> bool {
        if self.language.support.diagnostic_checks().manages_own_memory {
            return true;
        }
        match self.language.name.as_str() {
            "binary" => true,
            // A submission with its own build, such as a makefile, has the language "project". Only
            // its files show what it is written in.
            "project" => self.used_student_files().into_iter().any(is_c_or_cpp),
            _ => false,
        }
    }

    /// The name and the text of each of the student's files. Unreadable files are left out.
    pub(super) fn student_texts(&self) -> Vec<(String, String)> {
        let mut names_and_texts = Vec::new();
        for file in self.used_student_files() {
            if let Some(text) = file.text() {
                names_and_texts.push((file.name.clone(), text));
            }
        }
        names_and_texts
    }

    fn used_student_files(&self) -> Vec<&ProgramFile> {
        let mut files = self.used_files();
        files.retain(|file| !file.is_teachers);
        files
    }

    /// The files that are compiled, followed by the headers and modules that those files lead to.
    fn used_files(&self) -> Vec<&ProgramFile> {
        let mut root_names: HashSet<&String> =
            self.compiled_files().map(|file| &file.name).collect();
        root_names.extend([&self.main, &self.student_main]);
        let (mut used_files, mut other_files): (Vec<&ProgramFile>, Vec<&ProgramFile>) = self
            .files
            .iter()
            .partition(|file| root_names.contains(&file.name));

        // Only a file in a known language can be a header or a module.
        other_files.retain(|file| file.language_support.is_some());
        if other_files.is_empty() {
            return used_files;
        }

        // If several folders have a `util.h`, the loop below takes only the first such file. So the
        // files that are nearest to the main file must come first.
        let main_folder = folder_part(&self.student_main);
        other_files.sort_by_key(|file| {
            let is_outside_main_folder = !file.name.starts_with(main_folder);
            let depth = file.name.matches('/').count();
            (is_outside_main_folder, depth)
        });

        let mut files_to_scan = VecDeque::from(used_files.clone());
        while let Some(scanned_file) = files_to_scan.pop_front() {
            let Some(outline) = read_outline(scanned_file) else {
                continue;
            };
            for &file in &other_files {
                if is_used_by(file, &outline) && !has_same_base_name(&used_files, file) {
                    used_files.push(file);
                    files_to_scan.push_back(file);
                }
            }
        }
        used_files
    }
}

/// Parses a file into an outline, which lists what the file defines and imports.
fn read_outline(file: &ProgramFile) -> Option<Outline> {
    let support = file.language_support?;
    Some(support.outline(&file.text()?))
}

pub(super) fn is_c_or_cpp(file: &ProgramFile) -> bool {
    C_AND_CPP_ENDINGS
        .iter()
        .any(|ending| file.name.ends_with(ending))
}

/// Whether any of `files` has the same name as `file`, not counting folders.
fn has_same_base_name(files: &[&ProgramFile], file: &ProgramFile) -> bool {
    let name = base_name(&file.name);
    files.iter().any(|listed| base_name(&listed.name) == name)
}

/// Whether the file that `outline` sums up includes `file`, or uses it as a module.
fn is_used_by(file: &ProgramFile, outline: &Outline) -> bool {
    let name = base_name(&file.name);
    let is_included = outline
        .imports
        .iter()
        .any(|import| base_name(import).eq_ignore_ascii_case(name));

    let (stem, _) = split_extension(name);
    // A module in a package is imported with the package's name, as in `import util.sums`.
    let package = base_name(folder_part(&file.name).trim_end_matches('/'));
    let is_module = file.language_support.is_some_and(|support| {
        support.is_used_as_module(stem, outline)
            || support.is_used_as_module(&format!("{package}.{stem}"), outline)
    });

    is_included || is_module
}
