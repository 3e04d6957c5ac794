//! The time limit of a problem that takes it from its accepted solutions.

use anyhow::{Context, Result};

use super::class::Grader;
use super::outcome::Cause;
use crate::problem::TimeLimit;
use crate::sandbox::interrupt;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// In seconds; `None` for a problem that states its limit.
pub fn time_limit_from_solutions(grader: &Grader) -> Result<Option<f64>> {
    let problem = &grader.suite.problem;
    let TimeLimit::FromSolutions { factor, margin, step } = problem.limits.time else { return Ok(None) };
    let accepted = problem.solutions.iter().filter(|solution| solution.sets_time_limit);
    let accepted: Vec<_> = accepted.map(Submission::of_solution).collect();
    let mut graded = grader.grade(&accepted, |_, _| Ok(()), |_| ());
    interrupt::check()?;
    let causes = graded.iter().flat_map(|own| own.standing.outcomes()).filter_map(|own| own.cause.as_deref());
    let fault: String = causes
        .filter_map(|own| if let Cause::Fault(fault) = own { Some(format!(" ({fault})")) } else { None })
        .take(1)
        .collect();
    graded.retain(|own| !matches!(own.standing.verdict(), Verdict::Je | Verdict::Tle));
    let times = graded.iter().flat_map(|own| own.standing.outcomes()).map(|outcome| outcome.cpu_ms);
    let slowest = times.max().with_context(|| {
        format!("this problem takes its time limit from its accepted solutions, and none of them runs{fault}; give --time-limit")
    })?;
    Ok(Some(((slowest as f64 / 1000.0 * factor + margin) / step).ceil().max(1.0) * step))
}
