//! Finds the faulty lines of a program in a memory-safe language, such as Python, Java or Rust.
//!
//! Such a language checks its indices and references itself, so a stack trace shows most faults. A
//! probe is a failed case on which the program is run again. A finding is a faulty line that a
//! rerun reveals.
//!
//! The graded build is the ordinary build, which earned the verdicts. The checked build is the same
//! program with the language's extra checks turned on.

use std::sync::Arc;

use anyhow::Result;

use super::checked::try_to_build;
use super::exceptions::find_uncaught_exception;
use super::finding::Findings;
use super::probe::{Probe, SAMPLING_DELAY_VARIABLE};
use super::stack_samples::find_busy_loop;
use crate::execute::{Executable, Launch};
use crate::program::Program;
use crate::verdict::Verdict;

/// Reruns the program on each probe. `finishes_some_case` is false if every case timed out.
pub fn investigate(
    graded_build: &Executable,
    probes: &[Probe],
    finishes_some_case: bool,
) -> Result<Findings> {
    let program = &graded_build.program;
    let diagnostic_checks = program.language.support.diagnostic_checks();
    // A sampler prints the call stack of a running program, which shows where the time goes.
    let can_sample_stack = !diagnostic_checks.sampler_arguments.is_empty();
    // Rust, for example, has compiler flags that turn an integer overflow into a panic.
    let has_checking_flags = !diagnostic_checks.flags.is_empty();
    let checked_build = Executable::new(
        Arc::new(program.with_checks(&diagnostic_checks)),
        &graded_build.executor,
    );

    let mut findings = Findings::default();
    for probe in probes {
        let has_crashed = graded_run_crashed(program, probe);
        let may_be_stuck_in_loop = probe.hit_a_limit() && !has_crashed;
        if may_be_stuck_in_loop && can_sample_stack && try_to_build(&checked_build)? {
            let stderr = rerun_with_stack_samples(
                &checked_build,
                &diagnostic_checks.sampler_arguments,
                probe,
            )?;
            if let Some(finding) = find_busy_loop(&stderr, program, probe, finishes_some_case) {
                // This finding names only a loop, and quotes no value from the case. So the student
                // may see all of it, even if the case is hidden.
                findings.add_public(finding);
                findings.name_input(&probe.input());
            }
            continue;
        }

        // The checking flags can turn even a wrong answer into an exception. Without those flags,
        // only a program that crashed has a stack trace to show.
        let should_use_flags = has_checking_flags && !probe.hit_a_limit();
        let stderr = if should_use_flags && try_to_build(&checked_build)? {
            rerun_with_backtrace(&checked_build, probe)?
        } else if has_crashed {
            probe.rerun(graded_build)?.stderr
        } else {
            continue;
        };
        if let Some(finding) = find_uncaught_exception(&stderr, program, probe.graded_outcome) {
            // An exception's message can quote values from the case. So the student may see the
            // message only if the case is public, which means not hidden.
            findings.add(finding, probe.is_public);
            findings.name_input(&probe.input());
        }
    }
    Ok(findings)
}

/// Whether the graded run crashed. Standard error is searched too, since an uncaught exception does
/// not always give a runtime error (RE). For example, it may end only one thread.
fn graded_run_crashed(program: &Program, probe: &Probe) -> bool {
    let outcome = probe.graded_outcome;
    let message_reader = program.language.message_reader();
    message_reader.has_uncaught_error(&outcome.stderr) || outcome.verdict == Verdict::Re
}

/// Runs the program under the sampler. Returns its standard error, which holds the samples.
fn rerun_with_stack_samples(
    checked_build: &Executable,
    sampler_arguments: &[&str],
    probe: &Probe,
) -> Result<String> {
    let delay_ms = probe.sampling_delay_ms();
    let launch = Launch {
        options: sampler_arguments
            .iter()
            .map(|&word| word.to_owned())
            .collect(),
        environment: vec![(SAMPLING_DELAY_VARIABLE, delay_ms.to_string())],
        ..Launch::default()
    };
    let rerun = probe.rerun(&checked_build.with_launch(launch))?;
    Ok(rerun.stderr)
}

/// Runs the program so that a panic prints a stack trace. Returns its standard error.
fn rerun_with_backtrace(checked_build: &Executable, probe: &Probe) -> Result<String> {
    let launch = Launch {
        environment: vec![("RUST_BACKTRACE", "1".to_owned())],
        ..Launch::default()
    };
    let rerun = probe.rerun(&checked_build.with_launch(launch))?;
    Ok(rerun.stderr)
}
