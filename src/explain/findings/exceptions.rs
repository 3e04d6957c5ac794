//! Finds the student's line in the stack trace of an uncaught exception or a panic. The result is a
//! *finding*: what went wrong (the defect), and at which file and line (the place).

use super::finding::{Defect, Finding};
use crate::grade::{Hint, Outcome};
use crate::languages::{Exception, find_loops};
use crate::program::{Place, Program, StudentFiles, recursive_call};

/// Returns the exception that `stderr` reports, at the innermost line that the student wrote.
pub fn find_uncaught_exception(
    stderr: &str,
    program: &Program,
    outcome: &Outcome,
) -> Option<Finding> {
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

    let has_printed_answer =
        outcome.hint == Some(Hint::OnlyExitCode) || outcome.answer_inside.is_some();
    let is_in_open_loop = |frame| is_in_loop_without_bound(frame, program, &student_files);
    let defect = match exception {
        // An integer overflow is the same defect in every language, whether or not it is an exception.
        Exception::IntegerOverflow => Defect::Overflow,
        Exception::EndOfInput if students_frames.iter().any(is_in_open_loop) => Defect::ReadingLoop,
        Exception::EndOfInput if has_printed_answer => Defect::LastPause,
        _ => Defect::Exception(exception),
    };
    Some(Finding::new(defect, Some(place.clone())).with_detail(trace.headline))
}

fn is_in_loop_without_bound(place: &Place, program: &Program, files: &StudentFiles) -> bool {
    let StudentFiles(sources) = files;
    let source = sources.iter().find(|(name, _text)| *name == place.file);
    let (Some(dialect), Some((_name, text))) = (program.language.support.dialect(), source) else {
        return false;
    };
    find_loops(dialect, text)
        .iter()
        .any(|found| !found.is_sure_to_end && found.lines.contains(&place.line))
}
