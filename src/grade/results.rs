//! The one value that every report is made from. It is also `results.json`, so fields are only ever added.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::class::Grader;
use super::outcome::Outcome;
use super::overrides::Override;
use crate::cases::Case;
use crate::compare::Difference;
use crate::files::{self, MIB};
use crate::problem::{Game, Picture, Problem};
use crate::sandbox::Confinement;
use crate::text;
use crate::verdict::Verdict;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub problem: Option<String>,
    pub cases_hash: String,
    /// False if grading was interrupted, and some submissions have no row.
    pub complete: bool,
    pub settings: Conditions,
    pub confinement: Confinement,
    pub cases: Vec<CaseInfo>,
    /// For each mistake that some row names.
    pub advice: BTreeMap<String, String>,
    pub submissions: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub time_limit: f64,
    pub memory_limit: f64,
    pub compare: String,
    pub max_score: f64,
    pub pe_credit: f64,
    pub late_penalty: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    pub public: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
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
    #[serde(default, rename = "override", skip_serializing_if = "is_default")]
    pub teacher: Option<Override>,
    /// The first failure, or why nothing was run.
    pub message: String,
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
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
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnosis {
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// The board at the difference, or the rounds of a game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub game: Option<Game>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartResult {
    pub name: String,
    pub earned: f64,
    pub points: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wins {
    pub opponent: String,
    pub won: usize,
    pub played: usize,
    pub rate: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Results {
    pub fn new(grader: &Grader, mut submissions: Vec<Row>, complete: bool) -> Self {
        submissions.sort_by(|a, b| a.id.cmp(&b.id));
        let (exam, about) = (grader.exam, grader.exam.problem.about());
        let is_named = |name: &String| submissions.iter().any(|row| row.diagnosis.mistakes.contains(name));
        let named = about.mistakes.iter().filter(|mistake| is_named(&mistake.name));
        Self {
            format: FORMAT,
            problem: Some(about.name.clone()).filter(|name| !name.is_empty()),
            cases_hash: exam.hash(),
            complete,
            settings: Conditions {
                time_limit: grader.terms.seconds,
                memory_limit: grader.terms.memory as f64 / MIB as f64,
                compare: exam.trials[0].judging.describe(),
                max_score: grader.scheme.max_score,
                pe_credit: grader.scheme.pe_credit,
                late_penalty: grader.settings.late_penalty.map_or(0.0, |penalty| penalty.0),
            },
            confinement: grader.judge.builder.runner().confinement().clone(),
            cases: exam
                .cases()
                .map(|case| CaseInfo { name: case.name.clone(), public: case.is_public() })
                .collect(),
            advice: named.map(|mistake| (mistake.name.clone(), mistake.advice.clone())).collect(),
            submissions,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        files::read_versioned(path, FORMAT)
    }

    /// Takes over the rows of an earlier grading for the students who have none here.
    pub fn keep_others_of(&mut self, earlier: &Self) {
        let others =
            earlier.submissions.iter().filter(|row| self.submissions.iter().all(|own| own.id != row.id));
        self.submissions.extend(others.cloned().collect::<Vec<_>>());
        self.submissions.sort_by(|a, b| a.id.cmp(&b.id));
        self.advice.extend(earlier.advice.clone());
        self.complete &= earlier.complete;
    }
}

impl Failure {
    pub fn new(problem: &dyn Problem, case: &Case, outcome: &Outcome) -> Self {
        let line = outcome.difference.as_ref().map(|difference| difference.expected_line);
        Self {
            case: case.name.clone(),
            public: case.is_public(),
            verdict: outcome.verdict,
            message: outcome.message.clone(),
            for_student: outcome.for_student.clone(),
            input: text::excerpt(&case.input, 40, 1200),
            difference: outcome.difference.clone(),
            stderr: outcome.stderr.clone(),
            pictures: match &outcome.replay[..] {
                [] if !problem.about().is_interactive => {
                    problem.draw(&case.input, line).into_iter().collect()
                }
                replay => replay.to_vec(),
            },
        }
    }
}
