//! Where the goal lies from the start.

use crate::builtin::abc184::TwoPairs;
use crate::problem::Rng;

pub const MOST: i64 = 1_000_000_000;

/// The regions of the distance table and the edges between them. Each is named by how far the goal
/// is along a diagonal, and how far it is off that diagonal; `FAR` is any long way
/// that is even, and `FAR + 1` any that is odd.
pub const FAR: i64 = 1000;
pub const REGIONS: &[(&str, i64, i64)] = &[
    ("same-cell", 0, 0),
    ("two-straight-jumps", 0, 5),
    ("longest-straight-jump", 0, 3),
    ("far-on-a-diagonal", FAR, 0),
    ("far-three-off-a-diagonal", FAR, 3),
    ("far-five-off-a-diagonal", FAR, 5),
    ("far-same-colour", FAR, FAR),
    ("far-other-colour", FAR, FAR + 1),
    ("just-past-two-jumps", 0, 7),
    ("just-past-one-jump", 0, 4),
    ("knights-jump", 1, 1),
    ("far-one-off-a-diagonal", FAR, 1),
    ("bent-past-two-jumps", 1, 5),
    ("bent-past-one-jump", 1, 2),
    ("near-on-a-diagonal", 2, 0),
    ("near-three-off-a-diagonal", 2, 3),
    ("far-four-off-a-diagonal", FAR + 1, 4),
    ("far-in-a-straight-line", 0, FAR + 1),
    ("next-cell", 0, 1),
    ("longest-two-jumps", 0, 6),
];
/// One rule alone decides each of these, so a slip in one of its signs shows in only one direction.
pub const TRIED_ALL_ROUND: std::ops::Range<usize> = 1..5;

pub fn region_of(TwoPairs([r1, c1, r2, c2]): TwoPairs) -> (i64, i64) {
    let (down, right) = ((r2 - r1).abs(), (c2 - c1).abs());
    let (along, off) = (down.min(right), (down - right).abs());
    let class = |length: i64| {
        if length >= FAR {
            FAR + length % 2
        } else {
            length
        }
    };
    (class(along), class(off))
}

/// A goal in the region, from a start at small, large or any coordinates. The directions 0 to 3 are
/// quarter turns, and 4 to 7 their mirror images.
pub fn in_region(along: i64, off: i64, direction: usize, rng: &mut Rng) -> TwoPairs {
    let size = rng.between(1..=100) as u32;
    let mut stretched = |length| {
        if length >= FAR {
            length + 2 * rng.scaled(0..=240_000_000, size) as i64
        } else {
            length
        }
    };
    let (along, off) = (stretched(along), stretched(off));
    let unturned = if direction < 4 {
        [along, along + off]
    } else {
        [along + off, along]
    };
    let steps = (0..direction % 4).fold(unturned, |[down, right], _| [right, -down]);
    let place = rng.below(3);
    let [(r1, r2), (c1, c2)] = steps.map(|step| {
        let highest = MOST - step.abs();
        let low = [
            rng.signed(1..=9),
            highest - rng.signed(0..=9),
            rng.signed(1..=highest),
        ][place];
        if step >= 0 {
            (low, low + step)
        } else {
            (low - step, low)
        }
    });
    TwoPairs([r1, c1, r2, c2])
}
