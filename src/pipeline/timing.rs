//! Gets a problem ready to run programs, which may mean measuring its time limit.
//!
//! An ICPC package may have no fixed time limit. The limit then follows from the time that the
//! package's accepted solutions take on this machine.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::grader::{GradedPortion, Grader};
use super::loaded_problem::LoadedProblem;
use super::portion::Portion;
use crate::execute::{Executor, Machine};
use crate::grade::Cause;
use crate::log::Log;
use crate::problem::TimeLimit;
use crate::sandbox::interrupt;
use crate::text;
use crate::verdict::Verdict;

/// The value of `secrets` when only the problem's own files need to be hidden.
pub const NO_EXTRA_SECRETS: &[PathBuf] = &[];

/// Makes the executor that runs programs for this problem. Those programs can read neither the
/// problem's files nor the paths in `secrets`.
///
/// If the problem has no fixed time limit, this also runs its accepted solutions and sets a limit.
pub fn create_executor_and_set_time_limit(
    problem: &mut LoadedProblem,
    machine: &Arc<Machine>,
    secrets: &[PathBuf],
    log: &dyn Log,
) -> Result<Arc<Executor>> {
    let executor = problem.create_executor(machine, secrets, log)?;
    let TimeLimit::FromSolutions {
        factor,
        margin,
        step,
    } = problem.definition().limits.time
    else {
        return Ok(executor);
    };

    let grader = Grader {
        problem,
        executor: &executor,
    };
    let unrounded_seconds = slowest_solution_seconds(&grader)? * factor + margin;
    // The limit is rounded up to a multiple of `step`: with a step of 0.5 s, 1.2 s becomes 1.5 s.
    let step_count = (unrounded_seconds / step).ceil().max(1.0);
    let seconds = step_count * step;

    problem.suite.problem.limits.time = TimeLimit::Seconds(seconds);
    log.note(&format!(
        "the accepted solutions give a time limit of {} s; --time-limit sets another",
        text::format_number(seconds)
    ));
    Ok(executor)
}

/// The longest time that any accepted solution takes on any case.
fn slowest_solution_seconds(grader: &Grader) -> Result<f64> {
    // A package declares its solutions, both right and wrong. A `Portion` is the files to grade for
    // one problem, so each accepted solution is graded as a student's files would be.
    let solutions = &grader.problem.definition().declared_solutions;
    let accepted_solutions: Vec<Portion> = solutions
        .iter()
        .filter(|solution| solution.sets_time_limit)
        .map(Portion::from_solution)
        .collect();
    let graded_solutions = grader.grade_for_verdicts(&accepted_solutions);
    interrupt::check()?;

    // A solution that could not be judged, or that timed out, says nothing about the time needed.
    let slowest_ms = graded_solutions
        .iter()
        .filter(|graded| !matches!(graded.status.verdict(), Verdict::Je | Verdict::Tle))
        .flat_map(|graded| graded.status.outcomes())
        .map(|outcome| outcome.cpu_ms)
        .max();
    let Some(slowest_ms) = slowest_ms else {
        let reason = match first_fault(&graded_solutions) {
            Some(fault) => format!(" ({fault})"),
            None => String::new(),
        };
        bail!(
            "this problem takes its time limit from its accepted solutions, and none of them \
             runs{reason}; give --time-limit"
        );
    };
    Ok(slowest_ms as f64 / 1000.0)
}

/// The first error that kept a case from being judged.
fn first_fault(graded_solutions: &[GradedPortion<()>]) -> Option<String> {
    for graded in graded_solutions {
        for outcome in graded.status.outcomes() {
            if let Some(Cause::Fault(fault)) = outcome.cause.as_deref() {
                return Some(fault.clone());
            }
        }
    }
    None
}
