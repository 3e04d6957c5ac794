//! The time limit of a problem that takes it from its accepted solutions.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::grader::Grader;
use super::portion::Portion;
use super::task::Task;
use crate::execute::{Executor, Machine};
use crate::grade::Cause;
use crate::log::Log;
use crate::problem::TimeLimit;
use crate::sandbox::interrupt;
use crate::text;
use crate::verdict::Verdict;

/// Sets up a task's confinement, and then its time limit if it has none yet.
pub fn prepare(
    task: &mut Task,
    machine: &Arc<Machine>,
    secrets: &[PathBuf],
    log: &dyn Log,
) -> Result<Arc<Executor>> {
    let executor = task.executor(machine, secrets, log)?;
    if let TimeLimit::FromSolutions {
        factor,
        margin,
        step,
    } = task.suite.problem.limits.time
    {
        let slowest = slowest_solution(&Grader {
            task,
            executor: &executor,
        })?;
        let seconds = ((slowest * factor + margin) / step).ceil().max(1.0) * step;
        task.suite.problem.limits.time = TimeLimit::Seconds(seconds);
        let seconds = text::number(seconds);
        log.note(&format!(
            "the accepted solutions give a time limit of {seconds} s; --time-limit sets another"
        ));
    }
    Ok(executor)
}

/// The most seconds that an accepted solution takes on a case.
fn slowest_solution(grader: &Grader) -> Result<f64> {
    let accepted = grader
        .task
        .suite
        .problem
        .solutions
        .iter()
        .filter(|solution| solution.sets_time_limit);
    let graded = grader.grade(
        &accepted.map(Portion::of_solution).collect::<Vec<_>>(),
        &|_, _| Ok(()),
        &|_| (),
    );
    interrupt::check()?;
    let timed = graded
        .iter()
        .filter(|solution| !matches!(solution.status.verdict(), Verdict::Je | Verdict::Tle));
    let slowest = timed
        .flat_map(|solution| solution.status.outcomes())
        .map(|outcome| outcome.cpu_ms)
        .max();
    slowest.map(|milliseconds| milliseconds as f64 / 1000.0).with_context(|| {
        let mut outcomes = graded.iter().flat_map(|solution| solution.status.outcomes());
        let fault = outcomes.find_map(|outcome| match outcome.cause.as_deref() {
            Some(Cause::Fault(fault)) => Some(format!(" ({fault})")),
            _ => None,
        });
        format!(
            "this problem takes its time limit from its accepted solutions, and none of them runs{}; give --time-limit",
            fault.unwrap_or_default()
        )
    })
}
