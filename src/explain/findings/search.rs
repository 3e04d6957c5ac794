//! Chooses the failures to look into, and the way to look that suits the language.

use std::sync::Arc;

use anyhow::Result;

use super::finding::Findings;
use super::probe::Probe;
use super::valgrind::valgrind;
use super::{exceptions, native, spinning};
use crate::execute::{Executable, Launch};
use crate::explain::shrink::Counterexample;
use crate::grade::{Runs, Tester};
use crate::verdict::Verdict;

const MOST_WAYS: usize = 4;
const MOST_FINDINGS: usize = 3;

/// Looks at the shrunk input, and at one case for each distinct way in which the program fails.
pub fn findings(
    tester: &Tester,
    runs: &Runs,
    smallest: Option<&Counterexample>,
) -> Result<Findings> {
    let Runs {
        suite, outcomes, ..
    } = runs;
    let is_telling = |verdict| {
        !matches!(
            verdict,
            Verdict::Ac | Verdict::Pe | Verdict::Skip | Verdict::Je
        )
    };
    let mut failed: Vec<usize> = suite
        .by_size
        .iter()
        .copied()
        .filter(|&at| is_telling(outcomes[at].verdict))
        .collect();
    // What a public case shows can be quoted. A timeout says most on the smallest input.
    failed.sort_by_key(|&at| {
        outcomes[at].verdict == Verdict::Tle || !suite.judged[at].case.is_public()
    });
    let mut ways: Vec<usize> = Vec::new();
    for at in failed {
        if ways.len() < MOST_WAYS
            && ways
                .iter()
                .all(|&known| outcomes[known].way() != outcomes[at].way())
        {
            ways.push(at);
        }
    }
    // A crash or a loop is a likelier cause than what lies behind a wrong answer.
    ways.sort_by_key(|&at| outcomes[at].verdict == Verdict::Wa);
    let smallest = smallest.filter(|own| is_telling(own.outcome.verdict));
    let finishes_some = outcomes
        .iter()
        .any(|own| !matches!(own.verdict, Verdict::Tle | Verdict::Skip));
    let cases: Vec<_> = ways
        .iter()
        .map(|&at| (&suite.judged[at].key, suite.judged[at].case.is_public()))
        .collect();
    let shrunk = smallest.map(|own| (own.case.hash(), own.shareable));
    let key = tester
        .key
        .then(("findings", cases, shrunk, finishes_some, valgrind()));

    tester.cache().remember(&key, || {
        let start = smallest.and_then(|own| {
            suite
                .judged
                .iter()
                .find(|judged| judged.case.name == own.case.name)
        });
        let shrunk = smallest
            .zip(start)
            .filter(|(own, start)| own.case.input != start.case.input);
        let shrunk = shrunk.and_then(|(own, start)| {
            Some((suite.case_like(start, own.case.input.clone()).ok()?, own))
        });
        let probe = |judged, outcome, is_public| Probe {
            judged,
            outcome,
            limits: tester.limits_for(judged),
            is_public,
        };
        let of_shrunk = shrunk
            .iter()
            .map(|(judged, own)| probe(judged, &own.outcome, own.shareable));
        let of_ways = ways.iter().map(|&at| {
            probe(
                &suite.judged[at],
                &outcomes[at],
                suite.judged[at].case.is_public(),
            )
        });
        let probes: Vec<Probe> = of_shrunk.chain(of_ways).collect();
        let mut findings = match tester.executable.program.is_native() {
            _ if probes.is_empty() => Findings::default(),
            true => native::look_into(&tester.executable, &probes, finishes_some)?,
            false => look_into_managed(&tester.executable, &probes, finishes_some)?,
        };
        findings.list.truncate(MOST_FINDINGS);
        Ok(findings)
    })
}

/// For a language that checks its own indices and references.
fn look_into_managed(
    graded: &Executable,
    probes: &[Probe],
    finishes_some: bool,
) -> Result<Findings> {
    let (program, mut findings) = (&graded.program, Findings::default());
    let checks = program.language.support.checks();
    let checked = Executable::new(Arc::new(program.with_checks(&checks)), &graded.executor);
    for probe in probes {
        let has_thrown = program
            .language
            .messages()
            .has_uncaught_error(&probe.outcome.stderr)
            || probe.outcome.verdict == Verdict::Re;
        if probe.ran_away()
            && !has_thrown
            && !checks.sampler.is_empty()
            && checked.rejection()?.is_none()
        {
            let options = checks.sampler.iter().map(|&word| word.to_owned()).collect();
            let launch = Launch {
                options,
                environment: vec![probe.sampling_delay()],
                ..Launch::default()
            };
            let stderr = probe.rerun(&checked.launched(launch))?.stderr;
            findings.add(
                spinning::where_it_spins(&stderr, program, probe, finishes_some),
                true,
            );
        } else if !checks.flags.is_empty() && !probe.ran_away() && checked.rejection()?.is_none() {
            let launch = Launch {
                environment: vec![("RUST_BACKTRACE", "1".to_owned())],
                ..Launch::default()
            };
            findings.add(
                exceptions::uncaught(&probe.rerun(&checked.launched(launch))?.stderr, program),
                probe.is_public,
            );
        } else if has_thrown {
            findings.add(
                exceptions::uncaught(&probe.rerun(graded)?.stderr, program),
                probe.is_public,
            );
        }
    }
    Ok(findings)
}
