//! Runs a program under Valgrind, and parses the errors that Valgrind reports.
//!
//! Valgrind is slow, but it sees leaks and any use of uninitialised memory, and it needs no special
//! build. A probe is the case on which the program is run. A `Finding` is one error, with its kind
//! (the defect) and its place in the student's source.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::finding::{Defect, Finding};
use super::probe::Probe;
use crate::execute::{Executable, Launch};
use crate::program::StudentFiles;
use crate::switches::is_disabled;

const OPTIONS: [&str; 6] = [
    "--vgdb=no",
    "--trace-children=yes",
    "--leak-check=full",
    "--show-leak-kinds=definite",
    // The empty value makes Valgrind print the whole path of each source file.
    "--fullpath-after=",
    "--num-callers=10",
];

/// A case that takes longer than this by itself would take too long under Valgrind.
const MAX_CPU_MS: u64 = 100;

/// Where Valgrind is installed. Returns `None` if it is missing, or if `FLEETGRADE_DISABLE` names
/// it.
pub fn installed_path() -> Option<PathBuf> {
    if is_disabled("valgrind") {
        return None;
    }
    which::which("valgrind").ok()
}

fn is_quick_enough(probe: &Probe) -> bool {
    probe.graded_outcome.cpu_ms <= MAX_CPU_MS
}

/// Runs Valgrind, and returns the first error at a line of the student's source. A leak is skipped,
/// since it fails no case. Nothing is run if Valgrind is missing or the case would take too long.
pub fn run_for_first_error(executable: &Executable, probe: &Probe) -> Result<Option<Finding>> {
    if installed_path().is_none() || probe.hit_a_limit() || !is_quick_enough(probe) {
        return Ok(None);
    }
    let errors = run(executable, probe)?.unwrap_or_default();
    Ok(errors
        .into_iter()
        .find(|error| error.defect != Defect::Leak && error.place.is_some()))
}

/// Runs the program under Valgrind. Returns the reported errors in order, or `None` if Valgrind did
/// not reach the program's end.
pub fn run(executable: &Executable, probe: &Probe) -> Result<Option<Vec<Finding>>> {
    let valgrind_path = installed_path().context("valgrind is not installed")?;
    let mut command = vec![valgrind_path.display().to_string()];
    command.extend(OPTIONS.map(str::to_owned));
    let launch = Launch {
        wrapper: command,
        ..Launch::default()
    };
    let rerun = probe.rerun(&executable.with_launch(launch))?;

    let log = valgrind_log_in(&rerun.stderr);
    // Valgrind prints this summary when the program has ended.
    if !log.contains("ERROR SUMMARY") {
        return Ok(None);
    }
    let files = executable.program.student_files();
    let errors = log
        .split("\n\n")
        .filter_map(|paragraph| parse_error(paragraph, &files))
        .collect();
    Ok(Some(errors))
}

/// Takes Valgrind's lines from standard error, without their prefix such as `==1234== `.
fn valgrind_log_in(stderr: &str) -> String {
    let mut log_lines = Vec::new();
    for line in stderr.lines() {
        if let Some((_prefix, message)) = line.rsplit_once("== ") {
            log_lines.push(message);
        }
    }
    log_lines.join("\n")
}

fn parse_error(paragraph: &str, files: &StudentFiles) -> Option<Finding> {
    let defect = defect_described_in(paragraph)?;
    // A stack trace lists the innermost call first. Only places in the student's files are found.
    let innermost_place = files.places_in(paragraph).into_iter().next();

    // A stack frame reads `main (sum.c:4)` if the build has line numbers, and `main (in ./sum)` if
    // it has none.
    let has_main_frame = paragraph.contains(" main (");
    let main_lacks_line_number = paragraph.contains(" main (in ");
    let has_line_numbers = has_main_frame && !main_lacks_line_number;
    // If there are line numbers and none is in the student's files, the student is not to blame.
    let is_in_teachers_code = has_line_numbers && innermost_place.is_none();
    if is_in_teachers_code {
        return None;
    }
    Some(Finding::new(defect, innermost_place))
}

fn defect_described_in(paragraph: &str) -> Option<Defect> {
    if paragraph.contains("are definitely lost in") {
        Some(Defect::Leak)
    } else if paragraph.contains("uninitialised value") {
        Some(Defect::UnsetMemory)
    } else if paragraph.contains("Invalid ") {
        Some(kind_of_invalid_access(paragraph))
    } else {
        None
    }
}

/// Classifies an invalid read or write by how Valgrind describes the address. An example is
/// `Address 0x4a4 is 0 bytes inside a block of size 4 free'd`.
fn kind_of_invalid_access(paragraph: &str) -> Defect {
    if paragraph.contains("inside a block") && paragraph.contains(" free'd\n") {
        Defect::FreedMemory
    } else if paragraph.contains("Address 0x0 ") {
        Defect::NullPointer
    } else if paragraph.contains("a block of size") {
        // The address is just before or after an allocated block.
        Defect::BadIndex
    } else {
        Defect::StrayPointer
    }
}
