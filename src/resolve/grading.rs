//! Hands each problem of a coursework to its grader, and gathers the rows.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::assignment::Assignment;
use super::coursework::Coursework;
use crate::explain::{Effort, Explainer};
use crate::grade::{Grader, Runs, Standing, Tester, judge, share_out};
use crate::report::{self, Replay, WholeCase};
use crate::results::Results;
use crate::submission::Submission;
use crate::text;

impl Coursework {
    /// Does `work` for all the problems at once, each with what the students handed in for it.
    pub fn for_each_problem<T: Send>(
        &self,
        submissions: &[Submission],
        work: impl Fn(&Assignment, &Grader, &[Submission]) -> T + Sync,
    ) -> Vec<T> {
        let graders = self.graders();
        let shared = self.lab.as_ref().map(|_| share_out(&graders, submissions));
        let of_problem = |at: usize| shared.as_ref().map_or(submissions, |shared| &shared[at]);
        let do_one = |at: usize| work(&self.assignments[at], &graders[at].1, of_problem(at));
        (0..graders.len()).into_par_iter().map(do_one).collect()
    }

    /// Runs the one submission again on the case of that name, which in a lab starts with its problem's.
    pub fn whole_case(&self, submissions: &[Submission], name: &str) -> Result<WholeCase> {
        let cases = self.blank_results().cases;
        let mut position = cases.iter().position(|case| case.name == name).with_context(|| {
            format!(
                "no case is named `{name}`, and a file is taken only without --cases; the cases are {}",
                text::list(cases.iter().map(|case| &case.name))
            )
        })?;
        let graders = self.graders();
        let mut problem = 0;
        while let Some(rest) = position.checked_sub(self.assignments[problem].suite.judged.len()) {
            (position, problem) = (rest, problem + 1);
        }
        let shared = self.lab.as_ref().map(|_| share_out(&graders, submissions));
        let rerun = |tester: &Tester, runs: &Runs| {
            let judged = &runs.suite.judged[position];
            let (outcome, run) = judge(&tester.executable, judged, tester.limits_for(judged))?;
            Ok(WholeCase::new(&runs.suite.problem, &judged.case, &outcome, [&run.stdout, &run.stderr]))
        };
        let graded =
            graders[problem].1.grade(shared.as_ref().map_or(submissions, |own| &own[problem]), rerun, |_| ());
        match &graded.first().context("nothing was run")?.standing.as_ref() {
            Standing::Ran(_, whole) => whole.as_ref().cloned().map_err(|error| anyhow::anyhow!("{error:#}")),
            standing => anyhow::bail!("the program was not run: {}", report::standing_text(standing)),
        }
    }

    /// Adds a row for each submission to `blank_results`. The marks come later.
    pub fn grade(
        &self,
        submissions: &[Submission],
        effort: Effort,
        replay: Replay,
        on_finished: impl Fn(usize) + Sync,
        results: &mut Results,
    ) {
        let mut graded = self.for_each_problem(submissions, |assignment, grader, own| {
            let explainer = Explainer::new(assignment.effort(effort), &assignment.rules);
            let graded = grader.grade(own, |tester, runs| explainer.explain(tester, runs), &on_finished);
            let mut results = assignment.blank_results(grader.executor);
            report::add_rows(&mut results, &assignment.suite, &assignment.rules, &graded, replay);
            results
        });
        if self.lab.is_none() {
            let only = graded.remove(0);
            (results.submissions, results.advice) = (only.submissions, only.advice);
            return;
        }
        results.problems.iter_mut().zip(graded).for_each(|(part, own)| part.results = own);
        results.gather_rows();
    }
}
