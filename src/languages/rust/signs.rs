//! What a Rust program says when it panics or aborts.

use crate::languages::signs::{Exception, Signs, Trace, from_last};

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
    trace,
    ..Signs::NONE
};

fn trace<'a>(stderr: &'a str, _: &dyn Fn(&str) -> bool) -> Option<Trace<'a>> {
    let panic = from_last(stderr, "panicked at ")?;
    Some(Trace {
        frames: panic.lines().collect(),
        headline: panic.lines().nth(1)?,
    })
}
