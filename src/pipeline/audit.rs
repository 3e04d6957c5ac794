//! How good an assignment's cases are: the mistakes, mutants and declared solutions that they tell apart.

use std::sync::Arc;

use anyhow::Result;

use super::coursework::Coursework;
use super::declared::declared;
use super::grader::Grader;
use super::portion::Portion;
use super::solution::{mutants, solution_warning};
use super::task::Task;
use super::timing;
use crate::execute::Machine;
use crate::explain::{Audit, Declared, Depth};
use crate::log::Log;
use crate::report;
use crate::sandbox::interrupt;

/// It is fixed, so that an audit repeats.
const SEARCH_SEED: u64 = 0;

pub fn audit(mut coursework: Coursework, tries_mutants: bool, log: &dyn Log) -> Result<Audit> {
    let machine = &coursework.machine;
    let has_solution = |task: &Task| task.assigned.exercise.settings.solution.is_some();
    // A problem with only stored answers is passed over. If all are so, asking for mutants is an error.
    let none_has_a_solution = !coursework.tasks.iter().any(has_solution);
    let mut audits = Vec::new();
    for task in &mut coursework.tasks {
        let exercise = &task.assigned.exercise;
        let mut audit = Audit::of(&task.suite, Depth::Full)?;
        if let Some(warning) = solution_warning(exercise, machine, &task.suite)? {
            log.warn(&warning);
        }
        if tries_mutants && (has_solution(task) || none_has_a_solution) {
            let (mutants, _) = mutants(exercise, machine, &task.suite, SEARCH_SEED, log)?;
            audit.mutants = Some(report::mutant_audit(&mutants));
        }
        audit.solutions = grade_declared_solutions(task, machine, log)?;
        audits.push(audit);
    }
    let labels = coursework.tasks.iter().map(|task| &task.assigned.label);
    Ok(Audit::joined(
        coursework.title().name.unwrap_or_default(),
        labels.zip(audits),
    ))
}

fn grade_declared_solutions(
    task: &mut Task,
    machine: &Arc<Machine>,
    log: &dyn Log,
) -> Result<Vec<Declared>> {
    if task.suite.problem.solutions.is_empty() {
        return Ok(Vec::new());
    }
    // A package declares its verdicts for every case.
    task.assigned.exercise.settings.run_all = true;
    let executor = timing::prepare(task, machine, &[], log)?;
    let solutions = &task.suite.problem.solutions;
    let portions: Vec<Portion> = solutions.iter().map(Portion::of_solution).collect();
    let graded = Grader {
        task,
        executor: &executor,
    }
    .grade(&portions, &|_, _| Ok(()), &|_| ());
    interrupt::check()?;
    Ok(solutions
        .iter()
        .zip(&graded)
        .map(|(solution, graded)| declared(solution, graded, task))
        .collect())
}
