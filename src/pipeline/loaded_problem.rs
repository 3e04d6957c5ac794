//! One problem of an assignment, with its cases in memory.
//!
//! A problem's terms are its cases, limits and weights, as a results folder records them. A regrade
//! compares them with the earlier terms to see whether programs must be run again.
//!
//! A problem's recipe says what students hand in, what the teacher adds to it, and how the result
//! is built and run. A problem's suite is its definition together with its cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::calls::vet_calls;
use super::confinement::confined_executor;
use super::suite::{generate_suite, read_single_case, read_suite, try_solution};
use super::unit_tests::load_tests;
use crate::assess::Assessor;
use crate::cache::Key;
use crate::execute::{Executor, Machine};
use crate::explain::{DiagnosisOptions, Shrinking};
use crate::files;
use crate::grade::{JudgedCase, Outcome, Suite};
use crate::languages::Languages;
use crate::log::Log;
use crate::marks::{CaseResult, Weighting};
use crate::problem::{Case, Judging, Part, Problem, ProblemLabel, TimeLimit};
use crate::program::Recipe;
use crate::resolve::{self, AssignedProblem, ProblemSetup, Settings};
use crate::results::{Basis, CaseInfo, Conditions, ProblemTerms, TestProof, Title};
use crate::sandbox::{Confinement, SandboxPolicy};
use crate::tree::NamedFile;

pub struct LoadedProblem {
    /// The problem as the flags and the settings describe it.
    pub assigned: AssignedProblem,
    /// The problem's definition and its cases.
    pub suite: Suite,
    /// What each case is worth.
    pub(super) weighting: Weighting,
    /// The parts into which `weighting` divides the mark, each with its cases and its points.
    pub(super) mark_parts: Vec<Part>,
    /// Checks a program against the teacher's rules about its source.
    pub(super) assessor: Assessor,
    /// The protections that the sandbox gives here. The list is empty until `create_executor` runs.
    confinement: Confinement,
}

impl LoadedProblem {
    /// Reads or generates the cases, and looks for faults in the teacher's setup before anybody is
    /// graded.
    pub(super) fn load(
        mut assigned: AssignedProblem,
        earlier_terms: Option<&ProblemTerms>,
        machine: &Arc<Machine>,
        log: &dyn Log,
    ) -> Result<Self> {
        let suite = match (&assigned.single_input, &assigned.setup.set_folder) {
            _ if assigned.setup.settings.has_tests() => {
                load_tests(&mut assigned.setup, machine, log)?
            }
            (Some(input), _) => read_single_case(&assigned.setup, input, log)?,
            (None, Some(folder)) => read_suite(&assigned.setup, folder, log)?,
            (None, None) => generate_suite(&assigned.setup, earlier_terms, log)?,
        };
        let setup = &assigned.setup;
        warn_about_setup(&suite.problem, &setup.settings, log);

        let case_names: Vec<&str> = suite.cases().map(|case| case.name.as_str()).collect();
        let weighting = resolve::weighting(setup, &suite.problem, &case_names)?;
        // The division is the rule that gives each case its points. By default, all cases count the
        // same.
        let division = weighting.division.clone().unwrap_or_default();
        let mark_parts = division.parts(&case_names);

        warn_about_tables(&setup.settings, &case_names, &mark_parts, log);

        vet_calls(setup, &suite, machine, log)?;
        // Running the teacher's solution on one case shows whether the teacher's files and build
        // commands work.
        try_solution(setup, &suite)?;
        // In some problems, each case's input is a list of calls to the student's functions.
        let cases_call_functions = setup.recipe.inputs_are_calls;
        let assessor = Assessor::new(assigned.rules.clone(), &suite, cases_call_functions);
        Ok(Self {
            assigned,
            suite,
            weighting,
            mark_parts,
            assessor,
            confinement: Confinement::default(),
        })
    }

    /// The problem's limits, its way of judging and its other parts.
    pub fn definition(&self) -> &Problem {
        &self.suite.problem
    }

    pub fn label(&self) -> &ProblemLabel {
        &self.assigned.label
    }

    pub fn setup(&self) -> &ProblemSetup {
        &self.assigned.setup
    }

    pub fn settings(&self) -> &Settings {
        &self.setup().settings
    }

    pub fn recipe(&self) -> &Recipe {
        &self.setup().recipe
    }

    /// The folder of the case set, or `None` if the cases were generated.
    pub fn set_folder(&self) -> Option<&Path> {
        self.setup().set_folder.as_deref()
    }

    pub(super) fn case_count(&self) -> usize {
        self.suite.judged_cases.len()
    }

    pub(super) fn title(&self) -> Title {
        self.assigned.title(self.definition())
    }

    /// Whether a student's file of this name is meant for this problem. The setting `submit` holds
    /// patterns for the names of such files.
    pub(super) fn claims_file(&self, file_name: &str) -> bool {
        self.assigned.claims_every_file || self.recipe().submit.matches(file_name)
    }

    /// Whether the time limit is still to be derived from the running time of the teacher's
    /// solutions.
    pub(super) fn needs_time_limit_measured(&self) -> bool {
        matches!(
            self.definition().limits.time,
            TimeLimit::FromSolutions { .. }
        )
    }

    /// Turns off any way of diagnosing a failure that this problem's settings forbid. Shrinking
    /// searches for a smaller input that still fails. A finding is a faulty line of the source.
    pub(super) fn restrict_diagnosis(&self, mut options: DiagnosisOptions) -> DiagnosisOptions {
        if self.settings().no_shrink {
            options.shrinking = Shrinking::Off;
        }
        if self.settings().no_findings {
            options.seeks_findings = false;
        }
        options
    }

    /// The share of the mark that these outcomes earn, before any penalty.
    pub(super) fn share_earned(&self, outcomes: &[Outcome]) -> f64 {
        // Only these three fields of a case's result bear on its points.
        let case_results: Vec<CaseResult> = outcomes
            .iter()
            .map(|outcome| CaseResult {
                verdict: outcome.verdict,
                game: outcome.game.clone(),
                score: outcome.score,
                ..CaseResult::default()
            })
            .collect();
        self.weighting
            .earnings(&self.mark_parts, &case_results)
            .share
    }

    /// Makes an executor, which builds and runs programs in the sandbox. Those programs can read
    /// neither the paths in `secrets` nor this problem's files. Also records which protections the
    /// sandbox gives.
    pub(super) fn create_executor(
        &mut self,
        machine: &Arc<Machine>,
        secrets: &[PathBuf],
        log: &dyn Log,
    ) -> Result<Arc<Executor>> {
        // Only an interactive problem has a referee, which talks with the student's program.
        let referee = self.definition().referee();
        let policy = SandboxPolicy {
            sandbox: self.settings().sandbox.unwrap_or_default(),
            secrets: [secrets, &self.assigned.teacher_paths()].concat(),
            allows_tcp: referee.is_some_and(|referee| referee.uses_network()),
        };

        let languages = self.setup().languages.clone();
        let executor = confined_executor(machine, languages, policy, log)?;
        self.confinement = executor.confinement().clone();
        Ok(executor)
    }

    pub(super) fn terms(&self) -> ProblemTerms {
        let canonical_set_folder = self
            .set_folder()
            .and_then(|folder| folder.canonicalize().ok());
        ProblemTerms {
            label: self.label().clone(),
            points: self.assigned.points,
            title: self.title(),
            is_interactive: self.definition().referee().is_some(),
            cases: self
                .suite
                .cases()
                .map(|case| self.describe_case(case))
                .collect(),
            cases_folder_hash: canonical_set_folder.as_deref().map(files::hash_of_path),
            // The basis is everything that can change a verdict: the cases and the conditions.
            basis: Basis {
                cases_hash: self.suite.hash(),
                conditions: self.conditions(),
            },
            weighting: self.weighting.clone(),
            confinement: self.confinement.clone(),
        }
    }

    fn describe_case(&self, case: &Case) -> CaseInfo {
        let proof = match self.settings().solution {
            Some(_) => TestProof::PassedBySolution,
            None => TestProof::Untried,
        };
        CaseInfo {
            test: self.definition().has_unit_tests().then_some(proof),
            ..CaseInfo::from_case(case)
        }
    }

    /// Everything besides the cases that can change a program's verdicts.
    fn conditions(&self) -> Conditions {
        let problem = self.definition();
        let recipe_key = Key::new("recipe", &(self.recipe(), &self.assigned.rules));
        let is_same_time_for_every_language = !problem.limits.gives_slow_languages_more_time;
        Conditions {
            time_limit: problem.limits.seconds(),
            memory_limit: problem.limits.memory_mib,
            compare: self.describe_judging(),
            pays_right_lines: problem.pays_right_lines,
            has_same_time_for_all_languages: is_same_time_for_every_language,
            output_limit: problem.limits.output_mib,
            exit_code: problem.exit_code,
            run_all: self.settings().run_all,
            // This setting lets a program be graded on any edition (variant) of the problem.
            any_edition: self.settings().any_edition,
            coursework_hash: self.coursework_hash(),
            recipe_hash: Some(recipe_key.into()),
            judge_hash: self.judge_hash(),
            languages_hash: self.languages_hash(),
        }
    }

    /// How the cases are judged. The first case stands for them all, but for those whose table
    /// under `[cases]` names another comparison.
    fn describe_judging(&self) -> String {
        let mut description = self.suite.judged_cases[0].judging.describe();
        if !self.settings().cases.has_comparisons() {
            return description;
        }
        let mut names_by_way: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for JudgedCase { case, judging, .. } in &self.suite.judged_cases {
            names_by_way
                .entry(judging.describe())
                .or_default()
                .push(&case.name);
        }
        names_by_way.remove(&description);
        for (way, names_judged_so) in names_by_way {
            description += &format!("; {way} for {}", names_judged_so.join(", "));
        }
        description
    }

    /// A hash of the program that judges, if the problem has one. That program is either a checker
    /// of outputs or the referee of an interactive problem.
    fn judge_hash(&self) -> Option<String> {
        match &self.definition().judging {
            Judging::Compare(_) => None,
            // `key` fails if the judging program cannot be read. That error is ignored here. It
            // comes up again in judging, and gives every student a judge error.
            judging => judging.key().ok().map(String::from),
        }
    }

    /// A hash of the languages' commands, if the settings change any of them.
    fn languages_hash(&self) -> Option<String> {
        let key = self.setup().languages.key();
        if key == Languages::default().key() {
            return None;
        }
        Some(key.into())
    }

    /// The hash that older releases stored in place of `recipe_hash`. It covers the teacher's
    /// rules, and the fields that a recipe had in those releases. Returns `None` if there are no
    /// rules and none of those fields is set.
    ///
    /// A regrade compares this hash with the stored one, so what goes into it must never change.
    fn coursework_hash(&self) -> Option<String> {
        let recipe = self.recipe();
        let rules = &self.assigned.rules;
        let io_files = &recipe.streams;
        // A driver is a main program of the teacher's, which calls the student's functions.
        let teacher_files = recipe.provided_files.iter().chain(&recipe.drivers);
        let file_hashes: Vec<String> = teacher_files.map(NamedFile::content_hash).collect();
        // A project is a submission with its own commands for building and running.
        let commands = recipe
            .project
            .as_ref()
            .map(|project| (&project.build, &project.run));

        let cases_call_functions = recipe.inputs_are_calls;
        let is_nothing_set = file_hashes.is_empty()
            && !cases_call_functions
            && commands.is_none()
            && rules.is_empty()
            && io_files.input_file.is_none()
            && io_files.output_file.is_none();
        if is_nothing_set {
            return None;
        }
        let hashed_fields = (file_hashes, cases_call_functions, commands, io_files, rules);
        Some(Key::new("coursework", &hashed_fields).into())
    }
}

/// Warns of the problem's known shortcomings, and of settings that do nothing.
fn warn_about_setup(problem: &Problem, settings: &Settings, log: &dyn Log) {
    for caveat in &problem.caveats {
        log.warn(caveat);
    }
    if let Some(validator) = &problem.validator {
        for caveat in validator.caveats() {
            log.warn(&caveat);
        }
    }
    for key in settings.keys_without_effect(problem) {
        let origin = settings.describe_origin(key);
        log.warn(&format!("{origin}: `{key}` has no effect on this problem"));
    }
}

/// Warns of a table under `[cases]` that does not count for what the teacher would expect.
fn warn_about_tables(settings: &Settings, case_names: &[&str], parts: &[Part], log: &dyn Log) {
    let weights = settings.cases.weights();
    for (index, &name) in case_names.iter().enumerate() {
        let part = parts.iter().find(|part| part.case_indices.contains(&index));
        match (part, settings.cases.place_of(name)) {
            (None, Some(place)) => log.warn(&format!(
                "{place}: `{name}` earns nothing under the package's scoring; give the cases weights or groups"
            )),
            (Some(group), _) if group.name != name && weights.contains_key(name) => log.warn(&format!(
                "{}: the `weight` of `{name}` has no effect, since that case is in the group `{}`",
                settings.describe_origin("cases"),
                group.name
            )),
            _ => {}
        }
    }
}
