//! The phrases by which a Rust program says why it panicked or aborted.

use crate::languages::error_phrases::{ErrorPhrases, Exception, Trace, tail_from_last};

pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
    out_of_memory: &["memory allocation of "],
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

/// Finds the report of the last panic. Its first line gives the place, and its second the message.
fn find_trace<'a>(
    stderr: &'a str,
    _names_student_file: &dyn Fn(&str) -> bool,
) -> Option<Trace<'a>> {
    let report = tail_from_last(stderr, "panicked at ")?;
    Some(Trace {
        frames: report.lines().collect(),
        headline: report.lines().nth(1)?,
    })
}
