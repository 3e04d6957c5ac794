//! A student's row in `results.json`. The names in the file must never change, so a field with a
//! clearer name in Rust keeps its released name through `serde(rename)`.
//!
//! A lab is an assignment of several problems. There, a student's row nests a row of the same shape
//! for each problem. An override is a mark or a comment that the teacher gave by hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::marks::{Breach, CaseResult, EarlierMark, PartMark, PartResult, WinRecord};
use crate::moment::Moment;
use crate::problem::{Picture, ProblemLabel};
use crate::results::{
    Basis, Doubt, FailsWhen, Failure, GivenComment, SmallestFailure, SourceText, WordedFinding,
    is_default,
};
use crate::submission::{HandIns, Origin};
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredRow {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// In a nested row, the name of its problem.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "problem")]
    pub problem_label: ProblemLabel,
    pub verdict: Verdict,
    /// The final mark, after any late penalty and override.
    pub score: Option<f64>,
    pub max_score: f64,
    #[serde(rename = "passed")]
    pub passed_count: usize,
    #[serde(rename = "total")]
    pub case_count: usize,
    /// The mark before the late penalty and overrides.
    pub computed_score: Option<f64>,
    /// Each case has a weight. This is the weight that the program earned, out of `max_points`.
    pub points: f64,
    pub max_points: f64,
    /// Whether the submission counts as late. If `handed_in` is known, that time decides.
    #[serde(rename = "late")]
    pub is_late: bool,
    /// Whether the course platform flagged the submission as late. `None` means that the platform
    /// agrees with `is_late`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "flagged_late")]
    pub platform_late_flag: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_in: Option<Moment>,
    /// A later deadline that the learning platform has granted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extension: Option<Moment>,
    /// The deadline that the learning platform shows to this student.
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform_due: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub days_late: u32,
    /// The points that lateness cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_deduction: f64,
    /// The platform that the submission came from, and its team's members. This is left out for a
    /// plain folder that was graded without a roster.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
    /// The hand-ins that the results folder keeps. The last one counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_ins: HandIns,
    #[serde(default, rename = "override", skip_serializing_if = "is_default")]
    pub teacher_override: Option<StoredOverride>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub marking_key: Option<String>,
    /// What was entered in `marks.csv` or on the page. This field and those down to `members` are
    /// never read back, since they come from the journal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entered: Option<StoredOverride>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rubric: Vec<PartMark>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmarked: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<GivenComment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed_since_marked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub markers: Vec<String>,
    /// The marks of the team's members who are treated apart, by their ids.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: BTreeMap<String, Option<f64>>,
    /// Whether the teacher has allowed this one student's feedback to show hidden cases.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "reveal")]
    pub is_revealed: bool,
    /// Whether no file at all was handed in.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "empty")]
    pub is_empty: bool,
    /// Describes the first failure, or says why nothing was run.
    pub message: String,
    /// The names of the known mistakes that explain the program's output.
    pub mistakes: Vec<String>,
    /// Sets of mistakes that explain the output equally well, if the cases cannot tell them apart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
    /// A problem can have several editions, which differ in the format of input or output. If the
    /// student wrote the program for the wrong edition, this names that edition.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "written_for")]
    pub other_edition: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "nondeterministic")]
    pub is_nondeterministic: bool,
    /// The smallest input that was found on which the program fails.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "smallest")]
    pub smallest_failure: Option<SmallestFailure>,
    /// Remarks for the teacher, such as which file was chosen for grading.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "notes")]
    pub teacher_notes: Vec<String>,
    /// The remarks that also go into the student's feedback.
    #[serde(default, skip_serializing_if = "is_default")]
    pub student_notes: Vec<String>,
    /// Reasons for the teacher to look at this mark before publishing it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubts: Vec<Doubt>,
    /// The doubts that the teacher has checked. They return to `doubts` if the mark changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked_doubts: Vec<Doubt>,
    /// Where the source code breaks the teacher's rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub breaches: Vec<Breach>,
    /// The source lines at which the program goes wrong, with the likeliest cause first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub findings: Vec<WordedFinding>,
    /// The missing header, module or file that made the program fail.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "lacks")]
    pub missing_dependency: Option<String>,
    /// In a language that the teacher added, what the build or the first crash said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command_error: Option<String>,
    /// The command-line arguments that this row was graded with. They are stored only if they
    /// differ from the arguments for the rest of the class.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "graded_from")]
    pub grading_arguments: Vec<String>,
    /// A basis is the cases and limits that a program was run with. The row's basis is stored only
    /// if it is out of date: the row was kept from an earlier grading, and the cases or limits have
    /// changed since.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "ran_under")]
    pub stale_basis: Option<Basis>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "entry")]
    pub main_file: Option<String>,
    /// With `--any-edition`, no edition is wrong. This then names the edition that gave the mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<String>,
    /// A hash that is equal for identical programs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code_hash: Option<String>,
    /// A hash that is equal for programs that fail the same cases in the same way.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "behaviour")]
    pub behaviour_hash: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compiler_message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Failure>,
    /// Later public cases that failed, each for another reason.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public_failures: Vec<Failure>,
    /// What the inputs of the failed cases have in common.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fails_when: Option<FailsWhen>,
    /// A drawing of the boards at the end of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub final_boards: Option<Picture>,
    /// What each weighted case or group earned. This is left out if all cases count the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<PartResult>,
    /// In a game, the program's record against each opponent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wins: Vec<WinRecord>,
    pub cases: Arc<Vec<CaseResult>>,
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
    /// Whether the late penalty is waived.
    pub waive_late: bool,
    /// The points to add, or to take away if the number is negative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjust: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_in: Option<Moment>,
    /// The mark that fleetgrade had computed when the teacher gave `score`. It is stored only if a
    /// later grading has computed a different mark.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "replaced")]
    pub replaced_mark: Option<StoredReplaced>,
    /// The teacher's original numbers, if they have been converted to a new maximum. For example,
    /// the teacher gave 7 out of 10, and `score` is now 70 out of 100. Each later conversion starts
    /// from the original numbers, so that rounding errors do not add up.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "as_given")]
    pub given_points: Option<GivenPoints>,
    /// The old maximum, if the teacher gave the same numbers again after the maximum changed. For
    /// example, their file said 8 when marks were out of 10, and still says 8 now that marks are
    /// out of 100. Such numbers are not converted, but the teacher is asked to check them.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "first_out_of")]
    pub earlier_max_score: Option<f64>,
    /// Whether the teacher has said that they checked the mark.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "checked")]
    pub is_checked: bool,
    /// The computed mark that the teacher checked, on the scale that it had then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked_mark: Option<EarlierMark>,
    /// The overrides for single problems of a lab, by the problems' names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problems: BTreeMap<String, StoredOverride>,
    /// For each part of the rubric, the share of its points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rubric_shares: BTreeMap<String, f64>,
    /// The overrides for single members of a team, by their ids.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: BTreeMap<String, StoredOverride>,
}

/// The computed mark that a teacher's score replaced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredReplaced {
    pub computed_score: Option<f64>,
}

/// A teacher's score and adjustment, with the maximum that they were given out of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenPoints {
    pub score: Option<f64>,
    pub adjust: f64,
    #[serde(rename = "out_of")]
    pub max_score: f64,
}
