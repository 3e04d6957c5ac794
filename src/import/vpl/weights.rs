//! Turns VPL's grade reductions into weights.
//!
//! VPL starts from the full mark, and takes something off for each failed case. Weights give the
//! same marks only if those reductions add up to the full mark.

use super::cases::VplCase;
use super::reduction::Reduction;
use crate::import::exercise::Exercise;
use crate::text::format_number;

/// Three reductions of 33.33% are meant to be the whole mark.
const ROUNDING_SLACK_PERCENT: f64 = 0.05;

/// Gives each of the exercise's cases the weight of the VPL case that it was made from.
pub fn add_weights(exercise: &mut Exercise, cases: &[&VplCase]) {
    let guessed_full_mark = guess_full_mark(cases);
    if let Some(points) = guessed_full_mark {
        exercise.set_max_score(points);
        exercise.notes.add(format!(
            "Some reductions are in points, and the file does not give the full mark. It is taken \
             to be {}; if it is not, correct `max-score` and the weights.",
            format_number(points)
        ));
    }

    let full_mark = guessed_full_mark.unwrap_or(100.0);
    for (imported_case, case) in exercise.cases.iter_mut().zip(cases) {
        let reduction = match case.reduction {
            Some(Reduction::Points(points)) => points,
            Some(Reduction::Percent(percent)) => full_mark * percent / 100.0,
            None => full_mark / cases.len() as f64,
        };
        imported_case.weight = reduction.min(full_mark);
    }

    exercise.is_all_or_nothing =
        cases.len() > 1 && exercise.cases.iter().all(|case| case.weight >= full_mark);
    let total_percent = 100.0 * exercise.total_weight() / full_mark;
    if !exercise.is_all_or_nothing && (total_percent - 100.0).abs() > ROUNDING_SLACK_PERCENT {
        exercise.notes.add(format!(
            "The grade reductions add up to {}% of the mark. Here the cases share 100% in the same \
             proportions, so whoever fails a case gets another mark than in VPL.",
            format_number(total_percent)
        ));
    }
}

/// Returns `None` if no reduction is in points, since the full mark then does not matter.
fn guess_full_mark(cases: &[&VplCase]) -> Option<f64> {
    let mut reductions = Vec::new();
    for case in cases {
        if let Some(Reduction::Points(points)) = case.reduction {
            reductions.push(points);
        }
    }
    let total: f64 = reductions.iter().sum();
    if total == 0.0 {
        None
    } else if reductions.len() == cases.len() {
        Some(total)
    } else if total <= 10.0 {
        Some(10.0)
    } else {
        Some(100.0)
    }
}
