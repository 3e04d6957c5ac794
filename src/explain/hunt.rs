//! Looks for fresh cases that fail programs which pass the whole set.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::shrink::{Counterexample, shrink};
use crate::cases::{self, SetSpec};
use crate::execute::{Executable, Executor};
use crate::grade::{JudgedCase, Suite, Tester};
use crate::problem::Case;
use crate::program::Program;
use crate::verdict::Verdict;

/// The fresh cases are held in memory; past this, large ones are passed over.
const MOST_BYTES: usize = 256 << 20;
/// A program is tried on no more of the others' cases once so many have taken the whole time limit.
const MOST_TIMEOUTS: usize = 2;

pub struct Hunter {
    fresh: Vec<JudgedCase>,
}

impl Hunter {
    pub fn new(suite: &Suite, spec: &SetSpec) -> Result<Self> {
        let generator = cases::generator_of(&suite.problem)?;
        let make = |position| {
            let input = cases::random_input(generator, spec, position)?;
            let mut judged =
                suite.case_like(&suite.judged[suite.judged.len() - 1], input.into())?;
            judged.case.name = format!("fresh case {position}");
            anyhow::Ok(judged)
        };
        let with_context = |position| {
            make(position)
                .with_context(|| format!("cannot make fresh case {position} of seed {}", spec.seed))
        };
        let mut fresh = (1..=spec.count)
            .into_par_iter()
            .map(with_context)
            .collect::<Result<Vec<_>>>()?;
        fresh.sort_by_key(|judged| judged.case.input.size());
        let (mut bytes, mut seen) = (
            0,
            suite
                .cases()
                .map(|case| case.input.hash())
                .collect::<BTreeSet<_>>(),
        );
        fresh.retain(|judged| {
            bytes += judged.case.input.size();
            bytes <= MOST_BYTES && seen.insert(judged.case.input.hash())
        });
        Ok(Self { fresh })
    }

    /// A fresh case that the program fails, shrunk. The first failure ends the search, so a program
    /// that loops costs one time limit.
    pub fn search(&self, tester: &Tester, suite: &Suite) -> Result<Option<Counterexample>> {
        for judged in &self.fresh {
            let kept = tester.outcome(judged)?;
            // Shrinking a timeout would end at an input on the edge of the limit, which is unfair to keep.
            let (outcome, output) = match kept.verdict {
                Verdict::Ac => continue,
                Verdict::Tle => (kept, Vec::new()),
                _ => tester.run(judged)?,
            };
            if outcome.verdict > Verdict::Ac
                && outcome.verdict != Verdict::Tle
                && let Some(smallest) = shrink(tester, suite, judged, &outcome)?.smallest
            {
                return Ok(Some(smallest));
            }
            if outcome.has_failed() {
                return Ok(Some(Counterexample {
                    case: judged.case.clone(),
                    outcome,
                    output,
                    shareable: false,
                    runs: 0,
                }));
            }
        }
        Ok(None)
    }
}

/// Few of the found cases that still fail every one of the programs, in the suite's own edition.
pub fn fewest_cases(
    found: &[(&Arc<Program>, &Counterexample)],
    executor: &Arc<Executor>,
    suite: &Suite,
) -> Result<Vec<Case>> {
    let mut cases: Vec<JudgedCase> = Vec::new();
    let mut own_cases = Vec::new();
    for (_, counterexample) in found {
        let input = cases::adopt(&suite.problem, &counterexample.case)?.input;
        own_cases.push(
            cases
                .iter()
                .position(|known| known.case.input == input)
                .unwrap_or(cases.len()),
        );
        if own_cases.last() == Some(&cases.len()) {
            cases.push(suite.case_like(&suite.judged[suite.judged.len() - 1], input)?);
        }
    }
    let failed_by = |((program, _), own): (&(&Arc<Program>, _), usize)| {
        let tester = Tester::new(
            Executable::new((*program).clone(), executor),
            suite.problem.limits,
            true,
        )?;
        let (mut failed, mut timeouts) = (BTreeSet::from([own]), 0);
        for at in (0..cases.len()).filter(|&at| at != own) {
            let verdict = if timeouts < MOST_TIMEOUTS {
                tester.outcome(&cases[at])?.verdict
            } else {
                break;
            };
            timeouts += usize::from(verdict == Verdict::Tle);
            failed.extend((verdict != Verdict::Ac && verdict != Verdict::Je).then_some(at));
        }
        anyhow::Ok(failed)
    };
    let failures = found
        .par_iter()
        .zip(own_cases)
        .map(failed_by)
        .collect::<Result<Vec<_>>>()?;
    Ok(cover(failures)
        .into_iter()
        .map(|at| cases[at].case.clone())
        .collect())
}

/// Few numbers, such that each set has one of them: always the one that most of the rest have.
fn cover(sets: Vec<BTreeSet<usize>>) -> Vec<usize> {
    let (mut left, mut chosen): (Vec<&BTreeSet<usize>>, Vec<usize>) =
        (sets.iter().collect(), Vec::new());
    loop {
        let numbers: BTreeSet<usize> = left.iter().copied().flatten().copied().collect();
        let best = numbers
            .into_iter()
            .rev()
            .max_by_key(|own| left.iter().filter(|set| set.contains(own)).count());
        let Some(best) = best else { break };
        left.retain(|set| !set.contains(&best));
        chosen.push(best);
    }
    // Later choices may have made an early one needless.
    for own in chosen.clone() {
        if sets.iter().all(|set| {
            chosen
                .iter()
                .any(|other| *other != own && set.contains(other))
        }) {
            chosen.retain(|other| *other != own);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_later_ones_make_needless_is_left_out() {
        let sets: [&[usize]; 6] = [&[0, 1], &[0, 1], &[0, 2], &[0, 2], &[1], &[2]];
        assert_eq!(
            cover(sets.map(|set| set.iter().copied().collect()).into()),
            [1, 2]
        );
    }
}
