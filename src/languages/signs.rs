//! What a compiler or a runtime says when a program fails.
//!
//! Each language lists its own phrases in its folder, and `Messages` reads a message by them.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text;

/// The kind of an uncaught error. Its own text may quote a hidden input, so only the kind is kept.
///
/// Where a message has the signs of several kinds, the first of them here is taken.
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
    SecondReader,
    MissingKey,
    UnsetLocal,
    UnknownName,
    NoSuchMember,
    WrongType,
    FailedAssertion,
    IntegerOverflow,
    Overflow,
    Other,
    Panic,
}

/// A kind of thing that a program needed and did not find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    Header,
    Module,
    File,
    /// A tool that a student's own build starts.
    Tool,
}

/// The stack of an uncaught error.
pub struct Trace<'a> {
    /// Its lines, with the deepest call first.
    pub frames: Vec<&'a str>,
    /// The line that names the error.
    pub headline: &'a str,
}

/// Finds the trace in standard error. The second argument tells whether a line names a file of the student's.
pub type TraceReader = for<'a> fn(&'a str, &dyn Fn(&str) -> bool) -> Option<Trace<'a>>;

/// The phrases of one language's tools.
pub struct Signs {
    /// How the runtime says that an allocation failed.
    pub out_of_memory: &'static [&'static str],
    pub exceptions: &'static [(Exception, &'static str)],
    /// Regular expressions whose first group is the name of what is missing.
    pub missing: &'static [(Missing, &'static LazyLock<Regex>)],
    /// How a program that was handed in ready built says that it cannot start here, each with the remedy.
    pub foreign_builds: &'static [(&'static str, &'static str)],
    pub trace: TraceReader,
    /// Finds the name that a driver asked for in vain.
    pub undefined_name: fn(&str) -> Option<String>,
    /// Finds the standard header that a source would compile with.
    pub forgotten_header: fn(&str) -> Option<String>,
}

impl Signs {
    pub const NONE: Self = Self {
        out_of_memory: &[],
        exceptions: &[],
        missing: &[],
        foreign_builds: &[],
        trace: |_, _| None,
        undefined_name: |_| None,
        forgotten_header: |_| None,
    };
}

static NO_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?m)^(?:make|/?(?:bin/)?sh: \d+): ([\w+.-]+): (?:No such file|not found)")
});

/// The phrases of the operating system and the shell, which a program in any language passes on.
static SYSTEM: Signs = Signs {
    exceptions: &[
        (Exception::NotAllowed, "Permission denied"),
        (Exception::NotAllowed, "Operation not permitted"),
        (Exception::NotAllowed, "Read-only file system"),
    ],
    missing: &[(Missing::Tool, &NO_TOOL)],
    ..Signs::NONE
};

/// Reads the messages of a program, by the signs of the languages that it may be in.
pub struct Messages(Vec<&'static Signs>);

impl Messages {
    pub(super) fn new(signs: impl IntoIterator<Item = &'static Signs>) -> Self {
        Self(signs.into_iter().chain([&SYSTEM]).collect())
    }

    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        self.0
            .iter()
            .flat_map(|signs| signs.out_of_memory)
            .any(|phrase| stderr.contains(phrase))
    }

    /// The most telling kind of error that a message names.
    pub fn exception(&self, message: &str) -> Option<Exception> {
        self.exceptions(message).into_iter().min()
    }

    pub fn says_not_allowed(&self, stderr: &str) -> bool {
        self.exceptions(stderr).contains(&Exception::NotAllowed)
    }

    /// Whether an error ended the program, unlike a mere complaint such as "Permission denied".
    pub fn has_uncaught_error(&self, stderr: &str) -> bool {
        self.exceptions(stderr)
            .iter()
            .any(|kind| matches!(kind, Exception::Other | Exception::Panic))
    }

    /// What a message says is missing, and its name.
    pub fn missing(&self, message: &str) -> Option<(Missing, String)> {
        for (kind, pattern) in self.0.iter().flat_map(|signs| signs.missing) {
            if let Some(found) = pattern.captures(message) {
                return Some((*kind, found[1].to_owned()));
            }
        }
        None
    }

    /// What the teacher can do, if a ready-built program says that it cannot start on this machine.
    pub fn foreign_build_remedy(&self, stderr: &str) -> Option<&'static str> {
        let mut phrases = self.0.iter().flat_map(|signs| signs.foreign_builds);
        phrases
            .find(|(phrase, _)| stderr.contains(phrase))
            .map(|(_, remedy)| *remedy)
    }

    pub fn trace<'a>(
        &self,
        stderr: &'a str,
        is_students: &dyn Fn(&str) -> bool,
    ) -> Option<Trace<'a>> {
        self.0
            .iter()
            .find_map(|signs| (signs.trace)(stderr, is_students))
    }

    pub fn undefined_name(&self, stderr: &str) -> Option<String> {
        self.0
            .iter()
            .find_map(|signs| (signs.undefined_name)(stderr))
    }

    pub fn forgotten_header(&self, message: &str) -> Option<String> {
        self.0
            .iter()
            .find_map(|signs| (signs.forgotten_header)(message))
    }

    fn exceptions(&self, message: &str) -> Vec<Exception> {
        let phrases = self.0.iter().flat_map(|signs| signs.exceptions);
        phrases
            .filter(|(_, phrase)| message.contains(phrase))
            .map(|(kind, _)| *kind)
            .collect()
    }
}

/// The text from the last place where `phrase` stands.
pub(super) fn from_last<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    text.rfind(phrase).map(|start| &text[start..])
}
