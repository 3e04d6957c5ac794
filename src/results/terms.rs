//! The terms of a grading, as its results record them.

use serde::{Deserialize, Serialize};

use crate::marks::Scheme;
use crate::problem::ExitCode;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub scheme: Scheme,
    /// Whether a roster gave rows to those who handed in nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roster: bool,
}

/// The terms that only running the programs again can change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    pub time_limit: f64,
    pub memory_limit: f64,
    pub compare: String,
    /// Whether the time limit was the same for every language.
    #[serde(skip_serializing_if = "is_default")]
    pub flat_time: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub output_limit: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: ExitCode,
    #[serde(skip_serializing_if = "is_default")]
    pub run_all: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub any_edition: bool,
    /// Of the rules, the driver and the like; or of the conditions of a lab's problems.
    #[serde(skip_serializing_if = "is_default")]
    pub coursework_hash: Option<String>,
    /// Of the checker or the referee.
    #[serde(skip_serializing_if = "is_default")]
    pub judge_hash: Option<String>,
    /// Of the languages' commands, if the settings change any.
    #[serde(skip_serializing_if = "is_default")]
    pub languages_hash: Option<String>,
}

/// What a row that was kept from an earlier grading was run on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RanUnder {
    pub cases_hash: String,
    #[serde(flatten)]
    pub conditions: Conditions,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
