//! A program that can be run. It is built when it is first needed, which the cache often spares.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::command::ScratchCopy;
use super::executor::{Build, Executor};
use super::machine::{Once, Timed};
use crate::cache::Key;
use crate::languages::Concession;
use crate::problem::Invocation;
use crate::program::Program;
use crate::sandbox::{Finished, Folder, Job, Limits, Runner, interrupt};

pub struct Executable {
    pub program: Arc<Program>,
    pub executor: Arc<Executor>,
    key: Once<Key>,
    build: Once<Build>,
}

impl Executable {
    pub fn new(program: Arc<Program>, executor: &Arc<Executor>) -> Self {
        Self { program, executor: executor.clone(), key: Once::default(), build: Once::default() }
    }

    /// Changes with the program, its tools and the confinement.
    pub fn key(&self) -> Result<&Key> {
        self.key.get(|| self.executor.key(&self.program))
    }

    /// Builds the program, and returns the compiler's message if it does not compile.
    pub fn rejection(&self) -> Result<Option<&str>> {
        Ok(match self.build()? {
            Build::Ready(..) => None,
            Build::Rejected(message) => Some(message),
        })
    }

    /// Runs the program to its end. An error is never the program's fault.
    pub fn run(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        let files = self.lay_out(invocation)?;
        self.run_with(limits, |runner, mut job| {
            job.arguments.extend_from_slice(&invocation.arguments);
            if let Some(folder) = &files {
                let names = invocation
                    .files
                    .iter()
                    .map(|file| format!("{}{}", self.program.run_folder.start_in, file.name));
                job.supplies.extend(names.enumerate().map(|(at, name)| (folder.join(at.to_string()), name)));
            }
            runner.run(&job, &invocation.stdin)
        })
    }

    /// Lets `run` start the program in its own way, and again if the machine may have spoilt the run.
    pub fn run_with<T: Timed>(&self, limits: Limits, run: impl Fn(&Runner, Job) -> Result<T>) -> Result<T> {
        let copy = self.copy()?;
        self.executor.machine.run_fairly(limits, |limits| run(&self.executor.runner, copy.run_job(limits)))
    }

    /// For a program that takes part in another's run. It must have been built before that began.
    pub fn job(&self, limits: Limits) -> Result<(&Runner, Job)> {
        Ok((&self.executor.runner, self.copy()?.run_job(limits)))
    }

    /// An error if a right program in this one's language fails here too.
    pub fn prove_language(&self) -> Result<()> {
        self.executor.machine.sharing_cores(|| self.executor.prove(&self.program.language))
    }

    /// An error if the program's message is of a library that courses provide, and this machine lacks.
    pub fn rule_out_missing_libraries(&self, message: &[u8]) -> Result<()> {
        self.copy()?.rule_out_missing_libraries(message)
    }

    /// Builds the program, and says if that took an unusual way.
    pub fn concession(&self) -> Result<Option<Concession>> {
        Ok(if let Build::Ready(_, concession) = self.build()? { *concession } else { None })
    }

    fn build(&self) -> Result<&Build> {
        let build =
            self.build.get(|| self.executor.machine.sharing_cores(|| self.executor.build(&self.program)));
        interrupt::check()?;
        build
    }

    fn copy(&self) -> Result<&ScratchCopy> {
        match self.build()? {
            Build::Ready(copy, _) => Ok(copy),
            Build::Rejected(message) => {
                bail!("it does not compile:\n{}", self.program.with_own_names(message))
            }
        }
    }

    /// The invocation's files, by their positions, where the warden can copy them from.
    fn lay_out(&self, invocation: &Invocation) -> Result<Option<Folder>> {
        if invocation.files.is_empty() {
            return Ok(None);
        }
        let folder = self.executor.runner.workspace().folder()?;
        for (at, file) in invocation.files.iter().enumerate() {
            fs::write(folder.join(at.to_string()), &file.bytes).context("cannot write a case's files")?;
        }
        Ok(Some(folder))
    }
}
