//! The checks on a teacher's `solution` itself: its mutants, and its runs under sanitizers.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::confinement::confined_executor;
use super::exercise::Exercise;
use crate::execute::{Executor, Machine};
use crate::explain::{self, Mutants};
use crate::grade::Suite;
use crate::log::Log;
use crate::report;
use crate::sandbox::Policy;
use crate::tools::{Reuse, Tool, Tools};

impl Exercise {
    fn solution(&self, machine: &Arc<Machine>) -> Result<Option<Arc<Tool>>> {
        let tools = Tools::new(machine, &self.languages, Reuse::BuildsAndRuns);
        let path = self.settings.path("solution", &self.settings.solution);
        path.map(|path| tools.open_as_handed_in("solution", &path, &self.recipe)).transpose()
    }

    pub fn has_solution_source(&self) -> bool {
        self.settings.solution.is_some()
    }

    /// A warning if the answers to these cases may rest on undefined behaviour.
    pub fn solution_warning(&self, machine: &Arc<Machine>, suite: &Suite) -> Result<Option<String>> {
        let Some(tool) = self.solution(machine)? else { return Ok(None) };
        let Some((case, found)) = explain::undefined_behaviour(&tool.executable, suite)? else {
            return Ok(None);
        };
        Ok(report::finding_in_words(&found, &tool.executable.program).map(|own| {
            let said = format!("{}:{}: {} {}", own.file, own.line, own.message, own.detail);
            format!(
                "{} has undefined behaviour on {case}, so its answers may be wrong; mend it. {}",
                tool.title,
                said.trim_end()
            )
        }))
    }

    /// Unlike the solution, its mutants are confined: nobody has read them. Also gives what runs them.
    pub fn mutants(
        &self,
        machine: &Arc<Machine>,
        suite: &Suite,
        seed: u64,
        log: &dyn Log,
    ) -> Result<(Mutants, Arc<Executor>)> {
        let tool = self
            .solution(machine)?
            .context("--mutants changes a solution's source; name one as `solution` in fleetgrade.toml")?;
        let secrets = self.set.iter().chain(&self.home).cloned().collect();
        let policy = Policy { sandbox: self.settings.sandbox.unwrap_or_default(), secrets, connects: false };
        let executor = confined_executor(machine, self.languages.clone(), policy, log)?;
        Ok((Mutants::of(&tool.executable.program, &executor, suite, seed)?, executor))
    }
}
