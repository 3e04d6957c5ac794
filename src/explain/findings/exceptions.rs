//! Finds the student's line in the stack trace of an uncaught exception or a panic. The result is a
//! *finding*: what went wrong (the defect), and at which file and line (the place).

use super::finding::{Defect, Finding};
use crate::languages::Exception;
use crate::program::{Place, Program, recursive_call};

/// Returns the exception that `stderr` reports, at the innermost line that the student wrote.
pub fn find_uncaught_exception(stderr: &str, program: &Program) -> Option<Finding> {
    let student_files = program.student_files();
    let message_parser = program.language.message_reader();
    // `place_in` gives the file and line that a frame names, if that file is the student's.
    let is_students_frame = |frame: &str| student_files.place_in(frame).is_some();
    let trace = message_parser.trace(stderr, &is_students_frame)?;
    let students_frames: Vec<Place> = trace
        .frames
        .iter()
        .filter_map(|frame| student_files.place_in(frame))
        .collect();

    // The headline is the line that names the error, such as `IndexError: list index out of range`.
    let reported_exception = message_parser
        .exception(trace.headline)
        .unwrap_or(Exception::Other);
    // The source may show a more exact cause. For example, a Java program may run out of input
    // because it made two `Scanner`s, and the first took everything.
    let exception = program.refine_exception(reported_exception);

    // The innermost frame comes first.
    let mut place = students_frames.first()?;
    // When recursion overflows the stack, the recursive call matters more than the innermost line.
    if exception == Exception::DeepRecursion
        && let Some(call) = recursive_call(&students_frames)
    {
        place = call;
    }

    // An integer overflow is the same defect in every language, whether or not it is an exception.
    let defect = if exception == Exception::IntegerOverflow {
        Defect::Overflow
    } else {
        Defect::Exception(exception)
    };
    Some(Finding::new(defect, Some(place.clone())).with_detail(trace.headline))
}
