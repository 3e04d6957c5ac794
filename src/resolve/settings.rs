//! The keys of `fleetgrade.toml`. A flag of the same name sets the same key.
//!
//! Settings come from the flags and from one or more files, which are then merged.
//! `docs/settings.md` describes each key for teachers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::case_tables::CaseTables;
use super::values::{
    self, CompareMode, Credit, Fraction, MaxScore, Mebibytes, Minutes, Names, Percent, Points,
    Seconds,
};
use crate::builtin::Transport;
use crate::compare::Pattern;
use crate::files;
use crate::languages::{LanguageSettings, Words};
use crate::marks::LateTerms;
use crate::moment::{Moment, Zone};
use crate::problem::{ExitCode, Judging, Problem};
use crate::sandbox::SandboxMode;
use crate::tools::Convention;

/// The settings of one file, or of several files and the flags once they are merged.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The version of the file's format, which `layers.rs` checks. The field is never read, but
    /// without it serde would refuse `format` as an unknown key.
    #[serde(rename = "format")]
    pub(super) _format: Option<u32>,
    /// A built-in problem or another folder, which these settings build on.
    pub problem: Option<String>,

    // How programs are run and judged.
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mebibytes>,
    pub output_limit: Option<Mebibytes>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub compare: Option<CompareMode>,
    pub tolerance: Option<Fraction>,
    /// Picks out the parts of an output that are compared.
    pub extract: Option<Pattern>,
    /// Whether a case's `.err` file is compared with the program's standard error.
    pub compare_stderr: bool,
    /// Whether the answers are pasted from a terminal, and so hold the typed lines.
    pub echo: bool,
    /// The exit code that counts as a normal end of a program, or "any".
    pub exit_code: Option<ExitCode>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub sandbox: Option<SandboxMode>,
    /// How a program that plays a game talks to the referee.
    #[serde(deserialize_with = "values::in_any_case")]
    pub transport: Option<Transport>,
    /// Whether every case is run, even after the smallest ones time out.
    pub run_all: bool,
    /// A problem's statement may exist in several versions, called editions. This says whether a
    /// program is accepted if it follows another edition than the assigned one.
    pub any_edition: bool,
    /// Turns off the search for a smallest failing input.
    pub no_shrink: bool,
    /// Turns off the search for the lines at which a program goes wrong.
    pub no_findings: bool,
    /// Whether the students' feedback is allowed to quote hidden cases.
    pub reveal: bool,

    // How marks are given.
    pub max_score: Option<MaxScore>,
    /// The points that a marker gives by hand, by the name of each part.
    pub rubric: BTreeMap<String, Points>,
    /// The `max-score` of the file that has the rubric. It is filled in when settings are merged.
    #[serde(skip)]
    pub max_score_beside_rubric: Option<MaxScore>,
    /// The share that a case earns for a presentation error (PE), which is an output that is right
    /// but for spacing or letter case.
    pub pe_credit: Option<Fraction>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub credit: Option<Credit>,
    /// What a late submission loses once.
    pub late_penalty: Option<Percent>,
    /// What a late submission loses for each day.
    pub late_per_day: Option<Percent>,
    pub due: Option<Moment>,
    pub zone: Option<Zone>,
    pub grace: Option<Minutes>,
    /// The weights of cases, by a pattern for the cases' names such as `large-*`.
    pub weights: BTreeMap<String, Points>,
    pub groups: Vec<GroupSettings>,
    /// For a game, the percentage of the mark that beating each opponent is worth.
    pub wins: BTreeMap<String, Percent>,

    /// The cases that are written in the settings, and what is said of any case.
    pub cases: CaseTables,

    /// The file to grade, by student id, for a student who handed in several programs.
    pub entries: BTreeMap<String, String>,
    pub languages: BTreeMap<String, LanguageSettings>,

    // What is handed in, and how it is built and run.
    /// Patterns for the names of the files that students hand in.
    pub submit: Names,
    /// The teacher's files, which are put beside each student's.
    pub provide: Names,
    /// The teacher's source files that hold `main`, and call the student's functions.
    pub driver: Names,
    /// Whether the driver and the student's source are joined into one file.
    pub join_driver: bool,
    /// Whether each case's input is code that calls the student's functions.
    pub calls: bool,
    /// The teacher's files and folders of unit tests.
    pub tests: Names,
    /// Whether the unit tests that their files disable are cases too.
    pub run_disabled_tests: bool,
    /// A command that runs the unit tests of any framework.
    pub test_command: Option<Words>,
    /// The report that the command writes.
    pub test_report: Option<String>,
    /// The command that builds a program.
    pub build: Option<Words>,
    /// The command that runs a program.
    pub run: Option<Words>,
    /// The file from which a program reads its input.
    pub input_file: Option<String>,
    /// The file to which a program writes its answer.
    pub output_file: Option<String>,
    pub rules: Vec<RuleSettings>,
    /// The problems of a lab, which is an assignment of several problems.
    pub problems: Vec<ProblemSettings>,

    // The parts of a problem that the teacher wrote.
    pub name: Option<String>,
    pub statement: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    /// A description of the input, from which inputs are generated and validated.
    pub input: Option<String>,
    /// A description of the command-line arguments, on one line. `input` may use its names.
    pub arguments: Option<String>,
    /// A folder of cases that are added to every generated set.
    pub extra_cases: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    /// How the checker is called, and how it reports its verdict.
    #[serde(deserialize_with = "values::in_any_case")]
    pub checker_convention: Option<Convention>,
    /// A folder of wrong programs, which the cases should catch.
    pub wrong_solutions: Option<PathBuf>,

    /// All the keys as raw TOML. It is filled in when settings are merged.
    #[serde(skip)]
    pub table: toml::Table,
    /// The file that gave each key, or `None` for a flag.
    #[serde(skip)]
    pub origins: BTreeMap<String, Option<PathBuf>>,
    /// For each flag that takes the place of another value, the file that has that value.
    #[serde(skip)]
    pub files_hidden_by_flags: BTreeMap<String, PathBuf>,
}

/// One entry under `[[groups]]`: cases that earn their points only if all of them pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    pub name: String,
    pub cases: Vec<String>,
    pub points: Points,
}

/// One entry under `[[rules]]`: what a student's source must or must not use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleSettings {
    pub forbid: Names,
    pub require: Names,
    pub penalty: Option<Percent>,
    pub message: String,
}

/// One entry under `[[problems]]`.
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
    /// Whether the cases are unit tests.
    pub fn has_tests(&self) -> bool {
        !self.tests.as_slice().is_empty() || self.test_command.is_some()
    }

    pub fn test_paths(&self) -> Vec<PathBuf> {
        let names = self.tests.as_slice().iter();
        names
            .map(|name| self.resolve_path("tests", Path::new(name)))
            .collect()
    }

    /// Whether the settings name a solution, a checker, a validator, a generator or unit tests.
    pub fn names_teacher_programs(&self) -> bool {
        self.solution.is_some()
            || self.has_tests()
            || self.checker.is_some()
            || self.validator.is_some()
            || self.has_generator()
    }

    /// Whether inputs can be generated, either by a generator program or from the descriptions
    /// under the keys `input` and `arguments`.
    pub fn has_generator(&self) -> bool {
        self.generator.is_some() || self.input.is_some() || self.arguments.is_some()
    }

    pub fn late_terms(&self) -> LateTerms {
        LateTerms {
            due: self.due,
            penalty: self.late_penalty.map(Percent::value),
            per_day: self.late_per_day.map(Percent::value),
            zone: self.zone,
            grace_minutes: self.grace.map(Minutes::value),
        }
    }

    /// Whether any file or flag sets the key.
    pub fn is_given(&self, key: &str) -> bool {
        self.origins.contains_key(key)
    }

    pub fn is_from_flags(&self, key: &str) -> bool {
        self.is_given(key) && self.file_that_sets(key).is_none()
    }

    /// The settings file that gave a key. Returns `None` if a flag gave it, or if nothing did.
    pub fn file_that_sets(&self, key: &str) -> Option<&Path> {
        self.origins.get(key)?.as_deref()
    }

    /// The settings files that gave any key. A file is listed once for each of its keys.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.origins.values().flatten()
    }

    /// Says where a key was given, for a message.
    pub fn describe_origin(&self, key: &str) -> String {
        match self.file_that_sets(key) {
            Some(file) => file.display().to_string(),
            None => "the command line".to_owned(),
        }
    }

    /// Resolves a relative path against the settings file that gave `key`. For example, `solution =
    /// "a.c"` in `week1/fleetgrade.toml` means `week1/a.c`.
    pub fn resolve_path(&self, key: &str, path: &Path) -> PathBuf {
        match self.file_that_sets(key) {
            Some(file) => files::folder_of(file).join(path),
            None => path.to_owned(),
        }
    }

    pub fn statement_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("statement", self.statement.as_ref()?))
    }

    pub fn solution_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("solution", self.solution.as_ref()?))
    }

    pub fn extra_cases_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("extra-cases", self.extra_cases.as_ref()?))
    }

    pub fn generator_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("generator", self.generator.as_ref()?))
    }

    pub fn validator_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("validator", self.validator.as_ref()?))
    }

    pub fn checker_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("checker", self.checker.as_ref()?))
    }

    pub fn wrong_solutions_path(&self) -> Option<PathBuf> {
        Some(self.resolve_path("wrong-solutions", self.wrong_solutions.as_ref()?))
    }

    /// The keys that are given, but do nothing for this problem.
    pub fn keys_without_effect(&self, problem: &Problem) -> Vec<&'static str> {
        let has_opponents = problem
            .referee()
            .is_some_and(|referee| !referee.opponents().is_empty());

        let mut keys = Vec::new();
        if self.transport.is_some() && !has_opponents {
            keys.push("transport");
        }
        let has_editions = problem.editions.is_some();
        if self.any_edition && !has_editions {
            keys.push("any-edition");
        }
        if self.checker_convention.is_some() && self.checker.is_none() {
            keys.push("checker-convention");
        }
        if self.run_disabled_tests && (!self.has_tests() || self.test_command.is_some()) {
            keys.push("run-disabled-tests");
        }
        if self.extra_cases.is_some() && problem.generator.is_none() {
            keys.push("extra-cases");
        }
        if problem.pays_right_lines && !matches!(problem.judging, Judging::Compare(_)) {
            keys.push("credit");
        }
        // A built-in problem keeps its own name. So if the two names differ, the key was ignored.
        if self.name.is_some() && self.name != problem.name {
            keys.push("name");
        }
        keys
    }
}
