//! What every command works with: the console for its output, and the machine that runs programs.
//!
//! A `ProblemRequest` holds what the command line says about a problem, before any file is read.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::console::Console;
use super::flags::ProblemArgs;
use crate::cache::Cache;
use crate::execute::Machine;
use crate::pipeline::LoadedAssignment;
use crate::problem::Rng;
use crate::resolve::{CaseSelection, ProblemRequest, ProblemSetup};
use crate::results::GradingFlags;
use crate::sandbox::Workspace;
use crate::tools::CacheReuse;

pub struct Session<'a> {
    pub console: &'a Console,
    pub machine: Arc<Machine>,
}

impl<'a> Session<'a> {
    pub fn new(console: &'a Console, uses_cache: bool) -> Self {
        Self {
            console,
            machine: Machine::new(Cache::open(uses_cache)),
        }
    }

    /// The scratch space in which downloads are unpacked and programs are built.
    pub fn workspace(&self) -> Result<&Arc<Workspace>> {
        self.machine.workspace()
    }

    /// Returns the value of `--seed`. If there is none, draws a seed and tells the teacher.
    pub fn choose_seed(&self, seed_flag: Option<u64>) -> Result<u64> {
        if let Some(seed) = seed_flag {
            return Ok(seed);
        }
        let seed = Rng::fresh_seed()?;
        self.console.note(format!("using --seed {seed}"));
        Ok(seed)
    }

    /// A request to open the problem that the flags name.
    pub fn request(&self, problem_args: &ProblemArgs) -> ProblemRequest<'_> {
        ProblemRequest {
            machine: &self.machine,
            problem: problem_args.problem.clone(),
            config: problem_args.config.clone(),
            flags: toml::Table::new(),
            reuse: CacheReuse::BuildsAndRuns,
            // Settings are inherited only by a problem inside an assignment of several problems.
            inherited_layers: Vec::new(),
        }
    }

    /// Like `request`, but the teacher's programs are always run again, and only their builds come
    /// from the cache. This suits a command such as `gen`, whose purpose is to run those programs.
    pub fn request_with_fresh_runs(&self, problem_args: &ProblemArgs) -> ProblemRequest<'_> {
        ProblemRequest {
            reuse: CacheReuse::Builds,
            ..self.request(problem_args)
        }
    }

    /// Opens one problem with its settings, but reads no cases. `context_folder` is the folder that
    /// the command works on, such as a folder of cases. If no flag names the problem, that folder's
    /// files may show which problem is meant.
    pub fn open_problem_setup(
        &self,
        problem_args: &ProblemArgs,
        context_folder: Option<&Path>,
    ) -> Result<ProblemSetup> {
        ProblemSetup::open(&self.request_with_fresh_runs(problem_args), context_folder)
    }

    /// Opens the assignment that the flags name, and reads or generates its cases.
    pub fn load_assignment(&self, flags: &GradingFlags) -> Result<LoadedAssignment> {
        let request = ProblemRequest::from_flags(flags, &self.machine);
        let cases = CaseSelection::folder_or_default(flags.cases.as_deref());
        LoadedAssignment::load(&request, cases, self.console)
    }
}
