//! The phrases by which `javac` and the Java runtime say why a program failed.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::error_phrases::{ErrorPhrases, Exception, Missing, Trace, tail_from_last};
use crate::text;

// Each pattern captures the name of what is missing.
static MISSING_PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"error: package (\S+) does not exist"));
static FILE_NOT_FOUND: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"FileNotFoundException: (.+) \(No such file"));
static NO_SUCH_FILE: LazyLock<Regex> = LazyLock::new(|| text::regex(r"NoSuchFileException: (.+)"));

pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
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
        (Missing::Module, &MISSING_PACKAGE),
        (Missing::File, &FILE_NOT_FOUND),
        (Missing::File, &NO_SUCH_FILE),
    ],
    find_trace,
    ..ErrorPhrases::NONE
};

/// Finds the stack trace of the last uncaught exception.
///
/// An exception may have a chain of causes, each with its own trace. This takes the last of them
/// that passes through one of the student's files.
fn find_trace<'a>(stderr: &'a str, names_student_file: &dyn Fn(&str) -> bool) -> Option<Trace<'a>> {
    // The report starts like `Exception in thread "main" java.lang.NullPointerException`.
    let report = tail_from_last(stderr, "Exception in thread \"")?;
    let (_thread_name, chain) = report.split_once("\" ")?;
    let mut causes_last_first = chain.rsplit("Caused by: ");
    let cause = causes_last_first.find(|cause| cause.lines().any(names_student_file))?;

    Some(Trace {
        frames: cause.lines().collect(),
        headline: cause.lines().next()?,
    })
}
