//! Reads what a compiler or a runtime prints when a program fails.
//!
//! Certain phrases, such as `IndexError`, tell what kind of failure it was. Each language lists its
//! `ErrorPhrases` in its own folder, and `MessageReader` looks for them in an error message.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text;

/// Searches a program's error messages for the phrases of each language that the program may be in.
pub struct MessageReader {
    phrase_lists: Vec<&'static ErrorPhrases>,
}

impl MessageReader {
    pub(super) fn new(language_phrases: impl IntoIterator<Item = &'static ErrorPhrases>) -> Self {
        let mut phrase_lists = Vec::from_iter(language_phrases);
        phrase_lists.push(&SYSTEM_PHRASES);
        Self { phrase_lists }
    }

    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        self.phrase_lists
            .iter()
            .flat_map(|list| list.out_of_memory)
            .any(|phrase| stderr.contains(phrase))
    }

    /// The kind of error that a message names. If it names several kinds, this returns the kind
    /// that comes first in the enum `Exception`, which is the least.
    pub fn exception(&self, message: &str) -> Option<Exception> {
        self.all_exceptions(message).into_iter().min()
    }

    /// Whether the system refused the program something, as with "Permission denied".
    pub fn says_not_allowed(&self, stderr: &str) -> bool {
        self.all_exceptions(stderr).contains(&Exception::NotAllowed)
    }

    /// Whether an uncaught error ended the program, which then printed a stack trace. A message
    /// that the program printed itself, such as "Permission denied", does not count.
    pub fn has_uncaught_error(&self, stderr: &str) -> bool {
        // The phrases of `Other` and `Panic`, such as "Traceback", are the words that open a stack
        // trace. So every trace matches one of these kinds, whatever its error is.
        self.all_exceptions(stderr)
            .iter()
            .any(|exception| matches!(exception, Exception::Other | Exception::Panic))
    }

    /// The text without the lines of the program's source that a stack trace quotes.
    pub fn without_quoted_source(&self, mut stderr: Vec<u8>) -> Vec<u8> {
        for pattern in self
            .phrase_lists
            .iter()
            .filter_map(|list| list.quoted_source)
        {
            stderr = pattern.replace_all(&stderr, b"").into_owned();
        }
        stderr
    }

    /// The kind and the name of the thing that a message says is missing.
    pub fn find_missing(&self, message: &str) -> Option<(Missing, String)> {
        for (kind, pattern) in self.phrase_lists.iter().flat_map(|list| list.missing) {
            if let Some(captures) = pattern.captures(message) {
                return Some((*kind, captures[1].to_owned()));
            }
        }
        None
    }

    /// If a submitted binary says that it cannot start on this machine, returns advice for
    /// the teacher.
    pub fn foreign_build_remedy(&self, stderr: &str) -> Option<&'static str> {
        let foreign_build = self
            .phrase_lists
            .iter()
            .flat_map(|list| list.foreign_builds)
            .find(|foreign_build| stderr.contains(foreign_build.phrase))?;
        Some(foreign_build.remedy)
    }

    /// The stack trace in `stderr`. `names_student_file` tells whether one line of a trace names
    /// one of the student's files.
    pub fn trace<'a>(
        &self,
        stderr: &'a str,
        names_student_file: &dyn Fn(&str) -> bool,
    ) -> Option<Trace<'a>> {
        self.phrase_lists
            .iter()
            .find_map(|list| (list.find_trace)(stderr, names_student_file))
    }

    /// The name that the teacher's code asked for, and that the student's code does not define.
    pub fn undefined_name(&self, stderr: &str) -> Option<String> {
        self.phrase_lists
            .iter()
            .find_map(|list| (list.find_undefined_name)(stderr))
    }

    /// The standard header that the student forgot to include, going by the compiler's message.
    pub fn forgotten_header(&self, message: &str) -> Option<String> {
        self.phrase_lists
            .iter()
            .find_map(|list| (list.find_forgotten_header)(message))
    }

    fn all_exceptions(&self, message: &str) -> Vec<Exception> {
        self.phrase_lists
            .iter()
            .flat_map(|list| list.exceptions)
            .filter(|(_, phrase)| message.contains(phrase))
            .map(|(exception, _)| *exception)
            .collect()
    }
}

/// The kind of an uncaught error. Only the kind is kept, since the error's own text may give away
/// an input that students must not see.
///
/// The order matters. If a message names several kinds, the kind that is listed first is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Exception {
    BadIndex,
    DivisionByZero,
    DeepRecursion,
    EndOfInput,
    BadConversion,
    MissingModule,
    NotAllowed,
    MissingFile,
    NullReference,
    /// The input ran out because the program opened a second reader on it.
    SecondReader,
    MissingKey,
    UnsetLocal,
    UnknownName,
    NoSuchMember,
    WrongType,
    FailedAssertion,
    IntegerOverflow,
    /// A number was too large for a float, as in Python's `OverflowError`.
    Overflow,
    /// A function that the teacher's code called has ended the program.
    Exit,
    /// Python or Java threw an exception of any other kind.
    Other,
    /// Rust panicked for any other reason.
    Panic,
}

/// A kind of thing that a program needed and did not find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    Header,
    Module,
    File,
    /// A program, such as `gcc`, that the student's makefile or build script tries to start.
    Tool,
}

/// The stack trace of an uncaught error.
pub struct Trace<'a> {
    /// The lines of the trace, with the deepest call first.
    pub frames: Vec<&'a str>,
    /// The line that names the error.
    pub headline: &'a str,
}

/// The phrases of one language's tools.
pub struct ErrorPhrases {
    /// Matches a part of a stack trace that quotes the program's source.
    pub quoted_source: Option<&'static LazyLock<regex::bytes::Regex>>,
    /// The phrases by which the runtime says that an allocation failed.
    pub out_of_memory: &'static [&'static str],
    /// Each kind of error, with a phrase that names it.
    pub exceptions: &'static [(Exception, &'static str)],
    /// Each kind of missing thing, with a pattern whose first group is the thing's name.
    pub missing: &'static [(Missing, &'static LazyLock<Regex>)],
    /// The signs that a submitted binary was built for another machine.
    pub foreign_builds: &'static [ForeignBuild],
    pub find_trace: TraceFinder,
    /// Finds the name that an error message calls undefined.
    pub find_undefined_name: fn(stderr: &str) -> Option<String>,
    /// Finds the standard header that a compiler's message shows to be lacking.
    pub find_forgotten_header: fn(message: &str) -> Option<String>,
}

/// A function that finds the stack trace in what a program printed to standard error.
type TraceFinder =
    for<'a> fn(stderr: &'a str, names_student_file: &dyn Fn(&str) -> bool) -> Option<Trace<'a>>;

/// One way in which a program that was built on another machine fails to start on this one.
pub struct ForeignBuild {
    pub phrase: &'static str,
    /// What the teacher can do about it.
    pub remedy: &'static str,
}

impl ErrorPhrases {
    /// These defaults match nothing. A language uses them for the fields that it has no use for.
    pub const NONE: Self = Self {
        quoted_source: None,
        out_of_memory: &[],
        exceptions: &[],
        missing: &[],
        foreign_builds: &[],
        find_trace: |_, _| None,
        find_undefined_name: |_| None,
        find_forgotten_header: |_| None,
    };
}

/// Matches `make: gcc: No such file` and `/bin/sh: 1: gcc: not found`, and captures `gcc`.
static MISSING_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"(?m)^(?:make|/?(?:bin/)?sh: \d+): ([\w+.-]+): (?:No such file|not found)")
});

/// The phrases of the operating system and the shell, which a program in any language may print.
static SYSTEM_PHRASES: ErrorPhrases = ErrorPhrases {
    exceptions: &[
        (Exception::NotAllowed, "Permission denied"),
        (Exception::NotAllowed, "Operation not permitted"),
        (Exception::NotAllowed, "Read-only file system"),
    ],
    missing: &[(Missing::Tool, &MISSING_TOOL)],
    ..ErrorPhrases::NONE
};

/// The end of `text`, starting where `phrase` occurs for the last time.
pub(super) fn tail_from_last<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let start = text.rfind(phrase)?;
    Some(&text[start..])
}
