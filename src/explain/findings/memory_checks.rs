//! Looks for memory errors in a C or C++ program, even if the program passes every case.
//!
//! The teacher can forbid such errors with the rules `@memory-error` and `@leak`. The teacher's own
//! solution is checked too, for undefined behaviour. A probe is a case on which the program is run
//! again under a checking tool. A checked build is the program compiled with sanitizers.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::checked::{
    CheckedBuild, Filling, NO_DEFAULT_ASSERTIONS, can_be_rebuilt, executable_for_valgrind,
    try_to_build,
};
use super::finding::{Defect, Finding};
use super::probe::{Probe, base_limits};
use super::valgrind;
use crate::cache::Key;
use crate::execute::Executable;
use crate::grade::{Outcome, Runs, Suite, Tester};
use crate::sandbox::interrupt;
use crate::verdict::Verdict;

/// Valgrind takes half a second to start, so it is run on only this many cases.
const MAX_VALGRIND_CASES: usize = 5;
/// These flags turn off the C++ library's assertions. They would abort on `&v[v.size()]`, which only
/// takes an address, and must not count as a memory error.
const NO_LIBRARY_ASSERTIONS: &[&str] = &["-U_GLIBCXX_ASSERTIONS", NO_DEFAULT_ASSERTIONS];

#[derive(Clone, Copy, PartialEq)]
enum MemoryRule {
    NoLeaks,
    NoMemoryErrors,
}

impl MemoryRule {
    /// Whether a case with this verdict can show that the rule is broken. A run that was accepted
    /// (AC) or had wrong output (PE, WA) reached its end, so it always can.
    fn applies_to(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Ac | Verdict::Pe | Verdict::Wa => true,
            // A crash (RE) can show a memory error. It cannot show a leak, since the program had no
            // chance to free its memory.
            Verdict::Re => self == Self::NoMemoryErrors,
            _ => false,
        }
    }

    fn is_breached_by(self, finding: &Finding) -> bool {
        match finding.defect {
            Defect::Leak => self == Self::NoLeaks,
            Defect::BadIndex
            | Defect::NullPointer
            | Defect::StrayPointer
            | Defect::FreedMemory
            | Defect::Overlap => self == Self::NoMemoryErrors,
            _ => false,
        }
    }
}

/// Finds where a program breaks a rule about memory. `rule_name` is `@memory-error` or `@leak`. An
/// error means that the rule could not be checked.
pub fn find_memory_breach(
    rule_name: &str,
    tester: &Tester,
    runs: &Runs,
) -> Result<Option<Finding>> {
    let graded_build = &tester.executable;
    if !graded_build.program.manages_own_memory() {
        return Ok(None);
    }
    let rule = if rule_name == "@leak" {
        MemoryRule::NoLeaks
    } else {
        MemoryRule::NoMemoryErrors
    };

    let mut probes = Vec::new();
    for &case_index in &runs.suite.indices_by_size {
        let judged_case = &runs.suite.judged_cases[case_index];
        let graded_outcome = &runs.outcomes[case_index];
        if rule.applies_to(graded_outcome.verdict) {
            probes.push(Probe {
                judged_case,
                graded_outcome,
                limits: tester.limits_for(judged_case),
                // The student must not see values from this case, since the case might be hidden.
                is_public: false,
            });
        }
    }

    let case_keys: Vec<&Key> = probes.iter().map(|probe| &probe.judged_case.key).collect();
    let cache_key = tester.key.extended_with((rule_name, case_keys));
    // `remember` returns the cached result, or else does the search and caches its result.
    tester.cache().remember(&cache_key, || {
        search_for_breach(rule, graded_build, &probes)
    })
}

/// Uses the compiler's sanitizers where possible, since they are much quicker than Valgrind. Only
/// Valgrind is used for leaks.
fn search_for_breach(
    rule: MemoryRule,
    graded_build: &Executable,
    probes: &[Probe],
) -> Result<Option<Finding>> {
    if probes.is_empty() {
        return Ok(None);
    }
    if rule == MemoryRule::NoMemoryErrors
        && let Some(checked_build) = CheckedBuild::build(graded_build, NO_LIBRARY_ASSERTIONS)?
    {
        let report =
            first_sanitizer_report(&checked_build, probes, |error| rule.is_breached_by(error))?;
        return Ok(report.map(|(_case_name, finding)| finding));
    }
    search_with_valgrind(rule, graded_build, probes)
}

/// Finds the first probe on which the sanitizers report a relevant error at a line of the program.
/// Returns the name of that probe's case, and the error.
fn first_sanitizer_report(
    checked_build: &CheckedBuild,
    probes: &[Probe],
    is_relevant: impl Fn(&Finding) -> bool + Sync,
) -> Result<Option<(String, Finding)>> {
    // The probes run in parallel. `Ok(None)` means that a probe showed nothing, so the result is
    // that of the earliest probe with a report or an error.
    let first_result = probes
        .par_iter()
        .map(|probe| sanitizer_report(checked_build, probe, &is_relevant))
        .find_first(|result| !matches!(result, Ok(None)));
    first_result.unwrap_or(Ok(None))
}

fn sanitizer_report(
    checked_build: &CheckedBuild,
    probe: &Probe,
    is_relevant: impl Fn(&Finding) -> bool,
) -> Result<Option<(String, Finding)>> {
    // Uninitialised memory is filled with zeros, so that the run is repeatable.
    let run = checked_build.run(probe, Filling::Zeros)?;
    ensure!(
        run.sanitizers_started(),
        "the compiler's sanitizers do not start on this machine; see `fleetgrade doctor`"
    );
    for report in run.reports {
        if report.place.is_some() && is_relevant(&report) {
            return Ok(Some((probe.judged_case.case.name.clone(), report)));
        }
    }
    Ok(None)
}

fn search_with_valgrind(
    rule: MemoryRule,
    graded_build: &Executable,
    probes: &[Probe],
) -> Result<Option<Finding>> {
    valgrind::installed_path().context("valgrind is not installed; install it")?;
    // A debug build lets Valgrind name exact lines. If there can be none, the graded build is used.
    let debug_build = executable_for_valgrind(graded_build);
    let executable = if can_be_rebuilt(&graded_build.program) && try_to_build(&debug_build)? {
        &debug_build
    } else {
        graded_build
    };

    let mut has_finished_a_run = false;
    for probe_index in probes_for_valgrind(probes) {
        // There is no list of errors if Valgrind did not reach the program's end.
        let Some(errors) = valgrind::run(executable, &probes[probe_index])? else {
            continue;
        };
        has_finished_a_run = true;
        if let Some(breach) = errors.into_iter().find(|error| rule.is_breached_by(error)) {
            return Ok(Some(breach));
        }
    }
    ensure!(
        has_finished_a_run,
        "valgrind could not run it to its end here; see `fleetgrade doctor`"
    );
    Ok(None)
}

/// Chooses the indices of a few probes for Valgrind. The probes are ordered by size, so those that
/// are quick enough come first. The choice is spread evenly over them: nine quick probes give 0, 2,
/// 4, 6 and 8. The first probe is chosen even if it is slow.
fn probes_for_valgrind(probes: &[Probe]) -> Vec<usize> {
    let quick_count = probes
        .iter()
        .take_while(|probe| valgrind::is_quick_enough(probe))
        .count();
    if quick_count <= 1 {
        return vec![0];
    }
    let last_index = quick_count - 1;
    let step_count = quick_count.min(MAX_VALGRIND_CASES) - 1;
    (0..=step_count)
        .map(|step| step * last_index / step_count)
        .collect()
}

/// Finds the smallest case on which the sanitizers report undefined behaviour in a solution, and
/// returns the case's name with the report. Returns `None` too if there are no sanitizers.
pub fn find_undefined_behaviour(
    solution: &Executable,
    suite: &Suite,
) -> Result<Option<(String, Finding)>> {
    let cache_key = solution.key()?.extended_with(("sanitized", suite.hash()));
    let cache = &solution.executor.machine.cache;
    let result = cache.remember(&cache_key, || run_solution_with_sanitizers(solution, suite));
    interrupt::check()?;
    // Ctrl-C is passed on above. Any other error is ignored, since all that is lost is a warning
    // for the teacher.
    Ok(result.unwrap_or(None))
}

fn run_solution_with_sanitizers(
    solution: &Executable,
    suite: &Suite,
) -> Result<Option<(String, Finding)>> {
    let no_extra_flags = &[];
    let Some(checked_build) = CheckedBuild::build(solution, no_extra_flags)? else {
        return Ok(None);
    };
    // A run with sanitizers is stopped after a multiple of the time that the program took in
    // grading. The teacher's solution was never graded, so it is assumed to take a tenth of the
    // time limit.
    let limits = base_limits(&suite.problem);
    let assumed_outcome = Outcome {
        cpu_ms: limits.cpu.as_millis() as u64 / 10,
        ..Outcome::default()
    };

    let mut probes = Vec::new();
    for &case_index in &suite.indices_by_size {
        probes.push(Probe {
            judged_case: &suite.judged_cases[case_index],
            graded_outcome: &assumed_outcome,
            limits,
            // Only the teacher sees the report, so it is allowed to quote any case.
            is_public: true,
        });
    }
    first_sanitizer_report(&checked_build, &probes, is_undefined_behaviour)
}

/// Every report counts, except for two kinds. An exception is well defined behaviour. A stack
/// overflow may be caused by the sanitizers themselves, since they make each frame larger.
fn is_undefined_behaviour(report: &Finding) -> bool {
    !matches!(
        report.defect,
        Defect::RunawayRecursion | Defect::HugeLocals | Defect::Exception(_)
    )
}
