//! Looks for fresh cases that fail programs which pass the whole set.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::shrink::{Counterexample, shrink};
use crate::cases::{self, SetSpec};
use crate::grade::{JudgedCase, Runs, Suite, Tester};
use crate::problem::Case;
use crate::verdict::Verdict;

/// The fresh cases are held in memory; past this, large ones are passed over.
const MOST_BYTES: usize = 256 << 20;

pub struct Hunter {
    fresh: Vec<JudgedCase>,
}

impl Hunter {
    pub fn new(suite: &Suite, spec: &SetSpec) -> Result<Self> {
        let generator = cases::generator_of(&suite.problem)?;
        let make = |position| {
            let input = cases::random_input(generator, spec, position)?;
            let mut judged = suite.case_like(&suite.judged[suite.judged.len() - 1], input.into())?;
            judged.case.name = format!("fresh case {position}");
            anyhow::Ok(judged)
        };
        let with_context = |position| {
            make(position).with_context(|| format!("cannot make fresh case {position} of seed {}", spec.seed))
        };
        let mut fresh = (1..=spec.count).into_par_iter().map(with_context).collect::<Result<Vec<_>>>()?;
        fresh.sort_by_key(|judged| judged.case.input.size());
        let mut bytes = 0;
        fresh.retain(|judged| {
            bytes += judged.case.input.size();
            bytes <= MOST_BYTES && suite.cases().all(|case| case.input != judged.case.input)
        });
        Ok(Self { fresh })
    }

    /// A fresh case that the program fails, shrunk.
    pub fn hunt(&self, tester: &Tester, runs: &Runs) -> Result<Option<Counterexample>> {
        if runs.count(Verdict::Ac) < runs.outcomes.len() {
            return Ok(None);
        }
        let failure_on = |judged| match tester.run(judged) {
            Ok((outcome, _)) if outcome.verdict == Verdict::Ac => None,
            other => Some(other.map(|(outcome, output)| (judged, outcome, output))),
        };
        let failure = self.fresh.par_iter().by_exponential_blocks().find_map_first(failure_on);
        let Some((judged, outcome, output)) = failure.transpose()? else { return Ok(None) };
        // Shrinking a timeout would end at an input on the edge of the limit, which is unfair to keep.
        if outcome.verdict != Verdict::Tle
            && let Some(smallest) = shrink(tester, runs.suite, judged, &outcome)?.smallest
        {
            return Ok(Some(smallest));
        }
        Ok(Some(Counterexample { case: judged.case.clone(), outcome, output, shareable: false, runs: 0 }))
    }

    /// The distinct cases among what was found, in the suite's own edition.
    pub fn distinct_cases<'a>(
        suite: &Suite,
        found: impl Iterator<Item = &'a Counterexample>,
    ) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> = Vec::new();
        for counterexample in found {
            let case = cases::adopt(&suite.problem, &counterexample.case)?;
            if cases.iter().all(|known| known.input != case.input) {
                cases.push(case);
            }
        }
        Ok(cases)
    }
}
