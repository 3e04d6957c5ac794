//! All that programs are graded on: the problem, its cases, the confinement and the scheme of marks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::confinement::confined_executor;
use super::exercise::{Exercise, Request};
use super::recipe::rules;
use super::scheme::scheme;
use super::suite::{generated_suite, stored_suite, suite_of_one, try_reference};
use crate::cases::SETTINGS_FILE;
use crate::execute::{Executor, Machine};
use crate::explain::{Effort, Rule, Shrinking};
use crate::grade::{EditionChoice, Grader, Suite, time_limit_from_solutions};
use crate::log::Log;
use crate::marks::Scheme;
use crate::problem::TimeLimit;
use crate::program::Submit;
use crate::results::Results;
use crate::sandbox::Policy;
use crate::{files, text};

#[derive(Clone, Copy)]
pub enum Cases<'a> {
    /// The problem's own set.
    Default,
    Folder(&'a Path),
    One(&'a Path),
}

pub struct Assignment {
    pub suite: Suite,
    pub scheme: Scheme,
    pub rules: Vec<Rule>,
    pub exercise: Exercise,
    machine: Arc<Machine>,
    /// The name of the settings file, unless it is the usual one.
    pub(super) config_name: Option<String>,
}

impl Assignment {
    /// A regrade keeps the default set that its `earlier` results were made on.
    pub(super) fn open(
        request: &Request,
        cases: Cases,
        earlier: Option<&Results>,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut exercise = match cases {
            Cases::Default => Exercise::with_set(request, None)?,
            Cases::Folder(folder) => Exercise::with_set(request, Some(folder))?,
            Cases::One(input) => Exercise::open(request, Some(files::folder_of(input)))?,
        };
        let suite = match (cases, &exercise.set) {
            (Cases::One(input), _) => {
                (exercise.settings.weights, exercise.settings.groups) = Default::default();
                suite_of_one(&exercise, input, log)?
            }
            (_, Some(folder)) => stored_suite(&exercise, folder, log)?,
            (_, None) => generated_suite(&exercise, earlier, log)?,
        };
        suite.problem.caveats.iter().for_each(|caveat| log.warn(caveat));
        for key in exercise.settings.without_effect(&suite.problem) {
            log.warn(&format!("{}: `{key}` has no effect on this problem", exercise.settings.origin(key)));
        }
        let scheme = scheme(&suite, &exercise.settings, exercise.set.as_deref())?;
        let config_name = request.config.as_deref().map(files::name_of).filter(|name| name != SETTINGS_FILE);
        let rules = rules(&exercise.settings)?;
        try_reference(&exercise, &suite, log)?;
        Ok(Self { suite, scheme, rules, exercise, machine: request.machine.clone(), config_name })
    }

    /// In a lab, a problem has the files that the lab gives it, or else those of its own `submit` and of its name.
    pub(super) fn set_lab_files(&mut self, name: &str, listed: &[String]) -> Result<()> {
        let submit = &mut self.exercise.recipe.submit;
        let by_name = [globset::escape(name), format!("{}.*", globset::escape(name))];
        let patterns = [submit.patterns(), if listed.is_empty() { &by_name } else { listed }].concat();
        *submit = Submit::new(patterns).with_context(|| format!("in the `submit` of {name}"))?;
        Ok(())
    }

    /// Where the cases are stored, if they are.
    pub fn set_folder(&self) -> Option<&Path> {
        self.exercise.set.as_deref()
    }

    /// The problem's files and folders, which are neither submissions nor for programs to read.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        let Exercise { set, home, settings, .. } = &self.exercise;
        set.iter().chain(home).chain(settings.origins.values().flatten()).cloned().collect()
    }

    /// What the settings leave of a command's effort.
    pub fn effort(&self, usual: Effort) -> Effort {
        let settings = &self.exercise.settings;
        let shrinking = if settings.no_shrink { Shrinking::Off } else { usual.shrinking };
        Effort { shrinking, seeks_findings: usual.seeks_findings && !settings.no_findings }
    }

    /// A package declares its verdicts for every case.
    pub fn judge_as_declared(&mut self) {
        self.exercise.settings.run_all = true;
    }

    /// Sets up the confinement, and the time limit of a problem that takes it from its solutions.
    pub fn prepare(&mut self, secrets: Vec<PathBuf>, log: &dyn Log) -> Result<Arc<Executor>> {
        let policy = Policy {
            sandbox: self.exercise.settings.sandbox.unwrap_or_default(),
            secrets: [secrets, self.own_paths()].concat(),
            connects: self.suite.problem.referee().is_some_and(|referee| referee.uses_network()),
        };
        let executor = confined_executor(&self.machine, self.exercise.languages.clone(), policy, log)?;
        if let Some(seconds) = time_limit_from_solutions(&self.grader(&executor))? {
            self.suite.problem.limits.time = TimeLimit::Seconds(seconds);
            let seconds = text::number(seconds);
            log.note(&format!(
                "the accepted solutions give a time limit of {seconds} s; --time-limit sets another"
            ));
        }
        Ok(executor)
    }

    pub fn grader<'a>(&'a self, executor: &'a Arc<Executor>) -> Grader<'a> {
        let settings = &self.exercise.settings;
        let best = EditionChoice::Best { misspaced: self.scheme.pe_credit };
        let edition = if settings.any_edition { best } else { EditionChoice::Own };
        Grader {
            executor,
            suite: &self.suite,
            recipe: &self.exercise.recipe,
            entries: &settings.entries,
            runs_all: settings.run_all,
            edition,
        }
    }
}
