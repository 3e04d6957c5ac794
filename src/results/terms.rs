//! The terms of a grading: which problems and cases were graded, under which limits, and how they
//! are marked. The results record them so that a later grading can tell what has changed.

use serde::{Deserialize, Serialize};

use super::case_info::CaseInfo;
use super::grading_flags::GradingFlags;
use super::omit_defaults::is_default;
use crate::marks::{Scheme, Weighting};
use crate::problem::{ExitCode, ProblemLabel};
use crate::sandbox::Confinement;

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub title: Title,
    /// The highest mark, the deadline and the late penalties.
    pub scheme: Scheme,
    /// Whether a class roster was given, so that students who handed in nothing have rows too.
    pub has_roster: bool,
    /// Whether everybody's feedback may quote hidden cases.
    pub reveals_hidden_cases: bool,
    /// The command-line arguments that say where the submissions and the cases were, and how
    /// outputs were judged. The command `fleetgrade diff` needs them to run a submission again.
    pub grading_arguments: Vec<String>,
    /// The flags that the results folder remembers. Earlier releases remembered none.
    pub remembered_flags: Option<GradingFlags>,
    /// The problems of the assignment. There is always at least one.
    pub problems: Vec<ProblemTerms>,
}

/// What an assignment or a problem is called.
#[derive(Clone, Debug, Default)]
pub struct Title {
    /// The name, or `None` if only a folder of cases was given, and no named problem.
    pub name: Option<String>,
    /// A hash of the path of the folder that gave the name. It tells apart folders with the same
    /// name, such as `week1/ex1` and `week2/ex1`.
    pub folder_hash: Option<String>,
}

/// The terms for one problem of the assignment.
#[derive(Clone, Debug, Default)]
pub struct ProblemTerms {
    /// The problem's name within an assignment of several problems.
    pub label: ProblemLabel,
    /// The problem's weight, relative to the other problems.
    pub points: f64,
    pub title: Title,
    /// Whether programs talk with a referee program, instead of printing an answer to be compared.
    pub is_interactive: bool,
    pub cases: Vec<CaseInfo>,
    /// A hash of the path of the folder that holds the cases. It is `None` if the cases were not on
    /// disk, and in results from earlier releases.
    pub cases_folder_hash: Option<String>,
    /// The cases and the settings that the programs were run with.
    pub basis: Basis,
    /// What each case is worth.
    pub weighting: Weighting,
    /// How far the sandbox could confine the programs.
    pub confinement: Confinement,
}

impl Terms {
    /// The highest mark for one problem, which is its part of the assignment's highest mark.
    pub fn max_score_for(&self, problem: &ProblemTerms) -> f64 {
        let all_points = self.problems.iter().map(|terms| terms.points).sum();
        self.scheme.max_score_for(problem.points, all_points)
    }

    /// The highest mark for the problem with this label, or `None` if there is no such problem.
    pub fn max_score_for_problem_named(&self, name: &str) -> Option<f64> {
        let problem = self.problem_named(name)?;
        Some(self.max_score_for(problem))
    }

    /// The problem with this label, in any letter case.
    pub fn problem_named(&self, name: &str) -> Option<&ProblemTerms> {
        self.problems
            .iter()
            .find(|problem| problem.label.as_str().eq_ignore_ascii_case(name))
    }

    /// A table of marks has a column for each problem, and these are their headings. The list is
    /// empty if the assignment is just one problem.
    pub fn problem_column_names(&self) -> Vec<&str> {
        ProblemLabel::column_headings(self.problems.iter().map(|problem| &problem.label))
    }

    /// Whether fleetgrade's first release wrote these terms.
    pub fn is_from_first_release(&self) -> bool {
        self.problems
            .iter()
            .any(ProblemTerms::is_from_first_release)
    }
}

impl ProblemTerms {
    pub fn case_named(&self, name: &str) -> Option<&CaseInfo> {
        self.cases.iter().find(|case| case.name == name)
    }

    pub fn has_unit_tests(&self) -> bool {
        self.cases.iter().any(|case| case.test.is_some())
    }

    /// Whether fleetgrade's first release wrote these terms. Every later release records the
    /// `division`, which says how a mark is divided among the cases.
    pub fn is_from_first_release(&self) -> bool {
        self.weighting.division.is_none()
    }
}

/// The settings that affect how programs run. After a change to any of them, the programs must run
/// again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// The limit in seconds.
    pub time_limit: f64,
    /// The limit in MiB.
    pub memory_limit: f64,
    /// A description of how outputs were judged, such as `lines`.
    pub compare: String,
    /// Whether a wrong output earned the share of its lines that are right.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "line_credit")]
    pub pays_right_lines: bool,
    /// Whether the time limit was the same for every language.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "flat_time")]
    pub has_same_time_for_all_languages: bool,
    /// The limit on a program's output in MiB, if the default limit was replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub output_limit: Option<f64>,
    /// Which exit codes count as a normal end.
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: ExitCode,
    /// Whether every case was run, even after repeated timeouts.
    #[serde(skip_serializing_if = "is_default")]
    pub run_all: bool,
    /// Whether students were free to solve any edition of the problem. Editions pose the same task
    /// with different formats of input or output.
    #[serde(skip_serializing_if = "is_default")]
    pub any_edition: bool,
    /// A hash of the teacher's rules about the source code, and of the files and commands that the
    /// teacher provides. Results from earlier releases have only this hash, and no `recipe_hash`.
    #[serde(skip_serializing_if = "is_default")]
    pub coursework_hash: Option<String>,
    /// The successor of `coursework_hash`. It covers the same rules, and the whole recipe, which is
    /// every setting for what students hand in and how that is built.
    #[serde(skip_serializing_if = "is_default")]
    pub recipe_hash: Option<String>,
    /// A hash of the teacher's checker or referee.
    #[serde(skip_serializing_if = "is_default")]
    pub judge_hash: Option<String>,
    /// A hash of the languages' commands, if the settings change any.
    #[serde(skip_serializing_if = "is_default")]
    pub languages_hash: Option<String>,
}

/// Everything that a result depends on besides the student's program: the cases and the conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub cases_hash: String,
    #[serde(flatten)]
    pub conditions: Conditions,
}
