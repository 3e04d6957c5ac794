//! What one command works with: the console, the cache, a workspace, and the problem that is meant.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::console::Console;
use super::flags::ProblemFlags;
use crate::cache::Cache;
use crate::cases::Manifest;
use crate::compile::{Builder, Languages};
use crate::grade::Judge;
use crate::problem::{self, About, Problem, Rng, Workshop};
use crate::sandbox::{Policy, Runner, Sandbox, Workspace};
use crate::settings::Settings;

pub struct Session<'a> {
    pub console: &'a Console,
    cache: Arc<Cache>,
    workspace: OnceCell<Arc<Workspace>>,
}

/// The problem that the flags and files name, if they name one, with its settings.
pub struct Subject {
    pub problem: Option<Arc<dyn Problem>>,
    pub settings: Settings,
    pub languages: Languages,
    pub manifest: Option<Manifest>,
    /// Whether the manifest's problem is no longer where the manifest says.
    pub is_lost: bool,
}

impl Subject {
    pub fn problem_or_default(&self) -> Arc<dyn Problem> {
        self.problem.clone().unwrap_or_else(problem::default_problem)
    }
}

impl<'a> Session<'a> {
    pub fn new(console: &'a Console, uses_cache: bool) -> Self {
        Self { console, cache: Arc::new(Cache::open(uses_cache)), workspace: OnceCell::new() }
    }

    pub fn workspace(&self) -> Result<&Arc<Workspace>> {
        match self.workspace.get() {
            Some(workspace) => Ok(workspace),
            None => Workspace::create().map(|workspace| self.workspace.get_or_init(|| Arc::new(workspace))),
        }
    }

    /// The given seed, or a fresh one that the teacher is told.
    pub fn seed(&self, given: Option<u64>) -> Result<u64> {
        let seed = given.map_or_else(Rng::fresh_seed, Ok)?;
        if given.is_none() {
            self.console.note(format!("using --seed {seed}"));
        }
        Ok(seed)
    }

    /// The first of these names the problem: the flag, the settings, the manifest, the folder of cases.
    pub fn subject(&self, flags: &ProblemFlags, cases: Option<&Path>) -> Result<Subject> {
        let manifest = cases.map(Manifest::read).transpose()?.flatten();
        let file = match (&flags.config, cases) {
            (Some(path), _) => Some(Settings::read(path)?),
            (None, Some(folder)) => Settings::beside(folder)?,
            (None, None) => None,
        };
        let file = file.unwrap_or_default();
        let from_manifest =
            manifest.as_ref().zip(cases).map(|(manifest, folder)| match &manifest.problem_folder {
                Some(way) if problem::describes_problem(&folder.join(way)) => Named::Folder(folder.join(way)),
                // Settings that do not parse are worth their own error.
                Some(way) if Settings::beside(&folder.join(way)).is_err() => Named::Folder(folder.join(way)),
                Some(_) => Named::Lost,
                None => Named::new(&manifest.problem, folder),
            });
        let named = (flags.problem.as_ref().map(|name| Named::new(name, Path::new(""))))
            .or_else(|| file.problem.as_ref().map(|name| Named::new(name, file.folder())))
            .or_else(|| file.defines_problem().then(|| Named::Folder(file.folder().to_owned())))
            .or_else(|| {
                cases
                    .filter(|folder| problem::describes_problem(folder))
                    .map(|folder| Named::Folder(folder.to_owned()))
            })
            .or(from_manifest);

        let mut languages = Languages::default();
        let own = if let Some(Named::Folder(folder)) = &named { Settings::beside(folder)? } else { None };
        let own = own
            .filter(|own| own.path.canonicalize().ok() != file.path.canonicalize().ok())
            .unwrap_or_default();
        own.change_languages(&mut languages)?;
        file.change_languages(&mut languages)?;
        let is_lost = matches!(named, Some(Named::Lost));
        let problem = match named {
            None => None,
            Some(Named::Lost) => Some(Arc::new(About::default()) as _),
            Some(Named::BuiltIn(name)) => Some(problem::named(&name)?),
            Some(Named::Folder(folder)) => {
                let workshop =
                    Workshop::new(self.workspace()?.clone(), self.cache.clone(), languages.clone())?;
                let hint = || format!("cannot open the problem in {}", folder.display());
                Some(problem::open_folder(&folder, &Arc::new(workshop)).with_context(hint)?)
            }
        };
        Ok(Subject { problem, settings: file.over(own), languages, manifest, is_lost })
    }

    /// A judge whose programs can read none of `secrets`, nor anything else of the teacher's or ours.
    pub fn judge(
        &self,
        sandbox: Sandbox,
        languages: Languages,
        mut secrets: Vec<PathBuf>,
        connects: bool,
    ) -> Result<Judge> {
        let places = [
            Cache::location(),
            std::env::home_dir(),
            std::env::current_dir().ok(),
            std::env::current_exe().ok(),
        ];
        secrets
            .extend(places.into_iter().flatten().chain(which::which_all("fleetgrade").into_iter().flatten()));
        let runner = Runner::new(self.workspace()?.clone(), &Policy { sandbox, secrets, connects })?;
        let missing = runner.confinement().missing().join(", ");
        match sandbox {
            Sandbox::Off => self.console.warn("--sandbox off: the programs can do anything that you can"),
            _ if missing.is_empty() => {}
            Sandbox::Require => bail!("--sandbox require: this machine has no guard for {missing}; see `fleetgrade doctor`"),
            Sandbox::Auto => self.console.warn(format!(
                "this machine has no guard for {missing}, so programs are not fully confined; see `fleetgrade doctor`"
            )),
        }
        Ok(Judge::new(Builder::new(runner, self.cache.clone(), languages), self.cache.clone()))
    }
}

enum Named {
    BuiltIn(String),
    Folder(PathBuf),
    Lost,
}

impl Named {
    /// A built-in name wins over a folder that happens to share it; `./ships` names the folder.
    fn new(name: &str, base: &Path) -> Self {
        let folder = base.join(name);
        if problem::named(name).is_err() && folder.is_dir() {
            Self::Folder(folder)
        } else {
            Self::BuiltIn(name.to_owned())
        }
    }
}
