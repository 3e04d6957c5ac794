//! Shrinks a failing input to a small input that is still valid and still gets the same verdict.
//!
//! The search tries simpler inputs one by one, moves to the first that fails, and starts again from
//! there. It ends when no simpler input fails, or when its budget is spent.
//!
//! A case is either *public*, which means that students have it, or *hidden* from them. A shrunk
//! input is *shareable* if a student can see it without learning a hidden case. A `Suite` is a
//! problem with its cases, a `JudgedCase` is a case with the way to judge it, and a `Tester` runs
//! one student's program.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::simpler_inputs::simpler_inputs;
use crate::cache::Key;
use crate::grade::{JudgedCase, Outcome, Runs, Suite, Tester};
use crate::problem::{Invocation, Problem};
use crate::sandbox::interrupt;
use crate::verdict::Verdict;

/// The search stops after this many runs. The budget is not in seconds, so that the result is
/// repeatable.
const BUDGET: usize = 400;
/// A run that takes the whole time limit costs as much as this many ordinary runs.
const TIMEOUT_COST: usize = 80;
/// A run that reaches the memory limit or the output limit costs this many ordinary runs.
const OTHER_LIMIT_COST: usize = 10;
/// At most this many inputs are tried. The budget alone is not enough, since an invalid input takes
/// time to check and yet costs no run.
const MAX_INPUTS_TRIED: usize = 1500;
/// A failure must recur this many times for the program to count as deterministic.
const REPEAT_COUNT: usize = 3;

/// Nobody would read a larger input.
const MAX_SHOWN_INPUT_BYTES: usize = 32 * 1024;
/// The stored output is cut off at twice the length of the answer, plus this many bytes.
const EXTRA_OUTPUT_BYTES: usize = 2000;
/// It is harmless to show a student this many bytes of a hidden case.
const HARMLESS_BYTES: usize = 32;

/// Says which failures are shrunk.
#[derive(Clone, Copy, PartialEq)]
pub enum Shrinking {
    Off,
    /// Shrinking a timeout is slow, since each failing run takes the whole time limit.
    ExceptTimeouts,
    Always,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ShrinkResult {
    /// The smallest failing case that was found, if it is worth showing.
    pub smallest: Option<Counterexample>,
    /// Whether the program gave different results on the same input.
    pub is_nondeterministic: bool,
}

/// Shrinks the smallest case that has the same verdict as the program's first failure.
pub fn shrink_first_failure(
    tester: &Tester,
    runs: &Runs,
    shrinking: Shrinking,
) -> Result<ShrinkResult> {
    let suite = runs.suite;
    let outcomes = &runs.outcomes;
    let Some(first_failure) = outcomes
        .iter()
        .find(|outcome| shrinking.applies_to(outcome))
    else {
        return Ok(ShrinkResult::default());
    };
    let start_index = index_to_start_from(runs, first_failure.verdict);
    let start_case = &suite.judged_cases[start_index];

    let key = cache_key(tester, suite, start_case)?;
    // The shrinking is done only if the cache has no result for it.
    let mut result = tester.cache().remember(&key, || {
        shrink(tester, suite, start_case, &outcomes[start_index])
    })?;

    // The shrunk input may happen to be the input of another hidden case.
    if let Some(smallest) = &mut result.smallest {
        let equals_a_hidden_case = suite
            .cases()
            .any(|case| !case.is_public() && case.input == smallest.case.input);
        if equals_a_hidden_case {
            smallest.is_shareable = false;
        }
    }
    Ok(result)
}

/// The index of the smallest case that has this verdict. A valid case is preferred, since a case in
/// the settings may break the problem's rules on purpose, and then cannot be shrunk.
fn index_to_start_from(runs: &Runs, verdict: Verdict) -> usize {
    let suite = runs.suite;
    let mut failed_indices = suite.indices_by_size.clone();
    failed_indices.retain(|&index| runs.outcomes[index].verdict == verdict);

    for &index in &failed_indices {
        let input = &suite.judged_cases[index].case.input;
        if suite.problem.validate(input).is_ok() {
            return index;
        }
    }
    failed_indices[0]
}

impl Shrinking {
    fn applies_to(self, outcome: &Outcome) -> bool {
        // A judge error (JE) is not the program's fault.
        let is_programs_failure = outcome.has_failed() && outcome.verdict != Verdict::Je;
        match self {
            Self::Off => false,
            Self::ExceptTimeouts => is_programs_failure && outcome.verdict != Verdict::Tle,
            Self::Always => is_programs_failure,
        }
    }
}

/// A key that changes with everything that could change the result of shrinking `start_case`.
fn cache_key(tester: &Tester, suite: &Suite, start_case: &JudgedCase) -> Result<Key> {
    let solution_key = match &suite.problem.solution {
        Some(solution) => Some(solution.key()?),
        None => None,
    };
    // The shrinker is the part of a problem that proposes simpler inputs.
    let shrinker_key = match &suite.problem.shrinker {
        Some(shrinker) => Some(shrinker.key()?),
        None => None,
    };
    Ok(tester.key.extended_with((
        "shrunk",
        &start_case.key,
        &start_case.case.name,
        start_case.case.is_public(),
        solution_key,
        shrinker_key,
    )))
}

/// Shrinks `start_case`, which the program has failed with `start_outcome`.
pub fn shrink(
    tester: &Tester,
    suite: &Suite,
    start_case: &JudgedCase,
    start_outcome: &Outcome,
) -> Result<ShrinkResult> {
    let mut search = Search {
        tester,
        suite,
        start_case,
        verdict: start_outcome.verdict,
        budget_spent: 0,
        run_count: 0,
        tried_input_hashes: HashSet::new(),
    };
    let Some(start_output) = search.reproduce(start_case, start_outcome)? else {
        return Ok(result_for_unrepeatable_failure(suite));
    };

    let mut smallest = Counterexample {
        case: start_case.case.clone(),
        outcome: start_outcome.clone(),
        output: start_output,
        is_shareable: start_case.case.is_public(),
        run_count: 0,
    };
    let mut shrunk_case: Option<JudgedCase> = None;
    while let Some(step) = search.next_step(shrunk_case.as_ref().unwrap_or(start_case))? {
        smallest.outcome = step.outcome;
        smallest.output = step.output;
        // Later steps cut down this new input, so they contain no piece of a hidden case either.
        if step.is_written_afresh {
            smallest.is_shareable = true;
        }
        shrunk_case = Some(step.judged_case);
    }

    if let Some(judged_case) = shrunk_case {
        let is_repeatable = search.reproduce(&judged_case, &smallest.outcome)?.is_some();
        if !is_repeatable {
            return Ok(result_for_unrepeatable_failure(suite));
        }
        smallest.case = judged_case.case;
    } else if !is_known_to_be_valid(&suite.problem, &start_case.case.input) {
        // The case could not be made smaller. Nothing says which smaller inputs are of its kind, so
        // it would be unfounded to call this case the smallest failure.
        return Ok(ShrinkResult::default());
    }
    if smallest.case.input.size() > MAX_SHOWN_INPUT_BYTES {
        return Ok(ShrinkResult::default());
    }

    let answer_length = smallest.case.expected.stdout.len();
    smallest
        .output
        .truncate(2 * answer_length + EXTRA_OUTPUT_BYTES);
    let original = &start_case.case;
    if !original.is_public() && gives_away(&smallest.case.input, &original.input) {
        smallest.is_shareable = false;
    }
    smallest.run_count = search.run_count;
    Ok(ShrinkResult {
        smallest: Some(smallest),
        is_nondeterministic: false,
    })
}

fn is_known_to_be_valid(problem: &Problem, input: &Invocation) -> bool {
    problem.validator.is_some() && problem.validate(input).is_ok()
}

fn result_for_unrepeatable_failure(suite: &Suite) -> ShrinkResult {
    // In an interactive problem, a program plays a game against a referee. It is free to choose its
    // moves at random, so differing runs are not held against it.
    let is_game = suite.problem.referee().is_some();
    ShrinkResult {
        smallest: None,
        is_nondeterministic: !is_game,
    }
}

/// Whether a shrunk input reveals too much of the hidden input that it came from.
fn gives_away(shrunk: &Invocation, hidden: &Invocation) -> bool {
    let shrunk_arguments = shrunk.arguments.join(" ");
    let hidden_arguments = hidden.arguments.join(" ");
    is_too_alike(&shrunk.stdin, &hidden.stdin)
        || is_too_alike(shrunk_arguments.as_bytes(), hidden_arguments.as_bytes())
}

/// Whether a shrunk text has many of the hidden text's words, or over three quarters of its length.
fn is_too_alike(shrunk: &[u8], hidden: &[u8]) -> bool {
    let shared_bytes: usize = distinct_words(shrunk)
        .intersection(&distinct_words(hidden))
        .map(|word| word.len())
        .sum();
    let has_hardly_shrunk = 4 * shrunk.len() > 3 * hidden.len();
    shared_bytes > HARMLESS_BYTES || (has_hardly_shrunk && shrunk.len() > HARMLESS_BYTES)
}

fn distinct_words(text: &[u8]) -> HashSet<&[u8]> {
    text.split(u8::is_ascii_whitespace).collect()
}

struct Search<'a> {
    tester: &'a Tester,
    suite: &'a Suite,
    start_case: &'a JudgedCase,
    /// The verdict that a simpler input must get too.
    verdict: Verdict,
    budget_spent: usize,
    run_count: usize,
    tried_input_hashes: HashSet<String>,
}

/// A simpler case that the program still fails.
struct Step {
    judged_case: JudgedCase,
    outcome: Outcome,
    output: Vec<u8>,
    /// Whether the input was generated from scratch, and not cut down from the previous input. Such
    /// an input contains no piece of a hidden case.
    is_written_afresh: bool,
}

impl Search<'_> {
    /// Finds the first input that is simpler than the current one and still gets the verdict.
    fn next_step(&mut self, current_case: &JudgedCase) -> Result<Option<Step>> {
        let problem = &self.suite.problem;
        if !self.suite.can_answer_like(self.start_case) {
            return Ok(None);
        }
        self.tried_input_hashes
            .insert(current_case.case.input.hash());

        let program = &self.tester.executable.program;
        for simpler in simpler_inputs(&current_case.case.input, problem, program) {
            interrupt::check()?;
            if self.budget_spent >= BUDGET || self.tried_input_hashes.len() >= MAX_INPUTS_TRIED {
                break;
            }
            let is_untried = self.tried_input_hashes.insert(simpler.input.hash());
            if !is_untried {
                continue;
            }
            // This runs the teacher's solution to get the answer. It fails for an invalid input.
            let Ok(judged_case) = self
                .suite
                .make_case_judged_like(self.start_case, simpler.input)
            else {
                continue;
            };
            // If the solution ends with another exit code on the simpler input, that input tests
            // something else, such as the handling of an error.
            if judged_case.allowed_exit_code != current_case.allowed_exit_code {
                continue;
            }

            let (outcome, output) = self.run(&judged_case)?;
            if outcome.verdict == self.verdict {
                return Ok(Some(Step {
                    judged_case,
                    outcome,
                    output,
                    is_written_afresh: simpler.is_written_afresh,
                }));
            }
        }
        Ok(None)
    }

    /// Checks that a failure is repeatable, by running the case several more times. Returns the
    /// program's output, or `None` if any run differs from the earlier outcome.
    fn reproduce(
        &mut self,
        judged_case: &JudgedCase,
        earlier_outcome: &Outcome,
    ) -> Result<Option<Vec<u8>>> {
        // A run that reaches a limit is too slow to repeat. It is assumed to be repeatable, and an
        // empty output is returned for it.
        if matches!(
            earlier_outcome.verdict,
            Verdict::Tle | Verdict::Mle | Verdict::Ole
        ) {
            return Ok(Some(Vec::new()));
        }

        let mut last_output = Vec::new();
        for _ in 0..REPEAT_COUNT {
            let (outcome, output) = self.run(judged_case)?;
            // A fingerprint is a hash of the program's output.
            if outcome.verdict != earlier_outcome.verdict
                || outcome.fingerprint != earlier_outcome.fingerprint
            {
                return Ok(None);
            }
            last_output = output;
        }
        Ok(Some(last_output))
    }

    /// Runs the program on a case, and charges the run to the budget.
    fn run(&mut self, judged_case: &JudgedCase) -> Result<(Outcome, Vec<u8>)> {
        let (outcome, output) = self.tester.run_uncached(judged_case)?;
        self.run_count += 1;
        self.budget_spent += match outcome.verdict {
            Verdict::Tle => TIMEOUT_COST,
            Verdict::Mle | Verdict::Ole => OTHER_LIMIT_COST,
            _ => 1,
        };
        Ok((outcome, output))
    }
}
