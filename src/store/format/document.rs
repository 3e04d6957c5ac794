//! The top of `results.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::row::{StoredOverride, StoredRow};
use crate::files;
use crate::marks::{Division, Scheme, Weighting, WinShare};
use crate::moment::Moment;
use crate::results::{CaseInfo, Conditions, is_default};
use crate::sandbox::Confinement;
use crate::submission::Owner;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredResults {
    pub format: u32,
    pub problem: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem_place: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interactive: bool,
    pub cases_hash: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases_place: Option<String>,
    pub complete: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reveal: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub graded_from: Vec<String>,
    pub settings: StoredSettings,
    pub confinement: Confinement,
    pub cases: Vec<CaseInfo>,
    /// For each mistake that some row names.
    pub advice: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<StoredProblem>,
    pub submissions: Vec<StoredRow>,
    /// The overrides of students who have no row, for when they have one again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting_overrides: BTreeMap<String, StoredOverride>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub absent: Vec<Owner>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ungraded: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProblem {
    pub name: String,
    pub points: f64,
    /// What it is graded on. Its rows are inside the students'.
    pub results: StoredResults,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredSettings {
    #[serde(flatten)]
    pub conditions: Conditions,
    pub max_score: f64,
    pub pe_credit: f64,
    pub late_penalty: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_per_day: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub division: Option<Division>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wins: Vec<WinShare>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roster: bool,
}

impl StoredResults {
    pub const FORMAT: u32 = 1;

    pub fn read(path: &Path) -> Result<Self> {
        let document: Self = files::read_versioned(path, Self::FORMAT)?;
        let has_sound_points = document.problems.iter().all(|problem| problem.points > 0.0);
        ensure!(
            document.settings.max_score >= 0.0 && has_sound_points,
            "{}: a `max_score` or a problem's `points` is out of range; undo the edit, or grade into a new folder",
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
            pe_credit: weighting.pe_credit,
            late_penalty: scheme.late_penalty,
            late_per_day: scheme.late_per_day,
            due: scheme.due,
            division: weighting.division.clone(),
            wins: weighting.wins.clone(),
            roster: has_roster,
        }
    }

    pub fn scheme(&self) -> Scheme {
        Scheme {
            max_score: self.max_score,
            late_penalty: self.late_penalty,
            late_per_day: self.late_per_day,
            due: self.due,
        }
    }

    pub fn weighting(&self) -> Weighting {
        Weighting {
            pe_credit: self.pe_credit,
            division: self.division.clone(),
            wins: self.wins.clone(),
        }
    }
}
