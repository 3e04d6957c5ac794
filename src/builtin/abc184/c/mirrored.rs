//! Makes test inputs whose start and goal are nearly mirror images in their distance from the
//! grid's main diagonal, where the row equals the column.
//!
//! A *journey* takes a game piece from one cell of a huge grid to another. In one move, the piece
//! either *slides* any distance along a diagonal, or *jumps* to a nearby cell.
//!
//! Two cells share a diagonal if `row - column` is the same for both. On these journeys it is, say,
//! 5 at one end and -5 at the other. A program that compares `abs(row - column)` wrongly thinks
//! that one slide is enough.

use super::journey::{Journey, MAX_COORDINATE, Offset};
use crate::problem::Rng;

/// Every distance that is drawn here is at least this, so no journey is within reach of a jump.
const MIN_DISTANCE: i64 = 1000;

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

/// Draws an offset between two cells that would have the same colour on a chessboard. Two slides
/// can always join such cells.
///
/// The offset also catches a program in C that computes a cell's colour as `(row - column) % 2`.
/// For that, `row - column` must be odd at both ends, such as 5 and -5. C then gives the remainders
/// 1 and -1, and the program takes the colours to differ.
fn same_colour_offset(rng: &mut Rng) -> Offset {
    let down = large_multiple_of_four(rng);
    // Once the journey is centred, `row - column` is half of `right - down` at its start. Adding 2
    // to a multiple of four makes that half odd.
    let right = down + large_multiple_of_four(rng) + 2;
    Offset { down, right }
}

/// Makes a journey that takes three moves. One end is one cell further from the main diagonal than
/// the other end.
pub fn nearly_mirrored(rng: &mut Rng) -> Journey {
    let right = large_multiple_of_four(rng);
    // Adding 1 gives the two ends different colours on a chessboard, so slides cannot join them.
    let down = right + large_multiple_of_four(rng) + 1;
    centre_on_main_diagonal(Offset { down, right }, rng)
}

/// Like `nearly_mirrored`, but the journey stays in one row and crosses from the other side.
pub fn nearly_mirrored_in_a_row(rng: &mut Rng) -> Journey {
    let right = large_multiple_of_four(rng) + 1;
    centre_on_main_diagonal(Offset { down: 0, right }, rng)
}

/// Draws a multiple of four. Both the number and its half are even, so a caller can make either of
/// them odd by adding 1 or 2.
fn large_multiple_of_four(rng: &mut Rng) -> i64 {
    // The size, from 1 to 100, sets the rough magnitude of the multiplier. Drawing it first makes
    // numbers with few digits as likely as numbers with many.
    let size = rng.between(1..=100) as u32;
    let multiplier = rng.scaled_to_size(0..=100_000_000, size) as i64;
    MIN_DISTANCE + 4 * multiplier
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
