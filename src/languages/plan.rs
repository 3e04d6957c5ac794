//! The plan for building and running one program.
//!
//! A language's commands are the same for all its programs. A plan has what differs between them.
//! The *scratch copy* is the temporary copy of a submission in which its program is built.

use std::collections::{BTreeMap, BTreeSet};

use regex::{NoExpand, Regex};
use serde::{Deserialize, Serialize};

use super::checks::LinkedHelper;
use crate::text::base_name;

/// The name of what a build makes in the scratch copy: a file, or for Java a folder of classes.
pub const BUILT_NAME: &str = "fleetgrade-built";

/// How to build and run one program. Each file is named by its path in the submission.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plan {
    /// The ways to build the program. They are tried in order, until one succeeds.
    pub attempts: Vec<Attempt>,
    /// The values for placeholders in the language's commands, such as Java's `{class}`.
    pub placeholders: BTreeMap<&'static str, TextOrPaths>,
    /// The environment variables to set, such as `PYTHONPATH`.
    pub environment: BTreeMap<&'static str, TextOrPaths>,
    /// The files that also need a copy under another name. The key is the copy's name, and the
    /// value is the real name. For example, a student on Windows may write `#include "Util.h"` for
    /// `util.h`. Linux then needs a copy named `Util.h`.
    pub aliases: BTreeMap<String, String>,
    /// The headers that the program includes before anything else, which can be precompiled.
    pub leading_includes: Vec<String>,
    /// What the program imports from outside the submission.
    pub external_imports: BTreeSet<String>,
    /// The oldest version of the language that can run the program. It is set only if the program
    /// uses a feature so new that the teacher's installation may lack it.
    pub min_major_version: Option<u32>,
    /// If this has any words, the build ends by starting the language's run command, with these in
    /// the place of its last word. A failure of that step is never the student's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub second_step: Vec<String>,
    /// Code of ours whose object file is among the sources of each attempt.
    pub linked_helper: Option<LinkedHelper>,
}

/// One way to build a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Attempt {
    pub sources: Vec<String>,
    /// More flags for the build command.
    pub flags: Vec<String>,
    /// Whether the option `-std={standard}` is left out of the build command.
    pub omits_standard: bool,
    /// How this attempt departs from the usual build command, if it does.
    pub concession: Option<Concession>,
    /// The files that the compiler is given in the place of some sources, by those sources' names.
    pub stand_ins: BTreeMap<String, StandIn>,
    /// Those of the stand-ins' renamings that are guesses.
    pub renamings: Vec<Renaming>,
}

/// A definition of the student's that is given another name, so that a driver does not get it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Renaming {
    pub kind: RenamingKind,
    pub name: String,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RenamingKind {
    /// The teacher's code defines this variable too, and the two may be meant as one.
    SharedVariable,
    /// The teacher's code calls the library's function of this name, which may be the exercise.
    LibraryFunction,
}

/// A file that fleetgrade writes to be compiled in the place of a source. For example, it may
/// define some macros, and then include that source.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StandIn {
    pub name: String,
    pub text: String,
}

impl Attempt {
    /// The name of the file that the compiler is given for a source.
    pub fn file_for<'a>(&'a self, source_name: &'a str) -> &'a str {
        match self.stand_ins.get(source_name) {
            Some(stand_in) => &stand_in.name,
            None => source_name,
        }
    }

    /// A compiler's message with no word of the stand-ins, which the student has never seen.
    pub fn without_stand_ins(&self, mut message: String) -> String {
        for (source_name, stand_in) in &self.stand_ins {
            let name = regex::escape(base_name(&stand_in.name));
            let replacements = [
                (format!(r"(?m)^In file included from .*{name}:\d+:\n"), ""),
                // GCC lists a chain of includes from the inside out.
                (format!(r",\n +from .*{name}:\d+:"), ":"),
                // A line of the stand-in is no line of the source.
                (format!(r"{name}(:\d+)*"), base_name(source_name)),
            ];
            for (pattern, replacement) in replacements {
                let regex = Regex::new(&pattern).expect("the name in the pattern is escaped");
                message = regex
                    .replace_all(&message, NoExpand(replacement))
                    .into_owned();
            }
        }
        message
    }
}

/// A departure from the usual build command, made so that a program builds. The student is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Concession {
    /// The program is built under an older standard of its language.
    OlderStandard,
    /// The program is built under a newer standard of its language.
    NewerStandard,
    /// The program is built without the names that the system adds to the standard, since it
    /// defines one of them itself.
    NoExtensions,
}

/// The value of a placeholder or of an environment variable.
#[derive(Clone, Debug, Serialize)]
pub enum TextOrPaths {
    Text(String),
    /// A list of paths, which are joined with `:`. Relative ones start from the scratch copy.
    Paths(Vec<String>),
}
