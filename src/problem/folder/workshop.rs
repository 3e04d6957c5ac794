//! Builds and runs the teacher's own programs. They are trusted, so they have limits but no confinement.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::cache::Cache;
use crate::compile::{Build, Builder, Executable, Hints, Languages, Program, Selection, select};
use crate::files::{self, DATA_LIMIT, MIB};
use crate::sandbox::{Ending, Finished, Job, Limits, Policy, Runner, Sandbox, Workspace, interrupt};
use crate::text;
use crate::tree::{NamedFile, Tree};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    idle: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: DATA_LIMIT,
};
const MOST_FILES: usize = 1000;

pub struct Workshop {
    pub workspace: Arc<Workspace>,
    builder: Builder,
}

impl Workshop {
    pub fn new(workspace: Arc<Workspace>, cache: Arc<Cache>, languages: Languages) -> Result<Self> {
        let runner = Runner::new(workspace.clone(), &Policy { sandbox: Sandbox::Off, ..Policy::default() })?;
        Ok(Self { workspace, builder: Builder::new(runner, cache, languages) })
    }

    pub fn runner(&self) -> &Runner {
        self.builder.runner()
    }
}

/// A solution, generator, validator or checker. It is built when it is first needed.
pub struct Tool {
    /// "the checker check.cpp".
    pub title: String,
    pub workshop: Arc<Workshop>,
    program: Program,
    built: OnceLock<Result<Box<Executable>, String>>,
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

impl Tool {
    pub fn open(role: &str, path: &Path, workshop: &Arc<Workshop>) -> Result<Self> {
        let title = format!("the {role} {}", files::name_of(path));
        ensure!(path.exists(), "cannot find the {role} {}; correct its name in the settings", path.display());
        if path.join("build").is_file() {
            return Err(super::unsupported(&path.join("build"), "programs with a `build` script"));
        }
        let hints = Hints { entry: path.join("run").is_file().then_some("run"), ..Hints::default() };
        match select(&files_of(path)?, workshop.builder.languages(), hints)? {
            Selection::Program(program) => {
                Ok(Self { title, workshop: workshop.clone(), program: *program, built: OnceLock::new() })
            }
            Selection::Nothing(cause) | Selection::Undecided(cause) => {
                bail!("the {role} {}: {cause}", path.display())
            }
        }
    }

    /// Changes with the tool's files, its compiler and its flags.
    pub fn identity(&self) -> String {
        self.workshop.builder.key(&self.program).unwrap_or_else(|_| self.program.identity())
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn job(&self, arguments: &[String], limits: Limits) -> Result<Job> {
        let build = || match self.workshop.builder.build(&self.program) {
            Ok(Build::Ready(executable)) => Ok(executable),
            Ok(Build::Rejected(message)) => {
                Err(format!("does not compile:\n{}", self.program.with_own_names(&message)))
            }
            Err(error) => Err(format!("cannot be built: {error:#}")),
        };
        let built = self.built.get_or_init(build);
        interrupt::check()?;
        let mut job = built.as_ref().map_err(|cause| anyhow!("{} {cause}", self.title))?.job(limits);
        job.arguments.extend_from_slice(arguments);
        Ok(job)
    }

    pub fn run(&self, arguments: &[String], input: &[u8], limits: Limits) -> Result<Finished> {
        self.workshop.runner().run(&self.job(arguments, limits)?, input).with_context(|| self.title.clone())
    }

    /// The output of a run that must succeed.
    pub fn output(&self, arguments: &[String], input: &[u8]) -> Result<Vec<u8>> {
        let finished = self.run(arguments, input, LIMITS)?;
        if finished.ending != Ending::SUCCESS {
            return Err(self.failure(&finished));
        }
        Ok(text::clean(finished.stdout))
    }

    pub fn failure(&self, finished: &Finished) -> anyhow::Error {
        let said = last_line(&finished.stderr).map(|line| format!(" ({line})")).unwrap_or_default();
        anyhow!("{} {}{said}; mend it and try again", self.title, finished.ending.describe())
    }
}

pub fn last_line(message: &[u8]) -> Option<String> {
    let line = message.trim_ascii().rsplit(|&byte| byte == b'\n').next().filter(|line| !line.is_empty())?;
    Some(text::one_line(line, 200))
}
