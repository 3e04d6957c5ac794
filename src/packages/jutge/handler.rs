//! Reads `handler.yml`, which says how a problem from Jutge.org is judged.
//!
//! A key is ignored only if it has no effect on verdicts. If any other key cannot be applied, the
//! problem is refused with an error that names the key. The defaults are those of Jutge.org.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use crate::compare::JutgeRule;
use crate::files;
use crate::packages::unsupported::unsupported;
use crate::packages::yaml::as_number;
use crate::verdict::Verdict;

/// These keys are ignored, since they have no effect on verdicts.
const IGNORED_KEYS: &[&str] = &[
    "func_name",
    "invisible_main",
    // This key lists the Python libraries that Jutge.org installs for the problem. Fleetgrade does
    // not need the list, since it notices by itself when a program imports a library that this
    // machine lacks.
    "pylibs",
    "continue_on_ee",
    "visibility",
    "del_files",
];
const SUPPORTED_SOURCE_MODIFIERS: &[&str] = &["none", "no_main", "structs"];

const DEFAULT_TIME_FACTOR: f64 = 2.0;
const DEFAULT_TIME_CONSTANT: f64 = 0.1;
const VALID_TIME_VALUES: Range<f64> = 0.0..1e6;
// `time_factor` and `time_constant` each have a value for fast, medium and slow languages. If
// `handler.yml` gives only the first values, these ratios give the others.
const MEDIUM_TO_FAST_RATIO: f64 = 5.0;
const SLOW_TO_MEDIUM_RATIO: f64 = 2.0;

const DEFAULT_CHECKER_SECONDS: f64 = 5.0;
const MIN_CHECKER_SECONDS: f64 = 1.0;
const MAX_CHECKER_SECONDS: f64 = 1e6;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Handler {
    /// The kind of problem. Only `std` is supported.
    handler: Option<String>,
    /// The language of the teacher's main solution.
    solution: Option<String>,
    /// With any value but `none`, students write only functions, and the teacher's main program is
    /// added to their code.
    source_modifier: Option<String>,
    /// The name of one compiler, or a list of names.
    pub compilers: Value,
    /// The time limit is `time_factor * solution_time + time_constant`.
    time_factor: Value,
    time_constant: Value,

    /// The name of the checker, which compares an output with the answer.
    checker: Option<String>,
    /// Whether an output that differs only in its spacing gets a verdict of its own.
    presentation_error: Value,

    // The checkers `elastic` and `elastic2` allow the items of an output to come in any order.
    // `elastic` reads one list, whose items are divided by `separator`. `elastic2` reads a list of
    // lists with two separators, and each inner list stands between `starting` and `ending`.
    separator: Option<String>,
    separator1: Option<String>,
    separator2: Option<String>,
    starting: String,
    ending: String,

    // These keys are for the checker `epsilon`, which compares numbers with a tolerance.
    epsilon: Value,
    /// Whether the tolerance is relative to the size of the number.
    relative: Value,

    // These keys are for the checker `external`, which is a program of the teacher's.
    external_program: Option<String>,
    external_timeout: Option<f64>,

    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

pub enum Checker {
    /// One of Jutge.org's standard comparisons, which fleetgrade has built in.
    Rule(JutgeRule),
    /// The file name of the teacher's own checker.
    Program(String),
}

/// A value for each of Jutge.org's classes of language. C++ is fast, Java is medium, and Python is
/// slow.
#[derive(Clone, Copy)]
pub struct BySpeed {
    pub fast: f64,
    pub medium: f64,
    pub slow: f64,
}

impl Handler {
    /// Reads the file, and refuses it if it asks for something that fleetgrade cannot do.
    pub fn read(path: &Path) -> Result<Self> {
        let handler: Self = files::read_yaml(path)?;
        match handler.first_unsupported_feature() {
            Some(feature) => Err(unsupported(path, &feature)),
            None => Ok(handler),
        }
    }

    fn first_unsupported_feature(&self) -> Option<String> {
        if let Some(kind) = &self.handler
            && kind != "std"
        {
            return Some(format!("`handler: {kind}`"));
        }
        if let Some(modifier) = &self.source_modifier
            && !SUPPORTED_SOURCE_MODIFIERS.contains(&modifier.as_str())
        {
            return Some(format!("`source_modifier: {modifier}`"));
        }

        // A compiler whose name starts with `Run`, such as `RunHaskell`, runs each input as code.
        // `compilers` is one name or a list. In its JSON text, every name follows a double quote.
        let compilers_json = self.compilers.to_string();
        let runs_input_as_code = compilers_json.contains("\"Run");
        // Python is the only language in which fleetgrade can do that.
        if runs_input_as_code && !self.runs_input_as_python() {
            return Some(format!("`compilers: {compilers_json}`"));
        }

        let mut keys = self.other_keys.keys();
        let unknown_key = keys.find(|key| !IGNORED_KEYS.contains(&key.as_str()))?;
        Some(format!("the key `{unknown_key}`"))
    }

    pub fn solution_language(&self) -> &str {
        self.solution.as_deref().unwrap_or("C++")
    }

    /// Whether students write only functions, which the teacher's main program calls.
    pub fn needs_teachers_main(&self) -> bool {
        self.source_modifier
            .as_ref()
            .is_some_and(|modifier| modifier != "none")
    }

    /// Whether each case's input is Python code, which runs after the student's code.
    pub fn runs_input_as_python(&self) -> bool {
        self.compilers == "RunPython"
    }

    pub fn time_factors(&self) -> BySpeed {
        BySpeed::parse(&self.time_factor).unwrap_or(BySpeed::same_for_all(DEFAULT_TIME_FACTOR))
    }

    pub fn time_constants(&self) -> BySpeed {
        BySpeed::parse(&self.time_constant).unwrap_or(BySpeed::same_for_all(DEFAULT_TIME_CONSTANT))
    }

    /// How long the teacher's own checker may run.
    pub fn time_for_checker(&self) -> Duration {
        let stated_seconds = self.external_timeout.filter(|number| !number.is_nan());
        let seconds = stated_seconds.unwrap_or(DEFAULT_CHECKER_SECONDS);
        Duration::from_secs_f64(seconds.clamp(MIN_CHECKER_SECONDS, MAX_CHECKER_SECONDS))
    }

    /// The checker that the file asks for. `path` is the file's path, for messages.
    pub fn checker(&self, path: &Path) -> Result<Checker> {
        let spacing_verdict = self.verdict_for_wrong_spacing();
        let rule = match self.checker.as_deref().unwrap_or("std") {
            "std" => JutgeRule::Standard { spacing_verdict },
            // This checker is like `std`, but wrong spacing gets the verdict `Ac` (accepted).
            "loosy" => JutgeRule::Standard {
                spacing_verdict: Verdict::Ac,
            },
            "elastic" | "elastic1" => JutgeRule::Elastic {
                separator: required_text(self.separator.as_deref(), "separator", path)?,
                spacing_verdict,
            },
            "elastic2" => JutgeRule::DoublyElastic {
                separators: [
                    required_text(self.separator1.as_deref(), "separator1", path)?,
                    required_text(self.separator2.as_deref(), "separator2", path)?,
                ],
                brackets: [self.starting.clone(), self.ending.clone()],
                spacing_verdict,
            },
            "epsilon" => JutgeRule::Epsilon {
                epsilon: as_number(&self.epsilon).ok_or_else(|| missing_key("epsilon", path))?,
                relative: is_switched_on(&self.relative),
            },
            "external" => {
                let program = self.external_program.as_deref();
                let file_name = required_text(program, "external_program", path)?;
                return Ok(Checker::Program(file_name));
            }
            unknown => return Err(unsupported(path, &format!("the checker `{unknown}`"))),
        };
        Ok(Checker::Rule(rule))
    }

    /// Returns a presentation error by default, and a wrong answer if `presentation_error` is
    /// switched off.
    fn verdict_for_wrong_spacing(&self) -> Verdict {
        if self.presentation_error.is_null() || is_switched_on(&self.presentation_error) {
            Verdict::Pe
        } else {
            Verdict::Wa
        }
    }
}

impl BySpeed {
    fn same_for_all(value: f64) -> Self {
        Self {
            fast: value,
            medium: value,
            slow: value,
        }
    }

    /// Reads a single number such as `2`, or a list such as `[2, 10, 20]`.
    fn parse(value: &Value) -> Option<Self> {
        // Indexing gives null, and so no number, if the value is not a list or is too short.
        let fast = as_number(value).or_else(|| as_number(&value[0]))?;
        if !VALID_TIME_VALUES.contains(&fast) {
            return None;
        }
        let medium = as_number(&value[1]).unwrap_or(MEDIUM_TO_FAST_RATIO * fast);
        let slow = as_number(&value[2]).unwrap_or(SLOW_TO_MEDIUM_RATIO * medium);
        Some(Self { fast, medium, slow })
    }
}

/// Whether a yes-or-no key is set to yes, which may be written as `true` or as `1`.
fn is_switched_on(value: &Value) -> bool {
    value.as_bool() == Some(true) || value.as_i64() == Some(1)
}

/// Returns the text under a key that the checker needs, and refuses a missing or empty text.
fn required_text(value: Option<&str>, key: &str, path: &Path) -> Result<String> {
    match value {
        Some(text) if !text.is_empty() => Ok(text.to_owned()),
        _ => Err(missing_key(key, path)),
    }
}

fn missing_key(key: &str, path: &Path) -> anyhow::Error {
    anyhow!("{}: this checker needs `{key}`", path.display())
}
