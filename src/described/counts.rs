//! Draws the counts of a generated input, such as the length of a list or the rows of a grid.
//!
//! A plan says roughly how large the counts should be, and each count has a range that it must lie
//! in. A seed must always give the same input, so never change the number or order of the draws.

use super::interval::Interval;
use super::plan::CountPlan;
use super::styles::Style;
use crate::problem::Rng;

/// The range of the counts in a short input.
const SHORT_COUNTS: Interval = Interval::new(4, 9);

/// A plan for counts of a random size, from 1, which is tiny, to 100, which is large.
pub fn random_count_plan(rng: &mut Rng) -> CountPlan {
    CountPlan::Scaled(rng.between(1..=100) as u32)
}

pub fn draw_count(count_plan: CountPlan, allowed: Interval, rng: &mut Rng) -> i128 {
    match count_plan {
        // `AtEnd` asks for a count at a given distance from one end of the range.
        CountPlan::AtEnd(Style::BelowGreatest(distance)) => allowed.high - distance,
        CountPlan::AtEnd(Style::AboveLeast(distance)) => allowed.low + distance,
        // A `Trial` input only tests whether a plan can be followed, so it is kept short too.
        // `AtEnd` never has a third style, and is listed here only to complete the match.
        CountPlan::AtEnd(_) | CountPlan::Short | CountPlan::Trial => {
            let fewest = allowed.clamp(SHORT_COUNTS.low);
            let most = allowed.clamp(SHORT_COUNTS.high);
            Interval::new(fewest, most).draw_uniformly(rng)
        }
        CountPlan::Long => {
            let half_of_most = allowed.high - allowed.high / 2;
            let fewest = allowed.low.max(half_of_most);
            Interval::new(fewest, allowed.high).draw_uniformly(rng)
        }
        CountPlan::Scaled(percent) => draw_scaled_count(percent, allowed, rng),
    }
}

/// Draws a count about `percent` of the way through its range, on a logarithmic scale. Halfway from
/// 1 to a million is therefore about a thousand.
fn draw_scaled_count(percent: u32, allowed: Interval, rng: &mut Rng) -> i128 {
    // A distance says how far the count lies above the low end of its range.
    //
    // The logarithmic distance is the largest number with `percent` of the width's binary digits.
    // For example, 50% of a width with 20 digits gives 10 digits, and so a distance of 1023.
    let binary_digits = (allowed.bits_of_width() * percent).div_ceil(100);
    let logarithmic_distance: i128 = (1 << binary_digits) - 1;
    // In a narrow range such as 1..20, that scale would leave most counts near their least. So a
    // linear scale is used where it gives more. It rises from 2 at 0% to 35 at 100%.
    let linear_distance = 2 + i128::from(percent) / 3;

    let max_distance = logarithmic_distance
        .max(linear_distance)
        .min(allowed.width());
    // The lowest quarter is left out, so that a plan for large counts never gives a tiny count.
    let min_distance = max_distance / 4;
    allowed.low + Interval::new(min_distance, max_distance).draw_uniformly(rng)
}
