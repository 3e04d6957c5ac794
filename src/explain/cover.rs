//! Chooses a few cases that together catch several wrong programs, so that each program fails at
//! least one chosen case.
//!
//! Each program comes with a counterexample, which is a case that it fails. One counterexample
//! often fails other programs too, so not all of them need to be added to the case set.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::counterexample::Counterexample;
use super::hunt::case_for_input;
use crate::cases;
use crate::execute::{Executable, Executor};
use crate::grade::{JudgedCase, Suite, Tester};
use crate::problem::Case;
use crate::program::Program;
use crate::verdict::Verdict;

/// Timeouts are slow. Once a program has timed out this many times, its other cases are skipped.
const MAX_TIMEOUTS: usize = 2;

/// The indices of the cases that one program fails.
type FailedCases = BTreeSet<usize>;

struct WrongProgram<'a> {
    program: &'a Arc<Program>,
    /// The index of the case that was made from this program's counterexample.
    counterexample_index: usize,
}

/// Returns a few of the counterexamples, such that every program still fails at least one of them.
/// To find out which will do, each program is run on the other programs' counterexamples. `suite`
/// is the problem with its present cases.
pub fn choose_covering_cases(
    counterexamples: &[(&Arc<Program>, &Counterexample)],
    executor: &Arc<Executor>,
    suite: &Suite,
) -> Result<Vec<Case>> {
    let mut distinct_cases: Vec<JudgedCase> = Vec::new();
    let mut wrong_programs = Vec::new();
    for &(program, counterexample) in counterexamples {
        // A problem may have variants, called editions, that differ in their input format. The
        // counterexample may be in another edition's format, so it is converted to the suite's.
        let input = cases::rewrite_for_edition(&suite.problem, &counterexample.case)?.input;
        let existing_index = distinct_cases
            .iter()
            .position(|judged_case| judged_case.case.input == input);
        let counterexample_index = if let Some(index) = existing_index {
            index
        } else {
            distinct_cases.push(case_for_input(suite, input)?);
            distinct_cases.len() - 1
        };
        wrong_programs.push(WrongProgram {
            program,
            counterexample_index,
        });
    }

    let failures: Vec<FailedCases> = wrong_programs
        .par_iter()
        .map(|wrong_program| find_failed_cases(wrong_program, &distinct_cases, executor, suite))
        .collect::<Result<_>>()?;
    let chosen_cases = choose_case_indices(&failures)
        .into_iter()
        .map(|index| distinct_cases[index].case.clone())
        .collect();
    Ok(chosen_cases)
}

/// Runs a program on the cases. Its own counterexample is known to fail, and is not run again.
fn find_failed_cases(
    wrong_program: &WrongProgram,
    cases: &[JudgedCase],
    executor: &Arc<Executor>,
    suite: &Suite,
) -> Result<FailedCases> {
    let executable = Executable::new(wrong_program.program.clone(), executor);
    let runs_all_cases = true;
    let tester = Tester::new(executable, suite.problem.limits, runs_all_cases)?;

    let mut failed_cases = FailedCases::from([wrong_program.counterexample_index]);
    let mut timeouts = 0;
    for (index, judged_case) in cases.iter().enumerate() {
        if index == wrong_program.counterexample_index {
            continue;
        }
        let verdict = tester.outcome_on(judged_case)?.verdict;
        // A judge error (JE) is not the program's fault.
        if verdict != Verdict::Ac && verdict != Verdict::Je {
            failed_cases.insert(index);
        }
        if verdict == Verdict::Tle {
            timeouts += 1;
        }
        if timeouts == MAX_TIMEOUTS {
            break;
        }
    }
    Ok(failed_cases)
}

/// Chooses cases greedily, until each program fails a chosen case. `failures` has one set for each
/// program.
fn choose_case_indices(failures: &[FailedCases]) -> Vec<usize> {
    let mut chosen_cases = Vec::new();
    let mut uncaught_programs: Vec<&FailedCases> = failures.iter().collect();
    while let Some(best_case) = most_often_failed_case(&uncaught_programs) {
        chosen_cases.push(best_case);
        uncaught_programs.retain(|failed_cases| !failed_cases.contains(&best_case));
    }

    // Later choices may have made an earlier choice needless.
    for case_to_drop in chosen_cases.clone() {
        let mut remaining_cases = chosen_cases.clone();
        remaining_cases.retain(|&case| case != case_to_drop);
        if catches_every_program(&remaining_cases, failures) {
            chosen_cases = remaining_cases;
        }
    }
    chosen_cases
}

/// The case that the most programs fail. In a tie, the case with the lowest index wins.
fn most_often_failed_case(failures: &[&FailedCases]) -> Option<usize> {
    let mut all_failed_cases: BTreeSet<usize> = BTreeSet::new();
    for failed_cases in failures {
        all_failed_cases.extend(failed_cases.iter());
    }
    all_failed_cases.into_iter().max_by_key(|&case| {
        let failing_programs = failures.iter().filter(|failed| failed.contains(&case));
        (failing_programs.count(), Reverse(case))
    })
}

fn catches_every_program(cases: &[usize], failures: &[FailedCases]) -> bool {
    failures
        .iter()
        .all(|failed_cases| cases.iter().any(|case| failed_cases.contains(case)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_later_choices_make_needless_is_left_out() {
        // Each line lists the cases that one program fails. Case 0 is chosen first, since four
        // programs fail it. The last two programs then need cases 1 and 2, which catch all six.
        let failures = [
            FailedCases::from([0, 1]),
            FailedCases::from([0, 1]),
            FailedCases::from([0, 2]),
            FailedCases::from([0, 2]),
            FailedCases::from([1]),
            FailedCases::from([2]),
        ];
        assert_eq!(choose_case_indices(&failures), [1, 2]);
    }
}
