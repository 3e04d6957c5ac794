//! The trait that each language implements, and the source files that it works on.
//!
//! A *driver* is code of the teacher's that starts the program and calls the student's functions.
//! The *scratch copy* is the temporary copy of a submission in which its program is built.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

use super::checks::Checks;
use super::commands::Commands;
use super::dialect::Dialect;
use super::error_phrases::ErrorPhrases;
use super::escapes::Escapes;
use super::installation::Installation;
use super::obstacle::Obstacle;
use super::outline::Outline;
use super::plan::{Attempt, Plan};
use super::reader::Reader;
use super::tampering::TamperingSign;
use super::tracing::OutputTracer;
use super::warm::{BuildServer, WarmStart, WarmTests};
use crate::text;

/// Everything that fleetgrade must know about one language. Most methods have a default, which
/// suits a language that lacks the feature.
pub trait LanguageSupport: Sync {
    fn name(&self) -> &'static str;

    /// Parses a source file, and sums up what it defines and uses.
    fn outline(&self, text: &str) -> Outline;

    /// Works out how to build the program that starts in `main`, given all the submission's files.
    fn plan(&self, main: &Source, files: &[&Source], commands: &Commands)
    -> Result<Plan, Obstacle>;

    // The language's tools.

    /// The commands that apply until the settings change them.
    fn default_commands(&self) -> Commands {
        Commands::default()
    }

    /// The source of a correct program that prints `ok`. Running it proves that the tools work.
    fn smoke_test_program(&self) -> Option<&'static str> {
        None
    }

    /// A ready-made build command, which the teacher picks with the setting `preset = NAME`.
    fn preset(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Finds out where a compiler or an interpreter is really installed. `tool_on_path` is the
    /// first word of `command`, as it was found on `PATH`.
    ///
    /// That file may be only a launcher from a version manager such as pyenv. A launcher is slow,
    /// and reads files in the teacher's home folder.
    fn locate(&self, tool_on_path: &Path, _command: &[String]) -> Result<Installation> {
        Ok(Installation::new(tool_on_path.to_owned()))
    }

    /// How to start the interpreter once and have it run many cases, if the program allows that.
    /// `read_texts` returns the program's source files, with the main one first.
    fn warm_start(&self, _read_texts: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        None
    }

    /// How the unit tests of a program share one start, if its files allow that. `file_names` and
    /// `read_texts` cover the teacher's files too.
    fn warm_tests(
        &self,
        _file_names: &[&str],
        _read_texts: &dyn Fn() -> Vec<String>,
    ) -> Option<WarmTests> {
        None
    }

    fn build_server(&self) -> Option<&'static BuildServer> {
        None
    }

    // Reading one source file.

    /// The name of the language that a file is really in, if its extension is misleading. For
    /// example, a `.c` file may hold C++.
    fn true_language(&self, _text: &str) -> Option<&'static str> {
        None
    }

    /// How a file's bytes must be changed as it goes into the scratch copy.
    fn recoding(&self, _text: &str) -> Recoding {
        Recoding::Utf8
    }

    /// Tells which nodes of the language's grammar are functions, loops and so on.
    fn dialect(&self) -> Option<&'static Dialect> {
        None
    }

    /// How the language's own tools read a program, for a teacher's rules such as "no loops".
    fn reader(&self) -> Option<&'static Reader> {
        None
    }

    /// The name that a file must have in the scratch copy, if the language has a rule for that. For
    /// example, Java wants a file to be named after its public class.
    fn required_file_name(&self, _source: &Source, _is_only_file: bool) -> Option<String> {
        None
    }

    // Telling programs from their helper files.

    /// Whether any file can be run as a program, as in Python, even one that is meant as a module.
    fn can_run_any_file(&self) -> bool {
        false
    }

    /// Whether the source `text` might need another file whose name it never mentions. For example,
    /// a Java file might use a class `Node` that is defined in `List.java`. `read_other_text`
    /// returns the other file's source.
    fn may_use_without_naming(&self, _text: &str, _read_other_text: &dyn Fn() -> String) -> bool {
        false
    }

    /// Whether the file that `outline` sums up uses the file with this stem as a module. For
    /// example, `import util` uses `util.py`.
    fn is_used_as_module(&self, _stem: &str, _outline: &Outline) -> bool {
        false
    }

    /// Whether a file of this name, such as `setup.py`, belongs to a project's build and is never
    /// its program.
    fn is_build_script(&self, _file_name: &str) -> bool {
        false
    }

    /// Whether `source` has a `main` in the class of this name.
    fn starts_in_class(&self, _source: &Source, _class_name: &str) -> bool {
        false
    }

    // Drivers.

    /// The file name of the language's *harness*, if it has one. That is a file of ours in which a
    /// program starts. It runs the driver, or evaluates inputs that are calls such as `area(2, 3)`.
    fn harness_name(&self) -> Option<&'static str> {
        None
    }

    /// The text of the harness for one program, or `None` if the program starts in its driver.
    fn harness_text(&self, _setup: &HarnessSetup) -> Option<String> {
        None
    }

    /// Whether a student's file would be used in place of a provided file of another name.
    fn shadows(&self, _student_name: &str, _provided_name: &str) -> bool {
        false
    }

    /// A line for the top of a driver that pulls in a student's file, as `#include "sum.c"` does.
    /// `quoted_name` is the file's name as a string literal.
    fn include_line(&self, _quoted_name: &str) -> Option<String> {
        None
    }

    /// The text of a student's file without what would get in a driver's way, such as the
    /// student's own `main`. This is `None` if nothing needs to change.
    fn adapt_to_driver(&self, _file: &Source, _files: &DrivenFiles) -> Option<String> {
        None
    }

    /// Like `plan`, for a program that starts in a driver.
    fn plan_with_driver(&self, files: &DrivenFiles, commands: &Commands) -> Result<Plan, Obstacle> {
        self.plan(files.driver, &files.all(), commands)
    }

    /// How a student's function can end the whole program, and so escape a driver's checks.
    fn escapes(&self) -> Option<&'static Escapes> {
        None
    }

    /// The lines at which a student's file reaches into the code that checks it, or defeats the
    /// check. `teacher_files` are the driver and the provided source files. An honest program must
    /// have no such line.
    fn tampering_signs(&self, _text: &str, _teacher_files: &[Source]) -> Vec<TamperingSign> {
        Vec::new()
    }

    // Explaining failures.

    /// The phrases that the language's tools print when a program fails. This is `None` for a
    /// script or a binary, whose true language we do not know.
    fn error_phrases(&self) -> Option<&'static ErrorPhrases> {
        None
    }

    /// The major version of the language that a program needs, if it uses forms that not every
    /// version has. `texts` are its source files, and `refusal` is the compiler's message on them.
    fn version_needed_to_build(&self, _texts: &[String], _refusal: &str) -> Option<u32> {
        None
    }

    /// If an error message blames a ready-built library, and the library's own bytes bear that out,
    /// says what the teacher must do.
    fn find_library_fault(
        &self,
        _message: &str,
        _plan: &Plan,
        _scratch_folder: &Path,
        _installed_version: u32,
    ) -> Option<String> {
        None
    }

    /// The debugging tools with which a failing program is rerun to show where it goes wrong.
    fn diagnostic_checks(&self) -> Checks {
        Checks::default()
    }

    /// How a program is made to report the statement that prints the first wrong character.
    fn output_tracer(&self) -> Option<OutputTracer> {
        None
    }

    /// How many buffered readers a file opens on standard input. Two or more take input away from
    /// each other.
    fn count_stdin_readers(&self, _text: &str) -> usize {
        0
    }

    /// Whether an import is of a library that well-known courses provide, such as `cs50`. A student
    /// may fairly expect such a library to be installed.
    fn is_course_library(&self, _import: &str) -> bool {
        false
    }

    /// Tells the teacher how to make such a library available. The text is a command or a line of
    /// settings to copy, in words that can follow "the library is not installed;".
    fn library_remedy(&self, _import: &str) -> String {
        "install it".to_owned()
    }

    /// Whether an error message says that this import was not found.
    fn reports_missing_import(&self, _import: &str, _message: &str) -> bool {
        false
    }
}

/// The files of a program that starts in a driver, by who wrote them.
pub struct DrivenFiles<'a> {
    pub driver: &'a Source,
    /// The student's file that the driver calls.
    pub student_main: &'a Source,
    /// The driver and the provided files.
    pub teacher_files: Vec<&'a Source>,
    /// All the student's files, with `student_main`.
    pub student_files: Vec<&'a Source>,
}

impl<'a> DrivenFiles<'a> {
    pub fn all(&self) -> Vec<&'a Source> {
        [&self.teacher_files[..], &self.student_files].concat()
    }

    /// Whether a file lies in the folder of the driver and of the student's main file. A file in
    /// another folder is more likely to be a program of its own.
    pub fn is_beside_driver(&self, file: &Source) -> bool {
        file.folder() == self.driver.folder()
    }
}

/// The files for `LanguageSupport::harness_text`. All of them are in the harness's language.
pub struct HarnessSetup<'a> {
    pub student_main: &'a Source,
    /// These include the main file.
    pub student_files: Vec<&'a Source>,
    pub provided_files: Vec<&'a Source>,
    /// This is `None` if the inputs are calls.
    pub driver: Option<&'a Source>,
    /// Whether the driver runs among the student's own names, as if the two were one file.
    pub joins_driver: bool,
    /// The names of the files that the teacher asked students for, such as `stack.py`.
    pub requested_names: Vec<String>,
}

/// How a file's bytes are changed so that its compiler sees what the student's editor showed.
///
/// The variants' serialised names are a part of cache keys, so they must not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Recoding {
    /// The bytes stay as they are.
    #[serde(rename = "None")]
    Verbatim,
    /// Line ends become `\n`. The encoding stays, unless the file starts with a byte order mark, as
    /// UTF-16 files do. Such a file becomes UTF-8.
    #[serde(rename = "Clean")]
    UnixLineEnds,
    /// Line ends become `\n`, and any encoding becomes UTF-8.
    Utf8,
    /// A Jupyter notebook becomes the Python source of its cells.
    Notebook,
}

/// One file of a submission.
#[derive(Clone)]
pub struct Source {
    /// The file's path in the submission, with `/` between its parts.
    pub name: String,
    /// The file's content. It is empty for a binary file, and only the start for a file of data.
    pub text: String,
    /// The support for the file's language. It is `None` for a file that is not source code.
    pub language_support: Option<&'static dyn LanguageSupport>,
    outline: OnceLock<Outline>,
}

impl Source {
    pub fn new(
        name: String,
        text: String,
        language_support: Option<&'static dyn LanguageSupport>,
    ) -> Self {
        Self {
            name,
            text,
            language_support,
            outline: OnceLock::new(),
        }
    }

    pub fn with_name(&self, name: String) -> Self {
        Self {
            name,
            ..self.clone()
        }
    }

    /// A copy that is taken to define and use what `outline` says, whatever its text is.
    pub fn with_outline(&self, outline: Outline) -> Self {
        Self {
            outline: OnceLock::from(outline),
            ..self.clone()
        }
    }

    /// What the file defines and uses. The first call parses the file.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match self.language_support {
            Some(support) => support.outline(&self.text),
            None => Outline::default(),
        })
    }

    pub fn is_in_language(&self, language: &dyn LanguageSupport) -> bool {
        self.language_support
            .is_some_and(|support| support.name() == language.name())
    }

    /// Whether the file is in a language such as Python, where a file needs no `main` to be run.
    pub fn runs_without_main(&self) -> bool {
        self.language_support
            .is_some_and(|support| support.can_run_any_file())
    }

    /// The `sum.c` of `src/sum.c`.
    pub fn base_name(&self) -> &str {
        text::base_name(&self.name)
    }

    /// The `src/` of `src/sum.c`. It is empty for a file at the top of the submission.
    pub fn folder(&self) -> &str {
        folder_part(&self.name)
    }

    /// The `sum` of `src/sum.c`.
    pub fn stem(&self) -> &str {
        let (stem, _extension) = text::split_extension(self.base_name());
        stem
    }

    /// The file's folder and each folder around it. For `a/b/sum.c` they are `a/b/`, `a/` and the
    /// empty name of the submission's top.
    pub fn enclosing_folders(&self) -> Vec<&str> {
        let mut folders = Vec::new();
        for (slash_index, _) in self.name.rmatch_indices('/') {
            folders.push(&self.name[..=slash_index]);
        }
        folders.push("");
        folders
    }
}

/// The start of a path, up to and including its last `/`. It is empty if there is no `/`.
pub fn folder_part(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash_index) => &path[..=slash_index],
        None => "",
    }
}

impl Plan {
    /// A plan that makes a single attempt at building the program, from these files.
    pub fn from_sources(files: &[&Source]) -> Self {
        Self::from_source_lists(&[files])
    }

    /// A plan that tries to build each list of files in turn. A list that repeats an earlier list
    /// is skipped.
    pub fn from_source_lists(source_lists: &[&[&Source]]) -> Self {
        let mut attempts = Vec::new();
        for files in source_lists {
            let attempt = Attempt {
                sources: files.iter().map(|file| file.name.clone()).collect(),
                ..Attempt::default()
            };
            if !attempts.contains(&attempt) {
                attempts.push(attempt);
            }
        }
        Self {
            attempts,
            ..Self::default()
        }
    }
}
