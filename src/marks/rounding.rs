//! The precision of marks.

/// Marks have two decimals.
pub fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

/// The same share of another highest mark.
pub fn rescaled(points: f64, from: f64, to: f64) -> f64 {
    if from > 0.0 {
        rounded(points * to / from)
    } else {
        0.0
    }
}
