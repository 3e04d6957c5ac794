//! Tries the teacher's solution on every unit test, just as a student's code would be.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::execute::{Executable, Executor};
use crate::grade::{Cause, Suite, Tester};
use crate::log::Log;
use crate::program::Program;
use crate::report::cause_text;
use crate::resolve::ProblemSetup;
use crate::text;
use crate::tools::{CacheReuse, ToolOpener};
use crate::verdict::Verdict;

/// The program of the solution, if the settings name one.
pub fn open_solution(setup: &ProblemSetup, executor: &Executor) -> Result<Option<Arc<Program>>> {
    let Some(path) = setup.settings.solution_path() else {
        return Ok(None);
    };
    let tools = ToolOpener::new(
        &executor.machine,
        &setup.languages,
        CacheReuse::BuildsAndRuns,
    );
    let solution = tools.open_with_recipe("solution", &path, &setup.recipe)?;
    Ok(Some(solution.executable.program.clone()))
}

pub fn try_solution(
    setup: &ProblemSetup,
    suite: &Suite,
    executor: &Arc<Executor>,
    log: &dyn Log,
) -> Result<()> {
    let Some(program) = open_solution(setup, executor)? else {
        return Ok(());
    };
    let runs_every_case = true;
    let tester = Tester::new(
        Executable::new(program.clone(), executor),
        suite.problem.limits,
        runs_every_case,
    )?;
    if let Some(message) = tester.compile_error()? {
        bail!(
            "the solution does not compile, so nobody was graded:\n{}",
            program.restore_file_name(message)
        );
    }

    let runs = tester.run_suite(suite)?;
    let mut failures = Vec::new();
    for (case, outcome) in suite.cases().zip(&runs.outcomes) {
        match outcome.cause.as_deref() {
            None => {}
            // Full points may be meant for a program that is better than the teacher's.
            Some(Cause::PartlyRight) => {
                log.warn(&format!(
                    "the solution earns only a part of the points of {}",
                    case.name
                ));
            }
            Some(cause) => failures.push((&case.name, cause, outcome)),
        }
    }
    let Some(&(first_name, cause, outcome)) = failures.first() else {
        return Ok(());
    };
    let remedy = match outcome.verdict {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => "raise the limit",
        _ => "mend the test or the solution. Each test runs alone, and cannot rely on another",
    };
    bail!(
        "the solution fails {}, so nobody was graded; {remedy}. In {first_name} it {}\n{}",
        text::list(failures.iter().map(|(name, ..)| name)),
        cause_text(cause),
        program.restore_file_name(&outcome.test_message)
    );
}
