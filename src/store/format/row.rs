//! A student's row in `results.json`. A lab's row holds one of the same shape for each problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::marks::{Breach, CaseResult, PartResult, Wins};
use crate::moment::Moment;
use crate::problem::{Picture, ProblemLabel};
use crate::results::{Basis, Doubt, Failure, Smallest, SourceText, WordedFinding, is_default};
use crate::submission::Origin;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredRow {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its problem's name in the lab, for a row inside another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem: ProblemLabel,
    pub verdict: Verdict,
    /// The mark that counts: the computed one after any late penalty, or the teacher's own.
    pub score: Option<f64>,
    pub max_score: f64,
    pub passed: usize,
    pub total: usize,
    pub computed_score: Option<f64>,
    pub points: f64,
    pub max_points: f64,
    pub late: bool,
    /// The platform's flag, where `late` says otherwise because the time is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flagged_late: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_in: Option<Moment>,
    /// One that the platform has granted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extension: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub days_late: u32,
    /// The points that lateness cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_deduction: f64,
    /// Absent for a plain folder with no roster.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
    #[serde(default, rename = "override", skip_serializing_if = "is_default")]
    pub decision: Option<StoredOverride>,
    /// Whether the feedback may quote hidden cases to this student, though not to the whole class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reveal: bool,
    /// Whether no file at all was handed in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty: bool,
    /// The first failure, or why nothing was run.
    pub message: String,
    pub mistakes: Vec<String>,
    /// Where the cases cannot tell explanations apart, each of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
    /// The other edition that the program was written for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written_for: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nondeterministic: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smallest: Option<Smallest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// Those of the notes that the feedback repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub student_notes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubts: Vec<Doubt>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub breaches: Vec<Breach>,
    /// The likeliest cause first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub findings: Vec<WordedFinding>,
    /// The header, module or file for want of which it failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks: Option<String>,
    /// Present if the row was graded alone, from another place or with other flags than the results give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graded_from: Vec<String>,
    /// Present if the row was run on other cases or limits than the results give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ran_under: Option<Basis>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Option<String>,
    /// The edition that it was graded in, under `--any-edition`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<String>,
    /// Equal for identical submissions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code_hash: Option<String>,
    /// Equal for programs that fail the same cases in the same way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compiler_message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub final_boards: Option<Picture>,
    /// Present where the cases do not all count alike.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<PartResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wins: Vec<Wins>,
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<StoredRow>,
}

/// An override, on the scale of the row that it stands in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredOverride {
    pub score: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjust: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_in: Option<Moment>,
    /// Present where the computed mark has changed since `score` replaced it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaced: Option<StoredReplaced>,
    /// Present where it was given on another scale, so that no rounding adds up from scale to scale.
    #[serde(default, skip_serializing_if = "is_default")]
    pub as_given: Option<GivenPoints>,
    /// Present where the same numbers were first given on another scale: the highest mark then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_out_of: Option<f64>,
    /// For single problems of a lab, by their names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problems: BTreeMap<String, StoredOverride>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredReplaced {
    pub computed_score: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenPoints {
    pub score: Option<f64>,
    pub adjust: f64,
    pub out_of: f64,
}
