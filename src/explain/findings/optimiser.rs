//! Finds out whether a C or C++ program's result depends on the compiler's optimiser. That is a
//! sign of undefined behaviour. Such a program may fail here and yet work on the student's machine.
//!
//! A *probe* is a case that the program failed. Three builds of the program are compared on it:
//!
//! - The *graded* build is the optimised one that gave the verdict.
//! - The *checked* build has sanitizers, which report undefined behaviour as it happens.
//! - The *unoptimised* build has the optimiser turned off.

use anyhow::Result;

use super::checked::{CheckedRun, try_to_build};
use super::finding::{Defect, Dependence, Findings, Zeroing};
use super::probe::Probe;
use super::valgrind;
use crate::execute::Executable;
use crate::grade::Outcome;
use crate::verdict::Verdict;

/// If the checked run differs from the graded run, finds the reason and records it in `findings`.
pub fn check_optimiser(
    unoptimised_build: &Executable,
    probe: &Probe,
    checked_run: &CheckedRun,
    findings: &mut Findings,
) -> Result<()> {
    // A dependence is something besides the input that the program's result depends on.
    let is_already_explained = findings.dependence.is_some();
    if is_already_explained || !suggests_optimiser(probe, checked_run) {
        return Ok(());
    }
    if !try_to_build(unoptimised_build)? {
        return Ok(());
    }
    let unoptimised_outcome = probe.rerun(unoptimised_build)?.outcome;
    let has_no_sanitizer_reports = checked_run.reports.is_empty();

    // The true cause may be memory that is read before it is set, such as an object's members. The
    // sanitizers miss that, so the program is run under Valgrind.
    if has_no_sanitizer_reports
        && let Some(error) = valgrind::run_for_first_error(unoptimised_build, probe)?
        && error.defect == Defect::UnsetMemory
    {
        // No run with zeros has been made, so no pass is claimed.
        findings.dependence = Some(Dependence::UnsetMemory(Zeroing::Fails));
        // The error quotes nothing from the case, so it is public: the student is allowed to see
        // it.
        findings.add_public(error);
        return Ok(());
    }

    // The two builds can also differ because of a fault that a sanitizer reports, or because a
    // limit cut the graded run short. The optimiser is blamed only if neither happened.
    let differs_without_optimiser = has_no_sanitizer_reports
        && !probe.hit_a_limit()
        && differs_repeatably(unoptimised_build, probe, &unoptimised_outcome)?;
    let passes_without_optimiser = passes_within_graded_limits(probe, &unoptimised_outcome);
    // A function that lacks its `return` is known to behave differently once it is optimised.
    let lacks_a_return = reports_missing_return(checked_run);
    if differs_without_optimiser || passes_without_optimiser || lacks_a_return {
        findings.dependence = Some(Dependence::Optimiser {
            passes_without_optimiser,
        });
    }
    Ok(())
}

/// Whether the checked run differs from the graded run in a way that the optimiser could explain.
fn suggests_optimiser(probe: &Probe, checked_run: &CheckedRun) -> bool {
    // An optimiser may turn a function that lacks a `return` into anything, even an endless loop.
    if reports_missing_return(checked_run) {
        return true;
    }
    let has_reports = !checked_run.reports.is_empty();
    let has_other_result = !has_same_result(&checked_run.rerun.outcome, probe.graded_outcome);
    if !probe.hit_a_limit() {
        return has_reports || has_other_result;
    }
    // The graded run was stopped by a limit. The checked run has wider limits, so it may have
    // finished for that reason alone. So a difference counts only if the input is tiny, since a
    // correct program needs no wider limits for such an input.
    let finished_cleanly = !checked_run.was_stopped() && !has_reports;
    has_other_result && probe.is_tiny() && finished_cleanly
}

/// Whether the unoptimised build differs from the graded build, and does the same on a second run.
fn differs_repeatably(
    unoptimised_build: &Executable,
    probe: &Probe,
    first_outcome: &Outcome,
) -> Result<bool> {
    if has_same_result(first_outcome, probe.graded_outcome) {
        return Ok(false);
    }
    let second_outcome = probe.rerun(unoptimised_build)?.outcome;
    Ok(has_same_result(first_outcome, &second_outcome))
}

/// Whether a rerun would have passed under the limits of the grading. A rerun has wider limits, so
/// its verdict alone does not show that.
fn passes_within_graded_limits(probe: &Probe, outcome: &Outcome) -> bool {
    let is_within_time = u128::from(outcome.cpu_ms) <= probe.limits.cpu.as_millis();
    let is_within_memory = outcome.memory_kib <= probe.limits.memory / 1024;
    // The size of the rerun's output is not known. If the graded run exceeded the output limit
    // (OLE), the rerun is assumed to do so too.
    let may_exceed_output_limit = probe.graded_outcome.verdict == Verdict::Ole;
    outcome.verdict == Verdict::Ac && is_within_time && is_within_memory && !may_exceed_output_limit
}

fn reports_missing_return(run: &CheckedRun) -> bool {
    run.reports
        .iter()
        .any(|report| report.defect == Defect::MissingReturn)
}

/// Whether two runs have the same verdict and the same output.
fn has_same_result(first: &Outcome, second: &Outcome) -> bool {
    // A fingerprint is a hash of the output.
    first.verdict == second.verdict && first.fingerprint == second.fingerprint
}
