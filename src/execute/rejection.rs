//! Reads a failed build, and tells a student's error from the machine's.

use anyhow::{Result, bail};

use super::command::ScratchCopy;
use crate::sandbox::{Ending, Finished, Limit, without_scratch_paths};
use crate::text;

/// What a compiler's driver says when the fault is not in the source, and what the teacher can do.
const DRIVER_FAULTS: &[(&str, &str)] = &[
    (
        "Resource temporarily unavailable",
        "the machine could start no more processes; grade again",
    ),
    (
        "Killed signal terminated program",
        "the system killed the compiler; grade again with fewer --jobs",
    ),
];

/// What the student is shown. An error means that the fault is not theirs.
pub fn message(finished: &Finished, copy: &ScratchCopy) -> Result<String> {
    let said = without_scratch_paths(&[&finished.stderr[..], &finished.stdout].concat());
    // A line about the source starts with a file and a line number, or is indented.
    let is_the_drivers = |line: &&str| {
        line.split_once(": ")
            .is_some_and(|(tool, _)| !tool.contains([':', ' ', '.']))
    };
    for line in String::from_utf8_lossy(&said)
        .lines()
        .filter(is_the_drivers)
    {
        if let Some((_, remedy)) = DRIVER_FAULTS.iter().find(|(sign, _)| line.contains(sign)) {
            bail!("the build failed because {remedy}");
        }
    }
    copy.rule_out_missing_libraries(&said)?;
    let excerpt = text::excerpt(&said, 40, 4000);
    match finished.ending {
        Ending::Exited(_) => Ok(excerpt),
        Ending::Over(Limit::Starvation) | Ending::Signalled(_) | Ending::Stopped => {
            bail!("the compiler {}; grade again", finished.ending.describe())
        }
        Ending::Over(_) => Ok(format!(
            "error: the compiler {}\n{excerpt}",
            finished.ending.describe()
        )),
    }
}

/// Whether installing something could mend the build. The cache's key does not cover the system's headers.
pub fn lacks_a_file(message: &str) -> bool {
    [
        "No such file",
        "file not found",
        "Permission denied",
        "cannot find -l",
    ]
    .iter()
    .any(|sign| message.contains(sign))
}
