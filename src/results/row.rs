//! One student's row of the results.

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use super::finding::Finding;
use super::terms::{RanUnder, is_default};
use crate::compare::Difference;
use crate::marks::{Breach, CaseResult, Lateness, Override, PartResult, Scheme, Wins, rounded};
use crate::moment::Moment;
use crate::problem::Picture;
use crate::submission::{Arrival, Origin};
use crate::tree::NamedFile;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its problem's name in the lab, for a row inside another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem: Option<String>,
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
    pub teacher: Option<Override>,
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
    pub findings: Vec<Finding>,
    /// The header, module or file for want of which it failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks: Option<String>,
    /// Present if the row was graded alone, from another place or with other flags than the results give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graded_from: Vec<String>,
    /// Present if the row was run on other cases or limits than the results give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ran_under: Option<RanUnder>,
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
    pub problems: Vec<Row>,
    /// Where they lie while the class is open.
    #[serde(skip)]
    pub graded_files: Vec<NamedFile>,
}

impl Row {
    pub fn arrival(&self) -> Arrival {
        Arrival {
            is_flagged_late: self.flagged_late.unwrap_or(self.late),
            handed_in: self.handed_in,
            extension: self.extension,
        }
    }

    pub fn set_arrival(&mut self, arrival: Arrival) {
        (self.late, self.flagged_late) = (arrival.is_flagged_late, None);
        (self.handed_in, self.extension) = (arrival.handed_in, arrival.extension);
    }

    pub fn lateness(&self, scheme: &Scheme) -> Lateness {
        let flags_lateness = self.origin.as_ref().is_some_and(Origin::flags_lateness);
        scheme.lateness(self.arrival(), self.teacher.as_ref(), flags_lateness)
    }

    pub fn adjustment(&self) -> f64 {
        self.teacher.as_ref().map_or(0.0, |own| own.adjust)
    }

    /// The same marks on another scale.
    pub fn out_of(&self, maximum: f64) -> Self {
        let factor = if self.max_score > 0.0 { maximum / self.max_score } else { 0.0 };
        let scaled = |score: f64| rounded(score * factor);
        Self {
            score: self.score.map(scaled),
            computed_score: self.computed_score.map(scaled),
            max_score: maximum,
            late_deduction: scaled(self.late_deduction),
            teacher: self.teacher.clone().map(|own| Override { adjust: scaled(own.adjust), ..own }),
            problems: self.problems.iter().map(|own| own.out_of(scaled(own.max_score))).collect(),
            ..self.clone()
        }
    }

    pub fn problem_named(&self, name: &str) -> Option<&Self> {
        self.problems.iter().find(|own| own.problem.as_deref() == Some(name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smallest {
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// False if showing it to a student could give a hidden case away.
    pub shareable: bool,
    pub runs: usize,
    pub failure: Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub case: String,
    pub public: bool,
    pub verdict: Verdict,
    pub message: String,
    /// What the student is told, where the message is for the teacher alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_student: Option<String>,
    /// The start of the input.
    pub input: String,
    /// Quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// The starts of the case's files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<SourceText>,
    /// The file that the difference is in, unless it is in the output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// The starts of the output and of the answer, where there is no difference to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: String,
    /// The board at the difference, or the rounds of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}
