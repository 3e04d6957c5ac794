//! One problem of an assignment, with its cases at hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::confinement::confined_executor;
use super::suite::{generated_suite, stored_suite, suite_of_one, try_reference};
use crate::assess::Assessor;
use crate::cache::Key;
use crate::execute::{Executor, Machine};
use crate::explain::{Effort, Shrinking};
use crate::files;
use crate::grade::{Outcome, Suite};
use crate::languages::Languages;
use crate::log::Log;
use crate::marks::{CaseResult, Weighting};
use crate::problem::{Judging, Part, TimeLimit};
use crate::program::Recipe;
use crate::resolve::{AssignedProblem, weighting};
use crate::results::{Basis, CaseInfo, Conditions, ProblemTerms, Title};
use crate::sandbox::{Confinement, Policy};
use crate::tree::NamedFile;

pub struct Task {
    pub assigned: AssignedProblem,
    pub suite: Suite,
    pub(super) weighting: Weighting,
    /// How the weighting divides the mark among the suite's cases.
    pub(super) parts: Vec<Part>,
    pub(super) assessor: Assessor,
    /// The guards that its programs run under, once those are set up.
    confinement: Confinement,
}

impl Task {
    /// Reads or generates the cases, and finds the teacher's slips before anybody is graded.
    pub(super) fn load(
        assigned: AssignedProblem,
        earlier: Option<&ProblemTerms>,
        log: &dyn Log,
    ) -> Result<Self> {
        let exercise = &assigned.exercise;
        let suite = match (&assigned.single_case, &exercise.set) {
            (Some(input), _) => suite_of_one(exercise, input, log)?,
            (None, Some(folder)) => stored_suite(exercise, folder, log)?,
            (None, None) => generated_suite(exercise, earlier, log)?,
        };
        let problem = &suite.problem;
        let of_validator = problem
            .validator
            .iter()
            .flat_map(|validator| validator.caveats());
        for caveat in problem.caveats.iter().cloned().chain(of_validator) {
            log.warn(&caveat);
        }
        for key in exercise.settings.without_effect(problem) {
            log.warn(&format!(
                "{}: `{key}` has no effect on this problem",
                exercise.settings.origin(key)
            ));
        }
        let names: Vec<&str> = suite.cases().map(|case| case.name.as_str()).collect();
        let weighting = weighting(exercise, problem, &names)?;
        let parts = weighting.division.clone().unwrap_or_default().parts(&names);
        try_reference(exercise, &suite, log)?;
        let assessor = Assessor::new(assigned.rules.clone(), &suite, exercise.recipe.calls);
        Ok(Self {
            assigned,
            suite,
            weighting,
            parts,
            assessor,
            confinement: Confinement::default(),
        })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.assigned.exercise.recipe
    }

    /// Where the cases are stored, if they are.
    pub fn set_folder(&self) -> Option<&Path> {
        self.assigned.exercise.set.as_deref()
    }

    pub(super) fn title(&self) -> Title {
        self.assigned.title(&self.suite.problem)
    }

    pub(super) fn lacks_a_time_limit(&self) -> bool {
        matches!(
            self.suite.problem.limits.time,
            TimeLimit::FromSolutions { .. }
        )
    }

    /// What the settings leave of a command's effort.
    pub(super) fn effort(&self, usual: Effort) -> Effort {
        let settings = &self.assigned.exercise.settings;
        let shrinking = if settings.no_shrink {
            Shrinking::Off
        } else {
            usual.shrinking
        };
        Effort {
            shrinking,
            seeks_findings: usual.seeks_findings && !settings.no_findings,
        }
    }

    /// The part of the mark that these outcomes earn, before any penalty.
    pub(super) fn share_earned(&self, outcomes: &[Outcome]) -> f64 {
        let paid_for = |outcome: &Outcome| CaseResult {
            verdict: outcome.verdict,
            game: outcome.game.clone(),
            score: outcome.score,
            ..CaseResult::default()
        };
        let cases: Vec<CaseResult> = outcomes.iter().map(paid_for).collect();
        self.weighting.earned(&self.parts, &cases).share
    }

    /// An executor whose programs can read neither the `secrets` nor the problem's own files.
    pub(super) fn executor(
        &mut self,
        machine: &Arc<Machine>,
        secrets: &[PathBuf],
        log: &dyn Log,
    ) -> Result<Arc<Executor>> {
        let exercise = &self.assigned.exercise;
        let policy = Policy {
            sandbox: exercise.settings.sandbox.unwrap_or_default(),
            secrets: [secrets, &self.assigned.teacher_paths()].concat(),
            connects: self
                .suite
                .problem
                .referee()
                .is_some_and(|referee| referee.uses_network()),
        };
        let executor = confined_executor(machine, exercise.languages.clone(), policy, log)?;
        self.confinement = executor.confinement().clone();
        Ok(executor)
    }

    pub(super) fn terms(&self) -> ProblemTerms {
        let real_folder = self
            .set_folder()
            .and_then(|folder| folder.canonicalize().ok());
        ProblemTerms {
            label: self.assigned.label.clone(),
            points: self.assigned.points,
            title: self.title(),
            is_interactive: self.suite.problem.referee().is_some(),
            cases: self.suite.cases().map(CaseInfo::of).collect(),
            cases_place: real_folder.as_deref().map(files::hash_of_path),
            basis: Basis {
                cases_hash: self.suite.hash(),
                conditions: self.conditions(),
            },
            weighting: self.weighting.clone(),
            confinement: self.confinement.clone(),
        }
    }

    fn conditions(&self) -> Conditions {
        let problem = &self.suite.problem;
        let exercise = &self.assigned.exercise;
        let languages_key = exercise.languages.key();
        Conditions {
            time_limit: problem.limits.seconds(),
            memory_limit: problem.limits.memory_mib,
            compare: self.suite.judged[0].judging.describe(),
            flat_time: !problem.limits.is_multiplied,
            output_limit: problem.limits.output_mib,
            exit_code: problem.exit_code,
            run_all: exercise.settings.run_all,
            any_edition: exercise.settings.any_edition,
            coursework_hash: self.released_coursework_hash(),
            recipe_hash: Some(Key::of("recipe", &(self.recipe(), &self.assigned.rules)).into()),
            judge_hash: match &problem.judging {
                Judging::Compare(_) => None,
                // One that cannot be read gives every row JE.
                judging => judging.key().ok().map(String::from),
            },
            languages_hash: (languages_key != Languages::default().key())
                .then(|| languages_key.into()),
        }
    }

    /// Stored results are compared with this, so it must never change. New fields go into `recipe_hash` by themselves.
    fn released_coursework_hash(&self) -> Option<String> {
        let Recipe {
            provided,
            drivers,
            calls,
            project,
            streams,
            ..
        } = self.recipe();
        let rules = &self.assigned.rules;
        let contents: Vec<String> = provided
            .iter()
            .chain(drivers)
            .map(NamedFile::content_hash)
            .collect();
        let commands = project
            .as_ref()
            .map(|project| (&project.build, &project.run));
        let has_streams = streams.input_file.is_some() || streams.output_file.is_some();
        let is_plain =
            contents.is_empty() && !calls && commands.is_none() && rules.is_empty() && !has_streams;
        (!is_plain)
            .then(|| Key::of("coursework", &(contents, calls, commands, streams, rules)).into())
    }
}
