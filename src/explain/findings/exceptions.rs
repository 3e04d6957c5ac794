//! Reads the trace of an uncaught exception in Python or Java, or of a panic in Rust.

use super::finding::{Defect, Finding};
use crate::grade::Exception;
use crate::program::Program;

/// The exception, at the deepest line that is the student's.
pub fn uncaught(stderr: &str, program: &Program) -> Option<Finding> {
    let files = program.own_files();
    let after_last = |sign: &str| stderr.rfind(sign).map(|at| &stderr[at..]);
    let (place, said) = if let Some(trace) = after_last("Traceback (most recent call last)") {
        let frames = trace.lines().filter(|line| line.starts_with("  File \""));
        let said = trace
            .lines()
            .skip(1)
            .find(|line| !line.starts_with([' ', '[']) && line.split(':').next().is_some_and(is_a_name));
        (frames.rev().find_map(|frame| files.place_in(frame))?, said?)
    } else if let Some(trace) = after_last("Exception in thread \"") {
        let cause = trace.rsplit("Caused by: ").find(|cause| !files.places_in(cause).is_empty())?;
        (
            files.places_in(cause).remove(0),
            cause.lines().next()?.rsplit("\" ").find(|own| own.contains("java."))?,
        )
    } else {
        let trace = after_last("panicked at ")?;
        (files.places_in(trace).into_iter().next()?, trace.lines().nth(1)?)
    };
    let exception = Exception::named_in(said).unwrap_or(Exception::Other).given(program);
    let defect = if exception == Exception::Overflow && program.language.name == "rust" {
        Defect::Overflow
    } else {
        Defect::Exception(exception)
    };
    Some(Finding::new(defect, Some(place), said))
}

/// The middle of a long trace is cut, which may leave half a line.
fn is_a_name(word: &str) -> bool {
    word.chars().all(|own| own.is_alphanumeric() || own == '_' || own == '.')
        && word.contains(char::is_uppercase)
}
