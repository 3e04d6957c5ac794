//! What one command works with: the console and the machine.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::console::Console;
use super::flags::{JudgingFlags, ProblemFlags};
use crate::cache::Cache;
use crate::execute::Machine;
use crate::pipeline::Coursework;
use crate::problem::Rng;
use crate::resolve::{Cases, Exercise, Request};
use crate::sandbox::Workspace;
use crate::tools::Reuse;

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

    pub fn workspace(&self) -> Result<&Arc<Workspace>> {
        self.machine.workspace()
    }

    /// The given seed, or a fresh one that the teacher is told.
    pub fn seed(&self, given: Option<u64>) -> Result<u64> {
        if let Some(seed) = given {
            return Ok(seed);
        }
        Rng::fresh_seed().inspect(|seed| self.console.note(format!("using --seed {seed}")))
    }

    pub fn request(&self, flags: &ProblemFlags) -> Request<'_> {
        let (problem, config) = (flags.problem.clone(), flags.config.clone());
        Request {
            machine: &self.machine,
            problem,
            config,
            flags: Default::default(),
            reuse: Reuse::BuildsAndRuns,
            inherited: Vec::new(),
        }
    }

    /// For a command whose job is to run the problem's own programs.
    pub fn exercise(&self, flags: &ProblemFlags, near: Option<&Path>) -> Result<Exercise> {
        Exercise::open(
            &Request {
                reuse: Reuse::Builds,
                ..self.request(flags)
            },
            near,
        )
    }

    pub fn coursework(
        &self,
        flags: &ProblemFlags,
        cases: Cases,
        judging: &JudgingFlags,
    ) -> Result<Coursework> {
        Coursework::open(
            &self.request(flags).with_flags(judging)?,
            cases,
            self.console,
        )
    }
}
