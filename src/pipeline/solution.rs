//! The checks on a teacher's `solution` itself: its mutants, and its runs under sanitizers.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::confinement::confined_executor;
use crate::execute::{Executor, Machine};
use crate::explain::{self, Mutants};
use crate::grade::Suite;
use crate::log::Log;
use crate::report;
use crate::resolve::Exercise;
use crate::sandbox::Policy;
use crate::tools::{Reuse, Tool, Tools};

fn solution(exercise: &Exercise, machine: &Arc<Machine>) -> Result<Option<Arc<Tool>>> {
    let tools = Tools::new(machine, &exercise.languages, Reuse::BuildsAndRuns);
    let path = exercise
        .settings
        .path("solution", &exercise.settings.solution);
    path.map(|path| tools.open_as_handed_in("solution", &path, &exercise.recipe))
        .transpose()
}

/// A warning if the answers to these cases may rest on undefined behaviour.
pub fn solution_warning(
    exercise: &Exercise,
    machine: &Arc<Machine>,
    suite: &Suite,
) -> Result<Option<String>> {
    let Some(tool) = solution(exercise, machine)? else {
        return Ok(None);
    };
    let Some((case, found)) = explain::undefined_behaviour(&tool.executable, suite)? else {
        return Ok(None);
    };
    let Some(finding) = report::finding_in_words(&found, &tool.executable.program) else {
        return Ok(None);
    };
    let said = format!(
        "{}:{}: {} {}",
        finding.file, finding.line, finding.message, finding.detail
    );
    Ok(Some(format!(
        "{} has undefined behaviour on {case}, so its answers may be wrong; mend it. {}",
        tool.title,
        said.trim_end()
    )))
}

/// Unlike the solution, its mutants are confined: nobody has read them. Also gives what runs them.
pub fn mutants(
    exercise: &Exercise,
    machine: &Arc<Machine>,
    suite: &Suite,
    seed: u64,
    log: &dyn Log,
) -> Result<(Mutants, Arc<Executor>)> {
    let tool = solution(exercise, machine)?.context(
        "--mutants changes a solution's source; name one as `solution` in fleetgrade.toml",
    )?;
    let secrets = exercise.set.iter().chain(&exercise.home).cloned().collect();
    let policy = Policy {
        sandbox: exercise.settings.sandbox.unwrap_or_default(),
        secrets,
        connects: false,
    };
    let executor = confined_executor(machine, exercise.languages.clone(), policy, log)?;
    Ok((
        Mutants::of(&tool.executable.program, &executor, suite, seed)?,
        executor,
    ))
}
