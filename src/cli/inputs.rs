//! Handles the arguments that name an input: a file, a folder of cases, or `-` for standard input.

use std::path::Path;

use anyhow::{Context, Result};

use super::console::Console;
use crate::builtin;
use crate::files::{self, DATA_LIMIT};
use crate::resolve::ProblemSetup;
use crate::sandbox::InterruptibleStdin;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a file, or standard input if the path is `-`.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    if is_standard_input(path) {
        // `read_within` takes the expected size, which is 0 if unknown, and refuses more bytes than
        // the limit.
        let unknown_size = 0;
        return files::read_within(InterruptibleStdin, unknown_size, DATA_LIMIT)
            .context("cannot read standard input");
    }
    files::read(path, DATA_LIMIT)
}

/// The name by which messages call an input.
pub fn input_name(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The folder whose settings may say which problem an input belongs to.
pub fn context_folder(path: &Path) -> Option<&Path> {
    if is_standard_input(path) {
        None
    } else if path.is_dir() {
        Some(path)
    } else {
        Some(files::folder_of(path))
    }
}

/// Tells the teacher if the default built-in problem was assumed, which happens when nothing names
/// a problem. Callers use this when every input fails, since the assumption was then probably
/// wrong.
pub fn note_if_problem_was_assumed(console: &Console, setup: &ProblemSetup) {
    if !setup.names_a_problem() {
        // The note means that the flag `--problem` would name another problem.
        console.note(format!(
            "read as {}, since nothing names a problem; --problem does",
            builtin::default_problem().display_name()
        ));
    }
}
