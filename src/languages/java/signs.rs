//! What `javac` and the Java runtime say when a program fails.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::signs::{Exception, Missing, Signs, Trace, from_last};
use crate::text;

static NO_PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"error: package (\S+) does not exist"));
static FILE_NOT_FOUND: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"FileNotFoundException: (.+) \(No such file"));
static NO_SUCH_FILE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"NoSuchFileException: (.+)"));

pub static SIGNS: Signs = Signs {
    out_of_memory: &["OutOfMemoryError: Java heap", "OutOfMemoryError: Requested"],
    exceptions: &[
        (Exception::BadIndex, "IndexOutOfBounds"),
        (Exception::DivisionByZero, "/ by zero"),
        (Exception::DivisionByZero, "divide by zero"),
        (Exception::DeepRecursion, "StackOverflowError"),
        (Exception::EndOfInput, "NoSuchElementException"),
        (Exception::BadConversion, "NumberFormatException"),
        (Exception::BadConversion, "InputMismatch"),
        (Exception::MissingFile, "FileNotFoundException"),
        (Exception::MissingFile, "NoSuchFileException"),
        (Exception::NullReference, "NullPointerException"),
        (Exception::WrongType, "ClassCastException"),
        (Exception::FailedAssertion, "AssertionError"),
        (Exception::Other, "Exception in thread"),
    ],
    missing: &[
        (Missing::Module, &NO_PACKAGE),
        (Missing::File, &FILE_NOT_FOUND),
        (Missing::File, &NO_SUCH_FILE),
    ],
    foreign_builds: &[
        (
            "UnsupportedClassVersionError",
            "the jar needs a newer Java; install one, or ask for the source",
        ),
        (
            "NoClassDefFoundError: com/",
            "a Java library is missing; add it to class-path under [languages.java]",
        ),
    ],
    trace,
    ..Signs::NONE
};

/// Of a chain of causes, the last one that passed through the student's code.
fn trace<'a>(stderr: &'a str, is_students: &dyn Fn(&str) -> bool) -> Option<Trace<'a>> {
    let (_thread, causes) = from_last(stderr, "Exception in thread \"")?.split_once("\" ")?;
    let cause = causes
        .rsplit("Caused by: ")
        .find(|cause| cause.lines().any(is_students))?;
    Some(Trace {
        frames: cause.lines().collect(),
        headline: cause.lines().next()?,
    })
}
