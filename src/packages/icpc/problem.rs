//! Turns an ICPC problem package into a `Problem`.
//!
//! In the package format, an output validator is a program that judges an output, and an input
//! validator checks an input. A group is a folder of cases, which may have settings of its own. The
//! oldest version of the format is called legacy. A caveat is a warning for the teacher.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::groups::{Groups, ROOT_GROUP};
use super::package::IcpcPackage;
use super::scoring::{PackageScoring, uneven_total_warning};
use super::solutions::read_solutions;
use crate::compare::{Comparison, IcpcRule};
use crate::files;
use crate::languages::Header;
use crate::packages::yaml::words;
use crate::problem::{About, Judging, Problem, Scoring, Solver, Validator};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, Convention, Interactor, ScorePolicy, SolutionProgram, Tool, ToolOpener,
    ValidatorPrograms,
};

/// An input validator exits with this code to say that an input is valid.
const EXIT_CODE_FOR_VALID: i32 = 42;
/// Files with these extensions are not run, even in a folder of validators. They are notes, or
/// grammars for the tools Checktestdata and VIVA.
const EXTENSIONS_OF_NON_PROGRAMS: [&str; 3] = ["ctd", "viva", "md"];

impl IcpcPackage {
    /// Makes the problem. `blank_problem` has the folder's name, and default values for the rest.
    /// `recipe` says how a submission is built. `tools` opens the package's programs, which makes
    /// them ready to be built and run later.
    pub fn to_problem(
        &self,
        blank_problem: Problem,
        recipe: &Recipe,
        tools: &ToolOpener,
    ) -> Result<Problem> {
        // The description is the package's `problem.yaml`.
        let description = &self.description;
        let limits = description
            .limits
            .to_problem_limits(&self.description_path(), description.is_legacy())?;
        let output_validators = self.open_output_validators(tools)?;
        let groups = Groups::read(&self.folder.join("data"))?;
        let solutions_folder = self.source_folder.join("submissions");
        let declared_solutions = read_solutions(&solutions_folder, description.is_legacy())?;
        let accepted_solution = self.open_accepted_solution(recipe, tools);

        let mut caveats = description.caveats();
        let input_validator = self.open_input_validators(&groups, tools, &mut caveats);
        // Under the newer way of scoring, the teacher is warned if the groups' points do not add
        // up.
        if description.has_type("scoring") && !self.has_legacy_scoring(&groups) {
            caveats.extend(uneven_total_warning(&groups));
        }

        let about = self.read_title_and_statement(&blank_problem.about)?;
        let judging = self.judging_for(ROOT_GROUP, &groups, &output_validators)?;
        // A group, or even a single case, may have its own arguments for the output validator.
        let mut judging_by_name = BTreeMap::new();
        for name in groups.names() {
            let group_judging = self.judging_for(name, &groups, &output_validators)?;
            judging_by_name.insert(name.clone(), group_judging);
        }

        Ok(Problem {
            about,
            limits,
            judging,
            judging_by_name,
            arguments_by_name: groups.program_arguments(),
            solution: accepted_solution,
            validator: input_validator,
            declared_solutions,
            caveats,
            scoring: self.scoring(groups),
            ..blank_problem
        })
    }

    /// Opens the first accepted solution that can run on this machine. It gives the answers to new
    /// inputs. An interactive problem has no answers, so no solution is opened for it.
    fn open_accepted_solution(
        &self,
        recipe: &Recipe,
        tools: &ToolOpener,
    ) -> Option<Arc<dyn Solver>> {
        if self.description.has_type("interactive") {
            return None;
        }
        for path in self.entries_in(&["submissions/accepted"]) {
            if let Ok(tool) = tools.open_with_recipe("solution", &path, recipe) {
                return Some(Arc::new(SolutionProgram::new(tool)));
            }
        }
        None
    }

    fn open_output_validators(&self, tools: &ToolOpener) -> Result<Vec<Arc<Tool>>> {
        let mut validators = Vec::new();
        for path in self.output_validator_paths() {
            validators.push(tools.open("output validator", &path)?);
        }

        let needs_validator =
            self.description.has_type("custom") || self.description.has_type("interactive");
        ensure!(
            !needs_validator || !validators.is_empty(),
            "{} asks for an output validator, and the package has none",
            self.description_path().display()
        );
        Ok(validators)
    }

    fn output_validator_paths(&self) -> Vec<PathBuf> {
        // The legacy format only uses a package's validators under `validation: custom`.
        if self.description.is_legacy() && !self.description.has_type("custom") {
            return Vec::new();
        }
        // In the newer formats, all the files in the folder `output_validator` make up one program.
        let single_validator = self.source_folder.join("output_validator");
        if single_validator.is_dir() {
            return vec![single_validator];
        }
        self.programs_in(&["output_validators"])
    }

    /// Opens the input validators. They have no effect on marks, so a validator that cannot run on
    /// this machine is not an error, and only adds a caveat.
    fn open_input_validators(
        &self,
        groups: &Groups,
        tools: &ToolOpener,
        caveats: &mut Vec<String>,
    ) -> Option<Arc<dyn Validator>> {
        let mut validators = Vec::new();
        for path in self.programs_in(&["input_validators", "input_format_validators"]) {
            match tools.open("input validator", &path) {
                Ok(tool) => validators.push(tool),
                Err(_) => caveats.push(format!(
                    "the input validator {} cannot run here, so it checks no input",
                    files::name_of(&path)
                )),
            }
        }
        if validators.is_empty() {
            return None;
        }

        // A group may give the validators arguments, such as a smaller bound on `n`. fleetgrade
        // validates an input without knowing its group, so it cannot pass those arguments. Without
        // them a validator could reject a valid input. So an empty list of validators is used,
        // which accepts every input.
        if groups.has_input_validator_arguments() {
            validators.clear();
        }
        Some(Arc::new(ValidatorPrograms {
            tools: validators,
            accepting_exit_codes: &[EXIT_CODE_FOR_VALID],
            // A validator that turns out not to run on this machine is skipped.
            are_optional: true,
        }))
    }

    /// The files and folders in these subfolders that are programs, and not headers or notes.
    fn programs_in(&self, subfolders: &[&str]) -> Vec<PathBuf> {
        let mut paths = self.entries_in(subfolders);
        paths.retain(|path| {
            !Header::is_header_path(path) && !has_extension(path, &EXTENSIONS_OF_NON_PROGRAMS)
        });
        paths
    }

    /// How outputs are judged for the group or the case with this name.
    fn judging_for(
        &self,
        name: &str,
        groups: &Groups,
        output_validators: &[Arc<Tool>],
    ) -> Result<Judging> {
        let mut arguments = words(&self.description.validator_flags);
        arguments.extend(groups.output_validator_arguments(name));

        let Some(first_validator) = output_validators.first() else {
            // A package with no output validator uses the format's default validator, which
            // fleetgrade has built in.
            let rule = IcpcRule::from_flags(&arguments)
                .with_context(|| format!("in the package's flags for data/{name}"))?;
            return Ok(Judging::Compare(Comparison::Icpc(rule)));
        };

        let scores = self.scores_from_validator();
        if self.description.has_type("interactive") {
            return Ok(Judging::Play(Arc::new(Interactor {
                tool: first_validator.clone(),
                arguments,
                scores,
            })));
        }
        Ok(Judging::Check(Arc::new(CheckerProgram {
            tools: output_validators.to_vec(),
            // The package format comes from the online judge Kattis, and reports verdicts its way.
            convention: Convention::Kattis,
            arguments,
            scores,
            time_limit: self.description.limits.time_for_validator(),
        })))
    }

    /// Whether the output validator must, may or must not give each case a score.
    fn scores_from_validator(&self) -> ScorePolicy {
        // The legacy format says `validation: custom score`. The newer formats say `type: scoring`.
        let is_legacy = self.description.is_legacy();
        if is_legacy && self.description.has_type("score") {
            ScorePolicy::Required
        } else if !is_legacy && self.description.has_type("scoring") {
            ScorePolicy::Allowed
        } else {
            ScorePolicy::Forbidden
        }
    }

    fn has_legacy_scoring(&self, groups: &Groups) -> bool {
        self.description.is_legacy() || groups.has_legacy_scoring_keys()
    }

    /// Returns the rules by which the groups give points, or `None` for a problem that is simply
    /// passed or failed.
    fn scoring(&self, groups: Groups) -> Option<Arc<dyn Scoring>> {
        if !self.description.has_type("scoring") {
            return None;
        }
        Some(Arc::new(PackageScoring {
            is_legacy: self.has_legacy_scoring(&groups),
            // `score`, unlike `scoring`, is the legacy word of `validation: custom score`.
            validator_gives_scores: self.description.has_type("score"),
            groups,
        }))
    }

    fn read_title_and_statement(&self, defaults: &About) -> Result<About> {
        let mut about = defaults.clone();
        if let Some(title) = self.description.title() {
            about.title = title.to_owned();
        }

        let statement_path = self
            .entries_in(&["statement", "problem_statement"])
            .into_iter()
            .find(|path| has_extension(path, &["md", "tex"]));
        about.statement = match statement_path {
            Some(path) => files::read_document(&path)?,
            None => String::new(),
        };
        Ok(about)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let actual = path.extension().unwrap_or_default();
    extensions.iter().any(|&extension| actual == extension)
}
