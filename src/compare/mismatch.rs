//! The result of a comparison that rejects a program's output.

use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Either a wrong answer (WA), or a presentation error (PE) if only spacing or letter case
    /// differs.
    pub verdict: Verdict,
    pub offsets: Offsets,
    /// An explanation to show in place of the usual "expected `x`, got `y`".
    pub remark: Option<String>,
}

/// The position of the first difference. `expected` is a byte offset into the right answer, and
/// `actual` is a byte offset into the program's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offsets {
    pub expected: usize,
    pub actual: usize,
}

impl Mismatch {
    pub(super) fn new(verdict: Verdict, offsets: Offsets) -> Self {
        Self {
            verdict,
            offsets,
            remark: None,
        }
    }

    pub(super) fn wrong_answer_with_remark(offsets: Offsets, remark: String) -> Self {
        Self {
            verdict: Verdict::Wa,
            offsets,
            remark: Some(remark),
        }
    }
}
