//! What a program did on one test case, in the form that `results.json` stores.

use serde::{Deserialize, Serialize};

use crate::compare::{DifferingLine, ShapeKind};
use crate::problem::{CaseScore, GameSummary};
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    /// The name of the case.
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    /// The opponent and the result, if the case is a game that was played to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<GameSummary>,
    /// The partial credit that the teacher's checker gave, or that the output's right lines earn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
    /// Why the case failed. The message is empty if it passed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// In what way the output is wrong, if the verdict is `WA` or `PE`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<ShapeKind>,
    /// The shape in words that quote nothing of the case. It is empty if no outputs were compared.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub shape_message: String,
    /// The first line of the output that differs from the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<DifferingLine>,
    /// The start of the program's output, if the case failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The start and the end of the program's standard error, if the case failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// What a unit test said as it failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub test_message: String,
    /// A hash of a wrong output. If many students have the same hash, the teacher's stored answer
    /// might be wrong. The hash is left out if a built-in solution confirms that answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<String>,
}
