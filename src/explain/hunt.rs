//! Hunts for bugs that the case set misses, by trying programs on freshly generated cases.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::counterexample::Counterexample;
use super::shrink::shrink;
use crate::cases::{self, SetSpec};
use crate::grade::{JudgedCase, Outcome, Suite, Tester};
use crate::problem::{Generator, Invocation};
use crate::verdict::Verdict;

/// The fresh cases are held in memory. The largest are dropped to keep their inputs within 256 MiB.
const MAX_TOTAL_INPUT_BYTES: usize = 256 * 1024 * 1024;

pub struct Hunter {
    /// The cases to try, from the smallest input to the largest.
    fresh_cases: Vec<JudgedCase>,
}

impl Hunter {
    /// Generates the fresh cases. An input that the suite already has is left out.
    pub fn new(suite: &Suite, spec: &SetSpec) -> Result<Self> {
        let generator = cases::require_generator(&suite.problem)?;
        let mut generated: Vec<JudgedCase> = (1..=spec.count)
            .into_par_iter()
            .map(|number| {
                generate_case(suite, generator, spec, number).with_context(|| {
                    format!("cannot make fresh case {number} of seed {}", spec.seed)
                })
            })
            .collect::<Result<_>>()?;
        generated.sort_by_key(|judged| judged.case.input.size());

        let mut input_hashes: BTreeSet<String> =
            suite.cases().map(|case| case.input.hash()).collect();
        let mut total_bytes = 0;
        let mut fresh_cases = Vec::new();
        for judged in generated {
            total_bytes += judged.case.input.size();
            if total_bytes > MAX_TOTAL_INPUT_BYTES {
                break;
            }
            let is_new_input = input_hashes.insert(judged.case.input.hash());
            if is_new_input {
                fresh_cases.push(judged);
            }
        }
        Ok(Self { fresh_cases })
    }

    /// Finds a fresh case that the program fails, and shrinks it if possible. The search ends at
    /// the first failure, so a program that never ends costs only one time limit.
    pub fn find_counterexample(
        &self,
        tester: &Tester,
        suite: &Suite,
    ) -> Result<Option<Counterexample>> {
        for judged in &self.fresh_cases {
            let first_outcome = tester.outcome_on(judged)?;
            if first_outcome.verdict == Verdict::Ac {
                continue;
            }
            // A timeout is not shrunk. That would end at an input on the edge of the time limit,
            // which would be an unfair case to keep.
            if first_outcome.verdict == Verdict::Tle {
                return Ok(Some(unshrunk(judged, first_outcome, Vec::new())));
            }

            // The first outcome does not include the whole output, so the case is run again.
            let (outcome, output) = tester.run_uncached(judged)?;
            if !matches!(outcome.verdict, Verdict::Ac | Verdict::Tle) {
                let shrunk = shrink(tester, suite, judged, &outcome)?;
                if shrunk.smallest.is_some() {
                    return Ok(shrunk.smallest);
                }
            }
            if outcome.has_failed() {
                return Ok(Some(unshrunk(judged, outcome, output)));
            }
        }
        Ok(None)
    }
}

/// Makes a case for this input, which is judged in the same way as the suite's last case.
pub fn new_case(suite: &Suite, input: Invocation) -> Result<JudgedCase> {
    let last_case = &suite.judged_cases[suite.judged_cases.len() - 1];
    suite.case_like(last_case, input)
}

fn generate_case(
    suite: &Suite,
    generator: &dyn Generator,
    spec: &SetSpec,
    number: usize,
) -> Result<JudgedCase> {
    let stdin = cases::random_input(generator, spec, number)?;
    let mut judged = new_case(suite, Invocation::from(stdin))?;
    judged.case.name = format!("fresh case {number}");
    Ok(judged)
}

fn unshrunk(judged: &JudgedCase, outcome: Outcome, output: Vec<u8>) -> Counterexample {
    Counterexample {
        case: judged.case.clone(),
        outcome,
        output,
        shareable: false,
        runs: 0,
    }
}
