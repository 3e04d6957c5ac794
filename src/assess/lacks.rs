//! Finds out whether a program failed for lack of something, such as a header or a module.
//!
//! If several students lack the same thing, the fault is probably in the teacher's set-up. A driver
//! is the teacher's code that calls a student's functions.

use crate::grade::ProgramStatus;
use crate::languages::Missing;
use crate::program::Program;
use crate::text;
use crate::verdict::Verdict;

const MAX_PRINTED_LENGTH: usize = 120;

/// Something that a program needed and did not have.
pub enum Lack {
    /// An error message names a header, module, file or tool that is missing.
    Named { kind: Missing, name: String },
    /// A working driver is lacking. The error is in the driver, and the driver has never been seen
    /// to work with the teacher's solution.
    WorkingDriver { language: String },
}

/// Returns what the program lacked, if its compile error or its first crash shows that.
pub fn find_missing_dependency(program: &Program, status: &ProgramStatus) -> Option<Lack> {
    let error_text = first_error_text(status)?;
    let language = &program.language;
    if let Some((kind, name)) = language.message_reader().find_missing(error_text) {
        return Some(Lack::Named { kind, name });
    }
    if fails_in_untested_driver(program, status, error_text) {
        return Some(Lack::WorkingDriver {
            language: language.name.clone(),
        });
    }
    None
}

/// Describes a lack in words that can follow "failed for lack of".
pub fn describe_missing_dependency(lack: &Lack) -> String {
    match lack {
        Lack::Named { kind, name } => {
            let noun = match kind {
                Missing::Header => "header",
                Missing::Module => "module",
                Missing::File => "file",
                Missing::Tool => "tool",
            };
            format!("the {noun} {}", text::one_line(name, MAX_PRINTED_LENGTH))
        }
        Lack::WorkingDriver { language } => {
            format!("a driver in {language} that is known to work")
        }
    }
}

/// The compiler's message, or else the standard error of the first run that crashed.
fn first_error_text<'a>(status: &'a ProgramStatus) -> Option<&'a str> {
    match status {
        ProgramStatus::CompileError(compiler_message) => Some(compiler_message),
        ProgramStatus::Ran(runs) => {
            let first_crash = runs
                .outcomes
                .iter()
                .find(|outcome| outcome.verdict == Verdict::Re)?;
            Some(&first_crash.stderr)
        }
        _ => None,
    }
}

fn fails_in_untested_driver(program: &Program, status: &ProgramStatus, error_text: &str) -> bool {
    let Some(driver) = &program.driver else {
        return false;
    };
    // `Re` (run-time error) is a crash. A program that did not compile has no outcomes, so
    // `always_crashes` is true for it too.
    let always_crashes = status
        .outcomes()
        .iter()
        .all(|outcome| outcome.verdict == Verdict::Re);
    if driver.is_known_to_work || !always_crashes {
        return false;
    }

    let Some(driver_path) = &driver.file else {
        return false;
    };
    let line_with_location = if matches!(status, ProgramStatus::CompileError(_)) {
        // This finds the first line that names the driver or reports an error. The driver is at
        // fault if that line names it, and not if an error in another file comes first.
        error_text
            .lines()
            .find(|line| line.contains(driver_path) || line.contains("error"))
    } else {
        // Python's traceback ends with the innermost frame, such as `File "driver.py", line 3`.
        error_text
            .lines()
            .rfind(|line| line.trim_start().starts_with("File "))
    };
    line_with_location.is_some_and(|line| line.contains(text::base_name(driver_path)))
}
