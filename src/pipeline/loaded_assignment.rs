//! An assignment whose cases have been read or generated, so that it is ready to grade on.
//!
//! An assignment's terms are what a results folder records of it: the problems, their cases and
//! how they are marked.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::constant_program::constant_program_warning;
use super::loaded_problem::LoadedProblem;
use super::stored_answers::{prompts_in_answers_warning, stored_answers_warning};
use super::timing;
use crate::execute::Machine;
use crate::log::Log;
use crate::resolve::{Assignment, AssignmentDetails, CaseSelection, ProblemRequest};
use crate::results::{Terms, Title};
use crate::sandbox::interrupt;

pub struct LoadedAssignment {
    pub details: AssignmentDetails,
    /// There is always at least one problem.
    pub problems: Vec<LoadedProblem>,
    pub(super) machine: Arc<Machine>,
}

impl LoadedAssignment {
    pub fn load(request: &ProblemRequest, cases: CaseSelection, log: &dyn Log) -> Result<Self> {
        let no_earlier_terms = || None;
        Self::load_for_regrade(request, cases, &no_earlier_terms, log)
    }

    /// Loads an assignment that may have been graded before. Any generated cases are made as the
    /// earlier terms record, so they stay the same even if the generator has a newer version now.
    pub(super) fn load_for_regrade(
        request: &ProblemRequest,
        cases: CaseSelection,
        read_earlier_terms: &dyn Fn() -> Option<Terms>,
        log: &dyn Log,
    ) -> Result<Self> {
        let assignment = Assignment::open(request, cases)?;

        // Earlier results are slow to read, and matter here only if some cases are generated.
        let generates_cases = assignment
            .problems
            .iter()
            .any(|problem| !problem.setup.has_stored_cases());
        let earlier_terms = if generates_cases {
            read_earlier_terms()
        } else {
            None
        };

        let mut problems = Vec::new();
        for assigned_problem in assignment.problems {
            let label = assigned_problem.label.clone();
            let earlier_problem_terms = earlier_terms
                .as_ref()
                .and_then(|terms| terms.problem_named(label.as_str()));
            let problem = LoadedProblem::load(
                assigned_problem,
                earlier_problem_terms,
                request.machine,
                log,
            )
            .map_err(|error| label.add_to_error(error))?;
            problems.push(problem);
        }

        Ok(Self {
            details: assignment.details,
            problems,
            machine: request.machine.clone(),
        })
    }

    /// Warns of cases that would give unfair marks: answers that the solution does not give, and
    /// sets that a program can mostly pass without solving anything.
    pub(super) fn warn_about_cases(&self, log: &dyn Log) -> Result<()> {
        for problem in &self.problems {
            let warnings = [
                stored_answers_warning(problem),
                prompts_in_answers_warning(problem),
                constant_program_warning(problem),
            ];
            // Ctrl-C makes the teacher's programs fail, which is nothing to warn of.
            interrupt::check()?;
            for warning in warnings.into_iter().flatten() {
                log.warn(&problem.label().prefix_message(&warning));
            }
        }
        Ok(())
    }

    pub fn title(&self) -> Title {
        match &self.details.title {
            Some(title) => title.clone(),
            None => self.problems[0].title(),
        }
    }

    /// The teacher's files and folders. They are not submissions, and no program may read them.
    pub fn teacher_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        if let Some(lab_folder) = &self.details.lab_folder {
            paths.push(lab_folder.clone());
        }
        for problem in &self.problems {
            paths.extend(problem.assigned.teacher_paths());
        }
        paths
    }

    /// Works out the time limit of each problem that takes its limit from its accepted solutions.
    pub fn measure_time_limits(&mut self, log: &dyn Log) -> Result<()> {
        for problem in &mut self.problems {
            if problem.needs_time_limit_measured() {
                // Preparing the problem runs its accepted solutions, and sets the limit from their
                // times. No student's program runs here, so no further paths need to be hidden.
                timing::create_executor_and_set_time_limit(
                    problem,
                    &self.machine,
                    timing::NO_EXTRA_SECRETS,
                    log,
                )?;
            }
        }
        Ok(())
    }

    pub fn terms(&self) -> Terms {
        let reveals_hidden_cases = self
            .problems
            .iter()
            .all(|problem| problem.settings().reveal);
        Terms {
            title: self.title(),
            scheme: self.details.scheme.clone(),
            reveals_hidden_cases,
            problems: self.problems.iter().map(LoadedProblem::terms).collect(),
            ..Terms::default()
        }
    }
}
