//! Finds the student's line in the trace of an uncaught exception or a panic.

use super::finding::{Defect, Finding};
use crate::languages::Exception;
use crate::program::{Place, Program, recursive_call};

/// The exception, at the deepest line that is the student's.
pub fn uncaught(stderr: &str, program: &Program) -> Option<Finding> {
    let files = program.student_files();
    let messages = program.language.messages();
    let trace = messages.trace(stderr, &|line| files.place_in(line).is_some())?;
    let stack: Vec<Place> = trace
        .frames
        .iter()
        .filter_map(|frame| files.place_in(frame))
        .collect();
    let exception = program.cause_behind(
        messages
            .exception(trace.headline)
            .unwrap_or(Exception::Other),
    );
    let call = recursive_call(&stack).filter(|_| exception == Exception::DeepRecursion);
    let place = call.or(stack.first())?.clone();
    let defect = match exception {
        Exception::IntegerOverflow => Defect::Overflow,
        other => Defect::Exception(other),
    };
    Some(Finding::new(defect, Some(place), trace.headline))
}
