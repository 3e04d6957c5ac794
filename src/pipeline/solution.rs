//! Checks that use the source of the teacher's solution: running it under sanitizers, and trying
//! mutants of it.
//!
//! A mutant is a copy of the solution with one small change. A good case set makes most mutants
//! fail. A suite is a problem with its cases.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::confinement::confined_executor;
use crate::execute::{Executor, Machine};
use crate::explain::{self, MutantResults};
use crate::grade::Suite;
use crate::log::Log;
use crate::report;
use crate::resolve::ProblemSetup;
use crate::sandbox::SandboxPolicy;
use crate::tools::{CacheReuse, Tool, ToolOpener};

/// Runs the solution under sanitizers. Returns a warning if it has undefined behaviour on a case,
/// since the answers that it gave may then be wrong.
pub fn undefined_behaviour_warning(
    setup: &ProblemSetup,
    machine: &Arc<Machine>,
    suite: &Suite,
) -> Result<Option<String>> {
    let Some(solution) = open_solution(setup, machine)? else {
        return Ok(None);
    };
    let executable = &solution.executable;
    let Some((case_name, finding)) = explain::find_undefined_behaviour(executable, suite)? else {
        return Ok(None);
    };
    let Some(description) = report::describe_finding(&finding, &executable.program) else {
        return Ok(None);
    };

    let details = format!(
        "{}:{}: {} {}",
        description.file, description.line, description.message, description.detail
    );
    Ok(Some(format!(
        "{} has undefined behaviour on {case_name}, so its answers may be wrong; mend it. {}",
        solution.title,
        details.trim_end()
    )))
}

pub struct MutantTrial {
    pub results: MutantResults,
    /// The executor that ran the mutants. The caller may use it to run them on more cases.
    pub executor: Arc<Executor>,
}

/// Makes mutants of the solution, and runs them on the suite.
pub fn try_mutants(
    setup: &ProblemSetup,
    machine: &Arc<Machine>,
    suite: &Suite,
    seed: u64,
    log: &dyn Log,
) -> Result<MutantTrial> {
    let solution = open_solution(setup, machine)?.context(
        "--mutants changes a solution's source; name one as `solution` in fleetgrade.toml",
    )?;

    // The solution is trusted, but a random change could make it harmful. So the mutants run in the
    // sandbox, as students' programs do.
    let mut unreadable_folders = Vec::new();
    if let Some(cases_folder) = &setup.set_folder {
        unreadable_folders.push(cases_folder.clone());
    }
    if let Some(problem_folder) = &setup.problem_folder {
        unreadable_folders.push(problem_folder.clone());
    }
    let policy = SandboxPolicy {
        sandbox: setup.settings.sandbox.unwrap_or_default(),
        secrets: unreadable_folders,
        allows_tcp: false,
    };
    let executor = confined_executor(machine, setup.languages.clone(), policy, log)?;

    let results = MutantResults::run(&solution.executable.program, &executor, suite, seed)?;
    Ok(MutantTrial { results, executor })
}

/// Opens the program that the setting `solution` names, if there is one. A tool is any program of
/// the teacher's, and the recipe says how to build it.
fn open_solution(setup: &ProblemSetup, machine: &Arc<Machine>) -> Result<Option<Arc<Tool>>> {
    let tools = ToolOpener::new(machine, &setup.languages, CacheReuse::BuildsAndRuns);
    let Some(path) = setup.settings.solution_path() else {
        return Ok(None);
    };
    let solution = tools.open_with_recipe("solution", &path, &setup.recipe)?;
    Ok(Some(solution))
}
