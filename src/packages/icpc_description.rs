//! A package's `problem.yaml`. Each key is honoured, changes no verdict, or is named to the teacher.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::unsupported::unsupported;
use super::yaml::words;
use crate::files;
use crate::problem::{ProblemLimits, TimeLimit};

#[rustfmt::skip]
const DESCRIPTIVE_KEYS: &[&str] = &[
    "uuid", "author", "credits", "source", "source_url", "license", "rights_owner", "keywords", "version",
    "embargo_until", "allow_file_writing",
];
/// These only tell a problem's author that a solution is too near the limit, or count the passes that we refuse.
const IDLE_LIMITS: &[&str] = &["time_safety_margin", "validation_passes"];
const UNAPPLIED_LIMITS: &[&str] = &[
    "compilation_time",
    "compilation_memory",
    "validation_memory",
    "validation_output",
];
const KINDS: &[&str] = &[
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Description {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    pub name: Value,
    validation: Value,
    pub validator_flags: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    languages: Value,
    pub constants: BTreeMap<String, Value>,
    pub limits: Limits,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: BTreeMap<String, f64>,
    memory: Option<f64>,
    output: Option<f64>,
    code: Option<f64>,
    pub validation_time: Option<f64>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl Description {
    pub fn read(path: &Path) -> Result<Self> {
        let own: Self = files::read_yaml(path)?;
        let versions = [
            "legacy",
            "legacy-icpc",
            "2023-07",
            "2023-07-draft",
            "2025-09",
        ];
        let is_unknown_limit = |key: &&String| {
            !IDLE_LIMITS.contains(&key.as_str()) && !UNAPPLIED_LIMITS.contains(&key.as_str())
        };
        let lacking = [
            own.problem_format_version
                .as_ref()
                .filter(|own| !versions.contains(&own.as_str()))
                .map(|own| format!("the format version `{own}`")),
            own.kinds()
                .iter()
                .find(|kind| !KINDS.contains(&kind.as_str()))
                .map(|kind| format!("`{kind}` problems")),
            own.rest
                .keys()
                .find(|key| !DESCRIPTIVE_KEYS.contains(&key.as_str()))
                .map(|key| format!("the key `{key}`")),
            own.limits
                .rest
                .keys()
                .find(is_unknown_limit)
                .map(|key| format!("the limit `{key}`")),
            (own.grading["objective"] == "min").then(|| "`objective: min`".to_owned()),
        ];
        lacking
            .into_iter()
            .flatten()
            .next()
            .map_or(Ok(own), |feature| Err(unsupported(path, &feature)))
    }

    fn kinds(&self) -> Vec<String> {
        [words(&self.kind), words(&self.validation)].concat()
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds().iter().any(|own| own == kind)
    }

    pub fn is_legacy(&self) -> bool {
        self.problem_format_version
            .as_deref()
            .is_none_or(|own| own.starts_with("legacy"))
    }

    /// What it asks for that is not applied.
    pub fn caveats(&self) -> Vec<String> {
        let limits = self
            .limits
            .rest
            .keys()
            .filter(|key| UNAPPLIED_LIMITS.contains(&key.as_str()));
        let mut caveats: Vec<_> = limits
            .map(|key| format!("the package's `{key}` is not applied; fleetgrade's own limit is"))
            .collect();
        if words(&self.languages)
            .iter()
            .any(|language| language != "all")
        {
            caveats.push(
                "the package lists its `languages`, and a program in another is graded all the same"
                    .to_owned(),
            );
        }
        caveats
    }

    pub fn problem_limits(&self, path: &Path) -> Result<ProblemLimits> {
        let limits = &self.limits;
        let from_file = |name: &str, key: &str| -> Option<f64> {
            let document = files::read_document(&path.with_file_name(name)).ok()?;
            let value = document
                .lines()
                .find_map(|line| line.trim().strip_prefix(key))?;
            value.trim_matches([' ', '=', '\'', '"']).parse().ok()
        };
        let stated = limits
            .time_limit
            .or_else(|| from_file(".timelimit", ""))
            .or_else(|| from_file("domjudge-problem.ini", "timelimit"));
        let factor = limits
            .time_multiplier
            .or(limits.time_multipliers.get("ac_to_time_limit").copied());
        let factor = factor.unwrap_or(if self.is_legacy() { 5.0 } else { 2.0 });
        let step = limits.time_resolution.unwrap_or(1.0);
        let numbers = [
            stated,
            Some(factor),
            Some(step),
            limits.memory,
            limits.output,
            limits.code,
            limits.validation_time,
        ];
        ensure!(
            numbers
                .iter()
                .flatten()
                .all(|number| (0.001..1e6).contains(number)),
            "{}: every limit must be a positive number under a million",
            path.display()
        );
        Ok(ProblemLimits {
            time: stated.map_or(
                TimeLimit::FromSolutions {
                    factor,
                    margin: 0.0,
                    step,
                },
                TimeLimit::Seconds,
            ),
            is_multiplied: false,
            memory_mib: limits.memory.unwrap_or(2048.0),
            output_mib: Some(limits.output.unwrap_or(8.0)),
            code_kib: limits.code,
        })
    }
}
