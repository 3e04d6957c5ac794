//! Weighs whether a program lost marks to the text around its answers, such as prompts, and which
//! setting would forgive that text.
//!
//! The lead is all that a program prints before its answer. One output cannot tell a prompt from a
//! wrong answer, so this file looks at the outputs for all cases together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::compare::{self, AnswerInside, Comparison, Contains, Lead, Rivalry};
use crate::grade::{JudgedCase, Outcome, Runs};
use crate::problem::Judging;
use crate::verdict::Verdict;

/// The setting under which a program's other text would do no harm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PromptRemedy {
    Contains,
    Ending,
    Numbers,
    Extract,
}

/// The marks that a program lost to the text around its answers.
pub struct LossToPrompts {
    pub remedy: PromptRemedy,
    /// Whether the exit code fails some of those cases as well.
    pub has_wrong_exit_code: bool,
}

/// A failed case whose output holds the right answer among other text.
struct NearMiss<'a> {
    judged_case: &'a JudgedCase,
    comparison: &'a Comparison,
    outcome: &'a Outcome,
    inside: &'a AnswerInside,
}

pub fn find_loss_to_prompts(runs: &Runs) -> Option<LossToPrompts> {
    let near_misses = find_near_misses(runs);
    let current = near_misses.first()?.comparison;
    let answers: Vec<&[u8]> = runs
        .suite
        .cases()
        .map(|case| &*case.expected.stdout)
        .collect();
    let mut ending = Comparison::Ending {
        tolerance: current.tolerance(),
        answers: Arc::default(),
    };
    ending.set_all_answers(&answers);
    let mut contains = Contains::new(current.tolerance());
    contains.set_all_answers(&answers);

    let has_strays = has_stray_numbers(near_misses.iter().map(|miss| miss.outcome));
    if has_strays && matches!(current, Comparison::Numbers { .. }) {
        // Stray numbers are just what this comparison is there to refuse.
        return None;
    }

    let mut tally = Tally {
        has_one_answer: answers.iter().all(|answer| *answer == answers[0]),
        has_a_pass: runs.count_verdict(Verdict::Ac) > 0,
        ..Tally::default()
    };
    for miss in &near_misses {
        tally.add(miss, &near_misses, &ending, &contains);
    }
    if has_strays || matches!(current, Comparison::Ending { .. }) || !suits(&ending, &answers) {
        tally.by_ending = 0;
    }
    let is_contains_of_use = !matches!(current, Comparison::Contains(_))
        && suits(&Comparison::Contains(contains), &answers);
    if !is_contains_of_use || would_have_stray_numbers(&near_misses) {
        tally.by_contains = 0;
    }
    // `numbers` would ignore any words of the answers.
    let numbers = Comparison::Numbers { tolerance: None };
    if !suits(&numbers, &answers) || answers.iter().any(|answer| compare::has_word(answer)) {
        tally.by_numbers = 0;
    }

    // A prompt is printed on nearly every case. So in a program that passes more cases than it loses
    // to other text, that text counts only if a comparison would give back several of them.
    let is_on_most_cases = tally.total > runs.count_verdict(Verdict::Ac);
    if !is_on_most_cases && tally.most_given_back() < 2 {
        return None;
    }
    Some(LossToPrompts {
        remedy: tally.best_remedy(),
        has_wrong_exit_code: tally.has_wrong_exit_code,
    })
}

fn find_near_misses<'a>(runs: &'a Runs) -> Vec<NearMiss<'a>> {
    let mut near_misses = Vec::new();
    for (judged_case, outcome) in runs.suite.judged_cases.iter().zip(&runs.outcomes) {
        if let Some(inside) = &outcome.answer_inside
            && let Judging::Compare(comparison) = &judged_case.judging
            && !fails_by_a_slip(comparison, outcome)
        {
            near_misses.push(NearMiss {
                judged_case,
                comparison,
                outcome,
                inside,
            });
        }
    }
    if near_misses.is_empty() {
        return near_misses;
    }

    // The output `not prime` holds the answer `prime`, but it is the answer to another case.
    let answer_fingerprints: HashSet<u64> = runs
        .suite
        .cases()
        .map(|case| compare::fingerprint(&case.expected.stdout))
        .collect();
    near_misses.retain(|miss| !answer_fingerprints.contains(&miss.outcome.fingerprint));
    near_misses
}

/// Whether the comparison passed over the other text, and found a typo in the answer itself.
fn fails_by_a_slip(comparison: &Comparison, outcome: &Outcome) -> bool {
    comparison.allows_prompts() && outcome.slip().is_some()
}

/// Whether `contains` would leave a doubt of its own about these outputs.
fn would_have_stray_numbers(near_misses: &[NearMiss]) -> bool {
    let mut outcomes = Vec::new();
    for miss in near_misses {
        let case = &miss.judged_case.case;
        let output = miss.inside.output.as_deref().unwrap_or_default();
        let input = case.input.stdin_and_arguments();
        outcomes.push(Outcome {
            earlier_numbers: compare::numbers_beside_answer(
                &input,
                &case.expected.stdout,
                output,
                miss.comparison.tolerance(),
            ),
            ..Outcome::default()
        });
    }
    has_stray_numbers(outcomes.iter())
}

/// A comparison is refused if it leaves nothing of some answer.
fn suits(comparison: &Comparison, answers: &[&[u8]]) -> bool {
    answers
        .iter()
        .all(|answer| comparison.compares_some_of(answer))
}

/// Counts the cases that were lost to other text, and those that each comparison would give back.
#[derive(Default)]
struct Tally {
    /// Whether all cases have the same answer, so that no two outputs can be contrasted.
    has_one_answer: bool,
    /// Whether some case passed, which shows that the program's usual words do no harm.
    has_a_pass: bool,
    total: usize,
    by_contains: usize,
    by_ending: usize,
    by_numbers: usize,
    has_wrong_exit_code: bool,
}

impl Tally {
    fn add(
        &mut self,
        miss: &NearMiss,
        all_misses: &[NearMiss],
        ending: &Comparison,
        contains: &Contains,
    ) {
        let mut contrasts = all_misses.iter().filter(|other| miss.contrasts_with(other));
        // Text that stands beside different answers is no part of either.
        let fixed_lead = miss.inside.lead.as_ref().filter(|lead| {
            let mut other_leads = contrasts.clone().flat_map(|other| &other.inside.lead);
            other_leads.any(|other| other.closing == lead.closing) && !is_a_minus_sign(lead)
        });
        let other_word = &miss.inside.first_other_word;
        let has_fixed_word = other_word.is_some()
            && !self.has_a_pass
            && (self.has_one_answer
                || contrasts.any(|other| other.inside.first_other_word == *other_word));

        let passes_by_ending =
            miss.ends_with_answer(ending) || fixed_lead.is_some_and(|lead| !lead.cuts_a_number);
        let passes_by_numbers = miss.inside.has_same_numbers;
        if passes_by_ending || passes_by_numbers || fixed_lead.is_some() || has_fixed_word {
            self.total += 1;
            self.by_contains += usize::from(miss.holds_only_its_answer(contains));
            self.by_ending += usize::from(passes_by_ending);
            self.by_numbers += usize::from(passes_by_numbers);
            self.has_wrong_exit_code |= miss.outcome.verdict == Verdict::Re;
        }
    }

    fn most_given_back(&self) -> usize {
        self.by_contains.max(self.by_ending).max(self.by_numbers)
    }

    /// A wrong output may hold the answer by chance, so a comparison need not give back every case.
    fn best_remedy(&self) -> PromptRemedy {
        if 2 * self.most_given_back() < self.total {
            PromptRemedy::Extract
        } else if self.by_contains == self.most_given_back() {
            PromptRemedy::Contains
        } else if self.by_ending >= self.by_numbers {
            PromptRemedy::Ending
        } else {
            PromptRemedy::Numbers
        }
    }
}

/// No prompt ends with a `-` that stands by itself, so `Sum: -4` is plainly not `4`.
fn is_a_minus_sign(lead: &Lead) -> bool {
    lead.cuts_a_number && lead.closing.ends_with(" -")
}

impl NearMiss<'_> {
    /// Whether the other case has another answer, and the program printed another output for it.
    fn contrasts_with(&self, other: &Self) -> bool {
        self.judged_case.case.expected.stdout != other.judged_case.case.expected.stdout
            && self.outcome.fingerprint != other.outcome.fingerprint
    }

    /// Whether `contains` would accept the output as it stands, and raise no doubt.
    fn holds_only_its_answer(&self, contains: &Contains) -> bool {
        let Some(output) = &self.inside.output else {
            return false;
        };
        let case = &self.judged_case.case;
        let input = case.input.stdin_and_arguments();
        let own_answer_only = Comparison::Contains(Contains::new(contains.tolerance));
        own_answer_only
            .check_with_input(&input, &case.expected.stdout, output)
            .is_none()
            && contains.weigh_rivals(&input, &case.expected.stdout, output, &|_| false)
                == Rivalry::None
    }

    /// Whether `ending` would accept the output as it stands.
    fn ends_with_answer(&self, ending: &Comparison) -> bool {
        let Some(lead) = &self.inside.lead else {
            return false;
        };
        let Some(printed) = &self.inside.ending else {
            // The answer was too long to keep, and so is unlikely to have a rival.
            return !lead.cuts_a_number;
        };
        let case = &self.judged_case.case;
        ending
            .check_with_input(&case.input.stdin, &case.expected.stdout, printed)
            .is_none_or(|mismatch| mismatch.verdict.has_right_content())
    }
}

/// Whether some outputs have a *stray* number before the answer, which may be a second guess.
///
/// A number from the input is not stray. Nor is a prompt's, which is the same in the same place of
/// every output that gets so far, as in `Mark 1: Mark 2: `. A line of mere numbers is no
/// prompt.
pub fn has_stray_numbers<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> bool {
    let mut numbers_by_place = HashMap::new();
    for outcome in outcomes {
        for (place, number) in outcome.earlier_numbers.iter().enumerate() {
            if number.is_in_input {
                continue;
            }
            let usual_text = *numbers_by_place.entry(place).or_insert(&number.text);
            if number.stands_alone || *usual_text != number.text {
                return true;
            }
        }
    }
    false
}
