//! Looks for fresh cases that fail the submissions which pass a whole set.

use anyhow::{Result, bail};

use super::grader::{Grader, Progress};
use super::portion::Portion;
use super::record::{self, Replay};
use super::steps::Pipeline;
use super::task::Task;
use crate::cases::SetSpec;
use crate::explain::{self, Hunter};
use crate::grade::{ProgramStatus, Runs, Tester};
use crate::problem::Case;
use crate::report;
use crate::results::Smallest;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// What the hunt found for one problem.
#[derive(Default)]
pub struct Catch {
    /// The id of each student who fails a fresh case, with a small one that shows it.
    pub caught: Vec<(String, Smallest)>,
    /// Few cases that fail them all.
    pub cases: Vec<Case>,
    /// How many submissions pass the set.
    pub passing: usize,
    /// A warning for each submission with `JE`.
    pub untried: Vec<String>,
}

impl Pipeline {
    /// A catch for each problem. `spec_for` says which fresh cases to try, or `None` to pass a problem over.
    pub fn hunt(
        &self,
        submissions: &[Submission],
        spec_for: impl Fn(&Task) -> Result<Option<SetSpec>> + Sync,
        progress: &Progress,
    ) -> Result<Vec<Catch>> {
        let catches = self.for_each_problem(submissions, |grader, portions| {
            match spec_for(grader.task)? {
                Some(spec) => hunt_in(grader, &spec, submissions, portions, progress),
                None => Ok(Catch::default()),
            }
        });
        catches.into_iter().collect()
    }
}

fn hunt_in(
    grader: &Grader,
    spec: &SetSpec,
    submissions: &[Submission],
    portions: &[Portion],
    progress: &Progress,
) -> Result<Catch> {
    let suite = &grader.task.suite;
    let hunter = Hunter::new(suite, spec)?;
    let search = |tester: &Tester, runs: &Runs| {
        let passes_all = runs.count(Verdict::Ac) == runs.outcomes.len();
        if passes_all {
            hunter.search(tester, runs.suite)
        } else {
            Ok(None)
        }
    };
    let graded = grader.grade(portions, &search, progress);

    let mut catch = Catch::default();
    let mut counterexamples = Vec::new();
    for student in &graded {
        let id = &submissions[student.position].owner.id;
        match student.status.verdict() {
            Verdict::Ac => catch.passing += 1,
            Verdict::Je => catch.untried.push(format!(
                "{id} was not tried (JE): {}",
                report::status_text(&student.status)
            )),
            _ => {}
        }
        match (
            student.explanation.as_deref(),
            &*student.status,
            &student.program,
        ) {
            // Here the search is the job, so its failure is the command's.
            (Some(Err(error)), ..) => bail!("the hunt could not be finished: {error:#}"),
            (Some(Ok(Some(found))), ProgramStatus::Ran(runs), Some(program)) => {
                catch.caught.push((
                    id.clone(),
                    record::smallest(found, &runs.suite.problem, Replay::LastRound),
                ));
                counterexamples.push((program, found));
            }
            _ => {}
        }
    }
    catch.cases = explain::fewest_cases(&counterexamples, grader.executor, suite)?;
    Ok(catch)
}
