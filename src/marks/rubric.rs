//! The *rubric*: the parts of a mark, such as style, whose points a marker gives by hand.

use serde::{Deserialize, Serialize};

use super::rounding::{rescale, round_points};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricPart {
    pub name: String,
    /// The most that the part can give, on the scale of the highest mark.
    pub points: f64,
}

/// What one submission has for one part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartMark {
    pub name: String,
    /// This is `None` until the part is marked.
    pub score: Option<f64>,
    pub max_score: f64,
}

impl RubricPart {
    pub fn points_for(&self, share: f64) -> f64 {
        round_points(self.points * share)
    }

    /// Returns `None` if the points are not in the part's range.
    pub fn share_for(&self, points: f64) -> Option<f64> {
        let is_in_range = (0.0..=round_points(self.points)).contains(&points);
        is_in_range.then(|| (points / self.points).min(1.0))
    }
}

impl PartMark {
    pub fn rescaled(&self, old_total: f64, new_total: f64) -> Self {
        let convert = |points| rescale(points, old_total, new_total);
        Self {
            name: self.name.clone(),
            score: self.score.map(convert),
            max_score: convert(self.max_score),
        }
    }
}
