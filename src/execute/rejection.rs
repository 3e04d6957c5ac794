//! Reads the output of a failed build, and tells a student's error from a fault of the machine.

use anyhow::{Result, bail};

use super::scratch_copy::ScratchCopy;
use crate::sandbox::{Ending, FinishedRun, Limit, without_scratch_paths};
use crate::text;

/// What a compiler says when the fault is not in the source, each with advice for the teacher.
const MACHINE_FAULTS: &[(&str, &str)] = &[
    (
        "Resource temporarily unavailable",
        "the machine could start no more processes; grade again",
    ),
    (
        "Killed signal terminated program",
        "the system killed the compiler; grade again with fewer --jobs",
    ),
];
/// What a compiler says when it cannot find or open a header or a library.
const MISSING_FILE_SIGNS: &[&str] = &[
    "No such file",
    "file not found",
    "Permission denied",
    "cannot find -l",
];

/// How much of the compiler's output a student is shown.
const SHOWN_LINES: usize = 40;
const SHOWN_BYTES: usize = 4000;

/// The message that the student is shown. An error means that the student is not at fault. `copy`
/// is the temporary copy of the program in which the build ran.
pub fn message_for_student(build: &FinishedRun, copy: &ScratchCopy) -> Result<String> {
    // The temporary folder's path is removed from the output, because it differs on every run.
    let output = without_scratch_paths(&[&build.stderr[..], &build.stdout].concat());
    ensure_no_machine_fault(&String::from_utf8_lossy(&output))?;
    // This fails if the program imports a common course library that this machine lacks.
    copy.rule_out_missing_libraries(&output)?;

    let first_attempt = &copy.program.plan.attempts[0];
    let output = first_attempt.without_stand_ins(String::from_utf8_lossy(&output).into_owned());
    let excerpt = text::excerpt(output.as_bytes(), SHOWN_LINES, SHOWN_BYTES);
    let what_happened = build.ending.describe();
    match build.ending {
        Ending::Exited(_) => Ok(excerpt),
        // The machine was too busy, or the compiler crashed or was stopped from outside.
        Ending::Over(Limit::Starvation) | Ending::Signalled(_) | Ending::Stopped => {
            bail!("the compiler {what_happened}; grade again")
        }
        // The student's code made the compiler use too much time, memory or output.
        Ending::Over(_) => Ok(format!("error: the compiler {what_happened}\n{excerpt}")),
    }
}

/// Whether the compiler could not find a file, so that installing something could mend the build.
/// Such a failure must not be cached, because cache keys do not cover the system's headers.
pub fn lacks_a_file(message: &str) -> bool {
    MISSING_FILE_SIGNS.iter().any(|sign| message.contains(sign))
}

fn ensure_no_machine_fault(output: &str) -> Result<()> {
    for line in output.lines().filter(|line| is_about_the_tool(line)) {
        for (sign, advice) in MACHINE_FAULTS {
            if line.contains(sign) {
                bail!("the build failed because {advice}");
            }
        }
    }
    Ok(())
}

/// Whether a line starts with a tool's name, as `g++: fatal error` does. A line about the source
/// starts with a file name, as `main.c:3: error` does, or is indented.
fn is_about_the_tool(line: &str) -> bool {
    line.split_once(": ")
        .is_some_and(|(prefix, _)| !prefix.contains([':', ' ', '.']))
}
