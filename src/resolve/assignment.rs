//! All that programs are graded on: the problem, its cases, the confinement and the scheme of marks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::exercise::{Exercise, Request};
use super::recipe::rules;
use super::scheme::scheme;
use super::suite::{generated_suite, stored_suite, suite_of_one, try_reference};
use crate::cache::{Cache, Key};
use crate::cases::SETTINGS_FILE;
use crate::execute::{Executor, Machine};
use crate::explain::{Effort, Rule, Shrinking};
use crate::grade::{EditionChoice, Grader, Suite, time_limit_from_solutions};
use crate::languages::Languages;
use crate::log::Log;
use crate::marks::Scheme;
use crate::problem::{Judging, TimeLimit};
use crate::program::{Recipe, Submit};
use crate::results::{CaseExcerpt, CaseInfo, Conditions, Results, Terms};
use crate::sandbox::{Policy, Sandbox};
use crate::tree::NamedFile;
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
    config_name: Option<String>,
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
    pub(super) fn claim(&mut self, name: &str, listed: &[String]) -> Result<()> {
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
    pub fn executor(&mut self, secrets: Vec<PathBuf>, log: &dyn Log) -> Result<Arc<Executor>> {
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

    /// Of the rules and of what the teacher adds to each hand-in, if there is any of either.
    fn coursework_hash(&self) -> Option<String> {
        let Recipe { provided, drivers, calls, project, streams, .. } = &self.exercise.recipe;
        let content = |file: &NamedFile| files::hash(files::read(&file.path, files::DATA_LIMIT));
        let contents: Vec<String> = provided.iter().chain(drivers).map(content).collect();
        let commands = project.as_ref().map(|own| (&own.build, &own.run));
        let is_plain = contents.is_empty()
            && !calls
            && commands.is_none()
            && self.rules.is_empty()
            && streams.input_file.is_none()
            && streams.output_file.is_none();
        (!is_plain).then(|| Key::of("coursework", &(contents, calls, commands, streams, &self.rules)).into())
    }

    /// Results that say what is graded, and have no rows yet.
    pub fn blank_results(&self, executor: &Executor) -> Results {
        let (problem, Exercise { settings, home, .. }) = (&self.suite.problem, &self.exercise);
        let conditions = Conditions {
            time_limit: problem.limits.seconds(),
            memory_limit: problem.limits.memory_mib,
            compare: self.suite.judged[0].judging.describe(),
            flat_time: !problem.limits.is_multiplied,
            output_limit: problem.limits.output_mib,
            exit_code: problem.exit_code,
            run_all: settings.run_all,
            any_edition: settings.any_edition,
            coursework_hash: self.coursework_hash(),
            judge_hash: match &problem.judging {
                Judging::Compare(_) => None,
                // One that cannot be read gives every row JE.
                judging => judging.key().ok().map(String::from),
            },
            languages_hash: Some(self.exercise.languages.key())
                .filter(|own| *own != Languages::default().key())
                .map(String::from),
        };
        let describe = |case: &crate::problem::Case| CaseInfo {
            name: case.name.clone(),
            public: case.is_public(),
            input_hash: Some(case.input.hash()),
            excerpt: Some(CaseExcerpt::of(case)),
        };
        let named_after = home
            .as_ref()
            .filter(|home| settings.name.is_none() && files::name_of(home).starts_with(problem.label()));
        let place_of = |home: &PathBuf| {
            let place = self.config_name.as_ref().map_or(home.clone(), |name| home.join(name));
            files::hash([place.as_os_str().as_encoded_bytes()])
        };
        Results {
            format: Results::FORMAT,
            problem: problem.name.clone(),
            problem_place: named_after.map(place_of),
            interactive: problem.referee().is_some(),
            cases_hash: self.suite.hash(),
            complete: true,
            reveal: settings.reveal,
            settings: Terms { conditions, scheme: self.scheme.clone(), roster: false },
            confinement: executor.confinement().clone(),
            cases: self.suite.cases().map(describe).collect(),
            ..Results::default()
        }
    }
}

/// An executor whose programs can read none of the policy's secrets, nor anything else of the teacher's or ours.
pub fn confined_executor(
    machine: &Arc<Machine>,
    languages: Languages,
    mut policy: Policy,
    log: &dyn Log,
) -> Result<Arc<Executor>> {
    let places =
        [Cache::location(), std::env::home_dir(), std::env::current_dir().ok(), std::env::current_exe().ok()];
    policy
        .secrets
        .extend(places.into_iter().flatten().chain(which::which_all("fleetgrade").into_iter().flatten()));
    let executor = Executor::new(machine, languages, &policy)?;
    let missing = executor.confinement().missing().join(", ");
    match policy.sandbox {
        Sandbox::Off => log.warn("--sandbox off: the programs can do anything that you can"),
        _ if missing.is_empty() => {}
        Sandbox::Require => bail!("--sandbox require: this machine has no guard for {missing}; see `fleetgrade doctor`"),
        Sandbox::Auto => log.warn(&format!(
            "this machine has no guard for {missing}, so programs are not fully confined; see `fleetgrade doctor`"
        )),
    }
    Ok(executor)
}
