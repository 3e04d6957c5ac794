//! Reads the reports of AddressSanitizer and UndefinedBehaviorSanitizer.

use super::finding::{Defect, Finding};
use crate::languages::Exception;
use crate::program::{StudentFiles, recursive_call};

/// The first that fits is taken.
const SIGNS: &[(&str, Defect)] = &[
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
    ("FPE", Defect::DivisionByZero),
    ("cannot be represented", Defect::Overflow),
    ("shift exponent", Defect::Overflow),
    ("without returning a value", Defect::MissingReturn),
    ("SEGV", Defect::StrayPointer),
    ("BUS", Defect::StrayPointer),
    ("unknown-crash", Defect::StrayPointer),
];

/// What a program said just before it aborted.
const ABORTS: &[(&str, Defect)] = &[
    ("std::out_of_range", Defect::Exception(Exception::BadIndex)),
    ("size()' failed", Defect::BadIndex),
    ("empty()' failed", Defect::BadIndex),
    (
        "std::invalid_argument",
        Defect::Exception(Exception::BadConversion),
    ),
    ("terminate called", Defect::Exception(Exception::Other)),
    ("Assertion", Defect::Exception(Exception::FailedAssertion)),
];

/// In the order in which they happened, so that a fatal one is last.
pub fn reports(stderr: &str, files: &StudentFiles) -> Vec<Finding> {
    let lines: Vec<&str> = stderr.lines().collect();
    let report = |at: usize| {
        let (_, headline) = lines[at]
            .split_once("ERROR: AddressSanitizer: ")
            .or(lines[at].split_once(": runtime error: "))?;
        // As in `&v[0]` of an empty vector, where nothing is touched.
        if headline.starts_with("reference binding") {
            return None;
        }
        let is_frame = |line: &&&str| line.trim_start().starts_with('#');
        let preamble = lines[at + 1..]
            .iter()
            .take(4)
            .take_while(|line| !is_frame(line))
            .count();
        let stack = lines[at + 1 + preamble..].iter().take_while(is_frame);
        let places: Vec<_> = stack.filter_map(|frame| files.place_in(frame)).collect();
        let deepest = files.place_in(lines[at]).or(places.first().cloned());
        let sign_in = |signs: &[(&str, Defect)], said: &str| {
            Some(
                signs
                    .iter()
                    .find(|(sign, _)| said.contains(sign))?
                    .1
                    .clone(),
            )
        };
        if headline.starts_with("ABRT") {
            let last_words = lines[at.saturating_sub(5)..at].join(" ");
            return Some(Finding::new(sign_in(ABORTS, &last_words)?, deepest, ""));
        }
        let detail = if lines[at].contains("runtime error") {
            headline
        } else {
            ""
        };
        Some(match sign_in(SIGNS, headline)? {
            Defect::StrayPointer if lines[at..=at + preamble].concat().contains("zero page") => {
                Finding::new(Defect::NullPointer, deepest, "")
            }
            Defect::RunawayRecursion => match recursive_call(&places) {
                Some(call) => Finding::new(Defect::RunawayRecursion, Some(call.clone()), ""),
                None => Finding::new(Defect::HugeLocals, deepest, ""),
            },
            defect => Finding::new(defect, deepest, detail),
        })
    };
    (0..lines.len()).filter_map(report).collect()
}
