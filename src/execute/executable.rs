//! A program that can be run. It is built when it is first needed, which the cache often spares.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::command::ScratchCopy;
use super::executor::{Build, Executor};
use super::machine::{Once, Timed};
use super::toolchain::installation;
use crate::cache::Key;
use crate::languages::Concession;
use crate::problem::Invocation;
use crate::program::{Program, Streams};
use crate::sandbox::{Finished, Folder, Job, Limits, Runner, Wanted, interrupt};

pub struct Executable {
    pub program: Arc<Program>,
    pub executor: Arc<Executor>,
    key: Once<Key>,
    build: Arc<Once<Build>>,
    launch: Launch,
}

/// An unusual way of starting a program, to look into it.
#[derive(Default)]
pub struct Launch {
    /// A command that starts the program's own.
    pub before: Vec<String>,
    /// They go before the last word of the program's command, which names it.
    pub options: Vec<String>,
    pub environment: Vec<(&'static str, String)>,
}

impl Launch {
    pub(super) fn applied(&self, mut job: Job) -> Job {
        let last = job.arguments.len() - 1;
        job.arguments.splice(last..last, self.options.clone());
        job.arguments.splice(..0, self.before.clone());
        job.readable.extend(
            self.before
                .first()
                .map(|tool| installation(tool.as_ref()))
                .unwrap_or_default(),
        );
        job.environment.extend(
            self.environment
                .iter()
                .map(|(name, value)| ((*name).to_owned(), value.clone())),
        );
        job
    }
}

impl Executable {
    pub fn new(program: Arc<Program>, executor: &Arc<Executor>) -> Self {
        Self {
            program,
            executor: executor.clone(),
            key: Once::default(),
            build: Arc::default(),
            launch: Launch::default(),
        }
    }

    /// The same build, started in another way. Its key does not cover that.
    pub fn launched(&self, launch: Launch) -> Self {
        Self {
            build: self.build.clone(),
            launch,
            ..Self::new(self.program.clone(), &self.executor)
        }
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

    /// Runs the program to its end, and brings back the `wanted` files. An error is never its fault.
    pub fn run(&self, invocation: &Invocation, limits: Limits, wanted: Wanted) -> Result<Finished> {
        self.with_invocation(invocation, wanted, |complete, stdin| {
            self.run_with(limits, |runner, job| runner.run(&complete(job), stdin))
        })
    }

    /// Gives `run` the standard input, and a function that adds the rest of the invocation to a job.
    pub(super) fn with_invocation(
        &self,
        invocation: &Invocation,
        mut wanted: Wanted,
        run: impl FnOnce(&dyn Fn(Job) -> Job, &[u8]) -> Result<Finished>,
    ) -> Result<Finished> {
        let Streams {
            input_file,
            output_file,
        } = &self.program.streams;
        let mut given: Vec<(&str, &[u8])> = invocation
            .files
            .iter()
            .map(|own| (&*own.name, &*own.bytes))
            .collect();
        given.extend(input_file.as_deref().map(|name| (name, &*invocation.stdin)));
        let stdin = if input_file.is_some() {
            &[]
        } else {
            &*invocation.stdin
        };
        match (output_file, &mut wanted) {
            (Some(name), Wanted::Named(names)) => names.push(name.clone()),
            (Some(name), Wanted::Nothing) => wanted = Wanted::Named(vec![name.clone()]),
            _ => {}
        }
        let laid_out = self.lay_out(&given)?;
        let start_in = &self.program.run_folder.start_in;
        let complete = |mut job: Job| {
            job.arguments.extend_from_slice(&invocation.arguments);
            // A copy of the right output that was handed in proves nothing.
            if let Wanted::Named(names) = &wanted {
                job.supplies.retain(|(_, path)| {
                    names
                        .iter()
                        .all(|name| *path != format!("{start_in}{name}"))
                });
            }
            for (folder, (at, (name, _))) in laid_out.iter().cycle().zip(given.iter().enumerate()) {
                job.supplies
                    .push((folder.join(at.to_string()), format!("{start_in}{name}")));
            }
            Job {
                wanted: wanted.clone(),
                ..job
            }
        };
        let mut finished = run(&complete, stdin)?;
        finished.linked_stack = self.program.language.commands.linked_stack();
        // Nothing shows whether a file was read.
        finished.read_input |= input_file.is_some();
        if let Some(name) = output_file {
            let written = finished.files.iter().find(|(own, _)| own == name);
            finished.stdout = written.map(|(_, bytes)| bytes.to_vec()).unwrap_or_default();
        }
        Ok(finished)
    }

    /// Lets `run` start the program in its own way, and again if the machine may have spoilt the run.
    pub fn run_with<T: Timed>(
        &self,
        limits: Limits,
        run: impl Fn(&Runner, Job) -> Result<T>,
    ) -> Result<T> {
        let copy = self.copy()?;
        self.executor.machine.run_fairly(limits, |limits| {
            run(
                &self.executor.runner,
                self.launch.applied(copy.run_job(limits)),
            )
        })
    }

    /// For a program that takes part in another's run. It must have been built before that began.
    pub fn job(&self, limits: Limits) -> Result<(&Runner, Job)> {
        Ok((&self.executor.runner, self.copy()?.run_job(limits)))
    }

    /// An error if a right program in this one's language fails here too.
    pub fn prove_language(&self) -> Result<()> {
        self.executor
            .machine
            .sharing_cores(|| self.executor.prove(&self.program.language))
    }

    /// An error if the program's message is of a library that courses provide, and this machine lacks.
    pub fn rule_out_missing_libraries(&self, message: &[u8]) -> Result<()> {
        self.copy()?.rule_out_missing_libraries(message)
    }

    /// Builds the program, and says if that took an unusual way.
    pub fn concession(&self) -> Result<Option<Concession>> {
        Ok(if let Build::Ready(_, remarks) = self.build()? {
            remarks.concession
        } else {
            None
        })
    }

    pub fn warnings(&self) -> Result<&str> {
        Ok(if let Build::Ready(_, remarks) = self.build()? {
            &remarks.warnings
        } else {
            ""
        })
    }

    fn build(&self) -> Result<&Build> {
        let build = self.build.get(|| {
            self.executor
                .machine
                .sharing_cores(|| self.executor.build(&self.program))
        });
        interrupt::check()?;
        build
    }

    pub(super) fn copy(&self) -> Result<&ScratchCopy> {
        match self.build()? {
            Build::Ready(copy, _) => Ok(copy),
            Build::Rejected(message) => {
                bail!(
                    "it does not compile:\n{}",
                    self.program.with_own_names(message)
                )
            }
        }
    }

    /// The invocation's files, by their positions, where the warden can copy them from.
    fn lay_out(&self, given: &[(&str, &[u8])]) -> Result<Option<Folder>> {
        if given.is_empty() {
            return Ok(None);
        }
        let folder = self.executor.runner.workspace().folder()?;
        for (at, (_, bytes)) in given.iter().enumerate() {
            fs::write(folder.join(at.to_string()), bytes).context("cannot write a case's files")?;
        }
        Ok(Some(folder))
    }
}
