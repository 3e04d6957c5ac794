//! Classifies the journeys of a game piece from one cell of a huge grid to another, and makes a
//! random journey of a given class.
//!
//! Every journey can be seen as some diagonal steps followed by some straight steps. For example, 2
//! rows down and 5 columns right is 2 diagonal steps and 3 straight steps. That pair of counts is
//! the journey's class, called its *region*. It decides how many moves the piece needs.

use super::journey::{Journey, MAX_COORDINATE, Offset};
use crate::problem::Rng;

/// In a region, this count stands for any even number of steps from 1000 up.
pub const FAR_EVEN: i64 = 1000;
/// In a region, this count stands for any odd number of steps from 1001 up.
pub const FAR_ODD: i64 = 1001;

/// The direction of a journey. The first word names the way in which the journey goes further. For
/// example, 5 columns to the right and 2 rows down is `RightAndDown`.
#[derive(Clone, Copy)]
pub enum Direction {
    RightAndDown,
    DownAndLeft,
    LeftAndUp,
    UpAndRight,
    DownAndRight,
    LeftAndDown,
    UpAndLeft,
    RightAndUp,
}

impl Direction {
    pub fn random(rng: &mut Rng) -> Self {
        rng.pick(&[
            Self::RightAndDown,
            Self::DownAndLeft,
            Self::LeftAndUp,
            Self::UpAndRight,
            Self::DownAndRight,
            Self::LeftAndDown,
            Self::UpAndLeft,
            Self::RightAndUp,
        ])
    }
}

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
    pub fn random_journey(self, direction: Direction, rng: &mut Rng) -> Journey {
        // The size decides how large a count becomes if it is `FAR_EVEN` or `FAR_ODD`.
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
    // Steps are added in pairs, so that an even count stays even and an odd count stays odd. With
    // this limit, the diagonal and the straight steps together still fit on the grid.
    const MAX_EXTRA_PAIRS: usize = 240_000_000;

    if steps < FAR_EVEN {
        return steps;
    }
    let extra_pairs = rng.scaled_to_size(0..=MAX_EXTRA_PAIRS, size) as i64;
    steps + 2 * extra_pairs
}

fn offset_in_direction(diagonal_steps: i64, straight_steps: i64, direction: Direction) -> Offset {
    let short_side = diagonal_steps;
    let long_side = diagonal_steps + straight_steps;
    let (down, right) = match direction {
        Direction::RightAndDown => (short_side, long_side),
        Direction::DownAndLeft => (long_side, -short_side),
        Direction::LeftAndUp => (-short_side, -long_side),
        Direction::UpAndRight => (-long_side, short_side),
        Direction::DownAndRight => (long_side, short_side),
        Direction::LeftAndDown => (short_side, -long_side),
        Direction::UpAndLeft => (-long_side, -short_side),
        Direction::RightAndUp => (-short_side, long_side),
    };
    Offset { down, right }
}

/// The part of the grid in which a journey is placed.
#[derive(Clone, Copy)]
enum Area {
    /// The journey is near the top left corner.
    NearFirstCell,
    /// The journey is near the bottom right corner.
    NearLastCell,
    Anywhere,
}

/// Draws the row in which a journey starts, given how many rows down it goes. A negative
/// `rows_down` means up. The same function draws the column, given how far right the journey goes.
fn draw_start(rows_down: i64, area: Area, rng: &mut Rng) -> i64 {
    // The journey spans some rows. Choose the top row of the span so that the span is on the grid.
    let span = rows_down.abs();
    let max_top_row = MAX_COORDINATE - span;

    // Only one of these three numbers is used. But skipping a draw would shift every later random
    // number, and a seed must always give the same cases.
    let near_first = rng.signed_between(1..=9);
    let near_last = max_top_row - rng.signed_between(0..=9);
    let anywhere = rng.signed_between(1..=max_top_row);
    let top_row = match area {
        Area::NearFirstCell => near_first,
        Area::NearLastCell => near_last,
        Area::Anywhere => anywhere,
    };

    let starts_at_top = rows_down >= 0;
    if starts_at_top {
        top_row
    } else {
        top_row + span
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn straight_steps_follow_the_first_word_of_the_direction() {
        let region = Region {
            diagonal_steps: 0,
            straight_steps: 5,
        };
        let directions = [
            Direction::RightAndDown,
            Direction::DownAndLeft,
            Direction::LeftAndUp,
            Direction::UpAndRight,
        ];
        let seed = 1;
        // One seed has many independent streams of random numbers, and any of them will do.
        let stream = 0;

        let offsets = directions.map(|direction| {
            let journey = region.random_journey(direction, &mut Rng::new(seed, stream));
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
