//! Looks for memory errors in C and C++ programs that may well pass every case.
//!
//! This serves the rules `@memory-error` and `@leak`, and the warning about undefined behaviour in
//! a teacher's solution. A probe is a case on which the program is run again under a checking tool.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::checked::{CheckedBuild, Filling, can_be_rebuilt, compiles, unoptimised_build};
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
/// This flag turns off the C++ library's assertions. They refuse `&v[v.size()]`, which touches no
/// memory and so is no memory error.
const NO_LIBRARY_ASSERTIONS: &str = "-U_GLIBCXX_ASSERTIONS";

#[derive(Clone, Copy, PartialEq)]
enum MemoryRule {
    NoLeaks,
    NoMemoryErrors,
}

impl MemoryRule {
    /// Whether a case with this verdict can show a breach.
    fn applies_to(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Ac | Verdict::Pe | Verdict::Wa => true,
            // A program that crashed had no chance to free its memory.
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

/// Finds where a program breaches the rule that `construct` names, which is `@memory-error` or
/// `@leak`. An error means that the rule could not be checked.
pub fn find_memory_breach(
    construct: &str,
    tester: &Tester,
    runs: &Runs,
) -> Result<Option<Finding>> {
    let graded = &tester.executable;
    if !graded.program.is_native() {
        return Ok(None);
    }
    let rule = if construct == "@leak" {
        MemoryRule::NoLeaks
    } else {
        MemoryRule::NoMemoryErrors
    };

    let mut probes = Vec::new();
    for &case_index in &runs.suite.indices_by_size {
        let judged = &runs.suite.judged_cases[case_index];
        let graded_outcome = &runs.outcomes[case_index];
        if rule.applies_to(graded_outcome.verdict) {
            probes.push(Probe {
                judged,
                graded_outcome,
                limits: tester.limits_for(judged),
                is_public: false,
            });
        }
    }

    let case_keys: Vec<&Key> = probes.iter().map(|probe| &probe.judged.key).collect();
    let cache_key = tester.key.extended_with((construct, case_keys));
    tester
        .cache()
        .remember(&cache_key, || search_for_breach(rule, graded, &probes))
}

/// Uses the compiler's sanitizers where possible, since they are much quicker than Valgrind. Only
/// Valgrind is used for leaks.
fn search_for_breach(
    rule: MemoryRule,
    graded: &Executable,
    probes: &[Probe],
) -> Result<Option<Finding>> {
    if probes.is_empty() {
        return Ok(None);
    }
    if rule == MemoryRule::NoMemoryErrors
        && let Some(checked) = CheckedBuild::build(graded, &[NO_LIBRARY_ASSERTIONS])?
    {
        let report = first_sanitizer_report(&checked, probes, |error| rule.is_breached_by(error))?;
        return Ok(report.map(|(_case_name, finding)| finding));
    }
    search_with_valgrind(rule, graded, probes)
}

/// Finds the first probe on which the sanitizers report a relevant error at a line of the program.
/// Returns the name of that probe's case, and the error.
fn first_sanitizer_report(
    checked: &CheckedBuild,
    probes: &[Probe],
    is_relevant: impl Fn(&Finding) -> bool + Sync,
) -> Result<Option<(String, Finding)>> {
    // The probes run in parallel. The earliest probe that gives a report or an error decides.
    let first_result = probes
        .par_iter()
        .map(|probe| sanitizer_report(checked, probe, &is_relevant))
        .find_first(|result| !matches!(result, Ok(None)));
    first_result.unwrap_or(Ok(None))
}

fn sanitizer_report(
    checked: &CheckedBuild,
    probe: &Probe,
    is_relevant: impl Fn(&Finding) -> bool,
) -> Result<Option<(String, Finding)>> {
    let run = checked.run(probe, Filling::Zeros)?;
    ensure!(
        run.sanitizers_started(),
        "the compiler's sanitizers do not start on this machine; see `fleetgrade doctor`"
    );
    for report in run.reports {
        if report.place.is_some() && is_relevant(&report) {
            return Ok(Some((probe.judged.case.name.clone(), report)));
        }
    }
    Ok(None)
}

fn search_with_valgrind(
    rule: MemoryRule,
    graded: &Executable,
    probes: &[Probe],
) -> Result<Option<Finding>> {
    valgrind::installed_path().context("valgrind is not installed; install it")?;
    let with_line_numbers = unoptimised_build(graded);
    let executable = if can_be_rebuilt(&graded.program) && compiles(&with_line_numbers)? {
        &with_line_numbers
    } else {
        graded
    };

    let mut has_finished_a_run = false;
    for probe_index in probes_for_valgrind(probes) {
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

/// Chooses the indices of a few probes, spread evenly over the quick probes at the start of the
/// list. The first probe is always chosen. Nine quick probes give 0, 2, 4, 6 and 8.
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
    // If a sanitizer fails, only a warning is lost. Errors are not cached, so it is tried next
    // time.
    Ok(result.unwrap_or_default())
}

fn run_solution_with_sanitizers(
    solution: &Executable,
    suite: &Suite,
) -> Result<Option<(String, Finding)>> {
    let Some(checked) = CheckedBuild::build(solution, &[])? else {
        return Ok(None);
    };
    // The time that a checked run gets depends on the time of the graded run. The solution has no
    // graded run, so it is assumed to take a tenth of the time limit.
    let limits = base_limits(&suite.problem);
    let assumed_outcome = Outcome {
        cpu_ms: limits.cpu.as_millis() as u64 / 10,
        ..Outcome::default()
    };

    let mut probes = Vec::new();
    for &case_index in &suite.indices_by_size {
        probes.push(Probe {
            judged: &suite.judged_cases[case_index],
            graded_outcome: &assumed_outcome,
            limits,
            is_public: true,
        });
    }
    first_sanitizer_report(&checked, &probes, is_undefined_behaviour)
}

/// An exception is well defined, and a stack overflow may come from the sanitizers' larger frames.
fn is_undefined_behaviour(report: &Finding) -> bool {
    !matches!(
        report.defect,
        Defect::RunawayRecursion | Defect::HugeLocals | Defect::Exception(_)
    )
}
