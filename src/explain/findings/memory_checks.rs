//! Looks for memory errors in a C or C++ program, even if the program passes every case.
//!
//! The teacher can forbid such errors with the rules `@memory-error` and `@leak`. The teacher's own
//! solution is checked too, for undefined behaviour. A probe is a case on which the program is run
//! again under a checking tool. A checked build is the program compiled with sanitizers.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::Regex;
use serde::{Deserialize, Serialize};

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
use crate::program::{Place, Program, StudentFiles};
use crate::sandbox::interrupt;
use crate::text;
use crate::verdict::Verdict;

/// Valgrind takes half a second to start, so it is run on only this many cases.
const MAX_VALGRIND_CASES: usize = 5;
/// Valgrind makes a program about fifty times slower, so it is given only inputs of up to this size.
const MAX_VALGRIND_INPUT_BYTES: usize = 4096;
const MAX_PRINTED_NAME_LENGTH: usize = 80;
/// These flags turn off the C++ library's assertions. They would abort on `&v[v.size()]`, which only
/// takes an address, and must not count as a memory error.
const NO_LIBRARY_ASSERTIONS: &[&str] = &["-U_GLIBCXX_ASSERTIONS", NO_DEFAULT_ASSERTIONS];

/// What a checking tool shows about one rule.
#[derive(Serialize, Deserialize)]
pub enum MemoryRuling {
    Kept,
    Broken(Finding),
    /// The tool found nothing, but may have missed something. The text says why.
    Unclear(String),
}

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
pub fn find_memory_breach(rule_name: &str, tester: &Tester, runs: &Runs) -> Result<MemoryRuling> {
    let graded_build = &tester.executable;
    if !graded_build.program.manages_own_memory() {
        return Ok(MemoryRuling::Kept);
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
                is_shrunk: false,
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
) -> Result<MemoryRuling> {
    if probes.is_empty() {
        return Ok(MemoryRuling::Kept);
    }
    if rule == MemoryRule::NoMemoryErrors
        && let Some(checked_build) = CheckedBuild::build(graded_build, NO_LIBRARY_ASSERTIONS)?
    {
        return search_with_sanitizers(rule, &checked_build, probes);
    }
    search_with_valgrind(rule, graded_build, probes)
}

fn search_with_sanitizers(
    rule: MemoryRule,
    checked_build: &CheckedBuild,
    probes: &[Probe],
) -> Result<MemoryRuling> {
    let is_breach = |error: &Finding| rule.is_breached_by(error);
    let sightings = run_all_with_sanitizers(checked_build, probes, is_breach)?;

    let mut ruling = MemoryRuling::Kept;
    for (probe, sighting) in probes.iter().zip(sightings) {
        match sighting {
            Sighting::Error(finding) => return Ok(MemoryRuling::Broken(finding)),
            Sighting::CutShort if matches!(ruling, MemoryRuling::Kept) => {
                ruling = unfinished_check("the sanitizers", probe);
            }
            Sighting::CutShort | Sighting::Nothing => {}
        }
    }
    Ok(ruling)
}

/// What one run with sanitizers shows.
enum Sighting {
    /// There is a relevant error at a line of the program.
    Error(Finding),
    /// The run did not get as far as the graded run, and no report says why.
    CutShort,
    Nothing,
}

/// Runs the probes in parallel, and returns a sighting for each.
fn run_all_with_sanitizers(
    checked_build: &CheckedBuild,
    probes: &[Probe],
    is_relevant: impl Fn(&Finding) -> bool + Sync,
) -> Result<Vec<Sighting>> {
    probes
        .par_iter()
        .map(|probe| run_with_sanitizers(checked_build, probe, &is_relevant))
        .collect()
}

fn run_with_sanitizers(
    checked_build: &CheckedBuild,
    probe: &Probe,
    is_relevant: impl Fn(&Finding) -> bool,
) -> Result<Sighting> {
    // Uninitialised memory is filled with zeros, so that the run is repeatable.
    let run = checked_build.run(probe, Filling::Zeros)?;
    ensure!(
        run.sanitizers_started(),
        "the compiler's sanitizers do not start on this machine; see `fleetgrade doctor`"
    );
    let is_unexplained = run.reports.is_empty();
    for report in run.reports {
        if report.place.is_some() && is_relevant(&report) {
            return Ok(Sighting::Error(report));
        }
    }

    let graded_run_finished = has_finished(probe.graded_outcome);
    if graded_run_finished && !has_finished(&run.rerun.outcome) && is_unexplained {
        return Ok(Sighting::CutShort);
    }
    Ok(Sighting::Nothing)
}

/// Whether a run reached its end, with a right output or a wrong one.
fn has_finished(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Ac | Verdict::Pe | Verdict::Wa)
}

fn unfinished_check(tool: &str, probe: &Probe) -> MemoryRuling {
    let case_name = &probe.judged_case.case.name;
    MemoryRuling::Unclear(format!("it did not finish case {case_name} under {tool}"))
}

fn search_with_valgrind(
    rule: MemoryRule,
    graded_build: &Executable,
    probes: &[Probe],
) -> Result<MemoryRuling> {
    valgrind::installed_path().context("valgrind is not installed; install it")?;
    // A debug build lets Valgrind name exact lines. If there can be none, the graded build is used.
    let debug_build = executable_for_valgrind(graded_build);
    let executable = if can_be_rebuilt(&graded_build.program) && try_to_build(&debug_build)? {
        &debug_build
    } else {
        graded_build
    };

    let input_sizes: Vec<usize> = probes
        .iter()
        .map(|probe| probe.judged_case.case.input.size())
        .collect();
    let mut ruling = MemoryRuling::Kept;
    for probe_index in indices_for_valgrind(&input_sizes) {
        let probe = &probes[probe_index];
        // There is no list of errors if Valgrind did not reach the program's end.
        let Some(errors) = valgrind::run(executable, probe)? else {
            // If not even the smallest case works, the fault is likely to be the machine's.
            ensure!(
                probe_index > 0,
                "valgrind could not run it to its end here; see `fleetgrade doctor`"
            );
            ruling = unfinished_check("valgrind", probe);
            continue;
        };
        if let Some(breach) = errors.into_iter().find(|error| rule.is_breached_by(error)) {
            return Ok(MemoryRuling::Broken(breach));
        }
    }
    Ok(ruling)
}

/// Chooses a few cases for Valgrind, given the sizes of their inputs in ascending order. The choice
/// is spread evenly over the small ones: nine give 0, 2, 4, 6 and 8. The first is chosen even if it
/// is large. Measured times play no part, so that every grading tries the same cases.
fn indices_for_valgrind(input_sizes: &[usize]) -> Vec<usize> {
    let small_count = input_sizes.partition_point(|&size| size <= MAX_VALGRIND_INPUT_BYTES);
    if small_count <= 1 {
        return vec![0];
    }
    let last_index = small_count - 1;
    let step_count = small_count.min(MAX_VALGRIND_CASES) - 1;
    (0..=step_count)
        .map(|step| step * last_index / step_count)
        .collect()
}

/// Describes the first place where the source speaks to the checking tools, as the attribute
/// `no_sanitize` does. Such a program can switch them off, or behave well only while they watch.
pub fn describe_evasion(program: &Program) -> Option<String> {
    static TOOLS_NAME: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(concat!(
            r"\b_*(no_sanitize\w*|no_address_safety\w*|disable_sanitizer\w*|address_sanitizer)",
            r"|\b__(SANITIZE|sanitizer|asan|ubsan)_\w+",
            r"|\b(RUNNING_ON_VALGRIND|VALGRIND_[A-Z_]+)",
        ))
    });
    let StudentFiles(files) = program.student_files();
    for (scratch_name, source) in files {
        for (line_index, line) in source.lines().enumerate() {
            let Some(name) = TOOLS_NAME.find(line) else {
                continue;
            };
            let place = Place {
                file: scratch_name,
                line: line_index + 1,
            };
            let (submitted_name, _code) = program.name_and_code_at(&place)?;
            return Some(format!(
                "{}:{} has `{}`, which can switch the check off",
                text::one_line(submitted_name, MAX_PRINTED_NAME_LENGTH),
                place.line,
                text::one_line(name.as_str(), MAX_PRINTED_NAME_LENGTH),
            ));
        }
    }
    None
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
            is_shrunk: false,
        });
    }
    let sightings = run_all_with_sanitizers(&checked_build, &probes, is_undefined_behaviour)?;
    for (probe, sighting) in probes.iter().zip(sightings) {
        if let Sighting::Error(finding) = sighting {
            return Ok(Some((probe.judged_case.case.name.clone(), finding)));
        }
    }
    Ok(None)
}

/// Every report counts, except for two kinds. An exception is well defined behaviour. A stack
/// overflow may be caused by the sanitizers themselves, since they make each frame larger.
fn is_undefined_behaviour(report: &Finding) -> bool {
    !matches!(
        report.defect,
        Defect::RunawayRecursion | Defect::HugeLocals | Defect::Exception(_)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valgrind_gets_cases_that_are_spread_over_the_small_inputs() {
        let nine_small_and_a_large = [1, 2, 3, 4, 5, 6, 7, 8, 9, 100_000];
        assert_eq!(
            indices_for_valgrind(&nine_small_and_a_large),
            [0, 2, 4, 6, 8]
        );
    }

    #[test]
    fn valgrind_gets_the_smallest_case_even_if_it_is_large() {
        assert_eq!(indices_for_valgrind(&[100_000, 200_000]), [0]);
    }
}
