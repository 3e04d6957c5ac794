//! The problem that the flags and files name, with their settings applied to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::judging::overruled;
use super::layers::{Layer, Layers};
use super::own_parts::{add_own_parts, limits};
use super::recipe::recipe;
use super::settings::Settings;
use super::source::ProblemSource;
use super::stored_cases::set_of_problem;
use crate::cases::{self, Manifest};
use crate::execute::Machine;
use crate::languages::Languages;
use crate::packages::{self, Package};
use crate::problem::{About, Problem};
use crate::program::Recipe;
use crate::tools::{Reuse, Tools};
use crate::{builtin, files};

/// How many folders may name one another as their problem.
const LONGEST_CHAIN: usize = 8;

/// What the command line says.
#[derive(Clone)]
pub struct Request<'a> {
    pub machine: &'a Arc<Machine>,
    pub problem: Option<String>,
    pub config: Option<PathBuf>,
    /// By their keys in the settings.
    pub flags: toml::Table,
    pub reuse: Reuse,
    /// The settings of the lab that the problem is in, which are the farthest.
    pub inherited: Vec<Layer>,
}

impl Request<'_> {
    /// Adds flags whose fields are named as the settings' keys are.
    pub fn with_flags(mut self, flags: &impl Serialize) -> Result<Self> {
        self.flags.extend(toml::Table::try_from(flags)?);
        Ok(self)
    }
}

pub struct Exercise {
    pub settings: Settings,
    pub languages: Languages,
    pub recipe: Recipe,
    /// The folder of a problem that has one.
    pub home: Option<PathBuf>,
    /// `None` if nothing names one.
    pub named: Option<Problem>,
    /// Where the cases are stored; `None` if they are to be generated.
    pub set: Option<PathBuf>,
    /// Whether the problem that the set was made for is no longer beside it.
    pub is_lost: bool,
    pub package: Option<Package>,
}

/// The folders that lead to a problem, and what stands at their end.
struct Chain {
    home: Option<PathBuf>,
    base: Base,
}

enum Base {
    Unknown,
    Nameless,
    Lost,
    BuiltIn(String),
    Package(Package, PathBuf),
    Folder(PathBuf),
}

impl Exercise {
    /// `near` is the folder of the files that the command is about, whose manifest and settings count.
    pub fn open(request: &Request, near: Option<&Path>) -> Result<Self> {
        Self::resolve(request, near, false)
    }

    /// Also finds the set to use: the given folder, or else the one in the problem's own.
    pub(super) fn with_set(request: &Request, given: Option<&Path>) -> Result<Self> {
        Self::resolve(request, given, true)
    }

    fn resolve(request: &Request, near: Option<&Path>, needs_set: bool) -> Result<Self> {
        let manifest = near.map(Manifest::read).transpose()?.flatten();
        let file = match (&request.config, near) {
            (Some(path), _) => Some(Layer::read(path)?),
            (None, Some(folder)) => Layer::beside(folder)?,
            (None, None) => None,
        };
        let source = ProblemSource::find(
            request.problem.as_deref(),
            file.as_ref(),
            near,
            manifest.as_ref(),
        );
        let mut layers = Layers(
            [Layer::of_flags(request.flags.clone())?]
                .into_iter()
                .chain(file)
                .collect(),
        );
        let chain = Chain::follow(source, &mut layers, request.machine)?;

        layers.0.extend(request.inherited.clone());

        let set = if needs_set {
            chain.set(near, &layers)?
        } else {
            None
        };
        // A set below the problem's folder may have settings of its own.
        if request.config.is_none()
            && let Some(own) = set.as_deref().map(Layer::beside).transpose()?.flatten()
            && !layers.has(&own)
        {
            layers.0.insert(1, own);
        }
        let (settings, languages) = (layers.merged()?, layers.languages()?);
        ensure!(
            settings.problems.is_empty(),
            "{} lists the problems of a lab, and this command takes one problem; name its folder",
            settings.origin("problems")
        );
        let mut recipe = recipe(&settings, &languages)?;
        if let Base::Package(package, _) = &chain.base {
            package.complete(&mut recipe)?;
        }
        let mut named = chain.open(
            &settings,
            &recipe,
            &Tools::new(request.machine, &languages, request.reuse),
        );
        if let Some(home) = &chain.home {
            named = named.with_context(|| format!("cannot open the problem in {}", home.display()));
        }
        let is_lost = matches!(chain.base, Base::Lost);
        let package = if let Base::Package(package, _) = chain.base {
            Some(package)
        } else {
            None
        };
        Ok(Self {
            named: named?,
            settings,
            languages,
            recipe,
            home: chain.home,
            set,
            is_lost,
            package,
        })
    }

    pub fn names_a_problem(&self) -> bool {
        self.named.is_some()
    }

    /// The named problem, or else the default one.
    pub fn problem(&self) -> Result<Problem> {
        self.with_settings(self.named.clone().unwrap_or_else(builtin::default_problem))
    }

    /// The named problem, or else the one that these cases belong to, if any.
    pub fn problem_for(&self, cases: &[crate::problem::Case]) -> Result<Option<Problem>> {
        let named = self.named.clone().filter(|problem| problem.name.is_some());
        // With a checker of the teacher's, the cases are no longer judged as the built-in problem's.
        let recognised = || cases::recognise(builtin::default_problem(), cases);
        let found = named.or_else(|| (!self.settings.has_programs()).then(recognised)?);
        found.map(|problem| self.with_settings(problem)).transpose()
    }

    pub fn with_settings(&self, mut problem: Problem) -> Result<Problem> {
        problem.limits = limits(problem.limits, &self.settings);
        problem.exit_code = self.settings.exit_code.unwrap_or_default();
        for judging in problem
            .judging_by_name
            .values_mut()
            .chain([&mut problem.judging])
        {
            *judging = overruled(judging.clone(), &self.settings)?;
        }
        Ok(problem)
    }
}

impl Chain {
    /// Adds the settings of each folder on the way.
    fn follow(
        mut source: Option<ProblemSource>,
        layers: &mut Layers,
        machine: &Machine,
    ) -> Result<Self> {
        let mut folders: Vec<PathBuf> = Vec::new();
        let base = loop {
            let given = match source {
                None => break Base::Unknown,
                Some(ProblemSource::Nameless) => break Base::Nameless,
                Some(ProblemSource::Lost) => break Base::Lost,
                Some(ProblemSource::BuiltIn(name)) => break Base::BuiltIn(name),
                Some(ProblemSource::Folder(folder)) => folder,
                Some(ProblemSource::Archive(path)) => packages::unpacked(&path, machine)?,
            };
            let folder = given
                .canonicalize()
                .with_context(|| format!("cannot open {}", given.display()))?;
            let (own, is_repeated) = (Layer::beside(&given)?, folders.contains(&folder));
            folders.push(folder.clone());
            ensure!(
                folders.len() <= LONGEST_CHAIN,
                "more than {LONGEST_CHAIN} folders name one another as their `problem`"
            );
            let has_programs = own.as_ref().is_some_and(|own| own.settings.has_programs());
            let next = own
                .as_ref()
                .and_then(|own| own.settings.problem.clone())
                .filter(|_| !is_repeated);
            if let Some(own) = own.filter(|own| !layers.has(own)) {
                layers.0.push(own);
            }
            match (next, packages::is_package(&folder) && !has_programs) {
                (Some(name), _) => source = Some(ProblemSource::named(&name, &given)),
                (None, true) => {
                    let package = Package::read(&folder, machine)?;
                    let (path, table) = package.settings();
                    layers.0.push(Layer::of_table(Some(path), table)?);
                    break Base::Package(package, folder);
                }
                (None, _) => break Base::Folder(folder),
            }
        };
        Ok(Self {
            home: folders.into_iter().next(),
            base,
        })
    }

    fn set(&self, given: Option<&Path>, layers: &Layers) -> Result<Option<PathBuf>> {
        let is_home = |home: &&PathBuf| {
            given.is_none_or(|given| given.canonicalize().is_ok_and(|real| real == **home))
        };
        let Some(home) = self.home.as_ref().filter(is_home) else {
            return Ok(given.map(Path::to_owned));
        };
        let settings = layers.merged()?;
        let can_generate = matches!(self.base, Base::BuiltIn(_)) || settings.has_generator();
        let extra = settings
            .path("extra-cases", &settings.extra_cases)
            .and_then(|own| own.canonicalize().ok());
        match &self.base {
            Base::Package(package, folder) if folder == home => {
                set_of_problem(&package.case_folder(), can_generate, extra)
            }
            _ => set_of_problem(home, can_generate, extra),
        }
    }

    fn open(&self, settings: &Settings, recipe: &Recipe, tools: &Tools) -> Result<Option<Problem>> {
        let named_after = |folder: &Path| {
            let name = settings
                .name
                .clone()
                .unwrap_or_else(|| files::name_of(folder).trim_end_matches(".pbm").to_owned());
            let about = About {
                title: name.clone(),
                file_names: vec![name.clone()],
                ..About::default()
            };
            Problem {
                name: Some(name),
                about,
                ..Problem::default()
            }
        };
        let mut problem = match &self.base {
            Base::Unknown => return Ok(None),
            Base::Nameless | Base::Lost => Problem::default(),
            Base::BuiltIn(name) => builtin::named(name, settings.transport.unwrap_or_default())?,
            Base::Package(package, folder) => package.open(named_after(folder), recipe, tools)?,
            Base::Folder(folder) if settings.has_programs() => named_after(folder),
            Base::Folder(folder) => Problem {
                name: settings.name.clone(),
                ..named_after(folder)
            },
        };
        add_own_parts(&mut problem, settings, recipe, tools)?;
        if settings.has_generator() {
            problem.earlier_generators.clear();
        }
        if let (Base::Folder(folder), Some(_)) = (&self.base, &problem.generator) {
            problem.samples = cases::samples_in(folder)?;
        }
        Ok(Some(problem))
    }
}
