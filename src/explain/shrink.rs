//! Shrinks a failing input to a small input that is still valid and still gets the same verdict.
//!
//! The search tries simpler inputs one by one, moves to the first that fails, and starts again from
//! there. It ends when no simpler input fails, or when its budget is spent.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::simpler_inputs::simpler_inputs;
use crate::cache::Key;
use crate::grade::{JudgedCase, Outcome, Runs, Suite, Tester};
use crate::sandbox::interrupt;
use crate::verdict::Verdict;

/// The budget is counted in ordinary runs and not in seconds, so that the result is repeatable.
const BUDGET: usize = 400;
/// A run that takes the whole time limit costs as much as this many ordinary runs.
const TIMEOUT_COST: usize = 80;
/// A run that reaches the memory limit or the output limit costs this many ordinary runs.
const OTHER_LIMIT_COST: usize = 10;
/// An invalid input costs no run, but checking it takes time too, so inputs are limited as well.
const MAX_INPUTS_TRIED: usize = 1500;
/// A failure must recur this many times for the program to count as deterministic.
const REPEAT_COUNT: usize = 3;

/// Nobody would read a larger input.
const MAX_SHOWN_INPUT_BYTES: usize = 32 * 1024;
/// The stored output is cut off at twice the length of the answer, plus this many bytes.
const EXTRA_OUTPUT_BYTES: usize = 2000;
/// This many bytes of a hidden case tell a student nothing about that case.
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
    pub smallest: Option<Counterexample>,
    /// Whether the program gave different results on the same input.
    pub is_erratic: bool,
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
    let start_index = suite
        .indices_by_size
        .iter()
        .copied()
        .find(|&case_index| outcomes[case_index].verdict == first_failure.verdict)
        .unwrap_or(0);
    let start_case = &suite.judged_cases[start_index];

    let key = cache_key(tester, suite, start_case)?;
    let mut result = tester.cache().remember(&key, || {
        shrink(tester, suite, start_case, &outcomes[start_index])
    })?;

    // The shrunk input may happen to be the input of another hidden case.
    if let Some(smallest) = &mut result.smallest {
        let equals_a_hidden_case = suite
            .cases()
            .any(|case| !case.is_public() && case.input == smallest.case.input);
        if equals_a_hidden_case {
            smallest.shareable = false;
        }
    }
    Ok(result)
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

fn cache_key(tester: &Tester, suite: &Suite, start_case: &JudgedCase) -> Result<Key> {
    let solution_key = match &suite.problem.reference {
        Some(solution) => Some(solution.key()?),
        None => None,
    };
    let shrinker_key = match &suite.problem.shrinker {
        Some(shrinker) => Some(shrinker.key()?),
        None => None,
    };
    Ok(tester.key.extended_with((
        "shrunk",
        &start_case.key,
        &start_case.case.name,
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
        shareable: start_case.case.is_public(),
        runs: 0,
    };
    let mut shrunk_case: Option<JudgedCase> = None;
    while let Some(step) = search.next_step(shrunk_case.as_ref().unwrap_or(start_case))? {
        smallest.outcome = step.outcome;
        smallest.output = step.output;
        smallest.shareable |= step.is_new_input;
        shrunk_case = Some(step.judged);
    }

    if let Some(judged) = shrunk_case {
        if search.reproduce(&judged, &smallest.outcome)?.is_none() {
            return Ok(result_for_unrepeatable_failure(suite));
        }
        smallest.case = judged.case;
    } else if suite.problem.validator.is_none() {
        // A case that did not shrink is shown only for a problem that defines its valid inputs.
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
    if !original.is_public() && gives_away(&smallest.case.input.stdin, &original.input.stdin) {
        smallest.shareable = false;
    }
    smallest.runs = search.run_count;
    Ok(ShrinkResult {
        smallest: Some(smallest),
        is_erratic: false,
    })
}

fn result_for_unrepeatable_failure(suite: &Suite) -> ShrinkResult {
    // In a game against a referee, a program is free to choose its moves at random.
    let is_game = suite.problem.referee().is_some();
    ShrinkResult {
        smallest: None,
        is_erratic: !is_game,
    }
}

/// Whether a shrunk input has many words of the hidden input, or over three quarters of its length.
fn gives_away(shrunk: &[u8], hidden: &[u8]) -> bool {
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
    judged: JudgedCase,
    outcome: Outcome,
    output: Vec<u8>,
    /// Whether the input quotes nothing of the input before it, and so may be shown to a student.
    is_new_input: bool,
}

impl Search<'_> {
    /// Finds the first input that is simpler than the current one and still gets the verdict.
    fn next_step(&mut self, current: &JudgedCase) -> Result<Option<Step>> {
        // Without the teacher's solution, the answer to a new input is unknown.
        let problem = &self.suite.problem;
        if problem.reference.is_none() {
            return Ok(None);
        }
        self.tried_input_hashes.insert(current.case.input.hash());

        let program = &self.tester.executable.program;
        for simpler in simpler_inputs(&current.case.input, problem, program) {
            interrupt::check()?;
            if self.budget_spent >= BUDGET || self.tried_input_hashes.len() >= MAX_INPUTS_TRIED {
                break;
            }
            let is_untried = self.tried_input_hashes.insert(simpler.input.hash());
            if !is_untried {
                continue;
            }
            // Making the case fails if the input is not valid.
            let Ok(judged) = self.suite.case_like(self.start_case, simpler.input) else {
                continue;
            };
            // An input that calls for another exit code tests something else, such as an error
            // path.
            if judged.exit_code != current.exit_code {
                continue;
            }

            let (outcome, output) = self.run(&judged)?;
            if outcome.verdict == self.verdict {
                return Ok(Some(Step {
                    judged,
                    outcome,
                    output,
                    is_new_input: simpler.is_new,
                }));
            }
        }
        Ok(None)
    }

    /// Runs a case several times, and returns the program's output. Returns `None` if any run
    /// differs from the earlier outcome.
    fn reproduce(&mut self, judged: &JudgedCase, earlier: &Outcome) -> Result<Option<Vec<u8>>> {
        // A run that reaches a limit is too slow to repeat, so it is trusted and has no output.
        let mut last_output = Vec::new();
        if matches!(earlier.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole) {
            return Ok(Some(last_output));
        }
        for _ in 0..REPEAT_COUNT {
            let (outcome, output) = self.run(judged)?;
            if outcome.verdict != earlier.verdict || outcome.fingerprint != earlier.fingerprint {
                return Ok(None);
            }
            last_output = output;
        }
        Ok(Some(last_output))
    }

    /// Runs the program on a case, and charges the run to the budget.
    fn run(&mut self, judged: &JudgedCase) -> Result<(Outcome, Vec<u8>)> {
        let (outcome, output) = self.tester.run_uncached(judged)?;
        self.run_count += 1;
        self.budget_spent += match outcome.verdict {
            Verdict::Tle => TIMEOUT_COST,
            Verdict::Mle | Verdict::Ole => OTHER_LIMIT_COST,
            _ => 1,
        };
        Ok((outcome, output))
    }
}
