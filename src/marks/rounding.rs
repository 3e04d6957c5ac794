//! Rounds marks, and converts them from one scale to another.

/// Rounds to two decimals, which is the precision of every mark.
pub fn round_points(points: f64) -> f64 {
    let rounded = (points * 100.0).round() / 100.0;
    // Adding zero turns -0.0 into 0.0, so that no mark is printed as "-0".
    rounded + 0.0
}

/// Converts points to another scale: 7 out of 10 becomes 70 out of 100.
pub fn rescale(points: f64, old_max_score: f64, new_max_score: f64) -> f64 {
    if old_max_score > 0.0 {
        round_points(points * new_max_score / old_max_score)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_out_of_zero_is_zero_on_any_scale() {
        let old_max_score = 0.0;
        assert_eq!(rescale(0.0, old_max_score, 100.0), 0.0);
    }
}
