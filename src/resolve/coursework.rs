//! What one hand-in is graded on: one assignment, or one for each problem of a lab.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::assignment::{Assignment, Cases};
use super::exercise::Request;
use super::lab::Lab;
use super::scheme::plain_scheme;
use crate::execute::Executor;
use crate::explain::{Effort, Explainer};
use crate::files;
use crate::grade::{Grader, Runs, Standing, Tester, judge, share_out};
use crate::log::Log;
use crate::marks::LateTerms;
use crate::problem::TimeLimit;
use crate::report::{self, Replay, WholeCase};
use crate::results::{LabPart, Results};
use crate::submission::Submission;
use crate::text;

pub struct Coursework {
    pub lab: Option<Lab>,
    /// In the order of the lab's problems.
    pub assignments: Vec<Assignment>,
    executors: Vec<Arc<Executor>>,
}

impl Coursework {
    pub fn open(request: &Request, cases: Cases, log: &dyn Log) -> Result<Self> {
        Self::open_after(request, cases, None, log)
    }

    /// For a regrade, which keeps the default sets that the `earlier` results were made on.
    pub fn open_after(
        request: &Request,
        cases: Cases,
        earlier: Option<&Results>,
        log: &dyn Log,
    ) -> Result<Self> {
        let sets = if let Cases::Folder(folder) = cases { Some(folder) } else { None };
        let Some(lab) = Lab::find(request, sets)? else {
            let assignments = vec![Assignment::open(request, cases, earlier, log)?];
            return Ok(Self { lab: None, assignments, executors: Vec::new() });
        };
        anyhow::ensure!(
            !matches!(cases, Cases::One(_)),
            "--case is for one problem; name its folder with --problem"
        );
        let mut assignments = Vec::new();
        for problem in &lab.problems {
            let (request, set) = lab.request(request, problem, sets)?;
            let cases = set.as_deref().map_or(Cases::Default, Cases::Folder);
            let part = earlier.and_then(|own| own.problems.iter().find(|part| part.name == problem.name));
            let opened = Assignment::open(&request, cases, part.map(|part| &part.results), log);
            let mut assignment = opened.with_context(|| format!("in {}", problem.name))?;
            assignment.claim(&problem.name, &problem.submit)?;
            assignments.push(assignment);
        }
        Ok(Self { lab: Some(lab), assignments, executors: Vec::new() })
    }

    /// The teacher's files and folders, which are neither submissions nor for programs to read.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        let of_problems = self.assignments.iter().flat_map(Assignment::own_paths);
        self.lab.iter().map(|lab| lab.folder.clone()).chain(of_problems).collect()
    }

    pub fn late_terms(&self) -> LateTerms {
        self.lab.as_ref().map_or(&self.assignments[0].exercise.settings, |lab| &lab.settings).late_terms()
    }

    /// Sets up the confinement, which everything below needs.
    pub fn confine(&mut self, secrets: &[PathBuf], log: &dyn Log) -> Result<()> {
        let secrets = [secrets, &self.own_paths()].concat();
        let executors = self.assignments.iter_mut().map(|own| own.executor(secrets.clone(), log));
        self.executors = executors.collect::<Result<_>>()?;
        Ok(())
    }

    /// Times the solutions of those problems that take their limit from them.
    pub fn settle_time_limits(&mut self, log: &dyn Log) -> Result<()> {
        let is_open =
            |own: &&mut Assignment| matches!(own.suite.problem.limits.time, TimeLimit::FromSolutions { .. });
        self.assignments
            .iter_mut()
            .filter(is_open)
            .try_for_each(|own| own.executor(Vec::new(), log).map(drop))
    }

    /// Each problem's grader, with its name in the lab.
    pub fn graders(&self) -> Vec<(&str, Grader<'_>)> {
        let name = |at: usize| self.lab.as_ref().map_or("", |lab| &lab.problems[at].name);
        let graders =
            self.assignments.iter().zip(&self.executors).map(|(own, executor)| own.grader(executor));
        graders.enumerate().map(|(at, grader)| (name(at), grader)).collect()
    }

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

    /// Results that say what is graded, and have no rows yet.
    pub fn blank_results(&self) -> Results {
        let mut each =
            self.assignments.iter().zip(&self.executors).map(|(own, executor)| own.blank_results(executor));
        let Some(lab) = &self.lab else { return each.next().unwrap_or_default() };
        let parts = lab.problems.iter().zip(each).map(|(problem, results)| LabPart {
            name: problem.name.clone(),
            points: problem.points,
            results,
        });
        let place = lab.folder.canonicalize().ok().filter(|_| lab.settings.name.is_none());
        Results {
            problem_place: place.map(|folder| files::hash([folder.as_os_str().as_encoded_bytes()])),
            ..Results::of_lab(lab.name(), parts.collect(), plain_scheme(&lab.settings))
        }
    }

    /// Adds a row for each submission to `blank_results`. The marks come later.
    pub fn grade(
        &self,
        submissions: &[Submission],
        (effort, replay): (Effort, Replay),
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
