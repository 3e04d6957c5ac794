//! `Results`: read from its file, and marked from its runs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::row::Row;
use super::terms::{Terms, is_default};
use crate::files;
use crate::marks::{Division, Override, rounded};
use crate::problem::Part;
use crate::sandbox::Confinement;
use crate::text::same_id;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub problem: Option<String>,
    /// Tells apart the problems that are named after folders of the same name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem_place: Option<String>,
    /// Whether a game stands in for answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interactive: bool,
    pub cases_hash: String,
    /// False if grading was interrupted, and some submissions have no row.
    pub complete: bool,
    pub settings: Terms,
    pub confinement: Confinement,
    pub cases: Vec<CaseInfo>,
    /// For each mistake that some row names.
    pub advice: BTreeMap<String, String>,
    pub submissions: Vec<Row>,
    /// The overrides of students who have no row, for when they have one again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting_overrides: BTreeMap<String, Override>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    pub public: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_hash: Option<String>,
}

impl Results {
    pub const FORMAT: u32 = 1;

    pub fn read(path: &Path) -> Result<Self> {
        let mut results: Self = files::read_versioned(path, Self::FORMAT)?;
        if results.is_from_first_release() {
            results.fill_in_later_fields();
        }
        Ok(results)
    }

    pub(super) fn is_from_first_release(&self) -> bool {
        self.settings.scheme.division.is_none()
    }

    /// The first release kept these facts only in its wording.
    fn fill_in_later_fields(&mut self) {
        self.interactive = self.settings.conditions.compare == "referee";
        for row in &mut self.submissions {
            row.student_notes = row.notes.clone();
            row.student_notes.retain(|note| note.starts_with("took") || note.starts_with("left out"));
        }
    }

    pub fn ids(&self) -> Vec<&str> {
        self.submissions.iter().map(|row| row.id.as_str()).collect()
    }

    /// Every override here, in proportion if the highest mark is now another.
    pub fn overrides(&self, max_score: f64) -> BTreeMap<String, Override> {
        let of_rows = self.submissions.iter().filter_map(|row| Some((&row.id, row.teacher.as_ref()?)));
        let earlier_max = self.settings.scheme.max_score;
        let scale = |score: f64| {
            if max_score == earlier_max { score } else { rounded(score * max_score / earlier_max) }
        };
        let scaled = |(id, own): (&String, &Override)| {
            // Only an edit to the file gives a score out of range.
            let score = own.score.filter(|score| (0.0..=earlier_max).contains(score));
            (id.clone(), Override { score: score.map(scale), ..own.clone() })
        };
        self.waiting_overrides.iter().chain(of_rows).map(scaled).collect()
    }

    /// Gives every row its mark, from its runs, the scheme and these overrides alone.
    pub fn mark(&mut self, mut overrides: BTreeMap<String, Override>) {
        for row in &mut self.submissions {
            row.teacher = overrides.remove(&row.id);
        }
        let scheme = &self.settings.scheme;
        let names: Vec<&str> = self.cases.iter().map(|case| case.name.as_str()).collect();
        let usual_parts = scheme.division.as_ref().map(|division| division.parts(&names));
        for row in &mut self.submissions {
            if row.teacher.is_none() {
                let other_spelling = overrides.keys().find(|id| same_id(id, &row.id)).cloned();
                row.teacher = other_spelling.and_then(|id| overrides.remove(&id));
            }
            let earned = match scheme.division.as_ref().zip(usual_parts.as_ref()) {
                Some((division, usual)) => {
                    let own = other_parts(row, division, &names);
                    let earned = scheme.earned(own.as_ref().unwrap_or(usual), &row.cases);
                    (row.points, row.max_points, row.parts, row.wins) =
                        (earned.points, earned.max_points, earned.parts, earned.wins);
                    Some(earned.score)
                }
                // With no record of how the mark was divided, the points are the nearest thing to the runs.
                None if row.wins.is_empty() => {
                    Some(rounded(scheme.max_score * (row.points / row.max_points)))
                }
                None => row.computed_score,
            };
            row.max_score = scheme.max_score;
            row.computed_score = earned.filter(|_| row.verdict != Verdict::Je);
            row.score = scheme.final_score(row.computed_score, row.late, row.teacher.as_ref());
        }
        self.waiting_overrides = overrides;
    }
}

/// The parts of a row that was run on other cases than the set has now.
fn other_parts(row: &Row, division: &Division, set: &[&str]) -> Option<Vec<Part>> {
    let names: Vec<&str> = row.cases.iter().map(|case| case.name.as_str()).collect();
    if names.is_empty() || names == set {
        return None;
    }
    let parts = division.parts(&names);
    Some(if parts.iter().any(|part| part.points > 0.0) { parts } else { Division::default().parts(&names) })
}
