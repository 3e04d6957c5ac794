//! Parses the reports of AddressSanitizer and UndefinedBehaviorSanitizer, which look like this:
//!
//! ```text
//! ==12==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x502000000011
//! READ of size 1 at 0x502000000011 thread T0
//! #0 sum.c:4
//!
//! sum.c:7:12: runtime error: division by zero
//! #0 sum.c:7
//! ```
//!
//! A report's *headline* is what follows the tool's prefix on its first line. Each report becomes a
//! `Finding`, which is a `Place` (a line in a student's file) and the `Defect` that it has.

use super::finding::{Defect, Finding};
use crate::languages::Exception;
use crate::program::{Place, StudentFiles, recursive_call};

/// A report has at most this many lines of description between its first line and its stack trace.
const MAX_DESCRIPTION_LINES: usize = 4;
/// A program that aborts prints its reason just before the sanitizer's report. This many lines are
/// searched for that reason.
const LINES_BEFORE_ABORT: usize = 5;

/// The defect that each phrase in a report's headline means. The first phrase that matches counts.
const HEADLINE_PHRASES: &[(&str, Defect)] = &[
    ("use-after-", Defect::FreedMemory),
    ("double-free", Defect::FreedMemory),
    ("attempting free", Defect::StrayPointer),
    ("buffer-overflow", Defect::BadIndex),
    ("buffer-underflow", Defect::BadIndex),
    ("container-overflow", Defect::BadIndex),
    ("negative-size-param", Defect::BadIndex),
    ("out of bounds", Defect::BadIndex),
    ("param-overlap", Defect::Overlap),
    ("stack-overflow", Defect::RunawayRecursion),
    ("null pointer", Defect::NullPointer),
    ("division by zero", Defect::DivisionByZero),
    // FPE, SEGV and BUS are the names of signals. A division by zero raises FPE.
    ("FPE", Defect::DivisionByZero),
    ("cannot be represented", Defect::Overflow),
    ("shift exponent", Defect::Overflow),
    ("without returning a value", Defect::MissingReturn),
    ("SEGV", Defect::StrayPointer),
    ("BUS", Defect::StrayPointer),
    ("unknown-crash", Defect::StrayPointer),
];

/// The defect that each phrase means, if the program printed the phrase just before it aborted.
const ABORT_PHRASES: &[(&str, Defect)] = &[
    ("std::out_of_range", Defect::Exception(Exception::BadIndex)),
    // The C++ library's own checks print texts such as "Assertion '__n < this->size()' failed".
    ("size()' failed", Defect::BadIndex),
    ("empty()' failed", Defect::BadIndex),
    (
        "std::invalid_argument",
        Defect::Exception(Exception::BadConversion),
    ),
    ("terminate called", Defect::Exception(Exception::Other)),
    ("Assertion", Defect::Exception(Exception::FailedAssertion)),
];

/// The defect that a file on the stack means, if a program aborted without a word. Up to GCC 11, a
/// failed check of the C++ library is printed to standard output, by a function in this header.
const ABORT_FRAMES: &[(&str, Defect)] = &[("/bits/c++config.h:", Defect::BadIndex)];

/// Returns the reported errors in the order in which they happened, so a fatal error is last.
pub fn parse_reports(stderr: &str, files: &StudentFiles) -> Vec<Finding> {
    let lines: Vec<&str> = stderr.lines().collect();
    (0..lines.len())
        .filter_map(|line_index| parse_report_at(&lines, line_index, files))
        .collect()
}

/// Parses the report that starts at this line. Returns `None` if no known report starts there.
fn parse_report_at(lines: &[&str], start: usize, files: &StudentFiles) -> Option<Finding> {
    let first_line = lines[start];
    let headline = headline_in(first_line)?;
    // `&v[0]` on an empty vector is reported as "reference binding to null pointer". That touches
    // no memory, so the report is ignored.
    if headline.starts_with("reference binding") {
        return None;
    }

    let description_length = lines[start + 1..]
        .iter()
        .take(MAX_DESCRIPTION_LINES)
        .take_while(|line| !is_stack_frame(line))
        .count();
    let stack_start = start + 1 + description_length;
    let frames: Vec<&str> = lines[stack_start..]
        .iter()
        .copied()
        .take_while(|line| is_stack_frame(line))
        .collect();
    let students_frames: Vec<Place> = frames
        .iter()
        .filter_map(|frame| files.place_in(frame))
        .collect();
    // UndefinedBehaviorSanitizer names the place on its first line. Otherwise the stack gives it.
    let innermost_frame = students_frames.first().cloned();
    let place = files.place_in(first_line).or(innermost_frame);

    // ABRT means that the program aborted, as it does on an uncaught exception or a failed assert.
    if headline.starts_with("ABRT") {
        let text_before = lines[start.saturating_sub(LINES_BEFORE_ABORT)..start].join(" ");
        let defect = defect_named_in(&text_before, ABORT_PHRASES)
            .or_else(|| defect_named_in(&frames.concat(), ABORT_FRAMES))?;
        return Some(Finding::new(defect, place));
    }

    // A report says "zero page" if the bad address is 0 or just above, which means a null pointer.
    let is_in_zero_page = lines[start..stack_start].concat().contains("zero page");
    // Only UndefinedBehaviorSanitizer writes "runtime error", and only its headlines are plain
    // enough to show to a student.
    let is_headline_readable = first_line.contains("runtime error");
    let finding = match defect_named_in(headline, HEADLINE_PHRASES)? {
        Defect::StrayPointer if is_in_zero_page => Finding::new(Defect::NullPointer, place),
        Defect::RunawayRecursion => explain_stack_overflow(&students_frames, place),
        defect if is_headline_readable => Finding::new(defect, place).with_detail(headline),
        defect => Finding::new(defect, place),
    };
    Some(finding)
}

/// The part of a report's first line that says what went wrong.
fn headline_in(line: &str) -> Option<&str> {
    let (_prefix, headline) = line
        .split_once("ERROR: AddressSanitizer: ")
        .or_else(|| line.split_once(": runtime error: "))?;
    Some(headline)
}

fn is_stack_frame(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn defect_named_in(text: &str, phrases: &[(&str, Defect)]) -> Option<Defect> {
    for (phrase, defect) in phrases {
        if text.contains(phrase) {
            return Some(defect.clone());
        }
    }
    None
}

/// A stack that overflows without any recursion must hold huge local variables.
fn explain_stack_overflow(stack: &[Place], innermost_place: Option<Place>) -> Finding {
    match recursive_call(stack) {
        Some(call) => Finding::new(Defect::RunawayRecursion, Some(call.clone())),
        None => Finding::new(Defect::HugeLocals, innermost_place),
    }
}
