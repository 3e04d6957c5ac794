//! Proposes simpler versions of an input on which a student's program fails. A search tries the
//! proposals, in order to shrink the input to a small example that the student can understand.
//!
//! An invocation is all that a program is given: standard input, arguments and files. A proposal
//! may be invalid. Proposals are made lazily, since the search stops at the first that still fails.

use crate::problem::shrinking::{ranges_to_remove, without_range};
use crate::problem::{Invocation, Problem, SimplerInput};
use crate::program::Program;
use crate::text;

/// Lists simpler versions of an input. First come those of the problem's own shrinker, which knows
/// the input format. Then come versions that simply have fewer lines.
pub fn simpler_inputs<'a>(
    original: &'a Invocation,
    problem: &'a Problem,
    program: &Program,
) -> Box<dyn Iterator<Item = SimplerInput> + 'a> {
    let mut proposals: Box<dyn Iterator<Item = SimplerInput>> = Box::new(std::iter::empty());
    if let Some(shrinker) = &problem.shrinker {
        proposals = shrinker.simpler_inputs(original);
    }

    // In some problems, each line of standard input is a call such as `add(1, 2)`, which a driver
    // program makes to the student's functions. Any such line can be left out.
    let stdin_is_calls = program
        .driver
        .as_ref()
        .is_some_and(|driver| driver.evaluates_calls);
    if stdin_is_calls {
        proposals = Box::new(proposals.chain(with_fewer_stdin_lines(original)));
    }

    let with_shorter_files = (0..original.files.len())
        .flat_map(|file_index| with_fewer_lines_in_file(original, file_index));
    Box::new(proposals.chain(with_shorter_files))
}

fn with_fewer_stdin_lines(original: &Invocation) -> impl Iterator<Item = SimplerInput> {
    shortened_texts(&original.stdin).map(|stdin| SimplerInput::with_cut_stdin(original, stdin))
}

fn with_fewer_lines_in_file(
    original: &Invocation,
    file_index: usize,
) -> impl Iterator<Item = SimplerInput> {
    shortened_texts(&original.files[file_index].bytes).map(move |content| {
        let mut input = original.clone();
        input.files[file_index].bytes = content;
        SimplerInput {
            input,
            is_written_afresh: false,
        }
    })
}

/// Lists copies of the text that each lack a run of lines. The first copies lack half of the lines,
/// the next a quarter, and the last a single line.
/// Binary data has no lines, and gives an empty list.
fn shortened_texts(content: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let lines: Vec<&[u8]> = if text::is_text(content) {
        content.split_inclusive(|&byte| byte == b'\n').collect()
    } else {
        Vec::new()
    };
    ranges_to_remove(lines.len())
        .map(move |removed_range| without_range(&lines, removed_range).concat())
        .filter(|shortened| !shortened.is_empty())
}
