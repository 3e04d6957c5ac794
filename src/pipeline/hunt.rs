//! Hunts for bugs that a case set misses. Each submission that passes the whole set is run on fresh
//! random cases, and is *caught* if it fails any of them.
//!
//! A counterexample is a fresh case that one submission fails, shrunk to be as small as possible.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::failure::{Replay, describe_counterexample};
use super::grader::{Grader, Progress};
use super::loaded_problem::LoadedProblem;
use super::portion::Portion;
use super::steps::Pipeline;
use crate::cases::SetSpec;
use crate::explain::{self, Hunter};
use crate::grade::{ProgramStatus, Runs, Tester};
use crate::problem::Case;
use crate::report;
use crate::results::SmallestFailure;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// What the hunt found for one problem.
#[derive(Default)]
pub struct HuntResult {
    pub caught: Vec<CaughtSubmission>,
    /// A few cases that together fail all the caught submissions.
    pub new_cases: Vec<Case>,
    /// How many submissions pass the existing case set.
    pub passing_count: usize,
    /// A warning for each submission that could not be judged, and so was not tried.
    pub untried_warnings: Vec<String>,
}

/// A submission that passes the case set, and fails a fresh case.
pub struct CaughtSubmission {
    pub owner_id: String,
    /// The smallest failing input that was found.
    pub smallest: SmallestFailure,
}

impl Pipeline {
    /// Hunts in each problem. `fresh_cases_for` says what cases to generate for a problem, or gives
    /// `None` to skip that problem.
    pub fn hunt(
        &self,
        submissions: &[Submission],
        fresh_cases_for: impl Fn(&LoadedProblem) -> Result<Option<SetSpec>> + Sync,
        progress: &Progress,
    ) -> Result<Vec<HuntResult>> {
        let results = self.for_each_problem(submissions, |grader, portions| {
            let Some(fresh_cases_spec) = fresh_cases_for(grader.problem)? else {
                return Ok(HuntResult::default());
            };
            hunt_in_problem(grader, &fresh_cases_spec, submissions, portions, progress)
        });
        results.into_iter().collect()
    }
}

/// Grades every submission on the existing cases of one problem, and hunts among those that pass.
///
/// A portion is the files of one submission that are for this problem. `portions` and `submissions`
/// have the same order.
fn hunt_in_problem(
    grader: &Grader,
    fresh_cases_spec: &SetSpec,
    submissions: &[Submission],
    portions: &[Portion],
    progress: &Progress,
) -> Result<HuntResult> {
    let suite = &grader.problem.suite;
    let hunter = Hunter::new(suite, fresh_cases_spec)?;
    // The grader calls this after it has run a program on the existing cases. `runs` has the
    // outcomes, and `tester` can run the same program on further cases.
    let search_if_passing = |tester: &Arc<Tester>, runs: &Runs| {
        let passes_every_case = runs.count_verdict(Verdict::Ac) == runs.outcomes.len();
        if passes_every_case {
            hunter.find_counterexample(tester, runs.suite)
        } else {
            Ok(None)
        }
    };
    let graded_portions = grader.grade(portions, &search_if_passing, progress);

    let mut result = HuntResult::default();
    let mut counterexamples = Vec::new();
    for graded_portion in &graded_portions {
        let owner_id = &submissions[graded_portion.portion_index].owner.id;
        // `Ac` means "accepted", and `Je` means "judge error".
        match graded_portion.status.verdict() {
            Verdict::Ac => result.passing_count += 1,
            Verdict::Je => {
                let reason = report::status_text(&graded_portion.status);
                let warning = format!("{owner_id} was not tried (JE): {reason}");
                result.untried_warnings.push(warning);
            }
            _ => {}
        }

        // The examination is what `search_if_passing` returned. A program that never ran has none.
        let Some(search_result) = graded_portion.examination.as_deref() else {
            continue;
        };
        let counterexample = match search_result {
            Ok(Some(counterexample)) => counterexample,
            Ok(None) => continue,
            // Searching is the whole job of this command, so a failed search fails the command.
            Err(error) => bail!("the hunt could not be finished: {error:#}"),
        };
        if let ProgramStatus::Ran(runs) = &*graded_portion.status
            && let Some(program) = &graded_portion.program
        {
            let problem = &runs.suite.problem;
            let rounds_shown_of_a_game = Replay::LastRound;
            result.caught.push(CaughtSubmission {
                owner_id: owner_id.clone(),
                smallest: describe_counterexample(counterexample, problem, rounds_shown_of_a_game),
            });
            counterexamples.push((program, counterexample));
        }
    }

    result.new_cases = explain::choose_covering_cases(&counterexamples, grader.executor, suite)?;
    Ok(result)
}
