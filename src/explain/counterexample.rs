//! A counterexample is a case that shows a program to be wrong.

use serde::{Deserialize, Serialize};

use crate::grade::Outcome;
use crate::problem::Case;

/// A case that a program fails, and what the program did on that case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub case: Case,
    pub outcome: Outcome,
    /// The program's standard output, which may be cut short.
    #[serde(with = "serde_bytes")]
    pub output: Vec<u8>,
    /// Whether a student may see this case. Most of the teacher's cases are hidden from students,
    /// and this case must not give one of them away.
    pub is_shareable: bool,
    /// How many runs of the program it took to reduce a larger failing case to this case.
    pub run_count: usize,
}
