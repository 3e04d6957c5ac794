//! Turns an invocation into the bytes that the reader and the writer work on, and back.
//!
//! If the arguments are described, they form the first line of those bytes, and standard input
//! follows. Each argument ends in a zero byte, which no argument can hold. So `a b` stays one
//! argument, and an empty argument differs from a missing one.
//!
//! A part of the invocation that is not described is neither checked nor changed.

use std::borrow::Cow;

use super::tree::{ARGUMENT_END, Description};
use crate::problem::{Flaw, Invocation};

/// Systems limit the length of a command line. Every system allows this much.
pub const MAX_ARGUMENTS_BYTES: usize = 64 * 1024;

/// The bytes that stand for the described parts of an invocation.
pub fn described_bytes<'a>(
    description: &Description,
    input: &'a Invocation,
) -> Result<Cow<'a, [u8]>, Flaw> {
    if !description.has_arguments {
        return Ok(Cow::Borrowed(&input.stdin));
    }

    let mut bytes = Vec::new();
    for argument in &input.arguments {
        if argument.contains(['\n', char::from(ARGUMENT_END)]) {
            let complaint = "a described argument is text on one line; correct it";
            return Err(flaw_in_argument_after(&bytes, complaint));
        }
        bytes.extend(argument.as_bytes());
        bytes.push(ARGUMENT_END);
    }
    bytes.push(b'\n');
    if description.has_stdin {
        bytes.extend(&input.stdin);
    }
    Ok(Cow::Owned(bytes))
}

/// The invocation that the writer's bytes stand for. What is not described is taken from
/// `original`.
pub fn invocation_from(
    description: &Description,
    mut bytes: Vec<u8>,
    original: &Invocation,
) -> Invocation {
    let arguments = if description.has_arguments {
        let first_line: Vec<u8> = bytes.drain(..stdin_start(description, &bytes)).collect();
        split_arguments(&first_line)
    } else {
        original.arguments.clone()
    };
    let stdin = if description.has_stdin {
        bytes
    } else {
        original.stdin.clone()
    };
    Invocation {
        stdin,
        arguments,
        files: original.files.clone(),
        empty_folders: original.empty_folders.clone(),
    }
}

fn split_arguments(line: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(line)
        .trim_end_matches('\n')
        .split_terminator(char::from(ARGUMENT_END))
        .map(str::to_owned)
        .collect()
}

/// Whether the description covers all that the invocation has.
pub fn is_wholly_described(description: &Description, input: &Invocation) -> bool {
    (description.has_arguments || input.arguments.is_empty())
        && (description.has_stdin || input.stdin.is_empty())
        && input.files.is_empty()
        && input.empty_folders.is_empty()
}

/// The offset at which standard input starts in the described bytes.
pub fn stdin_start(description: &Description, bytes: &[u8]) -> usize {
    if !description.has_arguments {
        return 0;
    }
    memchr::memchr(b'\n', bytes).map_or(bytes.len(), |line_end| line_end + 1)
}

/// Makes a flaw in the argument that the next byte after `earlier_bytes` belongs to.
pub fn flaw_in_argument_after(earlier_bytes: &[u8], complaint: &str) -> Flaw {
    let number = memchr::memchr_iter(ARGUMENT_END, earlier_bytes).count() + 1;
    Flaw::new(format!("argument {number} of its `.args`: {complaint}"))
}
