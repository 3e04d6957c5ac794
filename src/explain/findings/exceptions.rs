//! Reads the trace of an uncaught exception in Python or Java, or of a panic in Rust.

use super::finding::{Defect, Finding};
use crate::grade::Exception;
use crate::program::{Program, recursive_call};

/// The exception, at the deepest line that is the student's.
pub fn uncaught(stderr: &str, program: &Program) -> Option<Finding> {
    let files = program.own_files();
    let after_last = |sign: &str| stderr.rfind(sign).map(|at| &stderr[at..]);
    let (stack, said) = if let Some(trace) = after_last("Traceback (most recent call last)") {
        let is_frame = |line: &&str| line.starts_with("  File \"");
        let stack = trace.lines().rev().filter(is_frame).filter_map(|frame| files.place_in(frame)).collect();
        let last_frame = &trace[trace.rfind("  File \"")?..];
        (stack, last_frame.lines().find(|line| !line.starts_with([' ', '[']))?)
    } else if let Some(trace) = after_last("Exception in thread \"") {
        let (_, trace) = trace.split_once("\" ")?;
        let cause = trace.rsplit("Caused by: ").find(|cause| !files.places_in(cause).is_empty())?;
        (files.places_in(cause), cause.lines().next()?)
    } else {
        let trace = after_last("panicked at ")?;
        (files.places_in(trace), trace.lines().nth(1)?)
    };
    let exception = Exception::named_in(said).unwrap_or(Exception::Other).given(program);
    let call = recursive_call(&stack).filter(|_| exception == Exception::DeepRecursion);
    let place = call.or(stack.first())?.clone();
    let defect = if exception == Exception::Overflow && program.language.name == "rust" {
        Defect::Overflow
    } else {
        Defect::Exception(exception)
    };
    Some(Finding::new(defect, Some(place), said))
}
