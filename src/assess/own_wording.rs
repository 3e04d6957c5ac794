//! Decides whether a program fails only by its wording, under the comparison `contains`.
//!
//! A teacher who lets students word their prompts may not have meant to fix the answer's label.

use std::collections::BTreeSet;

use crate::compare::{Comparison, words};
use crate::grade::{JudgedCase, Outcome, Runs};
use crate::problem::Judging;
use crate::verdict::Verdict;

/// Whether the program passes no case, although most of its outputs have just the answer's numbers.
pub fn fails_by_own_wording(runs: &Runs) -> bool {
    let has_a_pass = runs
        .outcomes
        .iter()
        .any(|outcome| outcome.verdict.has_right_content());
    if has_a_pass {
        return false;
    }
    let results = runs.suite.judged_cases.iter().zip(&runs.outcomes);
    let right_count = results
        .filter(|(judged_case, outcome)| has_right_numbers(judged_case, outcome))
        .count();
    2 * right_count > runs.outcomes.len() && have_the_same_words(runs)
}

fn has_right_numbers(judged_case: &JudgedCase, outcome: &Outcome) -> bool {
    let Judging::Compare(comparison @ Comparison::Contains(_)) = &judged_case.judging else {
        return false;
    };
    let numbers = Comparison::Numbers {
        tolerance: comparison.tolerance(),
    };
    let expected = &judged_case.case.expected;
    let answer_has_numbers = numbers.compares_some_of(&expected.stdout);
    let no_input = b"";
    outcome.verdict == Verdict::Wa
        && expected.is_stdout_only()
        && answer_has_numbers
        && numbers
            .check_with_input(no_input, &expected.stdout, outcome.output.as_bytes())
            .is_none()
}

/// Words that vary among the answers, as `not` does in `8 is not prime`, are a part of the result.
fn have_the_same_words(runs: &Runs) -> bool {
    let vocabularies: BTreeSet<BTreeSet<&[u8]>> = runs
        .suite
        .cases()
        .map(|case| BTreeSet::from_iter(words(&case.expected.stdout)))
        .collect();
    vocabularies.len() == 1
}
