//! How a problem's points are divided among its cases.

use serde::{Deserialize, Serialize};

/// A group of cases that is worth some points, such as a subtask of a contest problem.
///
/// A part earns the same fraction of its points as its worst case earns, so one failed case costs
/// all the points. A part that has inner parts combines their points instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub points: f64,
    /// The part's cases, as indices into the case set.
    #[serde(rename = "cases")]
    pub case_indices: Vec<usize>,
    /// The indices of cases that must pass first. If any of them fails, this part earns nothing. If
    /// this part is inside a larger part, it is then left out of that part's score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "needs")]
    pub prerequisite_cases: Vec<usize>,
    /// The smaller parts that make up this part, and how their points are combined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "inner")]
    pub inner_parts: Option<(Aggregation, Vec<Part>)>,
}

impl Part {
    /// Makes a part that depends on no other cases and has no inner parts.
    pub fn new(name: &str, points: f64, case_indices: Vec<usize>) -> Self {
        Self {
            name: name.to_owned(),
            points,
            case_indices,
            prerequisite_cases: Vec::new(),
            inner_parts: None,
        }
    }
}

/// A way to combine several scores into one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    Sum,
    Min,
    Max,
    Avg,
}

impl Aggregation {
    /// Combines the scores. An empty list gives zero.
    pub fn combine(self, scores: &[f64]) -> f64 {
        let Some((&first_score, later_scores)) = scores.split_first() else {
            return 0.0;
        };

        let mut combined = first_score;
        for &score in later_scores {
            combined = match self {
                Self::Sum | Self::Avg => combined + score,
                Self::Min => combined.min(score),
                Self::Max => combined.max(score),
            };
        }

        if self == Self::Avg {
            combined /= scores.len() as f64;
        }
        combined
    }
}

/// The partial credit that one case earns, from a checker or for its right lines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseScore {
    /// A fraction of the case's points, from 0 to 1.
    Share(f64),
    Points(f64),
}
