//! One of the teacher's own programs. They are trusted, so they have limits but no confinement.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::neighbours::files_with_neighbours;
use crate::cache::Key;
use crate::execute::{Executable, Executor, Machine};
use crate::files::{self, DATA_LIMIT, MIB};

use crate::languages::Languages;
use crate::problem::{ExitCode, Expected, Invocation, NamedBytes};
use crate::program::{ProjectCommands, Recipe, SelectionHints, the_one_program};
use crate::report;
use crate::sandbox::{Ending, Finished, Limits, Policy, Sandbox, Wanted};
use crate::text;

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    idle: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: DATA_LIMIT,
};

/// What a command takes from the cache for the teacher's programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// For a command whose very job is to run them.
    Builds,
    BuildsAndRuns,
}

/// Opens a problem's programs. A problem that has none starts no process.
pub struct Tools<'a> {
    machine: &'a Arc<Machine>,
    languages: &'a Languages,
    reuse: Reuse,
    executor: OnceCell<Arc<Executor>>,
}

/// A solution, generator, validator or checker.
pub struct Tool {
    /// "the checker check.cpp".
    pub title: String,
    pub executable: Executable,
    reuse: Reuse,
}

impl<'a> Tools<'a> {
    pub fn new(machine: &'a Arc<Machine>, languages: &'a Languages, reuse: Reuse) -> Self {
        Self {
            machine,
            languages,
            reuse,
            executor: OnceCell::new(),
        }
    }

    pub fn open(&self, role: &str, path: &Path) -> Result<Arc<Tool>> {
        self.open_as_handed_in(role, path, &Recipe::default())
    }

    /// For a solution, which is built and run just as a student's is.
    pub fn open_as_handed_in(&self, role: &str, path: &Path, recipe: &Recipe) -> Result<Arc<Tool>> {
        ensure!(
            path.exists(),
            "cannot find the {role} {}; correct its name in the settings",
            path.display()
        );
        let has_scripts = recipe.project.is_none()
            && ["build", "run"]
                .iter()
                .any(|name| path.join(name).is_file());
        let by_scripts = has_scripts.then(|| Recipe {
            project: Some(script_commands()),
            ..recipe.clone()
        });
        let recipe = by_scripts.as_ref().unwrap_or(recipe);
        let own_name = files::name_of(path);
        let entry = path.is_file().then_some(own_name.as_str());
        let hints = SelectionHints {
            entry,
            recipe: Some(recipe),
            ..SelectionHints::default()
        };
        let program = match the_one_program(&files_with_neighbours(path)?, self.languages, hints)? {
            Ok(program) => program,
            Err(cause) => bail!(
                "the {role} {}: {}",
                path.display(),
                report::why_unselected(&cause)
            ),
        };
        let title = format!("the {role} {}", files::name_of(path));
        Ok(Arc::new(Tool {
            title,
            executable: Executable::new(program, self.executor()?),
            reuse: self.reuse,
        }))
    }

    fn executor(&self) -> Result<&Arc<Executor>> {
        if let Some(executor) = self.executor.get() {
            return Ok(executor);
        }
        let policy = Policy {
            sandbox: Sandbox::Off,
            ..Policy::default()
        };
        let executor = Executor::new(self.machine, self.languages.clone(), &policy)?;
        Ok(self.executor.get_or_init(|| executor))
    }
}

impl Tool {
    /// Changes with the tool's files, its compiler and its flags.
    pub fn key(&self) -> Result<&Key> {
        self.executable
            .key()
            .with_context(|| format!("{} cannot be built", self.title))
    }

    pub fn build(&self) -> Result<()> {
        match self
            .executable
            .rejection()
            .with_context(|| format!("{} cannot be built", self.title))?
        {
            None => Ok(()),
            Some(message) => {
                bail!(
                    "{} does not compile:\n{}",
                    self.title,
                    self.executable.program.with_own_names(message)
                )
            }
        }
    }

    pub fn run(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        self.build()?;
        self.executable
            .run(invocation, limits, Wanted::Nothing)
            .with_context(|| self.title.clone())
    }

    /// Runs it as a student's program. Gives what it did, unless it crashed or passed a limit.
    pub fn perform(
        &self,
        invocation: &Invocation,
        limits: Limits,
        usual_exit: ExitCode,
    ) -> Result<(Finished, Option<Expected>)> {
        self.build()?;
        let run = self
            .executable
            .run(invocation, limits, Wanted::Changed)
            .with_context(|| self.title.clone())?;
        let messages = self.executable.program.language.messages();
        let has_crashed = messages.has_uncaught_error(&String::from_utf8_lossy(&run.stderr));
        let exit = match run.ending {
            Ending::Exited(code) if usual_exit.allows(code) && (code == 0 || !has_crashed) => None,
            Ending::Exited(code) if !has_crashed => Some(code as u8),
            _ => return Ok((run, None)),
        };
        let output_file = &self.executable.program.streams.output_file;
        let written = run
            .files
            .iter()
            .filter(|(name, _)| Some(name) != output_file.as_ref());
        let files = written
            .map(|(name, bytes)| NamedBytes::cleaned(name.clone(), bytes.to_vec()))
            .collect();
        let done = Expected {
            stdout: run.stdout.clone(),
            exit,
            files,
        };
        Ok((run, Some(done)))
    }

    /// What the tool says to a question, from the cache or else by `ask`.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Serialize,
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.reuse {
            Reuse::Builds => ask(),
            Reuse::BuildsAndRuns => self
                .executable
                .executor
                .machine
                .cache
                .remember(&self.key()?.then(question), ask),
        }
    }

    /// The output of a run that must succeed.
    pub fn output(&self, invocation: &Invocation) -> Result<Vec<u8>> {
        let run = || {
            let finished = self.run(invocation, LIMITS)?;
            if finished.ending != Ending::SUCCESS {
                return Err(self.failure(&finished));
            }
            Ok(ByteBuf::from(text::clean(finished.stdout)))
        };
        self.remember(("output", invocation), run)
            .map(ByteBuf::into_vec)
    }

    pub fn failure(&self, finished: &Finished) -> anyhow::Error {
        if let Err(fault) = finished.rule_out_the_machine() {
            return fault.context(self.title.clone());
        }
        let said = last_line(&finished.stderr)
            .map(|line| format!(" ({line})"))
            .unwrap_or_default();
        anyhow!(
            "{} {}{said}; mend it and try again",
            self.title,
            finished.ending.describe()
        )
    }
}

/// A folder's `build` script makes its `run`, or what that starts. Archives lose the permission to run them.
fn script_commands() -> ProjectCommands {
    let build = [
        "sh",
        "-ec",
        "chmod -R u+x .; if [ -f build ]; then ./build; fi; chmod u+x run",
    ];
    ProjectCommands {
        build: build.map(str::to_owned).into(),
        run: vec!["./run".to_owned()],
    }
}

pub fn last_line(message: &[u8]) -> Option<String> {
    let line = message
        .trim_ascii()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .filter(|line| !line.is_empty())?;
    Some(text::one_line(line, 200))
}
