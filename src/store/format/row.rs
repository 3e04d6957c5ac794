//! A student's row in `results.json`. The field names here are the released format.
//!
//! A lab is an assignment of several problems. There, a student's row nests a row of the same shape
//! for each problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::marks::{Breach, CaseResult, PartResult, Wins};
use crate::moment::Moment;
use crate::problem::{Picture, ProblemLabel};
use crate::results::{
    Basis, Doubt, Failure, SmallestFailure, SourceText, WordedFinding, is_default,
};
use crate::submission::Origin;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredRow {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// In a nested row, the name of its problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem: ProblemLabel,
    pub verdict: Verdict,
    /// The final mark, after any late penalty and override.
    pub score: Option<f64>,
    pub max_score: f64,
    /// How many cases passed, out of `total`.
    pub passed: usize,
    pub total: usize,
    /// The mark before the late penalty and overrides.
    pub computed_score: Option<f64>,
    /// The sum of the weights that the cases earned, out of `max_points`.
    pub points: f64,
    pub max_points: f64,
    pub late: bool,
    /// Whether the learning platform flagged the work as late. This is stored only if it differs
    /// from `late`, which goes by the time of handing in where that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flagged_late: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_in: Option<Moment>,
    /// A later deadline that the learning platform has granted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extension: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub days_late: u32,
    /// The points that lateness cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_deduction: f64,
    /// The platform that the submission came from, and its team's members. This is left out for a
    /// plain folder that was graded without a roster.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
    #[serde(default, rename = "override", skip_serializing_if = "is_default")]
    pub teacher_override: Option<StoredOverride>,
    /// Whether the feedback may quote hidden cases to this student, though not to the whole class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reveal: bool,
    /// Whether no file at all was handed in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty: bool,
    /// Describes the first failure, or says why nothing was run.
    pub message: String,
    /// The names of the known mistakes that explain the program's output.
    pub mistakes: Vec<String>,
    /// Sets of mistakes that explain the output equally well, if the cases cannot tell them apart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
    /// The edition (variant) of the problem that the program solves, if it is not the assigned one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written_for: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nondeterministic: bool,
    /// The smallest input that was found on which the program fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smallest: Option<SmallestFailure>,
    /// Remarks for the teacher, such as which file was chosen for grading.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// The remarks that also go into the student's feedback.
    #[serde(default, skip_serializing_if = "is_default")]
    pub student_notes: Vec<String>,
    /// Reasons for the teacher to look at this mark before publishing it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubts: Vec<Doubt>,
    /// Where the source code breaks the teacher's rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub breaches: Vec<Breach>,
    /// The source lines at which the program goes wrong, with the likeliest cause first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub findings: Vec<WordedFinding>,
    /// The missing header, module or file that made the program fail.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks: Option<String>,
    /// The arguments that this row was graded with, if it was graded alone from another folder or
    /// with other flags than the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graded_from: Vec<String>,
    /// The cases and limits that this row was run with, if they differ from those of the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ran_under: Option<Basis>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<String>,
    /// The program's main file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Option<String>,
    /// The edition of the problem that the program was graded against, under `--any-edition`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<String>,
    /// A hash that is equal for identical programs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code_hash: Option<String>,
    /// A hash that is equal for programs that fail the same cases in the same way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compiler_message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Failure>,
    /// A drawing of the boards at the end of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub final_boards: Option<Picture>,
    /// What each weighted case or group earned. This is left out if all cases count the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<PartResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wins: Vec<Wins>,
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    /// In a lab, the nested row for each problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<StoredRow>,
}

/// A teacher's override. Its `score` and `adjust` are out of the `max_score` of its row.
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
    /// The computed mark that `score` replaced, if the computed mark has changed since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaced: Option<StoredReplaced>,
    /// The numbers as the teacher gave them, if that was out of another highest mark. Converting
    /// from these each time keeps rounding errors from adding up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub as_given: Option<GivenPoints>,
    /// Another highest mark out of which the teacher first gave exactly the same numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_out_of: Option<f64>,
    /// The overrides for single problems of a lab, by the problems' names.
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
