//! Hunts for bugs that the case set misses, by trying programs on freshly generated cases.
//!
//! A suite is a problem with its case set, and a `JudgedCase` is a case with its way of being
//! judged. A counterexample is a fresh case that a program fails.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::counterexample::Counterexample;
use super::shrink::shrink;
use crate::cases::{self, SetSpec};
use crate::grade::{JudgedCase, Outcome, Suite, Tester};
use crate::problem::{Caption, Generator, Invocation};
use crate::verdict::Verdict;

/// The fresh cases are held in memory. The largest are dropped to keep their inputs within 256 MiB.
const MAX_TOTAL_INPUT_BYTES: usize = 256 * 1024 * 1024;

pub struct Hunter {
    /// The cases to try, from the smallest input to the largest.
    fresh_cases: Vec<JudgedCase>,
}

impl Hunter {
    /// Generates the fresh cases, with the count and the seed in `spec`. An input that the suite
    /// already has is left out.
    pub fn new(suite: &Suite, spec: &SetSpec) -> Result<Self> {
        let generator = cases::require_generator(&suite.problem)?;
        let mut generated_cases: Vec<JudgedCase> = (1..=spec.count)
            .into_par_iter()
            .map(|number| {
                generate_case(suite, generator, spec, number).with_context(|| {
                    format!("cannot make fresh case {number} of seed {}", spec.seed)
                })
            })
            .collect::<Result<_>>()?;
        generated_cases.sort_by_key(|judged_case| judged_case.case.input.size());

        let mut input_hashes: BTreeSet<String> =
            suite.cases().map(|case| case.input.hash()).collect();
        let mut total_bytes = 0;
        let mut fresh_cases = Vec::new();
        for judged_case in generated_cases {
            total_bytes += judged_case.case.input.size();
            if total_bytes > MAX_TOTAL_INPUT_BYTES {
                break;
            }
            let is_new_input = input_hashes.insert(judged_case.case.input.hash());
            if is_new_input {
                fresh_cases.push(judged_case);
            }
        }
        Ok(Self { fresh_cases })
    }

    /// Finds a fresh case that the program fails, and shrinks it to a smaller input if possible.
    /// The search stops at the first failure, so a program with an endless loop is waited for only
    /// once.
    pub fn find_counterexample(
        &self,
        tester: &Tester,
        suite: &Suite,
    ) -> Result<Option<Counterexample>> {
        for judged_case in &self.fresh_cases {
            let first_outcome = tester.outcome_on(judged_case)?;
            if first_outcome.verdict == Verdict::Ac {
                continue;
            }
            // An input that times out is not made smaller. Shrinking would end at an input that
            // only just exceeds the time limit, and that would be an unfair case to keep.
            if first_outcome.verdict == Verdict::Tle {
                let no_output = Vec::new();
                return Ok(Some(unshrunk_counterexample(
                    judged_case,
                    first_outcome,
                    no_output,
                )));
            }

            // The first outcome does not include the whole output, so the case is run again.
            let (outcome, output) = tester.run_uncached(judged_case)?;
            // A program that is not deterministic may pass or time out on this second run.
            let can_be_shrunk = !matches!(outcome.verdict, Verdict::Ac | Verdict::Tle);
            if can_be_shrunk {
                let shrink_result = shrink(tester, suite, judged_case, &outcome)?;
                if shrink_result.smallest.is_some() {
                    return Ok(shrink_result.smallest);
                }
            }
            if outcome.has_failed() {
                return Ok(Some(unshrunk_counterexample(judged_case, outcome, output)));
            }
        }
        Ok(None)
    }
}

/// Makes a case for a new input, by running the teacher's solution to get the answer.
pub fn case_for_input(suite: &Suite, input: Invocation) -> Result<JudgedCase> {
    let model = model_for_input(suite, &input)?;
    let mut judged_case = suite.make_case_judged_like(model, input)?;
    // What the teacher says of the model, such as that it is public, is not true of the new case.
    judged_case.case.caption = Caption::default();
    Ok(judged_case)
}

/// Chooses the case that a new input is judged like. That is the suite's last ordinary case, and if
/// possible one that compares standard error just when the new input's answer includes it.
fn model_for_input<'a>(suite: &'a Suite, input: &Invocation) -> Result<&'a JudgedCase> {
    let problem = &suite.problem;
    let compares_any_error = suite.cases().any(|case| case.expected.stderr.is_some());
    let expects_error = compares_any_error && problem.answer(input)?.stderr.is_some();

    let likeness = |judged_case: &&JudgedCase| {
        let case = &judged_case.case;
        let has_special_judging = problem.judging_by_name.contains_key(&case.name);
        let is_ordinary = !has_special_judging && !case.expected.ignores_stdout;
        (is_ordinary, case.expected.stderr.is_some() == expects_error)
    };
    // Of several equal cases, `max_by_key` returns the last.
    let model = suite.judged_cases.iter().max_by_key(likeness);
    model.context("the set has no cases")
}

fn generate_case(
    suite: &Suite,
    generator: &dyn Generator,
    spec: &SetSpec,
    number: usize,
) -> Result<JudgedCase> {
    let input = cases::generate_single_input(generator, spec, number)?;
    let mut judged_case = case_for_input(suite, input)?;
    judged_case.case.name = format!("fresh case {number}");
    Ok(judged_case)
}

fn unshrunk_counterexample(
    judged_case: &JudgedCase,
    outcome: Outcome,
    output: Vec<u8>,
) -> Counterexample {
    Counterexample {
        case: judged_case.case.clone(),
        outcome,
        output,
        // A fresh case is treated like a hidden case, and is not shown to students.
        is_shareable: false,
        // This counts the runs that were spent on shrinking.
        run_count: 0,
    }
}
