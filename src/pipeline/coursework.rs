//! An assignment whose cases are read or generated, and so ready to grade on.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::task::Task;
use super::timing;
use crate::execute::Machine;
use crate::log::Log;
use crate::resolve::{Assignment, Cases, Overall, Request};
use crate::results::{Terms, Title};

pub struct Coursework {
    pub overall: Overall,
    /// One for each problem. There is at least one.
    pub tasks: Vec<Task>,
    pub(super) machine: Arc<Machine>,
}

impl Coursework {
    pub fn open(request: &Request, cases: Cases, log: &dyn Log) -> Result<Self> {
        Self::open_after(request, cases, &|| None, log)
    }

    /// For a regrade, which keeps the default sets that the earlier terms had.
    pub(super) fn open_after(
        request: &Request,
        cases: Cases,
        read_earlier: &dyn Fn() -> Option<Terms>,
        log: &dyn Log,
    ) -> Result<Self> {
        let Assignment { overall, problems } = Assignment::open(request, cases)?;
        // Results are slow to read, and matter here only to cases that are generated.
        let generates_cases = problems
            .iter()
            .any(|problem| problem.exercise.set.is_none());
        let earlier = if generates_cases {
            read_earlier()
        } else {
            None
        };
        let mut tasks = Vec::new();
        for problem in problems {
            let label = problem.label.clone();
            let earlier_terms = earlier
                .as_ref()
                .and_then(|terms| terms.problem_named(label.as_str()));
            tasks.push(
                Task::load(problem, earlier_terms, log).map_err(|error| label.locate(error))?,
            );
        }
        Ok(Self {
            overall,
            tasks,
            machine: request.machine.clone(),
        })
    }

    pub fn title(&self) -> Title {
        self.overall
            .title
            .clone()
            .unwrap_or_else(|| self.tasks[0].title())
    }

    /// The teacher's files and folders, which are neither submissions nor for programs to read.
    pub fn teacher_paths(&self) -> Vec<PathBuf> {
        let of_problems = self
            .tasks
            .iter()
            .flat_map(|task| task.assigned.teacher_paths());
        self.overall
            .folder
            .iter()
            .cloned()
            .chain(of_problems)
            .collect()
    }

    /// Times the solutions of those problems that take their limit from them.
    pub fn settle_time_limits(&mut self, log: &dyn Log) -> Result<()> {
        for task in self
            .tasks
            .iter_mut()
            .filter(|task| task.lacks_a_time_limit())
        {
            timing::prepare(task, &self.machine, &[], log)?;
        }
        Ok(())
    }

    /// What the results record of it.
    pub fn terms(&self) -> Terms {
        Terms {
            title: self.title(),
            scheme: self.overall.scheme.clone(),
            reveal: self
                .tasks
                .iter()
                .all(|task| task.assigned.exercise.settings.reveal),
            problems: self.tasks.iter().map(Task::terms).collect(),
            ..Terms::default()
        }
    }
}
