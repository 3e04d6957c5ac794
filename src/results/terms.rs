//! The terms of a grading: what was graded, and how it is marked.

use serde::{Deserialize, Serialize};

use super::case_info::CaseInfo;
use super::omission::is_default;
use crate::marks::{Scheme, Weighting};
use crate::problem::{ExitCode, ProblemLabel};
use crate::sandbox::Confinement;

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub title: Title,
    pub scheme: Scheme,
    /// Whether a roster gave rows to those who handed in nothing.
    pub has_roster: bool,
    /// Whether everybody's feedback may quote hidden cases.
    pub reveal: bool,
    /// The arguments that tell `diff` where the submissions and the cases were, and how they were judged.
    pub graded_from: Vec<String>,
    /// There is at least one.
    pub problems: Vec<ProblemTerms>,
}

/// What an assignment or a problem is called.
#[derive(Clone, Debug, Default)]
pub struct Title {
    /// `None` for cases of no known problem.
    pub name: Option<String>,
    /// A hash of the folder that the name comes from. It tells apart folders of one name.
    pub place: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ProblemTerms {
    pub label: ProblemLabel,
    /// What it is worth beside the other problems.
    pub points: f64,
    pub title: Title,
    /// Whether a game stands in for answers.
    pub is_interactive: bool,
    pub cases: Vec<CaseInfo>,
    /// A hash of the folder of the cases, if they are stored. Earlier releases did not record it.
    pub cases_place: Option<String>,
    pub basis: Basis,
    pub weighting: Weighting,
    pub confinement: Confinement,
}

impl Terms {
    /// What one of its problems is worth of the highest mark.
    pub fn worth_of(&self, problem: &ProblemTerms) -> f64 {
        let all_points = self.problems.iter().map(|problem| problem.points).sum();
        self.scheme.worth_of(problem.points, all_points)
    }

    /// The problem with this label, in any letter case.
    pub fn problem_named(&self, name: &str) -> Option<&ProblemTerms> {
        self.problems
            .iter()
            .find(|problem| problem.label.as_str().eq_ignore_ascii_case(name))
    }

    /// The headings of the problems' own columns.
    pub fn columns(&self) -> Vec<&str> {
        ProblemLabel::columns(self.problems.iter().map(|problem| &problem.label))
    }

    pub fn is_from_first_release(&self) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.weighting.division.is_none())
    }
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
    /// Of the rules, the driver and the like. It is all that earlier releases recorded of them.
    #[serde(skip_serializing_if = "is_default")]
    pub coursework_hash: Option<String>,
    /// Of the rules and of the whole recipe, whatever fields those have.
    #[serde(skip_serializing_if = "is_default")]
    pub recipe_hash: Option<String>,
    /// Of the checker or the referee.
    #[serde(skip_serializing_if = "is_default")]
    pub judge_hash: Option<String>,
    /// Of the languages' commands, if the settings change any.
    #[serde(skip_serializing_if = "is_default")]
    pub languages_hash: Option<String>,
}

/// What programs were run on: the cases, and the conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub cases_hash: String,
    #[serde(flatten)]
    pub conditions: Conditions,
}
