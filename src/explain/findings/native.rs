//! Finds the faulty lines of a failing C or C++ program.
//!
//! The program is built again with sanitizers, which gives the checked build. That build is run on
//! each probe, which is a case that the program failed. It is run with zeros in its uninitialised
//! ("unset") memory, and then with garbage there.
//!
//! A finding is a faulty line with its defect. A finding is public if the student is allowed to see
//! its details, which can quote values from the case.

use std::sync::Arc;

use anyhow::Result;

use super::checked::{CheckedBuild, CheckedRun, Filling, executable_for_valgrind, try_to_build};
use super::compiler_warnings::merge_with_warnings;
use super::finding::{Defect, Dependence, Finding, Findings, ZEROING_FLAG, Zeroing};
use super::optimiser::check_optimiser;
use super::probe::Probe;
use super::stack_samples::find_busy_loop;
use super::unset_memory::UnsetMemorySearch;
use super::valgrind;
use crate::execute::Executable;
use crate::verdict::Verdict;

/// The bytes that serve as garbage. An integer that is filled with `0x5A` is large and positive,
/// and an integer that is filled with `0xA5` is large and negative.
const GARBAGE_BYTES: [u8; 2] = [0x5A, 0xA5];
/// Valgrind is slow, so it is run on only this many probes when there are no sanitizers.
const MAX_VALGRIND_PROBES: usize = 2;

/// Reruns the program on each probe. `finishes_some_case` is false if every case timed out.
pub fn investigate(
    graded_build: &Executable,
    joint_build: Option<&CheckedBuild>,
    probes: &[Probe],
    finishes_some_case: bool,
) -> Result<Findings> {
    let no_extra_flags = &[];
    let separate_build = match joint_build {
        Some(_) => None,
        None => CheckedBuild::build(graded_build, no_extra_flags)?,
    };
    let Some(checked_build) = joint_build.or(separate_build.as_ref()) else {
        return investigate_with_valgrind(graded_build, probes);
    };
    let mut investigation = Investigation {
        checked_build,
        unoptimised_build: executable_for_valgrind(graded_build),
        finishes_some_case,
        passing_with_zeros: None,
        findings: Findings::default(),
    };
    for probe in probes {
        investigation.examine(probe)?;
        investigation.findings.name_input(&probe.input());
    }
    if let Some(Dependence::UnsetMemory(zeroing)) = &mut investigation.findings.dependence {
        *zeroing = try_zeroing(graded_build, investigation.passing_with_zeros)?;
    }

    let compiler_output = if checked_build.has_tracer {
        graded_build.warnings()?
    } else {
        checked_build.executable.warnings()?
    };
    Ok(merge_with_warnings(
        investigation.findings,
        compiler_output,
        &checked_build.files,
    ))
}

/// Tries the flag that the teacher will be advised to use. It may be unknown to the compiler, and
/// it does not reach the heap, so a pass with zeros in all memory promises nothing.
fn try_zeroing(graded_build: &Executable, passing_with_zeros: Option<&Probe>) -> Result<Zeroing> {
    let program = graded_build.program.with_flags(&[ZEROING_FLAG]);
    let zeroed_build = Executable::new(Arc::new(program), &graded_build.executor);
    if !try_to_build(&zeroed_build)? {
        return Ok(Zeroing::Unsupported);
    }
    if let Some(probe) = passing_with_zeros
        && probe.rerun(&zeroed_build)?.outcome.verdict == Verdict::Ac
    {
        return Ok(Zeroing::Passes);
    }
    Ok(Zeroing::Fails)
}

fn investigate_with_valgrind(graded_build: &Executable, probes: &[Probe]) -> Result<Findings> {
    let mut findings = Findings::default();
    for probe in probes.iter().take(MAX_VALGRIND_PROBES) {
        if let Some(error) = valgrind::run_for_first_error(graded_build, probe)? {
            findings.add(error, probe.is_public);
            findings.name_input(&probe.input());
        }
    }
    Ok(findings)
}

struct Investigation<'a> {
    checked_build: &'a CheckedBuild,
    /// The program without optimisation or sanitizers. It is compiled only if it is needed.
    unoptimised_build: Executable,
    finishes_some_case: bool,
    /// A probe that the checked build passes once its unset memory holds zeros.
    passing_with_zeros: Option<&'a Probe<'a>>,
    findings: Findings,
}

/// A run that went differently once unset memory held garbage.
struct GarbageRun {
    byte: u8,
    run: CheckedRun,
}

impl<'a> Investigation<'a> {
    fn examine(&mut self, probe: &'a Probe<'a>) -> Result<()> {
        let zeros_run = self.checked_build.run(probe, Filling::Zeros)?;
        if !zeros_run.sanitizers_started() {
            return Ok(());
        }
        let differing_run = self.find_garbage_that_matters(probe, &zeros_run)?;

        // Sanitizers make stack frames larger, so they can cause a stack overflow themselves. If
        // the stack overflows now but did not in grading, this probe is of no use.
        let crashed_in_grading = probe.graded_outcome.verdict == Verdict::Re;
        let ended_normally_in_grading = !probe.hit_a_limit() && !crashed_in_grading;
        if ended_normally_in_grading && zeros_run.reports.iter().any(is_stack_overflow) {
            return Ok(());
        }

        let mut reports = zeros_run.reports.clone();
        if let Some(GarbageRun {
            byte: garbage_byte,
            run: garbage_run,
        }) = differing_run
        {
            // The program may simply be random. So the garbage is blamed only if a second run with
            // zeros behaves like the first.
            let second_zeros_run = self.checked_build.run(probe, Filling::Zeros)?;
            if second_zeros_run.behaves_like(&zeros_run) {
                self.record_unset_memory(probe, &zeros_run, garbage_byte)?;
                // Some errors come only from the zeros, such as a division by an unset variable. So
                // a report is kept only if the run with garbage has one on the same line.
                reports.retain(|report| has_report_on_same_line(&garbage_run, report));
            }
        } else {
            // Unset memory makes no difference, but the compiler's optimiser may.
            check_optimiser(
                &self.unoptimised_build,
                probe,
                &zeros_run,
                &mut self.findings,
            )?;
        }
        for report in reports {
            self.findings.add(report, probe.is_public);
        }

        if probe.hit_a_limit() {
            // On such a probe, the checked build prints samples of its stack to stderr. They show
            // the loop in which the program is stuck. That finding quotes nothing from the case, so
            // it is always public.
            let stderr = &zeros_run.rerun.stderr;
            let program = &self.checked_build.executable.program;
            if let Some(finding) = find_busy_loop(stderr, program, probe, self.finishes_some_case) {
                self.findings.add_public(finding);
            }
        }
        Ok(())
    }

    /// Runs the program with each garbage byte, and returns the first run that differs from
    /// `zeros_run`.
    fn find_garbage_that_matters(
        &self,
        probe: &Probe,
        zeros_run: &CheckedRun,
    ) -> Result<Option<GarbageRun>> {
        // If the run with zeros was stopped for being slow on a large input, a run with garbage
        // would be stopped too, and there would be no results to compare.
        if zeros_run.was_stopped() && !probe.is_tiny() {
            return Ok(None);
        }
        for byte in GARBAGE_BYTES {
            let run = self.checked_build.run(probe, Filling::Everything(byte))?;
            if !run.behaves_like(zeros_run) {
                return Ok(Some(GarbageRun { byte, run }));
            }
        }
        Ok(None)
    }

    /// Records that the result depends on unset memory. For the first probe that shows this, it
    /// also searches for the lines that read that memory.
    fn record_unset_memory(
        &mut self,
        probe: &'a Probe<'a>,
        zeros_run: &CheckedRun,
        garbage_byte: u8,
    ) -> Result<()> {
        if zeros_run.rerun.outcome.verdict == Verdict::Ac {
            self.passing_with_zeros = Some(probe);
        }
        // `dependence` says what the result depends on besides the input.
        if let Some(Dependence::UnsetMemory(_)) = self.findings.dependence {
            // An earlier probe has shown the dependence, and the search has been done.
            return Ok(());
        }
        // No pass is claimed until the flag has been tried.
        self.findings.dependence = Some(Dependence::UnsetMemory(Zeroing::Fails));

        let search = UnsetMemorySearch {
            checked_build: self.checked_build,
            unoptimised_build: &self.unoptimised_build,
            probe,
            zeros_run,
            garbage_byte,
        };
        // These findings quote nothing from the case, so they are always public.
        for finding in search.find_unset_reads()? {
            self.findings.add_public(finding);
        }
        Ok(())
    }
}

fn is_stack_overflow(report: &Finding) -> bool {
    matches!(report.defect, Defect::RunawayRecursion | Defect::HugeLocals)
}

fn has_report_on_same_line(run: &CheckedRun, finding: &Finding) -> bool {
    run.reports
        .iter()
        .any(|report| report.place == finding.place)
}
