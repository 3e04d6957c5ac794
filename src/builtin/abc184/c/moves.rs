//! Counts the moves that a piece needs for a journey across a grid. In one move, the piece either
//! slides any distance along a diagonal, or jumps at most 3 rows and columns in total.
//!
//! Students' bugs, called faults, can be injected. With no faults, the count is right.

use super::journey::{Journey, Offset};
use crate::builtin::common::rules::find_fault;

/// One exact way in which a student's program is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    ForgetsZeroMoves,
    ForgetsTwoJumps,
    ForgetsTwoSlides,
    ForgetsSlideAndJump,
    /// The test for an even sum lacks its brackets: `rows + columns % 2 == 0`.
    ParityOfOneTerm,
    /// The test for an odd sum is `(rows + columns) % 2 == 1`. It misses a negative odd sum, whose
    /// remainder is -1.
    NegativeRemainder,
    /// The piece slides only along the diagonal that runs from top left to bottom right.
    MainDiagonalOnly,
    /// A jump's distance is added up from signed differences.
    NoAbsoluteValues,
    /// One of the distances in `Reach` has the wrong value.
    WrongReach(Reach),
    /// The coordinates are stored as 32-bit floating-point numbers.
    SinglePrecision,
}

/// How far the moves that include a jump can go.
#[derive(Clone, Copy, PartialEq)]
pub struct Reach {
    /// The greatest distance from the start after one jump.
    pub one_jump: i64,
    /// The greatest distance from the start after two jumps.
    pub two_jumps: i64,
    /// The greatest distance from a diagonal after a slide and a jump.
    pub slide_and_jump: i64,
}

pub const TRUE_REACH: Reach = Reach {
    one_jump: 3,
    two_jumps: 6,
    slide_and_jump: 3,
};

/// The fewest moves, as a program with these faults counts them.
pub fn fewest_moves(journey: Journey, faults: &[Fault]) -> u8 {
    let offset = if faults.contains(&Fault::SinglePrecision) {
        round_to_single_precision(journey).offset()
    } else {
        journey.offset()
    };
    let reach = find_fault!(faults, Fault::WrongReach(reach) => reach).unwrap_or(TRUE_REACH);
    let from_start = distance_from_start(offset, faults);
    let from_diagonal = distance_from_diagonal(offset, faults);

    let is_at_goal = offset.down == 0 && offset.right == 0;
    if is_at_goal && !faults.contains(&Fault::ForgetsZeroMoves) {
        return 0;
    }
    if from_diagonal == 0 || from_start <= reach.one_jump {
        return 1;
    }

    // Two moves are two slides, or two jumps, or a slide and a jump.
    if is_same_colour(offset, faults) && !faults.contains(&Fault::ForgetsTwoSlides) {
        return 2;
    }
    if from_start <= reach.two_jumps && !faults.contains(&Fault::ForgetsTwoJumps) {
        return 2;
    }
    if from_diagonal <= reach.slide_and_jump && !faults.contains(&Fault::ForgetsSlideAndJump) {
        return 2;
    }
    // Three moves always suffice: a jump to the goal's chessboard colour, and then two slides.
    3
}

fn round_to_single_precision(journey: Journey) -> Journey {
    // A 32-bit float cannot hold every large integer, so converting there and back changes some.
    let rounded = journey.coordinates().map(|number| number as f32 as i64);
    Journey::from_coordinates(rounded)
}

fn distance_from_start(Offset { down, right }: Offset, faults: &[Fault]) -> i64 {
    if faults.contains(&Fault::NoAbsoluteValues) {
        down + right
    } else {
        down.abs() + right.abs()
    }
}

/// How far the goal is from the nearer of the two diagonals through the start.
fn distance_from_diagonal(Offset { down, right }: Offset, faults: &[Fault]) -> i64 {
    // On the main diagonal, `down` equals `right`. On either diagonal, their sizes are equal.
    if faults.contains(&Fault::MainDiagonalOnly) {
        (down - right).abs()
    } else {
        (down.abs() - right.abs()).abs()
    }
}

/// Whether the start and the goal would have the same colour on a chessboard. Two slides reach
/// every cell of the start's colour.
fn is_same_colour(Offset { down, right }: Offset, faults: &[Fault]) -> bool {
    if faults.contains(&Fault::ParityOfOneTerm) {
        // Without brackets round the sum, the remainder applies to the second term alone.
        return down.abs() + (right.abs() % 2) == 0;
    }
    let remainder = (down + right) % 2;
    if faults.contains(&Fault::NegativeRemainder) {
        // A negative odd sum has the remainder -1, and so is wrongly taken for even.
        remainder != 1
    } else {
        remainder == 0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::abc184::c::journey::MAX_COORDINATE;

    const NO_FAULTS: &[Fault] = &[];

    #[test]
    fn every_cell_of_the_published_table_matches() {
        // The table gives the moves from the centre of a 31 x 31 grid to each of its cells.
        let side = 31;
        let centre = 16;
        let table = include_str!("samples/distance-table.txt");
        let published_counts: Vec<&str> = table.split_whitespace().collect();

        let mut computed_counts = Vec::new();
        for row in 1..=side {
            for column in 1..=side {
                let journey = Journey::from_coordinates([centre, centre, row, column]);
                computed_counts.push(fewest_moves(journey, NO_FAULTS).to_string());
            }
        }

        assert_eq!(computed_counts, published_counts);
    }

    fn is_one_move(down: i64, right: i64) -> bool {
        let is_slide = down.abs() == right.abs();
        let is_jump = down.abs() + right.abs() <= 3;
        is_slide || is_jump
    }

    /// Tries every first move within 90 cells, which is enough for a goal within 40 cells.
    fn fewest_moves_by_search(down: i64, right: i64) -> u8 {
        if down == 0 && right == 0 {
            return 0;
        }
        if is_one_move(down, right) {
            return 1;
        }
        for first_down in -90..=90 {
            for first_right in -90..=90 {
                if is_one_move(first_down, first_right)
                    && is_one_move(down - first_down, right - first_right)
                {
                    return 2;
                }
            }
        }
        3
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_count_agrees_with_a_search(
            // The start is at least 50 cells from the border, so the goal is on the grid too.
            start_row in 50..MAX_COORDINATE - 50,
            down in -40..=40i64,
            right in -40..=40i64,
        ) {
            let start_column = 50;
            let journey = Journey::with_offset(start_row, start_column, Offset { down, right });

            prop_assert_eq!(fewest_moves(journey, NO_FAULTS), fewest_moves_by_search(down, right));
        }
    }
}
