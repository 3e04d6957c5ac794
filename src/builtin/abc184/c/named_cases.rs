//! The named cases for a piece that slides diagonally or jumps a short way. Each case tests one
//! thing on purpose.
//!
//! Most cases aim at a `Region`. `Region::new(2, 3)` holds the goals that are 2 diagonal steps and
//! then 3 straight steps from the start, in any of eight directions. Directions 0 to 3 are
//! quarter turns, and directions 4 to 7 are their mirror images.

use super::journey::{Journey, MAX_COORDINATE};
use super::mirrored;
use super::regions::{DIRECTION_COUNT, FAR_EVEN, FAR_ODD, Region};
use crate::builtin::common::case_maker::{CaseMaker, replace_last};

/// The regions in which the number of moves changes, with the most useful first.
pub const NAMED_REGIONS: &[(&str, Region)] = &[
    ("same-cell", Region::new(0, 0)),
    ("two-straight-jumps", Region::new(0, 5)),
    ("longest-straight-jump", Region::new(0, 3)),
    ("far-on-a-diagonal", Region::new(FAR_EVEN, 0)),
    ("far-three-off-a-diagonal", Region::new(FAR_EVEN, 3)),
    ("far-five-off-a-diagonal", Region::new(FAR_EVEN, 5)),
    ("far-same-colour", Region::new(FAR_EVEN, FAR_EVEN)),
    ("far-other-colour", Region::new(FAR_EVEN, FAR_ODD)),
    ("just-past-two-jumps", Region::new(0, 7)),
    ("just-past-one-jump", Region::new(0, 4)),
    ("knights-jump", Region::new(1, 1)),
    ("far-one-off-a-diagonal", Region::new(FAR_EVEN, 1)),
    ("bent-past-two-jumps", Region::new(1, 5)),
    ("bent-past-one-jump", Region::new(1, 2)),
    ("near-on-a-diagonal", Region::new(2, 0)),
    ("near-three-off-a-diagonal", Region::new(2, 3)),
    ("far-four-off-a-diagonal", Region::new(FAR_ODD, 4)),
    ("far-in-a-straight-line", Region::new(0, FAR_ODD)),
    ("next-cell", Region::new(0, 1)),
    ("longest-two-jumps", Region::new(0, 6)),
];

/// These regions get a case in each of four directions. A single rule of the solution decides each
/// of them, so a wrong sign in that rule may show in only one direction.
const TESTED_IN_FOUR_DIRECTIONS: [&str; 4] = [
    "two-straight-jumps",
    "longest-straight-jump",
    "far-on-a-diagonal",
    "far-three-off-a-diagonal",
];

/// The directions that follow the diagonal from bottom left to top right.
const ALONG_ANTIDIAGONAL: &[usize] = &[1, 3, 5, 7];
/// Two directions that lead below the diagonal from top left to bottom right.
const BELOW_MAIN_DIAGONAL: &[usize] = &[2, 4];

/// The named cases of generator version 1.
pub fn version_1() -> Vec<CaseMaker<Journey>> {
    let mut makers = Vec::new();
    for &(name, _) in NAMED_REGIONS {
        if TESTED_IN_FOUR_DIRECTIONS.contains(&name) {
            // Directions 1 to 3 follow at the end of the list.
            let first_direction = 0;
            makers.push(in_fixed_direction(name, first_direction));
        } else {
            makers.push(in_any_direction(name));
        }
    }

    makers.push(CaseMaker::new("corner-to-corner", |_| Journey {
        start_row: MAX_COORDINATE,
        start_column: 1,
        goal_row: 1,
        goal_column: MAX_COORDINATE,
    }));
    makers.push(CaseMaker::new("corner-to-beside-corner", |rng| {
        let columns_from_corner = rng.pick(&[3, 5]);
        corner_to_beside_corner(columns_from_corner)
    }));

    for direction in 1..4 {
        for name in TESTED_IN_FOUR_DIRECTIONS {
            makers.push(in_fixed_direction(name, direction));
        }
    }
    makers
}

/// The named cases of generator version 2, which replaces some cases of version 1.
pub fn version_2() -> Vec<CaseMaker<Journey>> {
    // Each pair has the name of a case to give up, and the new case that takes its place.
    let replacements = [
        (
            "far-same-colour",
            CaseMaker::new("mirrored-same-colour", mirrored::same_colour_forwards),
        ),
        // The last case of this name is not needed, since `corner-to-corner` has its direction.
        (
            "far-on-a-diagonal",
            CaseMaker::new("mirrored-same-colour", mirrored::same_colour_backwards),
        ),
        (
            "far-other-colour",
            CaseMaker::new("nearly-mirrored", mirrored::nearly_mirrored),
        ),
        (
            "far-in-a-straight-line",
            CaseMaker::new(
                "nearly-mirrored-in-a-row",
                mirrored::nearly_mirrored_in_a_row,
            ),
        ),
    ];
    // Each of these replaces an older case of the same name.
    let improved_makers = [
        // The first sample already has a goal one cell off the main diagonal.
        in_one_of_directions("far-one-off-a-diagonal", ALONG_ANTIDIAGONAL),
        // These three goals are five cells off a diagonal, each on a different side.
        CaseMaker::new("corner-to-beside-corner", |_| corner_to_beside_corner(5)),
        in_one_of_directions("bent-past-two-jumps", BELOW_MAIN_DIAGONAL),
        in_one_of_directions("far-five-off-a-diagonal", ALONG_ANTIDIAGONAL),
    ];

    let mut makers = version_1();
    for (old_name, new_maker) in replacements {
        replace_last(&mut makers, old_name, new_maker);
    }
    for new_maker in improved_makers {
        replace_last(&mut makers, new_maker.name, new_maker);
    }
    makers
}

/// A journey from the bottom right corner to a cell of the top row, near the top left corner.
fn corner_to_beside_corner(columns_from_corner: i64) -> Journey {
    Journey {
        start_row: MAX_COORDINATE,
        start_column: MAX_COORDINATE,
        goal_row: 1,
        goal_column: 1 + columns_from_corner,
    }
}

fn in_any_direction(region_name: &'static str) -> CaseMaker<Journey> {
    let region = region_named(region_name);
    CaseMaker::new(region_name, move |rng| {
        let direction = rng.below(DIRECTION_COUNT);
        region.random_journey(direction, rng)
    })
}

fn in_fixed_direction(region_name: &'static str, direction: usize) -> CaseMaker<Journey> {
    let region = region_named(region_name);
    CaseMaker::new(region_name, move |rng| {
        // This number is not used, but without the draw every seed would give different cases.
        rng.below(DIRECTION_COUNT);
        region.random_journey(direction, rng)
    })
}

fn in_one_of_directions(
    region_name: &'static str,
    directions: &'static [usize],
) -> CaseMaker<Journey> {
    let region = region_named(region_name);
    CaseMaker::new(region_name, move |rng| {
        let direction = rng.pick(directions);
        region.random_journey(direction, rng)
    })
}

fn region_named(wanted_name: &str) -> Region {
    let (_, region) = NAMED_REGIONS
        .iter()
        .find(|(name, _)| *name == wanted_name)
        .expect("a region has this name");
    *region
}
