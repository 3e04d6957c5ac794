//! The phrases by which a Rust program says why it panicked or aborted.

use crate::languages::error_phrases::{ErrorPhrases, Exception, Trace, tail_from_last};

pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
    out_of_memory: &["memory allocation of "],
    // Each kind of error is paired with the phrase on standard error that shows it.
    exceptions: &[
        (Exception::BadIndex, "index out of bounds"),
        (Exception::DivisionByZero, "divide by zero"),
        (Exception::DeepRecursion, "overflowed its stack"),
        (Exception::BadConversion, "ParseIntError"),
        (Exception::NullReference, "on a `None` value"),
        (Exception::IntegerOverflow, "with overflow"),
        (Exception::Panic, "panicked at"),
    ],
    find_trace,
    ..ErrorPhrases::NONE
};

/// Finds the report of the last panic, which looks like this:
///
/// ```text
/// panicked at main.rs:4:13:
/// attempt to divide by zero
/// ```
///
/// The second parameter is for languages that need to recognise the student's files in a trace.
fn find_trace<'a>(
    stderr: &'a str,
    _names_student_file: &dyn Fn(&str) -> bool,
) -> Option<Trace<'a>> {
    let report = tail_from_last(stderr, "panicked at ")?;
    Some(Trace {
        // The frames are the lines that may name a place in the source, as the first line does.
        frames: report.lines().collect(),
        headline: report.lines().nth(1)?,
    })
}
