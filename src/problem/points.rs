//! What cases are worth.

use serde::{Deserialize, Serialize};

/// Points that are paid as for the worst of some cases, or else as its inner parts say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub points: f64,
    /// By their positions in the set.
    pub cases: Vec<usize>,
    /// Unless these pass, it counts as not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inner: Option<(Aggregation, Vec<Part>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    Sum,
    Min,
    Max,
    Avg,
}

/// What a checker gives for one case, where that is neither all nor nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseScore {
    /// From 0 to 1.
    Share(f64),
    Points(f64),
}

impl Part {
    pub fn of(name: &str, points: f64, cases: Vec<usize>) -> Self {
        Self {
            name: name.to_owned(),
            points,
            cases,
            needs: Vec::new(),
            inner: None,
        }
    }
}

impl Aggregation {
    /// Zero for no scores.
    pub fn of(self, scores: &[f64]) -> f64 {
        let combined = scores.iter().copied().reduce(|one, other| match self {
            Self::Sum | Self::Avg => one + other,
            Self::Min => one.min(other),
            Self::Max => one.max(other),
        });
        combined.map_or(0.0, |own| {
            if self == Self::Avg {
                own / scores.len() as f64
            } else {
                own
            }
        })
    }
}
