//! Where, and how gravely, an output differs.

use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// `PE` or `WA`.
    pub verdict: Verdict,
    pub spot: Spot,
    pub remark: Option<String>,
}

/// Where the two sides part, as an offset into each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub expected: usize,
    pub actual: usize,
}

impl Mismatch {
    pub(super) fn new(verdict: Verdict, spot: Spot) -> Self {
        Self {
            verdict,
            spot,
            remark: None,
        }
    }
}
