//! What one hand-in is graded on: one assignment, or one for each problem of a lab.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::assignment::{Assignment, Cases};
use super::exercise::Request;
use super::lab::Lab;
use crate::execute::Executor;
use crate::grade::Grader;
use crate::log::Log;
use crate::marks::LateTerms;
use crate::problem::TimeLimit;
use crate::results::Results;

pub struct Coursework {
    pub lab: Option<Lab>,
    /// In the order of the lab's problems.
    pub assignments: Vec<Assignment>,
    pub(super) executors: Vec<Arc<Executor>>,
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
            assignment.set_lab_files(&problem.name, &problem.submit)?;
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
        let executors = self.assignments.iter_mut().map(|own| own.prepare(secrets.clone(), log));
        self.executors = executors.collect::<Result<_>>()?;
        Ok(())
    }

    /// Times the solutions of those problems that take their limit from them.
    pub fn settle_time_limits(&mut self, log: &dyn Log) -> Result<()> {
        let is_open =
            |own: &&mut Assignment| matches!(own.suite.problem.limits.time, TimeLimit::FromSolutions { .. });
        self.assignments.iter_mut().filter(is_open).try_for_each(|own| own.prepare(Vec::new(), log).map(drop))
    }

    /// Each problem's grader, with its name in the lab.
    pub fn graders(&self) -> Vec<(&str, Grader<'_>)> {
        let name = |at: usize| self.lab.as_ref().map_or("", |lab| &lab.problems[at].name);
        let graders =
            self.assignments.iter().zip(&self.executors).map(|(own, executor)| own.grader(executor));
        graders.enumerate().map(|(at, grader)| (name(at), grader)).collect()
    }
}
