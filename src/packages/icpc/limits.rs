//! Reads the `limits` in an ICPC package's `problem.yaml`. The defaults come from the package
//! format's specification. The oldest version of that format is called legacy.
//!
//! A package that states no time limit gets a limit from its solutions: the time of the slowest
//! accepted solution is multiplied by a factor.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::files;
use crate::problem::{ProblemLimits, TimeLimit};

/// These keys are ignored, since they have no effect on verdicts. `time_safety_margin` only warns a
/// problem's author about a slow solution. `validation_passes` is for multi-pass problems, which
/// fleetgrade refuses anyway.
const IGNORED_KEYS: &[&str] = &["time_safety_margin", "validation_passes"];
/// fleetgrade uses its own limits in place of these, and tells the teacher so.
const UNAPPLIED_KEYS: &[&str] = &[
    "compilation_time",
    "compilation_memory",
    "validation_memory",
    "validation_output",
];

/// Every limit and factor must lie in this range, whatever its unit.
const VALID_LIMITS: Range<f64> = 0.001..1e6;
const DEFAULT_TIME_FACTOR: f64 = 2.0;
const DEFAULT_LEGACY_TIME_FACTOR: f64 = 5.0;
const DEFAULT_TIME_RESOLUTION: f64 = 1.0;
const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_OUTPUT_MIB: f64 = 8.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;

/// Times are in seconds, `memory` and `output` are in MiB, and `code` is in KiB.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    time_limit: Option<f64>,
    /// A time limit that is derived from the solutions is rounded up to a multiple of this.
    time_resolution: Option<f64>,
    /// The legacy format's factor from the slowest accepted solution to the time limit.
    time_multiplier: Option<f64>,
    /// The newer formats keep that factor in this table, as `ac_to_time_limit`.
    time_multipliers: BTreeMap<String, f64>,
    memory: Option<f64>,
    output: Option<f64>,
    /// The greatest size of a submission's source code.
    code: Option<f64>,
    validation_time: Option<f64>,
    /// The keys that have no field above.
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

impl Limits {
    pub fn first_unknown_key(&self) -> Option<&str> {
        let mut keys = self.other_keys.keys().map(String::as_str);
        keys.find(|key| !IGNORED_KEYS.contains(key) && !UNAPPLIED_KEYS.contains(key))
    }

    pub fn unapplied_keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.other_keys.keys().map(String::as_str);
        keys.filter(|key| UNAPPLIED_KEYS.contains(key))
    }

    /// How long the program that judges an output may run.
    pub fn time_for_validator(&self) -> Duration {
        Duration::from_secs_f64(self.validation_time.unwrap_or(DEFAULT_VALIDATION_SECONDS))
    }

    /// Checks the limits, and fills in the defaults. `yaml_path` is the path of `problem.yaml`.
    pub fn to_problem_limits(&self, yaml_path: &Path, is_legacy: bool) -> Result<ProblemLimits> {
        let stated_seconds = self.stated_time_limit(yaml_path);
        let factor = self.time_factor(is_legacy);
        let step = self.time_resolution.unwrap_or(DEFAULT_TIME_RESOLUTION);

        let all_limits = [
            stated_seconds,
            Some(factor),
            Some(step),
            self.memory,
            self.output,
            self.code,
            self.validation_time,
        ];
        // `flatten` skips the limits that are `None`.
        let given_limits = all_limits.iter().flatten();
        for limit in given_limits {
            ensure!(
                VALID_LIMITS.contains(limit),
                "{}: every limit must be a positive number under a million",
                yaml_path.display()
            );
        }

        let time = match stated_seconds {
            Some(seconds) => TimeLimit::Seconds(seconds),
            None => TimeLimit::FromSolutions {
                factor,
                // The package format adds no extra seconds to the multiplied time.
                margin: 0.0,
                step,
            },
        };
        Ok(ProblemLimits {
            time,
            // In a contest, a slow language gets no extra time.
            gives_slow_languages_more_time: false,
            memory_mib: self.memory.unwrap_or(DEFAULT_MEMORY_MIB),
            output_mib: Some(self.output.unwrap_or(DEFAULT_OUTPUT_MIB)),
            code_kib: self.code,
        })
    }

    /// The time limit in `problem.yaml`. The contest system DOMjudge keeps the limit in one of two
    /// other files, so those are tried next.
    fn stated_time_limit(&self, yaml_path: &Path) -> Option<f64> {
        self.time_limit
            .or_else(|| read_first_line_as_number(&yaml_path.with_file_name(".timelimit")))
            .or_else(|| read_ini_time_limit(&yaml_path.with_file_name("domjudge-problem.ini")))
    }

    fn time_factor(&self, is_legacy: bool) -> f64 {
        let newer_factor = self.time_multipliers.get("ac_to_time_limit").copied();
        match self.time_multiplier.or(newer_factor) {
            Some(factor) => factor,
            None if is_legacy => DEFAULT_LEGACY_TIME_FACTOR,
            None => DEFAULT_TIME_FACTOR,
        }
    }
}

fn read_first_line_as_number(path: &Path) -> Option<f64> {
    let document = files::read_document(path).ok()?;
    parse_value(document.lines().next()?.trim())
}

/// Reads the number from a line such as `timelimit = '2'`.
fn read_ini_time_limit(path: &Path) -> Option<f64> {
    let document = files::read_document(path).ok()?;
    let after_key = document
        .lines()
        .find_map(|line| line.trim().strip_prefix("timelimit"))?;
    parse_value(after_key)
}

/// Parses a number, which may follow an equals sign and may stand in quotes.
fn parse_value(text: &str) -> Option<f64> {
    text.trim_matches([' ', '=', '\'', '"']).parse().ok()
}
