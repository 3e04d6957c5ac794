//! The keys of `fleetgrade.toml`. A flag of the same name sets the same key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::values::{self, Fraction, MaxScore, Mebibytes, Mode, Names, Percent, Points, Seconds};
use crate::builtin::Transport;
use crate::compare::Pattern;
use crate::files;
use crate::languages::{LanguageSettings, Words};
use crate::marks::LateTerms;
use crate::moment::Moment;
use crate::problem::{ExitCode, Problem};
use crate::sandbox::Sandbox;
use crate::tools::Convention;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(rename = "format")]
    pub(super) _format: Option<u32>,
    pub problem: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mebibytes>,
    pub output_limit: Option<Mebibytes>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub compare: Option<Mode>,
    pub tolerance: Option<Fraction>,
    pub extract: Option<Pattern>,
    pub exit_code: Option<ExitCode>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub sandbox: Option<Sandbox>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub transport: Option<Transport>,
    pub run_all: bool,
    pub any_edition: bool,
    pub no_shrink: bool,
    pub no_findings: bool,
    pub reveal: bool,

    pub max_score: Option<MaxScore>,
    pub pe_credit: Option<Fraction>,
    pub late_penalty: Option<Percent>,
    pub late_per_day: Option<Percent>,
    pub due: Option<Moment>,
    /// The weight of the cases that each pattern names.
    pub weights: BTreeMap<String, Points>,
    pub groups: Vec<GroupSettings>,
    /// The part of the mark that wins against each opponent give.
    pub wins: BTreeMap<String, Percent>,

    /// Each student's entry file, where there are several programs.
    pub entries: BTreeMap<String, String>,
    pub languages: BTreeMap<String, LanguageSettings>,

    pub submit: Names,
    pub provide: Names,
    pub driver: Names,
    pub join_driver: bool,
    pub calls: bool,
    pub build: Option<Words>,
    pub run: Option<Words>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub rules: Vec<RuleSettings>,
    /// Those of a lab.
    pub problems: Vec<ProblemSettings>,

    pub name: Option<String>,
    pub statement: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    /// The description of the input.
    pub input: Option<String>,
    pub extra_cases: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub checker_convention: Option<Convention>,
    pub wrong_solutions: Option<PathBuf>,

    /// Every key as it was given.
    #[serde(skip)]
    pub table: toml::Table,
    /// The file that gave each key, or `None` for a flag.
    #[serde(skip)]
    pub origins: BTreeMap<String, Option<PathBuf>>,
}

/// Cases that pay only if all of them pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    pub name: String,
    pub cases: Vec<String>,
    pub points: Points,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleSettings {
    pub forbid: Names,
    pub require: Names,
    pub penalty: Option<Percent>,
    pub message: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemSettings {
    pub name: String,
    pub problem: Option<String>,
    #[serde(default)]
    pub submit: Names,
    pub points: Option<Points>,
}

impl Settings {
    /// Whether they name any of a problem's own programs.
    pub fn has_programs(&self) -> bool {
        [
            &self.solution,
            &self.checker,
            &self.validator,
            &self.generator,
        ]
        .iter()
        .any(|path| path.is_some())
            || self.input.is_some()
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some() || self.input.is_some()
    }

    pub fn late_terms(&self) -> LateTerms {
        late_terms(self.due, self.late_penalty, self.late_per_day)
    }

    pub fn is_from_flags(&self, key: &str) -> bool {
        self.origins.get(key).is_some_and(Option::is_none)
    }

    /// Where a key was given, as a message names it.
    pub fn origin(&self, key: &str) -> String {
        self.file_of(key)
            .map_or("the command line".to_owned(), |file| {
                file.display().to_string()
            })
    }

    /// The path that is a key's value, which starts from the folder of the key's own file.
    pub fn path(&self, key: &str, value: &Option<PathBuf>) -> Option<PathBuf> {
        Some(
            self.file_of(key)
                .map_or(Path::new(""), files::folder_of)
                .join(value.as_ref()?),
        )
    }

    /// The keys that are given and do nothing for this problem.
    pub fn without_effect(&self, problem: &Problem) -> Vec<&'static str> {
        let has_opponents = problem
            .referee()
            .is_some_and(|referee| !referee.opponents().is_empty());
        let keys = [
            ("transport", self.transport.is_some() && !has_opponents),
            (
                "any-edition",
                self.any_edition && problem.editions.is_none(),
            ),
            (
                "checker-convention",
                self.checker_convention.is_some() && self.checker.is_none(),
            ),
            (
                "extra-cases",
                self.extra_cases.is_some() && problem.generator.is_none(),
            ),
            ("name", self.name.is_some() && self.name != problem.name),
        ];
        keys.into_iter()
            .filter(|(_, is_idle)| *is_idle)
            .map(|(key, _)| key)
            .collect()
    }

    pub fn file_of(&self, key: &str) -> Option<&Path> {
        self.origins.get(key)?.as_deref()
    }
}

pub fn late_terms(
    due: Option<Moment>,
    penalty: Option<Percent>,
    per_day: Option<Percent>,
) -> LateTerms {
    LateTerms {
        due,
        penalty: penalty.map(|percent| percent.0),
        per_day: per_day.map(|percent| percent.0),
    }
}
