//! Checked runs of programs that may well pass: for the rules `@memory-error` and `@leak`, and for a
//! teacher's own solution.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::checked::{Checked, Filling};
use super::finding::{Defect, Finding};
use super::probe::Probe;
use super::valgrind::{self, valgrind};
use crate::execute::Executable;
use crate::grade::{Outcome, Runs, Suite, Tester};
use crate::verdict::Verdict;

/// Valgrind takes half a second to start, so it sees only so many cases, from the smallest up.
const VALGRIND_CASES: usize = 5;
/// In milliseconds. A case that takes longer than this would take too long under it.
const VALGRIND_CPU: u64 = 100;

/// Where the program breaks the rule `@memory-error` or `@leak`. An error means that we cannot tell.
pub fn memory_breach(construct: &str, tester: &Tester, runs: &Runs) -> Result<Option<Finding>> {
    let (graded, is_leak) = (&tester.executable, construct == "@leak");
    if !graded.program.is_native() {
        return Ok(None);
    }
    let probe = |&at: &usize| {
        let judged = &runs.suite.judged[at];
        Probe {
            judged,
            outcome: &runs.outcomes[at],
            limits: tester.limits_for(judged),
            is_public: false,
        }
    };
    // A program that was stopped or crashed had no chance to free anything.
    let counts = |own: &Probe| {
        own.outcome.verdict <= Verdict::Wa || (!is_leak && own.outcome.verdict == Verdict::Re)
    };
    let probes: Vec<Probe> = runs
        .suite
        .by_size
        .iter()
        .map(probe)
        .filter(counts)
        .collect();
    let is_breach = |own: &Finding| match own.defect {
        Defect::Leak => is_leak,
        Defect::BadIndex
        | Defect::NullPointer
        | Defect::StrayPointer
        | Defect::FreedMemory
        | Defect::Overlap => !is_leak,
        _ => false,
    };
    let cases: Vec<_> = probes.iter().map(|own| &own.judged.key).collect();
    tester
        .cache()
        .remember(&tester.key.then((construct, cases)), || {
            // The library's checks also refuse `&v[n]`, which touches no memory.
            let checked = || Checked::build(graded, &["-U_GLIBCXX_ASSERTIONS"]);
            match if is_leak || probes.is_empty() {
                None
            } else {
                checked()?
            } {
                Some(checked) => {
                    let is_own_breach = |own: &Finding| own.place.is_some() && is_breach(own);
                    first_report(&checked, &probes, is_own_breach)
                        .map(|found| found.map(|(_, finding)| finding))
                }
                None => under_valgrind(graded, &probes, is_breach),
            }
        })
}

/// The first of the probes on which the sanitizers report what is asked for.
fn first_report<'a>(
    checked: &Checked,
    probes: &[Probe<'a>],
    counts: impl Fn(&Finding) -> bool + Sync,
) -> Result<Option<(&'a str, Finding)>> {
    let on_probe = |probe: &Probe<'a>| {
        let run = checked.run(probe, Filling::Zeros)?;
        ensure!(
            run.has_started(),
            "the compiler's sanitizers do not start on this machine; see `fleetgrade doctor`"
        );
        Ok(run
            .reports
            .into_iter()
            .find(&counts)
            .map(|finding| (probe.judged.case.name.as_str(), finding)))
    };
    probes
        .par_iter()
        .find_map_first(|probe| on_probe(probe).transpose())
        .transpose()
}

fn under_valgrind(
    graded: &Executable,
    probes: &[Probe],
    counts: impl Fn(&Finding) -> bool,
) -> Result<Option<Finding>> {
    if probes.is_empty() {
        return Ok(None);
    }
    valgrind().context("valgrind is not installed; install it")?;
    let program = &graded.program;
    let with_lines = Executable::new(
        std::sync::Arc::new(program.with_flags(&["-O0", "-g"])),
        &graded.executor,
    );
    let is_ours = program.language.support.checks().is_native && !program.run_folder.is_built;
    let executable = if is_ours && with_lines.rejection()?.is_none() {
        &with_lines
    } else {
        graded
    };
    let quick = probes
        .iter()
        .take_while(|own| own.outcome.cpu_ms <= VALGRIND_CPU)
        .count()
        .max(1);
    let (count, mut has_worked) = (quick.min(VALGRIND_CASES), false);
    for position in (0..count).map(|step| step * (quick - 1) / (count - 1).max(1)) {
        let Some(errors) = valgrind::errors(executable, &probes[position])? else {
            continue;
        };
        has_worked = true;
        if let Some(found) = errors.into_iter().find(&counts) {
            return Ok(Some(found));
        }
    }
    ensure!(
        has_worked,
        "valgrind could not run it to its end here; see `fleetgrade doctor`"
    );
    Ok(None)
}

/// The smallest case on which sanitizers object to a solution. `None` also where there are none.
pub fn undefined_behaviour(
    solution: &Executable,
    suite: &Suite,
) -> Result<Option<(String, Finding)>> {
    let key = solution.key()?.then(("sanitized", suite.hash()));
    let found = solution.executor.machine.cache.remember(&key, || {
        let Some(checked) = Checked::build(solution, &[])? else {
            return Ok(None);
        };
        let limits = suite.problem.limits.for_run(1.0, 0);
        // So that it has as long as a solution which takes a tenth of the limit would need.
        let outcome = Outcome {
            cpu_ms: limits.cpu.as_millis() as u64 / 10,
            ..Outcome::default()
        };
        let probe = |&at: &usize| Probe {
            judged: &suite.judged[at],
            outcome: &outcome,
            limits,
            is_public: true,
        };
        let probes: Vec<Probe> = suite.by_size.iter().map(probe).collect();
        let is_undefined = |own: &Finding| {
            own.place.is_some()
                && !matches!(
                    own.defect,
                    Defect::RunawayRecursion | Defect::HugeLocals | Defect::Exception(_)
                )
        };
        let found = first_report(&checked, &probes, is_undefined)?;
        Ok(found.map(|(case, finding)| (case.to_owned(), finding)))
    });
    crate::sandbox::interrupt::check()?;
    // A sanitizer that fails costs only this warning, and is tried again next time.
    Ok(found.unwrap_or_default())
}
