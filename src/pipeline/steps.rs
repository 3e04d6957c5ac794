//! The steps that take a class's submissions to their rows.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use super::coursework::Coursework;
use super::grader::{Grader, Progress};
use super::portion::Portion;
use super::record::{self, GradedRow, Replay};
use super::share_out::share_out;
use super::timing;
use crate::execute::Executor;
use crate::explain::{Effort, Explainer};
use crate::grade::{Runs, Tester, judge};
use crate::log::Log;
use crate::report::{self, WholeCase};
use crate::submission::Submission;
use crate::text;
use crate::verdict::Verdict;

/// A coursework whose programs can be run, in confinement.
pub struct Pipeline {
    pub coursework: Coursework,
    /// One for each task.
    executors: Vec<Arc<Executor>>,
}

impl Pipeline {
    /// No program will be able to read the `secrets`, nor any file of the assignment.
    pub fn confine(mut coursework: Coursework, secrets: &[PathBuf], log: &dyn Log) -> Result<Self> {
        let secrets = [secrets, &coursework.teacher_paths()].concat();
        let mut executors = Vec::new();
        for task in &mut coursework.tasks {
            executors.push(timing::prepare(task, &coursework.machine, &secrets, log)?);
        }
        Ok(Self {
            coursework,
            executors,
        })
    }

    /// A row for each submission. One that an interrupt left half graded gets none. The marks come later.
    pub fn grade(
        &self,
        submissions: &[Submission],
        effort: Effort,
        replay: Replay,
        progress: &Progress,
    ) -> Vec<GradedRow> {
        let by_problem = self.for_each_problem(submissions, |grader, portions| {
            let explainer = Explainer::new(grader.task.effort(effort));
            let graded = grader.grade(
                portions,
                &|tester, runs| explainer.explain(tester, runs),
                progress,
            );
            graded
                .iter()
                .map(|student| {
                    record::of_problem(grader, &portions[student.position], student, replay)
                })
                .collect()
        });
        record::rows(submissions, by_problem)
    }

    /// Shares out each submission, and does `work` for all the problems at once, each with its portions.
    pub(super) fn for_each_problem<T: Send>(
        &self,
        submissions: &[Submission],
        work: impl Fn(&Grader, &[Portion]) -> T + Sync,
    ) -> Vec<T> {
        let graders = self.graders();
        let portions = share_out(&graders, submissions);
        graders
            .par_iter()
            .zip(&portions)
            .map(|(grader, portions)| work(grader, portions))
            .collect()
    }

    /// Runs one submission again on the case of this name, and keeps all that it prints.
    pub fn whole_case(&self, submission: &Submission, name: &str) -> Result<WholeCase> {
        let (problem, position) = self.find_case(name)?;
        let rerun = |tester: &Tester, runs: &Runs| {
            let judged = &runs.suite.judged[position];
            let (outcome, run) = judge(&tester.executable, judged, tester.limits_for(judged))?;
            let failure =
                || record::failure(&runs.suite.problem, &judged.case, &outcome, Replay::Whole);
            Ok(WholeCase::new(
                &judged.case,
                (outcome.verdict != Verdict::Ac).then(failure),
                [&run.stdout, &run.stderr],
            ))
        };
        let graders = self.graders();
        let portions = share_out(&graders, std::slice::from_ref(submission));
        let graded = graders[problem]
            .grade(&portions[problem], &rerun, &|_| ())
            .pop()
            .context("nothing was run")?;
        match graded.explanation.as_deref() {
            Some(Ok(whole)) => Ok(whole.clone()),
            Some(Err(error)) => Err(anyhow!("{error:#}")),
            None => bail!(
                "the program was not run: {}",
                report::status_text(&graded.status)
            ),
        }
    }

    fn graders(&self) -> Vec<Grader<'_>> {
        self.coursework
            .tasks
            .iter()
            .zip(&self.executors)
            .map(|(task, executor)| Grader { task, executor })
            .collect()
    }

    /// The position of the problem that has a case of this name, and the case's position in it.
    fn find_case(&self, name: &str) -> Result<(usize, usize)> {
        let mut names = Vec::new();
        for (problem, task) in self.coursework.tasks.iter().enumerate() {
            for (position, case) in task.suite.cases().enumerate() {
                let qualified = task.assigned.label.qualify(&case.name);
                if qualified == name {
                    return Ok((problem, position));
                }
                names.push(qualified);
            }
        }
        bail!(
            "no case is named `{name}`, and a file is taken only without --cases; the cases are {}",
            text::list(names)
        )
    }
}
