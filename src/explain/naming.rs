//! Recognises known mistakes in a program by its behaviour. A mistake is named only if the program
//! does on every case what that mistake would make it do.
//!
//! A known mistake can be made in several ways, which are its forms. Single forms are tried first,
//! and then pairs of forms. A suite is a problem with its cases, and `Runs` holds one program's
//! outcomes on a suite.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::fit::{Fit, FitMeter};
use super::prediction::{Prediction, Predictor};
use crate::compare;
use crate::grade::{Outcome, Runs, Suite, Tester};
use crate::problem::{Invocation, MistakeForm, Problem};
use crate::verdict::Verdict;

/// On an input of at most this many bytes, it is quick to try every pair of forms.
const SMALL_INPUT_BYTES: usize = 400;

/// The names of one or more mistakes that together explain what a program did.
type Explanation = Vec<String>;

/// Names the mistakes of every student's program. It caches its results, since students repeat each
/// other's mistakes.
#[derive(Default)]
pub struct MistakeNamer {
    predictor: Predictor,
    cache: Mutex<HashMap<Behaviour, Vec<Explanation>>>,
}

/// What a program did on all the cases of a problem. Programs with equal behaviour have the same
/// explanations.
#[derive(PartialEq, Eq, Hash)]
struct Behaviour {
    problem_name: String,
    /// For each case, the verdict and a hash of the output.
    results: Vec<(Verdict, u64)>,
}

/// A single form or a pair of forms, and how well it predicts what the program did. From worst to
/// best, a fit is `Mismatch`, `SameCases` (the same cases fail) or `SameOutputs`.
struct Hypothesis {
    forms: Vec<MistakeForm>,
    fit: Fit,
}

impl MistakeNamer {
    /// Returns the explanations that fit best. There are several if the cases cannot tell them
    /// apart.
    pub fn name_mistakes(&self, tester: &Tester, runs: &Runs) -> Result<Vec<Explanation>> {
        // An edition is a variant of the problem, with another format of input or output.
        // `intended_edition` is set if the student solved such a variant by accident.
        if let Some((runs_in_edition, edition)) = &runs.intended_edition {
            return self.explain_other_edition(runs_in_edition, &edition.mistakes);
        }
        let explanations = self.search_with_cache(runs)?;
        remove_disproved(explanations, tester, runs.suite)
    }

    /// Explains a program that was written for another edition. Each way in which that edition
    /// differs counts as a mistake, and is named in `edition_mistakes`. The program might also make
    /// further mistakes on that edition's cases.
    fn explain_other_edition(
        &self,
        runs_in_edition: &Runs,
        edition_mistakes: &[&str],
    ) -> Result<Vec<Explanation>> {
        let has_further_mistakes = runs_in_edition.outcomes.iter().any(Outcome::has_failed);
        let mut explanations = if has_further_mistakes {
            self.search_with_cache(runs_in_edition)?
        } else {
            // This empty explanation is filled with the edition's mistakes below.
            vec![Explanation::new()]
        };
        for explanation in &mut explanations {
            explanation.extend(edition_mistakes.iter().map(|&name| name.to_owned()));
        }
        Ok(explanations)
    }

    fn search_with_cache(&self, runs: &Runs) -> Result<Vec<Explanation>> {
        let behaviour = Behaviour {
            problem_name: runs.suite.problem.display_name().to_owned(),
            results: runs
                .outcomes
                .iter()
                .map(|outcome| (outcome.verdict, outcome.fingerprint))
                .collect(),
        };
        if let Some(cached) = self.lock_cache().get(&behaviour) {
            return Ok(cached.clone());
        }
        let explanations = self.search(runs.suite, &runs.outcomes)?;
        self.lock_cache().insert(behaviour, explanations.clone());
        Ok(explanations)
    }

    fn lock_cache(&self) -> MutexGuard<'_, HashMap<Behaviour, Vec<Explanation>>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn search(&self, suite: &Suite, outcomes: &[Outcome]) -> Result<Vec<Explanation>> {
        let problem = &suite.problem;
        if !can_be_explained(problem, outcomes) {
            return Ok(Vec::new());
        }

        // The cases are tried from the smallest to the largest. But a small case that fails rules
        // out the most forms for the least work, so such a case is moved to the front.
        let mut case_order = suite.indices_by_size.clone();
        let failure_position = case_order
            .iter()
            .position(|&case_index| outcomes[case_index].has_failed())
            .unwrap_or(0);
        let smallest_failure = &suite.judged_cases[case_order[failure_position]].case;
        let fails_a_small_case = smallest_failure.input.size() <= SMALL_INPUT_BYTES;
        if fails_a_small_case {
            let case_index = case_order.remove(failure_position);
            case_order.insert(0, case_index);
        }
        let meter = FitMeter {
            predictor: &self.predictor,
            suite,
            outcomes,
            case_order,
        };

        // If the program behaves like a program with no mistake at all, then the program is right
        // and the stored answers are wrong.
        let no_mistakes = [];
        if meter.measure(&no_mistakes)? == Fit::SameOutputs {
            return Ok(Vec::new());
        }

        let mut forms = problem.mistake_forms();
        let mut hypotheses = measure_single_forms(&meter, &forms)?;
        if best_fit(&hypotheses) != Fit::SameOutputs {
            if !fails_a_small_case {
                // Trying every pair on a large input is slow, so some forms are ruled out first.
                // The program passed all the smaller cases. A form that would fail one of those
                // cases is ruled out, since a second mistake would hardly cancel its effect.
                let smaller_cases = &suite.indices_by_size[..failure_position];
                forms.retain(|&form| self.passes_all(form, suite, smaller_cases));
            }
            hypotheses.extend(find_exact_pairs(&meter, &forms)?);
        }
        Ok(best_explanations(problem, &hypotheses))
    }

    /// Whether a program with this form of a mistake is predicted to pass all of these cases.
    fn passes_all(&self, form: MistakeForm, suite: &Suite, case_indices: &[usize]) -> bool {
        case_indices.iter().all(|&case_index| {
            let judged_case = &suite.judged_cases[case_index];
            let prediction = self.predictor.predict(&suite.problem, judged_case, &[form]);
            matches!(prediction, Ok(Prediction::Passes))
        })
    }
}

fn can_be_explained(problem: &Problem, outcomes: &[Outcome]) -> bool {
    // In an interactive problem, a program plays a game against a referee. The program chooses its
    // own moves, so its output cannot be predicted.
    let is_game = problem.referee().is_some();
    // A case is unjudged if it was skipped, or if the grader itself failed on it (a judge error).
    let has_unjudged_case = outcomes
        .iter()
        .any(|outcome| matches!(outcome.verdict, Verdict::Skip | Verdict::Je));
    // Some pairs of mistakes make a program print nothing. A program that never prints anything
    // would fit such a pair, though it is more likely just empty.
    let empty_output_fingerprint = compare::fingerprint(b"");
    let prints_nothing = outcomes
        .iter()
        .all(|outcome| outcome.fingerprint == empty_output_fingerprint);
    !is_game && !has_unjudged_case && !prints_nothing
}

fn measure_single_forms(meter: &FitMeter, forms: &[MistakeForm]) -> Result<Vec<Hypothesis>> {
    let mut hypotheses = Vec::new();
    for &form in forms {
        hypotheses.push(Hypothesis {
            forms: vec![form],
            fit: meter.measure(&[form])?,
        });
    }
    Ok(hypotheses)
}

/// Finds the pairs of forms, of two different mistakes, that predict every output exactly.
fn find_exact_pairs(meter: &FitMeter, forms: &[MistakeForm]) -> Result<Vec<Hypothesis>> {
    let mut hypotheses = Vec::new();
    for &first in forms {
        // Taking the second form only from later mistakes tries each pair once.
        let later_forms = forms
            .iter()
            .filter(|form| form.mistake_index > first.mistake_index);
        for &second in later_forms {
            let fit = meter.measure(&[first, second])?;
            if fit == Fit::SameOutputs {
                hypotheses.push(Hypothesis {
                    forms: vec![first, second],
                    fit,
                });
            }
        }
    }
    Ok(hypotheses)
}

fn best_fit(hypotheses: &[Hypothesis]) -> Fit {
    let fits = hypotheses.iter().map(|hypothesis| hypothesis.fit);
    fits.max().unwrap_or(Fit::Mismatch)
}

fn best_explanations(problem: &Problem, hypotheses: &[Hypothesis]) -> Vec<Explanation> {
    let best = best_fit(hypotheses);
    if best == Fit::Mismatch {
        return Vec::new();
    }
    let mut explanations: Vec<Explanation> = hypotheses
        .iter()
        .filter(|hypothesis| hypothesis.fit == best)
        .map(|hypothesis| mistake_names(problem, &hypothesis.forms))
        .collect();
    // Two forms of one mistake give the same explanation.
    explanations.sort();
    explanations.dedup();
    explanations
}

fn mistake_names(problem: &Problem, forms: &[MistakeForm]) -> Explanation {
    forms
        .iter()
        .map(|form| problem.mistakes[form.mistake_index].name.clone())
        .collect()
}

/// Removes the explanations that a witness disproves. A mistake's witness is an input that every
/// program with the mistake fails. A program that passes it only resembles the mistake, for example
/// by being slow for another reason.
fn remove_disproved(
    explanations: Vec<Explanation>,
    tester: &Tester,
    suite: &Suite,
) -> Result<Vec<Explanation>> {
    let mut remaining_explanations = Vec::new();
    for explanation in explanations {
        if !passes_any_witness(&explanation, tester, suite)? {
            remaining_explanations.push(explanation);
        }
    }
    Ok(remaining_explanations)
}

/// Runs the program on the witness of each mistake in the explanation.
fn passes_any_witness(explanation: &Explanation, tester: &Tester, suite: &Suite) -> Result<bool> {
    let mut has_passed = false;
    for mistake in &suite.problem.mistakes {
        if explanation.contains(&mistake.name)
            && let Some(witness) = &mistake.confirming_input
        {
            let input = Invocation::from(witness.clone());
            // The witness is not one of the suite's cases, so it borrows the way of judging from
            // the first case. The teacher's solution is run to give its answer.
            let first_case = &suite.judged_cases[0];
            let witness_case = suite.make_case_judged_like(first_case, input)?;
            if !tester.outcome_on(&witness_case)?.has_failed() {
                has_passed = true;
            }
        }
    }
    Ok(has_passed)
}
