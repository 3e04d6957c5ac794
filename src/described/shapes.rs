//! Ways of arranging the values of a list, or the characters of a text, in a generated input.

use super::interval::Interval;
use super::tree::List;
use crate::problem::Rng;

/// The chance that a random shape is `InputShape::Any`.
const UNARRANGED_PERCENT: usize = 65;
/// The chance that each value of a `MostlyEqual` list is replaced by the common value.
const COMMON_VALUE_PERCENT: usize = 75;

#[derive(Clone, Copy, PartialEq)]
pub enum InputShape {
    /// The values stay as they were drawn.
    Any,
    Equal,
    /// There are only two different values, in any order.
    Ties,
    /// Most values are the same, with a few others among them.
    MostlyEqual,
    Ascending,
    Descending,
    /// The values read the same backwards.
    Mirrored,
    /// The values read the same backwards, but for one pair.
    NearlyMirrored,
    GreatestLast,
    LeastLast,
    AlternatingSigns,
}

impl InputShape {
    pub fn random(rng: &mut Rng) -> Self {
        if rng.percent_chance(UNARRANGED_PERCENT) {
            return Self::Any;
        }
        // `Ties` is listed twice so that it is picked twice as often.
        rng.pick(&[
            Self::Equal,
            Self::Ties,
            Self::Ties,
            Self::MostlyEqual,
            Self::Ascending,
            Self::Descending,
            Self::Mirrored,
            Self::NearlyMirrored,
            Self::GreatestLast,
            Self::LeastLast,
        ])
    }

    /// Whether this shape can be seen in the finished list.
    ///
    /// The teacher can declare a list `sorted` or `distinct`. After its values are arranged, such a
    /// list is sorted, or its equal values are nudged until they differ. Both steps ruin some
    /// shapes.
    pub fn survives_in(self, list: List) -> bool {
        let survives_sorting = matches!(
            self,
            Self::Equal | Self::Ties | Self::Ascending | Self::GreatestLast
        );
        if list.is_sorted && !survives_sorting {
            return false;
        }

        let survives_making_distinct = matches!(
            self,
            Self::Ascending | Self::Descending | Self::AlternatingSigns
        );
        if list.is_distinct {
            return survives_making_distinct;
        }
        true
    }

    /// Puts two or more values into this shape. Returns false if the allowed range is too narrow
    /// for the shape to show.
    pub fn arrange(self, values: &mut [i128], allowed: Interval, rng: &mut Rng) -> bool {
        match self {
            Self::Any => {}
            Self::Equal => values.fill(values[0]),
            Self::Ties => make_ties(values, rng),
            Self::MostlyEqual => make_mostly_equal(values, rng),
            Self::Ascending => values.sort_unstable(),
            Self::Descending => values.sort_unstable_by_key(|&value| std::cmp::Reverse(value)),
            Self::Mirrored => mirror(values),
            Self::NearlyMirrored => make_nearly_mirrored(values, allowed),
            Self::GreatestLast => move_best_to_end(values, |value| value),
            // The least value is the value whose negation is greatest.
            Self::LeastLast => move_best_to_end(values, |value| -value),
            Self::AlternatingSigns => {
                let allows_both_signs = allowed.low < 0 && allowed.high > 0;
                if !allows_both_signs {
                    return false;
                }
                alternate_signs(values);
            }
        }
        // If the range allows only one value, every shape looks the same.
        allowed.low < allowed.high
    }
}

/// Overwrites the second half with the first half, backwards.
pub fn mirror<T: Copy>(values: &mut [T]) {
    for index in 0..values.len() / 2 {
        let opposite = values.len() - 1 - index;
        values[opposite] = values[index];
    }
}

fn make_ties(values: &mut [i128], rng: &mut Rng) {
    let first = values[0];
    let different_value = values.iter().copied().find(|&value| value != first);
    let second = different_value.unwrap_or(first);
    values.fill_with(|| rng.pick(&[first, second]));

    // The last value copies an earlier value, so that even a list of two has two equal values.
    let last_index = values.len() - 1;
    values[last_index] = values[rng.below(last_index)];
}

fn make_mostly_equal(values: &mut [i128], rng: &mut Rng) {
    let common_value = values[0];
    for value in values {
        if rng.percent_chance(COMMON_VALUE_PERCENT) {
            *value = common_value;
        }
    }
}

fn make_nearly_mirrored(values: &mut [i128], allowed: Interval) {
    mirror(values);

    // The innermost pair is made to differ, since a student's loop most often misses that pair. For
    // example, `1 2 2 1` becomes `1 3 2 1`.
    let innermost = values.len() / 2 - 1;
    if values[innermost] < allowed.high {
        values[innermost] += 1;
    } else {
        values[innermost] -= 1;
    }
}

/// Swaps the value with the highest score into the last position.
fn move_best_to_end(values: &mut [i128], score: impl Fn(i128) -> i128) {
    let last_index = values.len() - 1;
    if let Some(best_index) = (0..values.len()).max_by_key(|&index| score(values[index])) {
        values.swap(best_index, last_index);
    }
}

fn alternate_signs(values: &mut [i128]) {
    for (index, value) in values.iter_mut().enumerate() {
        let magnitude = value.abs().max(1);
        *value = if index % 2 == 0 {
            magnitude
        } else {
            -magnitude
        };
    }
}
