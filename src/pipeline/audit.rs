//! Measures how good an assignment's cases are, by trying wrong programs on them.
//!
//! There are three kinds of such programs:
//! - A *known mistake* imitates a bug that students often have.
//! - A *declared solution* comes with a problem package, which declares the verdict it should get.
//! - A *mutant* is a copy of the teacher's solution with one small change.

use std::sync::Arc;

use anyhow::Result;

use super::declared::check_declared_solution;
use super::grader::Grader;
use super::loaded_assignment::LoadedAssignment;
use super::loaded_problem::LoadedProblem;
use super::portion::Portion;
use super::solution::{try_mutants, undefined_behaviour_warning};
use super::timing;
use crate::execute::Machine;
use crate::explain::{Audit, AuditDepth, SolutionAudit};
use crate::log::Log;
use crate::report;
use crate::sandbox::interrupt;

/// The seed of the search for inputs that expose mutants. It is fixed so that an audit gives the
/// same result every time.
const SEARCH_SEED: u64 = 0;

/// Audits each problem, and combines the results. Mutants are slow, so they are tried only on
/// request.
pub fn audit(
    mut assignment: LoadedAssignment,
    wants_mutants: bool,
    log: &dyn Log,
) -> Result<Audit> {
    assignment.warn_about_cases(log)?;
    let machine = &assignment.machine;
    let any_problem_has_solution = assignment.problems.iter().any(has_solution);

    let mut problem_audits = Vec::new();
    for problem in &mut assignment.problems {
        let setup = problem.setup();
        let suite = &problem.suite;
        // This tries the known mistakes. The other two kinds of program are added below.
        let mut problem_audit = Audit::run(suite, AuditDepth::Full)?;
        if let Some(warning) = undefined_behaviour_warning(setup, machine, suite)? {
            log.warn(&warning);
        }

        // Only a problem with a solution can have mutants. But if no problem at all has a solution,
        // `try_mutants` is called anyway, because its error tells the teacher to name a solution.
        let must_ask_for_solution = !any_problem_has_solution;
        if wants_mutants && (has_solution(problem) || must_ask_for_solution) {
            let trial = try_mutants(setup, machine, suite, SEARCH_SEED, log)?;
            problem_audit.mutants = Some(report::describe_mutants(&trial.results));
        }

        problem_audit.solutions = grade_declared_solutions(problem, machine, log)?;
        problem_audits.push(problem_audit);
    }

    let name = assignment.title().name.unwrap_or_default();
    let labels = assignment.problems.iter().map(LoadedProblem::label);
    Ok(Audit::combine(name, labels.zip(problem_audits)))
}

fn has_solution(problem: &LoadedProblem) -> bool {
    problem.settings().solution.is_some()
}

/// Grades the solutions that come with a package, and compares each with what the package declares.
fn grade_declared_solutions(
    problem: &mut LoadedProblem,
    machine: &Arc<Machine>,
    log: &dyn Log,
) -> Result<Vec<SolutionAudit>> {
    if problem.definition().declared_solutions.is_empty() {
        return Ok(Vec::new());
    }
    // Normally a program that keeps timing out is not run on the remaining cases. Here every case
    // is run, because a package may declare a verdict for any of them.
    problem.assigned.setup.settings.run_all = true;
    let executor = timing::create_executor_and_set_time_limit(
        problem,
        machine,
        timing::NO_EXTRA_SECRETS,
        log,
    )?;

    let solutions = &problem.definition().declared_solutions;
    // A portion is the grader's input: the files of one submission for one problem.
    let portions: Vec<Portion> = solutions.iter().map(Portion::from_solution).collect();
    let grader = Grader {
        problem,
        executor: &executor,
    };
    let graded_portions = grader.grade_for_verdicts(&portions);
    // After Ctrl-C the verdicts may be incomplete, so this returns an error.
    interrupt::check()?;

    Ok(solutions
        .iter()
        .zip(&graded_portions)
        .map(|(solution, graded)| check_declared_solution(solution, graded, problem))
        .collect())
}
