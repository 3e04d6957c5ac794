//! Decides whether the text beside a program's answers puts its mark in doubt, under the comparison
//! `contains` or with credit for each line.

use crate::compare::Comparison;
use crate::grade::{JudgedCase, OtherText, Outcome, Runs};
use crate::problem::Judging;
use crate::verdict::Verdict;

pub fn find_doubtful_text(runs: &Runs) -> Option<OtherText> {
    let outcomes = &runs.outcomes;
    let has = |kind| {
        outcomes
            .iter()
            .any(|outcome| outcome.other_text == Some(kind))
    };
    // A program that always prints the same is plainly wrong, whichever answers it holds.
    let is_constant = outcomes
        .iter()
        .all(|outcome| outcome.has_failed() && outcome.fingerprint == outcomes[0].fingerprint);
    if has(OtherText::Rival) && !is_constant {
        Some(OtherText::Rival)
    } else if has(OtherText::Excused) || passes_by_fixed_text(runs) {
        Some(OtherText::Excused)
    } else {
        has(OtherText::AffectsCredit).then_some(OtherText::AffectsCredit)
    }
}

/// Whether a case passed by an answer that the program prints in all its wrong outputs too, while
/// the rest of those outputs varies. So it is with the `4` of `Using 4 kinds of coin: 5`.
fn passes_by_fixed_text(runs: &Runs) -> bool {
    let results = || runs.suite.judged_cases.iter().zip(&runs.outcomes);
    let wrong_outcomes: Vec<&Outcome> = results()
        .filter(|(judged_case, outcome)| {
            outcome.verdict == Verdict::Wa && !judged_case.case.expected.ignores_stdout
        })
        .map(|(_, outcome)| outcome)
        .collect();
    if wrong_outcomes
        .iter()
        .all(|outcome| outcome.output == wrong_outcomes[0].output)
    {
        return false;
    }
    results().any(|(judged_case, outcome)| {
        outcome.verdict.has_right_content()
            && wrong_outcomes
                .iter()
                .all(|wrong| holds_answer_to(judged_case, &wrong.output))
    })
}

fn holds_answer_to(judged_case: &JudgedCase, output: &str) -> bool {
    let Judging::Compare(comparison @ Comparison::Contains(_)) = &judged_case.judging else {
        return false;
    };
    let answer = &judged_case.case.expected.stdout;
    let mismatch = comparison
        .without_rivals()
        .check_with_input(b"", answer, output.as_bytes());
    !answer.is_empty() && mismatch.is_none_or(|found| found.verdict.has_right_content())
}
