//! One of the teacher's own programs. They are trusted, so they have limits but no confinement.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use crate::cache::Key;
use crate::execute::{Executable, Executor, Machine};
use crate::files::{self, DATA_LIMIT, MIB};
use crate::languages::Languages;
use crate::problem::Invocation;
use crate::program::{Hints, select};
use crate::report;
use crate::sandbox::{Ending, Finished, Limits, Policy, Sandbox};
use crate::text;
use crate::tree::{NamedFile, Tree};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    idle: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: DATA_LIMIT,
};
const MOST_FILES: usize = 1000;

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
        Self { machine, languages, reuse, executor: OnceCell::new() }
    }

    pub fn open(&self, role: &str, path: &Path) -> Result<Arc<Tool>> {
        ensure!(path.exists(), "cannot find the {role} {}; correct its name in the settings", path.display());
        if path.join("build").is_file() {
            return Err(unsupported(&path.join("build"), "programs with a `build` script"));
        }
        let hints = Hints { entry: path.join("run").is_file().then_some("run"), ..Hints::default() };
        let program = match select(&files_of(path)?, self.languages, hints)? {
            Ok(program) => Arc::new(program),
            Err(cause) => bail!("the {role} {}: {}", path.display(), report::why_unselected(&cause)),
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
        let policy = Policy { sandbox: Sandbox::Off, ..Policy::default() };
        let executor = Executor::new(self.machine, self.languages.clone(), &policy)?;
        Ok(self.executor.get_or_init(|| executor))
    }
}

impl Tool {
    /// Changes with the tool's files, its compiler and its flags.
    pub fn key(&self) -> Result<&Key> {
        self.executable.key().with_context(|| format!("{} cannot be built", self.title))
    }

    pub fn build(&self) -> Result<()> {
        match self.executable.rejection().with_context(|| format!("{} cannot be built", self.title))? {
            None => Ok(()),
            Some(message) => {
                bail!("{} does not compile:\n{}", self.title, self.executable.program.with_own_names(message))
            }
        }
    }

    pub fn run(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        self.build()?;
        self.executable.run(invocation, limits).with_context(|| self.title.clone())
    }

    /// What the tool says to a question, from the cache or else by `ask`.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Serialize,
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.reuse {
            Reuse::Builds => ask(),
            Reuse::BuildsAndRuns => {
                self.executable.executor.machine.cache.remember(&self.key()?.then(question), ask)
            }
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
        self.remember(("output", invocation), run).map(ByteBuf::into_vec)
    }

    pub fn failure(&self, finished: &Finished) -> anyhow::Error {
        let said = last_line(&finished.stderr).map(|line| format!(" ({line})")).unwrap_or_default();
        anyhow!("{} {}{said}; mend it and try again", self.title, finished.ending.describe())
    }
}

/// A program's files. Packages link to shared ones, and a lone C file may need the headers beside it.
pub fn files_of(path: &Path) -> Result<Vec<NamedFile>> {
    let Tree { mut files, links } = Tree::read(path, MOST_FILES)?;
    files.extend(links.into_iter().filter(|link| link.path.is_file()));
    if path.is_file() && !path.extension().is_some_and(|end| end == "py" || end == "java" || end == "rs") {
        let is_header =
            |path: &PathBuf| path.extension().is_some_and(|end| end == "h" || end == "hh" || end == "hpp");
        let headers = files::entries(files::folder_of(path))?.into_iter().filter(is_header);
        files.extend(headers.map(|path| NamedFile { name: files::name_of(&path), path }));
    }
    Ok(files)
}

pub fn last_line(message: &[u8]) -> Option<String> {
    let line = message.trim_ascii().rsplit(|&byte| byte == b'\n').next().filter(|line| !line.is_empty())?;
    Some(text::one_line(line, 200))
}

/// A feature of another judge that would change marks, and that we do not have.
pub fn unsupported(path: &Path, feature: &str) -> anyhow::Error {
    anyhow!("{}: fleetgrade does not support {feature}, so it will not grade this problem", path.display())
}
