//! A problem's *recipe*: what students hand in, what the teacher adds, and how it is built and run.
//!
//! A *driver* is code of the teacher's that starts the program and calls the student's functions.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Serialize;

use super::tests_recipe::{UnitTests, serialize_names_and_hashes};
use crate::text::{base_name, split_extension};
use crate::tree::NamedFile;

/// The default recipe is for a whole program that reads standard input, with nothing added.
///
/// A recipe is serialised only to tell whether it has changed.
#[derive(Clone, Default, Serialize)]
pub struct Recipe {
    /// The file names that the teacher asked students to submit.
    pub submit: SubmitPatterns,
    /// The teacher's files that are put beside the student's main file.
    #[serde(serialize_with = "serialize_names_and_hashes")]
    pub provided_files: Vec<NamedFile>,
    /// The teacher's drivers. There is one for each language that students may use.
    #[serde(serialize_with = "serialize_names_and_hashes")]
    pub drivers: Vec<NamedFile>,
    /// The extension of the teacher's solution, such as `cpp`. The solution is run with the driver
    /// in that language, so that driver is known to work.
    pub solution_extension: Option<String>,
    /// Whether the student's file and the driver are joined into one file, with the student's code
    /// first. Otherwise they are built as separate files.
    pub joins_driver: bool,
    /// Whether each case's input is a list of function calls, which a driver of ours evaluates.
    pub inputs_are_calls: bool,
    /// The commands to use if each submission has its own build, such as a makefile.
    pub project: Option<ProjectCommands>,
    /// The files that the program reads and writes, if it does not use stdin and stdout.
    pub streams: Streams,
    /// The recipes that replace this recipe for programs in the named languages.
    pub by_language: BTreeMap<String, Recipe>,
    /// The teacher's unit tests, which take the place of a driver. They are set once they are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<UnitTests>,
    /// The report that the command of the `project` writes, if that command runs the teacher's tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_report: Option<String>,
}

impl Recipe {
    /// Whether the student's code is only a part of the program.
    pub fn has_driver(&self) -> bool {
        self.inputs_are_calls || !self.drivers.is_empty() || self.tests.is_some()
    }
}

/// The commands for a submission that has its own build, such as `make` and `./main`.
#[derive(Clone, Serialize)]
pub struct ProjectCommands {
    /// The words of the build command. It is empty if nothing needs building.
    pub build: Vec<String>,
    pub run: Vec<String>,
}

/// The names of the files that a program uses in place of standard input and standard output.
#[derive(Clone, Default, Serialize)]
pub struct Streams {
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// The facts about the driver that starts one program.
#[derive(Clone, Serialize)]
pub struct Driver {
    /// Whether this is fleetgrade's own driver, which evaluates inputs such as `area(2, 3)`.
    /// Otherwise the teacher wrote the driver.
    pub evaluates_calls: bool,
    /// The name of the teacher's driver in the scratch copy.
    pub file: Option<String>,
    /// Whether the program starts in a *harness*, which is a file of ours that runs the driver or
    /// the calls, and reports on the run.
    pub has_harness: bool,
    /// Whether the driver is known to work, so that a failure is the student's.
    pub is_known_to_work: bool,
    /// Every identifier in the driver's code, such as the names of the functions that it calls.
    pub mentions: BTreeSet<String>,
    /// This is set if the driver is a runner of unit tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner: Option<TestRunner>,
}

/// The further facts about a driver that runs unit tests.
#[derive(Clone, Serialize)]
pub struct TestRunner {
    /// What each of the teacher's files becomes for a public test, if that differs. `None` leaves a
    /// file out.
    pub changes_for_public_tests: BTreeMap<String, Option<String>>,
    /// A file that was guessed to be the teacher's helper, and of which the student has another.
    pub contested_helper: Option<String>,
}

/// The `submit` setting: the file names that the teacher asked for, such as `sum.py` or `*.c`.
#[derive(Clone, Default, Serialize)]
pub struct SubmitPatterns {
    patterns: Vec<String>,
    #[serde(skip)]
    matcher: GlobSet,
}

impl SubmitPatterns {
    /// Each pattern matches at any depth and in any letter case. A pattern that matches a folder
    /// matches every file in that folder.
    pub fn new(patterns: Vec<String>) -> Result<Self> {
        let mut matcher = GlobSetBuilder::new();
        for pattern in &patterns {
            let name =
                with_notebook_or_script(pattern.trim_start_matches("./").trim_end_matches('/'));
            let file_glob = format!("**/{name}");
            let folder_content_glob = format!("**/{name}/**");
            for glob_text in [file_glob, folder_content_glob] {
                let parsed_glob = GlobBuilder::new(&glob_text)
                    .case_insensitive(true)
                    // This keeps a `*` from matching a `/`.
                    .literal_separator(true)
                    .build();
                // The library's error is dropped, since it would quote our rewritten pattern.
                let Ok(glob) = parsed_glob else {
                    bail!("`{pattern}` is not a name or a pattern; correct it");
                };
                matcher.add(glob);
            }
        }
        Ok(Self {
            patterns,
            matcher: matcher.build()?,
        })
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn matches(&self, file_name: &str) -> bool {
        self.matcher.is_match(file_name)
    }

    /// The complete file names that the patterns ask for, in a language with these extensions.
    ///
    /// With the extensions `cpp` and `cc`, both `sum.cpp` and `sum.*` give the name `sum.cpp`. The
    /// patterns `*.cpp` and `sum.py` give no name.
    pub fn exact_names(&self, extensions: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        for pattern in &self.patterns {
            let file_pattern = base_name(pattern);
            let name = match file_pattern.strip_suffix(".*") {
                Some(stem) => format!("{stem}.{}", extensions[0]),
                None => file_pattern.replace(".ipynb", ".py"),
            };

            let has_wildcard = name.contains(['*', '?', '[', '{']);
            let (_, extension) = split_extension(&name);
            if !has_wildcard && extensions.contains(&extension) {
                names.push(name);
            }
        }
        names
    }
}

/// A notebook is Python source, so a pattern for either kind of file matches the other too.
fn with_notebook_or_script(pattern: &str) -> String {
    match pattern
        .strip_suffix(".py")
        .or(pattern.strip_suffix(".ipynb"))
    {
        Some(stem) => format!("{stem}.{{py,ipynb}}"),
        None => pattern.to_owned(),
    }
}
