//! Makes journeys that cross the grid's main diagonal, where the row equals the column, and that
//! start and end about equally far from it.
//!
//! Two cells share a diagonal if `row - column` is the same for both. A program that compares
//! `abs(row - column)` instead wrongly thinks that such a journey is one slide along a diagonal.

use super::journey::{Journey, MAX_COORDINATE, Offset};
use super::regions::FAR_EVEN;
use crate::problem::Rng;

/// Makes a journey that takes two slides, and that goes down and to the right.
pub fn same_colour_forwards(rng: &mut Rng) -> Journey {
    let offset = same_colour_offset(rng);
    centre_on_main_diagonal(offset, rng)
}

/// Makes a journey that takes two slides, and that goes up and to the left.
pub fn same_colour_backwards(rng: &mut Rng) -> Journey {
    let Offset { down, right } = same_colour_offset(rng);
    let reversed = Offset {
        down: -down,
        right: -right,
    };
    centre_on_main_diagonal(reversed, rng)
}

/// Draws an offset between two cells that would have the same colour on a chessboard.
fn same_colour_offset(rng: &mut Rng) -> Offset {
    let down = large_multiple_of_four(rng);
    // The extra 2 makes `row - column` odd, so that its remainder also has a different sign at the
    // two ends.
    let right = down + large_multiple_of_four(rng) + 2;
    Offset { down, right }
}

/// Makes a journey that takes three moves. Its ends miss being equally far from the main diagonal
/// by one cell.
pub fn nearly_mirrored(rng: &mut Rng) -> Journey {
    let right = large_multiple_of_four(rng);
    let down = right + large_multiple_of_four(rng) + 1;
    centre_on_main_diagonal(Offset { down, right }, rng)
}

/// Like `nearly_mirrored`, but the journey stays in one row and crosses from the other side.
pub fn nearly_mirrored_in_a_row(rng: &mut Rng) -> Journey {
    let right = large_multiple_of_four(rng) + 1;
    centre_on_main_diagonal(Offset { down: 0, right }, rng)
}

fn large_multiple_of_four(rng: &mut Rng) -> i64 {
    let size = rng.between(1..=100) as u32;
    FAR_EVEN + 4 * rng.scaled_to_size(0..=100_000_000, size) as i64
}

/// Places a journey so that its midpoint is a random cell of the main diagonal.
fn centre_on_main_diagonal(offset: Offset, rng: &mut Rng) -> Journey {
    // The margin keeps both ends of the journey on the grid.
    let longer_side = offset.down.abs().max(offset.right.abs());
    let margin = longer_side / 2 + 2;
    let midpoint = rng.signed_between(margin..=MAX_COORDINATE - margin);

    let start_row = midpoint - offset.down / 2;
    let start_column = midpoint - offset.right / 2;
    Journey::with_offset(start_row, start_column, offset)
}
