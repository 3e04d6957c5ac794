//! Sorts the journeys of a piece on a grid into regions, and makes a random journey in a region.
//!
//! Every journey can be seen as some diagonal steps followed by some straight steps. The two counts
//! are the journey's region, and they decide how many moves the piece needs.

use super::journey::{Journey, MAX_COORDINATE, Offset};
use crate::problem::Rng;

/// In a region, this count stands for any even number of steps from 1000 up.
pub const FAR_EVEN: i64 = 1000;
/// In a region, this count stands for any odd number of steps from 1001 up.
pub const FAR_ODD: i64 = 1001;

/// Directions 0 to 3 are that many quarter turns, and directions 4 to 7 are their mirror images.
pub const DIRECTION_COUNT: usize = 8;
const TURN_COUNT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Region {
    pub diagonal_steps: i64,
    pub straight_steps: i64,
}

impl Region {
    pub const fn new(diagonal_steps: i64, straight_steps: i64) -> Self {
        Self {
            diagonal_steps,
            straight_steps,
        }
    }

    pub fn of_journey(journey: Journey) -> Self {
        let rows_apart = journey.offset().down.abs();
        let columns_apart = journey.offset().right.abs();
        Self {
            diagonal_steps: classify_count(rows_apart.min(columns_apart)),
            straight_steps: classify_count((rows_apart - columns_apart).abs()),
        }
    }

    /// Makes a journey in this region and this direction, at a random place on the grid.
    pub fn random_journey(self, direction: usize, rng: &mut Rng) -> Journey {
        let size = rng.between(1..=100) as u32;
        let diagonal_steps = draw_count(self.diagonal_steps, size, rng);
        let straight_steps = draw_count(self.straight_steps, size, rng);
        let offset = offset_in_direction(diagonal_steps, straight_steps, direction);

        let area = rng.pick(&[Area::NearFirstCell, Area::NearLastCell, Area::Anywhere]);
        let start_row = draw_start(offset.down, area, rng);
        let start_column = draw_start(offset.right, area, rng);
        Journey::with_offset(start_row, start_column, offset)
    }
}

/// Replaces a large count of steps with `FAR_EVEN` or `FAR_ODD`.
fn classify_count(steps: i64) -> i64 {
    if steps < FAR_EVEN {
        steps
    } else if steps % 2 == 0 {
        FAR_EVEN
    } else {
        FAR_ODD
    }
}

/// Replaces `FAR_EVEN` or `FAR_ODD` with a random count that it stands for. The count grows with
/// `size`, which goes from 1 to 100.
fn draw_count(steps: i64, size: u32, rng: &mut Rng) -> i64 {
    // With this limit, two far counts together still fit on the grid.
    const MAX_EXTRA_PAIRS: usize = 240_000_000;

    if steps < FAR_EVEN {
        return steps;
    }
    let extra_pairs = rng.scaled_to_size(0..=MAX_EXTRA_PAIRS, size) as i64;
    steps + 2 * extra_pairs
}

fn offset_in_direction(diagonal_steps: i64, straight_steps: i64, direction: usize) -> Offset {
    let short_side = diagonal_steps;
    let long_side = diagonal_steps + straight_steps;
    let is_mirrored = direction >= TURN_COUNT;
    let mut offset = if is_mirrored {
        Offset {
            down: long_side,
            right: short_side,
        }
    } else {
        Offset {
            down: short_side,
            right: long_side,
        }
    };

    let quarter_turns = direction % TURN_COUNT;
    for _ in 0..quarter_turns {
        offset = Offset {
            down: offset.right,
            right: -offset.down,
        };
    }
    offset
}

/// The part of the grid in which a journey is placed.
#[derive(Clone, Copy)]
enum Area {
    NearFirstCell,
    NearLastCell,
    Anywhere,
}

/// Draws the start's row or column, so that it is still on the grid after `change` is added.
fn draw_start(change: i64, area: Area, rng: &mut Rng) -> i64 {
    let max_lower_end = MAX_COORDINATE - change.abs();

    // All three numbers are drawn though only one is used, because a seed must keep its cases.
    let near_first = rng.signed_between(1..=9);
    let near_last = max_lower_end - rng.signed_between(0..=9);
    let anywhere = rng.signed_between(1..=max_lower_end);
    let lower_end = match area {
        Area::NearFirstCell => near_first,
        Area::NearLastCell => near_last,
        Area::Anywhere => anywhere,
    };

    let starts_at_lower_end = change >= 0;
    if starts_at_lower_end {
        lower_end
    } else {
        lower_end + change.abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_four_directions_are_right_down_left_and_up() {
        let region = Region {
            diagonal_steps: 0,
            straight_steps: 5,
        };

        let offsets = [0, 1, 2, 3].map(|direction| {
            let journey = region.random_journey(direction, &mut Rng::new(1, 0));
            journey.offset()
        });

        let expected_offsets = [
            Offset { down: 0, right: 5 },
            Offset { down: 5, right: 0 },
            Offset { down: 0, right: -5 },
            Offset { down: -5, right: 0 },
        ];
        assert_eq!(offsets, expected_offsets);
    }
}
