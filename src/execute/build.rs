//! Compiles a program's scratch copy (its files in a temporary folder) in the sandbox.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::rejection;
use super::scratch_copy::ScratchCopy;
use crate::files::{self, MIB};
use crate::languages::Concession;
use crate::sandbox::{Ending, Limit, Limits, Runner, without_scratch_paths};
use crate::switches::{is_disabled, trace};
use crate::text;

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(15),
    memory: 2048 * MIB,
    output: 8 * MIB,
};

const SECOND_STEP_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    memory: 768 * MIB,
    ..BUILD_LIMITS
};
const MAX_QUOTED_LENGTH: usize = 400;

/// These spare GCC a temporary file, and its linker a plug-in that only `-flto` would use.
const QUICK_LINKING: [&str; 3] = ["-fuse-ld=gold", "-fno-use-linker-plugin", "-pipe"];

/// A compiler gets nothing on its stdin.
const NO_INPUT: &[u8] = b"";

/// The result of compiling a program.
#[derive(Clone, Serialize, Deserialize)]
pub enum Compiled {
    Built(Remarks),
    /// The program is at fault, and this is the compiler's message.
    Rejected(String),
}

/// What there is to say about a build that worked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    /// The departure from the usual build command that the program needed, if any. An example is
    /// the use of another C++ standard.
    pub concession: Option<Concession>,
    pub warnings: String,
    /// Whether the compiler was asked for the warnings that nearly always mean a mistake.
    pub has_sought_mistakes: bool,
    /// Which of the plan's attempts built the program.
    pub attempt_index: usize,
}

impl Remarks {
    /// The remarks on a first attempt that printed `stderr`.
    pub fn new(stderr: &[u8]) -> Self {
        Self {
            warnings: String::from_utf8_lossy(&without_scratch_paths(stderr)).into_owned(),
            ..Self::default()
        }
    }
}

/// Compiles the program. `header` is a precompiled header for the program's first `#include` lines.
pub fn compile(copy: &ScratchCopy, runner: &Runner, header: Option<&Path>) -> Result<Compiled> {
    if !copy.toolchain.has_build_step() {
        return Ok(Compiled::Built(Remarks::default()));
    }

    // A faster command is tried first. If it fails, its shortcuts may be to blame. So a program is
    // rejected only if the plain command fails too.
    let compiled = match compile_with_shortcuts(copy, runner, header)? {
        Some(built) => built,
        None => compile_plainly(copy, runner)?,
    };
    if matches!(compiled, Compiled::Built(_)) {
        take_second_step(copy, runner)?;
    }
    Ok(compiled)
}

/// Java's unit tests are compiled in a step of their own, once the student's classes are.
fn take_second_step(copy: &ScratchCopy, runner: &Runner) -> Result<()> {
    let words = &copy.program.plan.second_step;
    if words.is_empty() {
        return Ok(());
    }
    let mut job = copy.run_job(SECOND_STEP_LIMITS);
    job.arguments.pop();
    job.arguments.extend_from_slice(words);
    job.folder = Some(copy.folder.to_owned());
    job.supplies.clear();
    job.start_in.clear();

    let finished = runner.run(&job, NO_INPUT)?;
    if finished.ending != Ending::SUCCESS {
        finished.rule_out_machine_faults()?;
        let message = without_scratch_paths(finished.stderr.trim_ascii());
        bail!(
            "the tests cannot be compiled: {}",
            if message.is_empty() {
                finished.ending.describe()
            } else {
                text::one_line(message, MAX_QUOTED_LENGTH)
            }
        );
    }
    Ok(())
}

/// Fails if the program needs a newer version of its language than this machine has.
pub fn ensure_language_is_new_enough(
    copy: &ScratchCopy,
    needed_version: Option<u32>,
) -> Result<()> {
    if let Some(needed) = needed_version
        && let Some(installed) = copy.toolchain.major_version
    {
        // The message reads like "it needs java 21, and this machine has 17; ...".
        let name = &copy.program.language.name;
        ensure!(
            needed <= installed,
            "it needs {name} {needed}, and this machine has {installed}; install a newer one"
        );
    }
    Ok(())
}

/// Compiles without shortcuts. The program's plan lists several attempts, each with its own files
/// or flags, and they are tried in turn. If all fail, the first failure is reported, since the
/// first attempt is the build that the student most likely meant.
fn compile_plainly(copy: &ScratchCopy, runner: &Runner) -> Result<Compiled> {
    let mut first_failure = None;
    for (index, attempt) in copy.program.plan.attempts.iter().enumerate() {
        let finished = runner.run(&copy.build_job(attempt, BUILD_LIMITS), NO_INPUT)?;
        if finished.ending == Ending::SUCCESS {
            return Ok(Compiled::Built(Remarks {
                concession: attempt.concession,
                attempt_index: index,
                ..Remarks::new(&finished.stderr)
            }));
        }

        finished.rule_out_machine_faults()?;
        // The idle limit stops a build that spends too long without using the processor. Telling a
        // sleeping build from a build that waits for a busy processor takes sampling, which is
        // looking at its processes while they run.
        let can_detect_sleep = runner.confinement().facilities.sampling;
        if finished.ending == Ending::Over(Limit::Idle) && !can_detect_sleep {
            bail!(
                "the build seemed to sleep, which this system cannot tell from a busy machine; \
                 grade again"
            );
        }

        if first_failure.is_none() {
            let was_over_limit = matches!(finished.ending, Ending::Over(_));
            first_failure = Some(finished);
            // If the first attempt went over a limit, the other attempts would only waste time.
            if was_over_limit {
                break;
            }
        }
    }

    let failure = first_failure.context("there is nothing to build")?;
    let message = rejection::message_for_student(&failure, copy)?;

    let support = copy.program.language.support;
    let refusal = String::from_utf8_lossy(&failure.stderr);
    let needed_version = support.version_needed_to_build(&copy.program.compiled_texts(), &refusal);
    ensure_language_is_new_enough(copy, needed_version)?;
    Ok(Compiled::Rejected(message))
}

/// Compiles with a precompiled header, the gold linker, or the warnings that save a later build.
/// Returns `None` if no shortcut applies, or if the build fails.
fn compile_with_shortcuts(
    copy: &ScratchCopy,
    runner: &Runner,
    header: Option<&Path>,
) -> Result<Option<Compiled>> {
    let first_attempt = &copy.program.plan.attempts[0];
    let mut job = copy.build_job(first_attempt, BUILD_LIMITS);
    let mut shortcuts = Vec::new();

    if let Some(header) = header {
        job.readable.push(files::folder_of(header).to_owned());
        job.arguments
            .extend(["-include".to_owned(), header.display().to_string()]);
        shortcuts.push("headers");
    }

    let names_a_linker = job
        .arguments
        .iter()
        .any(|word| word.starts_with("-fuse-ld"));
    // The environment variable `FLEETGRADE_DISABLE` can turn this shortcut off.
    if !is_disabled("linker") && !names_a_linker && copy.toolchain.can_link_with_gold() {
        job.arguments.extend(QUICK_LINKING.map(str::to_owned));
        shortcuts.push("linker");
    }

    let warning_flags = copy
        .program
        .language
        .support
        .diagnostic_checks()
        .warning_flags;
    let has_sought_mistakes =
        copy.toolchain.is_gcc && !warning_flags.is_empty() && !is_disabled("joint-build");
    if has_sought_mistakes {
        job.arguments
            .extend(warning_flags.iter().map(|&flag| flag.to_owned()));
        shortcuts.push("warnings");
    }

    if shortcuts.is_empty() {
        return Ok(None);
    }
    let finished = runner.run(&job, NO_INPUT)?;
    if finished.ending != Ending::SUCCESS {
        return Ok(None);
    }

    // Tests read the trace to see which shortcuts were taken.
    for shortcut in shortcuts {
        trace(shortcut);
    }
    Ok(Some(Compiled::Built(Remarks {
        has_sought_mistakes,
        ..Remarks::new(&finished.stderr)
    })))
}
