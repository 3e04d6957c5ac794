//! The top level of `results.json`. The names in the file must never change, so a field with a
//! clearer name in Rust keeps its released name through `serde(rename)`.
//!
//! A lab is an assignment of several problems. Its file nests a document of the same shape for each
//! problem. An override is a mark or a comment that the teacher gave by hand.
//!
//! A row is the result of one submission, and its owner is the student or team that handed it in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::row::{StoredOverride, StoredRow};
use crate::files;
use crate::marks::{Division, RubricPart, Scheme, Weighting, WinShare};
use crate::moment::{Moment, Zone};
use crate::results::{CaseInfo, Conditions, GradingFlags, is_default};
use crate::sandbox::Confinement;
use crate::submission::Owner;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredResults {
    #[serde(rename = "format")]
    pub format_version: u32,
    /// The name of the assignment or problem.
    #[serde(rename = "problem")]
    pub name: Option<String>,
    /// A hash of the path of the folder that the assignment is named after. The hash tells apart
    /// two assignments with the same name, such as `week1/ex1` and `week2/ex1`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "problem_place")]
    pub folder_hash: Option<String>,
    /// Whether programs talked with a referee program, instead of printing an answer to be
    /// compared.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "interactive")]
    pub is_interactive: bool,
    /// A hash of the contents of all the cases.
    pub cases_hash: String,
    /// A hash of the path of the folder that holds the cases.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "cases_place")]
    pub cases_folder_hash: Option<String>,
    /// This is false if the grading was interrupted.
    #[serde(rename = "complete")]
    pub is_complete: bool,
    /// Whether the feedback may quote hidden cases.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "reveal")]
    pub reveals_hidden_cases: bool,
    /// The arguments with which `fleetgrade diff` can run a submission again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "graded_from")]
    pub grading_arguments: Vec<String>,
    /// The flags that `grade RESULTS` takes up again. Paths start from the results folder.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "remembered")]
    pub remembered_flags: Option<GradingFlags>,
    /// Which marks by hand the rows include.
    #[serde(default, skip_serializing_if = "is_default")]
    pub marking: Option<StoredMarking>,
    pub settings: StoredSettings,
    /// How far the sandbox could confine the programs.
    pub confinement: Confinement,
    pub cases: Vec<CaseInfo>,
    /// The advice for each known mistake that some student made, by the mistake's name.
    pub advice: BTreeMap<String, String>,
    /// The problems of a lab. The list is empty for a single problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<StoredProblem>,
    #[serde(rename = "submissions")]
    pub rows: Vec<StoredRow>,
    /// The teacher's overrides for students who have no row, by id. Each override is kept until its
    /// student is graded again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting_overrides: BTreeMap<String, StoredOverride>,
    /// The students and teams who are known to be in the class, but have no row.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "absent")]
    pub owners_without_row: Vec<Owner>,
    /// The ids of the students and teams who have handed something in, but have no row because it
    /// was not graded.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "ungraded")]
    pub ungraded_ids: BTreeSet<String>,
}

/// The id of a journal in `marking/`, and how many of its actions had been applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredMarking {
    pub id: String,
    pub version: usize,
}

/// One problem of a lab.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProblem {
    pub name: String,
    pub points: f64,
    /// The problem's cases and settings. It lists no submissions: each student's result for the
    /// problem is nested in that student's row.
    #[serde(rename = "results")]
    pub document: StoredResults,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredSettings {
    /// The limits and the other settings that affect how programs run.
    #[serde(flatten)]
    pub conditions: Conditions,
    pub max_score: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rubric: Vec<RubricPart>,
    /// The share of its points that a case earns with a presentation error (PE), in which only
    /// spacing or letter case is wrong.
    pub pe_credit: f64,
    /// The percentage that a late submission loses once.
    pub late_penalty: f64,
    /// The percentage that is lost for each late day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_per_day: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<Zone>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "grace")]
    pub grace_minutes: f64,
    /// How the mark is divided among the cases. Fleetgrade's first release did not record it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub division: Option<Division>,
    /// In a game, the share of the mark for beating each opponent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wins: Vec<WinShare>,
    /// Whether a class roster was given.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "roster")]
    pub has_roster: bool,
}

impl StoredResults {
    pub const FORMAT_VERSION: u32 = 1;

    /// Reads a `results.json`, and refuses numbers with which no mark can be computed.
    pub fn read(path: &Path) -> Result<Self> {
        let document: Self = files::read_versioned(path, Self::FORMAT_VERSION)?;
        let has_positive_points = document.problems.iter().all(|problem| problem.points > 0.0);
        ensure!(
            document.settings.max_score >= 0.0 && has_positive_points,
            "{}: a `max_score` or a problem's `points` is out of range; undo the edit, or grade \
             into a new folder",
            path.display()
        );
        Ok(document)
    }
}

impl StoredSettings {
    pub fn new(
        conditions: &Conditions,
        scheme: &Scheme,
        weighting: &Weighting,
        has_roster: bool,
    ) -> Self {
        Self {
            conditions: conditions.clone(),
            max_score: scheme.max_score,
            rubric: scheme.rubric.clone(),
            pe_credit: weighting.pe_credit,
            late_penalty: scheme.late_penalty,
            late_per_day: scheme.late_per_day,
            due: scheme.due,
            zone: scheme.zone,
            grace_minutes: scheme.grace_minutes,
            division: weighting.division.clone(),
            wins: weighting.wins.clone(),
            has_roster,
        }
    }

    /// The settings that turn a result into a final mark: the maximum and the rules for lateness.
    pub fn scheme(&self) -> Scheme {
        Scheme {
            max_score: self.max_score,
            rubric: self.rubric.clone(),
            late_penalty: self.late_penalty,
            late_per_day: self.late_per_day,
            due: self.due,
            zone: self.zone,
            grace_minutes: self.grace_minutes,
        }
    }

    /// The settings that say what each case is worth.
    pub fn weighting(&self) -> Weighting {
        Weighting {
            pe_credit: self.pe_credit,
            division: self.division.clone(),
            wins: self.wins.clone(),
        }
    }
}
