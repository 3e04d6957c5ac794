//! Finds the loop in which a program was stuck, from samples of its call stack.
//!
//! A program that hit a limit is run again with a sampler, which prints the stack a few times on
//! standard error. A loop that is active in every sample is where the time goes.
//!
//! The *probe* is the failed case on which the program is run again. A `Place` is a line in a
//! source file. The result is a `Finding`, which is a place and the `Defect` that it has.

use super::finding::{Defect, Finding};
use super::probe::Probe;
use crate::languages;
use crate::program::{Place, Program, StudentFiles, recursive_call};
use crate::verdict::Verdict;

/// The sampler prints this line before each sample.
pub const SAMPLE_MARKER: &str = "fleetgrade-sample";

/// The student's lines on the call stack, with the innermost first.
type Stack = Vec<Place>;

/// A loop in the student's source code.
struct SourceLoop {
    start: Place,
    last_line: usize,
    /// Whether the loop obviously ends, as a loop over a range does.
    is_sure_to_end: bool,
}

/// Returns the loop or the recursive call that the samples in `stderr` point to.
/// `finishes_some_case` is false if the program timed out on every case.
pub fn find_busy_loop(
    stderr: &str,
    program: &Program,
    probe: &Probe,
    finishes_some_case: bool,
) -> Option<Finding> {
    let files = program.student_files();
    let all_loops = loops_innermost_first(program, &files)?;
    let samples = parse_samples(stderr, &files);
    let first_sample = samples.first()?;

    // Only the loops that are active in every sample are kept.
    let mut active_loops = loops_active_in(first_sample, &all_loops);
    for sample in &samples {
        let loops_in_sample = loops_active_in(sample, &all_loops);
        active_loops.retain(|source_loop| source_loop.is_among(&loops_in_sample));
    }
    let suspect_loops: Vec<&SourceLoop> = active_loops
        .iter()
        .copied()
        .filter(|source_loop| !source_loop.is_sure_to_end)
        .collect();
    // The innermost loop that might not end is blamed, or else the innermost loop of all.
    let likeliest_loop = suspect_loops.first().or(active_loops.first());
    // This is the place of a call that repeats on the stack, if the program is recursing.
    let recursion_place = recursive_call(first_sample);

    // A program without recursion must be in an endless loop if it reaches a limit even on a tiny
    // input, or if it exceeds the output limit (OLE).
    let verdict = probe.graded_outcome.verdict;
    let floods_output = verdict == Verdict::Ole;
    let is_endless = recursion_place.is_none() && (probe.is_tiny() || floods_output);
    let defect = if is_endless && suspect_loops.len() == 1 {
        Defect::EndlessLoop
    } else if is_endless && suspect_loops.len() > 1 {
        // Any of several nested loops may be the endless one.
        Defect::EndlessNest
    } else if is_endless && floods_output && !active_loops.is_empty() {
        // Every active loop looks as if it ends, but the output shows that one of them does not.
        Defect::EndlessNest
    } else if verdict != Verdict::Tle {
        // The remaining defects are about time, and this run did not time out.
        return None;
    } else if finishes_some_case || recursion_place.is_some() {
        // The program may well end if it is given more time.
        Defect::Slow
    } else {
        Defect::NeverFinishes
    };

    let place = if let Some(call) = recursion_place {
        call
    } else if let Some(source_loop) = likeliest_loop {
        &source_loop.start
    } else {
        // With no loop to blame, the innermost line of the stack is used.
        &first_sample[0]
    };
    Some(Finding::new(defect, Some(place.clone())))
}

/// Parses each sample that has a line of the student's.
fn parse_samples(stderr: &str, files: &StudentFiles) -> Vec<Stack> {
    // The text before the first marker is not a sample.
    let sample_texts = stderr.split(SAMPLE_MARKER).skip(1);
    sample_texts
        .map(|sample_text| files.places_in(sample_text))
        .filter(|stack| !stack.is_empty())
        .collect()
}

/// Lists the loops in the student's files. Returns `None` if the language cannot be parsed.
fn loops_innermost_first(program: &Program, files: &StudentFiles) -> Option<Vec<SourceLoop>> {
    // A dialect describes a language's syntax to the parser.
    let dialect = program.language.support.dialect()?;
    let StudentFiles(sources) = files;
    let mut all_loops = Vec::new();
    for (file_name, source) in sources {
        let outermost_first = languages::find_loops(dialect, source);
        for parsed_loop in outermost_first.into_iter().rev() {
            all_loops.push(SourceLoop {
                start: Place {
                    file: file_name.clone(),
                    line: *parsed_loop.lines.start(),
                },
                last_line: *parsed_loop.lines.end(),
                is_sure_to_end: parsed_loop.is_sure_to_end,
            });
        }
    }
    Some(all_loops)
}

/// The loops around each line of a stack, with the innermost first.
fn loops_active_in<'a>(stack: &[Place], all_loops: &'a [SourceLoop]) -> Vec<&'a SourceLoop> {
    let mut active_loops = Vec::new();
    for place in stack {
        for source_loop in all_loops {
            if source_loop.contains(place) {
                active_loops.push(source_loop);
            }
        }
    }
    active_loops
}

impl SourceLoop {
    fn contains(&self, place: &Place) -> bool {
        place.file == self.start.file && (self.start.line..=self.last_line).contains(&place.line)
    }

    /// Whether the list has this loop. A sample gives only line numbers, so two loops that start on
    /// one line count as the same loop if they also agree in `is_sure_to_end`.
    fn is_among(&self, loops: &[&Self]) -> bool {
        loops.iter().any(|listed_loop| {
            listed_loop.start == self.start && listed_loop.is_sure_to_end == self.is_sure_to_end
        })
    }
}
