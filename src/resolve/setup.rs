//! Finds one problem, and gathers everything that the flags and the settings files say about it.
//!
//! The result is a `ProblemSetup`. Settings come in layers: first the flags, and then one layer for
//! each file. An earlier layer overrides a later one. A problem's chain is the list of folders that
//! lead to its definition, when one folder's settings say `problem = "../other"`. A manifest is the
//! file in a generated case set that records which problem the set was made for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::chain::{ChainEnd, ProblemChain};
use super::judging::{apply_judging_settings, judging_with_mode};
use super::layers::{Layer, Layers};
use super::recipe::read_recipe;
use super::settings::Settings;
use super::source::ProblemSource;
use super::teacher_parts::apply_limits;
use super::test_settings::adjust_for_tests;
use super::values::Credit;
use crate::builtin;
use crate::cases::{self, Manifest};
use crate::execute::Machine;
use crate::languages::Languages;
use crate::packages::Package;
use crate::problem::{Case, Problem};
use crate::program::Recipe;
use crate::results::GradingFlags;
use crate::tools::{CacheReuse, ToolOpener};

/// One problem, together with its settings and the places where its files are.
pub struct ProblemSetup {
    pub settings: Settings,
    pub languages: Languages,
    /// What students hand in, and how it is built and run.
    pub recipe: Recipe,
    /// The problem's folder. A built-in problem has none.
    pub problem_folder: Option<PathBuf>,
    /// The problem that the flags or files name, before the settings' limits and comparison are
    /// applied to it. It is `None` if nothing names a problem.
    pub named_problem: Option<Problem>,
    /// The folder of the case set, or `None` if the cases are to be generated.
    pub set_folder: Option<PathBuf>,
    /// Whether the case set's manifest names a problem folder that is no longer there.
    pub is_problem_lost: bool,
    /// The problem's folder in another judge's format (ICPC or Jutge.org), if it has that form.
    pub package: Option<Package>,
}

/// What the command line says about the problem.
#[derive(Clone)]
pub struct ProblemRequest<'a> {
    /// The sandbox and the cache, with which the teacher's programs are built and run.
    pub machine: &'a Arc<Machine>,
    /// The value of `--problem`.
    pub problem: Option<String>,
    /// The value of `--config`.
    pub config: Option<PathBuf>,
    /// The flags that are also settings, each under its key in `fleetgrade.toml`.
    pub flags: toml::Table,
    /// What may be taken from the cache for the teacher's programs.
    pub reuse: CacheReuse,
    /// The settings of the lab (an assignment of several problems) that the problem is part of.
    /// Every other layer overrides them.
    pub inherited_layers: Vec<Layer>,
}

impl<'a> ProblemRequest<'a> {
    pub fn from_flags(flags: &GradingFlags, machine: &'a Arc<Machine>) -> Self {
        Self {
            machine,
            problem: flags.problem.clone(),
            config: flags.config.clone(),
            flags: flags.settings.clone(),
            reuse: CacheReuse::BuildsAndRuns,
            inherited_layers: Vec::new(),
        }
    }
}

/// Whether a command needs the problem's stored cases to be found.
#[derive(Clone, Copy)]
enum CaseSetSearch {
    Skip,
    Find,
}

impl ProblemSetup {
    /// Opens the problem without looking for its case set.
    ///
    /// `context_folder` holds the files that the command is about. Its settings file applies, and
    /// its manifest may name the problem.
    pub fn open(request: &ProblemRequest, context_folder: Option<&Path>) -> Result<Self> {
        Self::resolve(request, context_folder, CaseSetSearch::Skip)
    }

    /// Opens the problem, and finds its case set in `cases_folder`, or else in the problem's
    /// folder.
    pub(super) fn open_with_set(
        request: &ProblemRequest,
        cases_folder: Option<&Path>,
    ) -> Result<Self> {
        Self::resolve(request, cases_folder, CaseSetSearch::Find)
    }

    fn resolve(
        request: &ProblemRequest,
        context_folder: Option<&Path>,
        search: CaseSetSearch,
    ) -> Result<Self> {
        let (chain, mut layers) = find_problem_and_layers(request, context_folder)?;
        let set_folder = match search {
            CaseSetSearch::Find => chain.find_case_set(context_folder, &layers)?,
            CaseSetSearch::Skip => None,
        };
        // The case set's folder may have a settings file too, which only the flags override. That
        // file is ignored if `--config` names another.
        if request.config.is_none()
            && let Some(folder) = &set_folder
            && let Some(set_layer) = Layer::read_in_folder(folder)?
            && !layers.contains(&set_layer)
        {
            layers.add_after_flags(set_layer);
        }

        let mut settings = layers.merge()?;
        adjust_for_tests(&mut settings)?;
        let languages = layers.languages()?;
        ensure!(
            settings.problems.is_empty(),
            "{} lists the problems of a lab, and this command takes one problem; name its folder",
            settings.describe_origin("problems")
        );

        let mut recipe = read_recipe(&settings, &languages)?;
        if let ChainEnd::Package(package, _) = &chain.end {
            package.add_included_files(&mut recipe)?;
        }

        let tools = ToolOpener::new(request.machine, &languages, request.reuse);
        // This is `Ok(None)` if nothing names a problem.
        let open_result: Result<Option<Problem>> = chain.open_problem(&settings, &recipe, &tools);
        let named_problem = match &chain.first_folder {
            Some(folder) => open_result
                .with_context(|| format!("cannot open the problem in {}", folder.display()))?,
            None => open_result?,
        };

        let is_problem_lost = matches!(chain.end, ChainEnd::Lost);
        let package = match chain.end {
            ChainEnd::Package(package, _) => Some(package),
            _ => None,
        };
        Ok(Self {
            settings,
            languages,
            recipe,
            problem_folder: chain.first_folder,
            named_problem,
            set_folder,
            is_problem_lost,
            package,
        })
    }

    pub fn has_stored_cases(&self) -> bool {
        self.set_folder.is_some()
    }

    pub fn names_a_problem(&self) -> bool {
        self.named_problem.is_some()
    }

    /// The named problem, or else the default built-in problem, with the settings applied.
    pub fn problem(&self) -> Result<Problem> {
        let problem = match &self.named_problem {
            Some(problem) => problem.clone(),
            None => builtin::default_problem(),
        };
        self.apply_settings(problem)
    }

    /// The named problem, or else the built-in problem that these cases turn out to belong to, with
    /// the settings applied. Returns `None` if there is neither.
    pub fn problem_for_cases(&self, cases: &[Case]) -> Result<Option<Problem>> {
        let problem = match &self.named_problem {
            // `named_problem` may lack a name, if the settings only say how to judge.
            Some(problem) if problem.name.is_some() => Some(problem.clone()),
            // A teacher who names a program, such as a checker, has a problem of their own. So no
            // attempt is made to recognise the cases.
            _ if self.settings.names_teacher_programs() || cases.is_empty() => None,
            // The default problem has several variants, called editions. This looks for an edition
            // whose inputs and answers are like those of the cases.
            _ => cases::recognise_edition(builtin::default_problem(), cases),
        };
        problem
            .map(|problem| self.apply_settings(problem))
            .transpose()
    }

    /// Gives a problem the limits and the way of judging that the settings ask for.
    pub fn apply_settings(&self, mut problem: Problem) -> Result<Problem> {
        problem.limits = apply_limits(problem.limits, &self.settings);
        problem.exit_code = self.settings.exit_code.unwrap_or_default();
        problem.pays_right_lines = self.settings.credit == Some(Credit::Lines);
        // Some cases may have their own way of judging, and the settings apply to those too.
        for judging in problem.judging_by_name.values_mut() {
            *judging = apply_judging_settings(judging.clone(), &self.settings)?;
        }
        problem.judging = apply_judging_settings(problem.judging, &self.settings)?;
        Ok(problem)
    }

    /// Applies each `compare` under `[cases]`, unless the flag `--compare` overrides them all.
    pub fn apply_comparisons_of_cases(
        &self,
        problem: &mut Problem,
        case_names: &[&str],
    ) -> Result<()> {
        if self.settings.is_from_flags("compare") {
            return Ok(());
        }
        for (&name, description) in case_names
            .iter()
            .zip(self.settings.cases.describe(case_names)?)
        {
            if let Some(mode) = description.compare {
                let judging =
                    judging_with_mode(problem.judging_of(name).clone(), mode, &self.settings)?;
                problem.judging_by_name.insert(name.to_owned(), judging);
            }
        }
        Ok(())
    }
}

/// The settings file beside what the flag `--tests` names, unless `--problem` names another folder.
fn settings_beside_tests(request: &ProblemRequest) -> Result<Option<Layer>> {
    let test_paths = Layer::from_flags(request.flags.clone())?
        .settings
        .test_paths();
    match test_paths.first() {
        Some(path) if request.problem.is_none() => {
            let inside = Layer::read_in_folder(path)?;
            Ok(inside.or(Layer::read_in_folder(crate::files::folder_of(path))?))
        }
        _ => Ok(None),
    }
}

/// Finds where the problem is defined, and collects the settings that are met on the way there.
fn find_problem_and_layers(
    request: &ProblemRequest,
    context_folder: Option<&Path>,
) -> Result<(ProblemChain, Layers)> {
    let manifest = match context_folder {
        Some(folder) => Manifest::read(folder)?,
        None => None,
    };
    let settings_file = match (&request.config, context_folder) {
        (Some(path), _) => Some(Layer::read(path)?),
        (None, Some(folder)) => Layer::read_in_folder(folder)?,
        (None, None) => settings_beside_tests(request)?,
    };
    let source = ProblemSource::find(
        request.problem.as_deref(),
        settings_file.as_ref(),
        context_folder,
        manifest.as_ref(),
    );

    let mut layers = Layers::from_flags(&request.flags)?;
    if let Some(layer) = settings_file {
        layers.add_with_lowest_priority(layer);
    }
    let chain = ProblemChain::follow(source, &mut layers, request.machine)?;
    for layer in &request.inherited_layers {
        layers.add_with_lowest_priority(layer.clone());
    }
    Ok((chain, layers))
}
