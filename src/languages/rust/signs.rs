//! The phrases by which a Rust program says why it panicked or aborted.

use crate::languages::signs::{Exception, Signs, Trace, tail_from_last};

pub static SIGNS: Signs = Signs {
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
    trace: find_trace,
    ..Signs::NONE
};

/// Finds the report of the last panic. Its first line gives the place, and its second the message.
fn find_trace<'a>(stderr: &'a str, _: &dyn Fn(&str) -> bool) -> Option<Trace<'a>> {
    let report = tail_from_last(stderr, "panicked at ")?;
    Some(Trace {
        frames: report.lines().collect(),
        headline: report.lines().nth(1)?,
    })
}
