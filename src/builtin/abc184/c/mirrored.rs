//! Squares that lie equally far from the diagonal r = c, on its two sides. A stray `abs` round
//! `r - c` takes them for squares of one diagonal, and no difference between two squares shows that.

use super::regions::{FAR, MOST};
use crate::builtin::abc184::TwoPairs;
use crate::problem::Rng;

/// Two moves apart. `r - c` is odd, so its remainder too differs between the sides.
pub fn same_colour(side: i64, rng: &mut Rng) -> TwoPairs {
    let along = long_way(rng);
    about_the_diagonal(side * along, side * (along + long_way(rng) + 2), rng)
}

/// Three moves apart, and one square from being mirrored.
pub fn other_colour(rng: &mut Rng) -> TwoPairs {
    let along = long_way(rng);
    about_the_diagonal(along + long_way(rng) + 1, along, rng)
}

/// The same in one row, and from the other side.
pub fn in_a_row(rng: &mut Rng) -> TwoPairs {
    about_the_diagonal(0, long_way(rng) + 1, rng)
}

/// A multiple of 4.
fn long_way(rng: &mut Rng) -> i64 {
    let size = rng.between(1..=100) as u32;
    FAR + 4 * rng.scaled(0..=100_000_000, size) as i64
}

/// Puts the middle of the step on the diagonal.
fn about_the_diagonal(down: i64, right: i64, rng: &mut Rng) -> TwoPairs {
    let margin = down.abs().max(right.abs()) / 2 + 2;
    let middle = rng.signed(margin..=MOST - margin);
    let (row, column) = (middle - down / 2, middle - right / 2);
    TwoPairs([row, column, row + down, column + right])
}
