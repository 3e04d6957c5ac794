//! The named cases of a problem that asks for the fewest moves between two cells of a grid. In one
//! move, the piece slides any distance along a diagonal, or jumps up to 3 straight steps. Each
//! named case tests one thing on purpose.
//!
//! Most cases aim at a `Region`. `Region::new(2, 3)` holds the goals that are 2 diagonal steps and
//! then 3 straight steps from the start, in any direction. The counts `FAR_EVEN` and `FAR_ODD`
//! stand for any large even or odd number of steps.

use super::journey::{Journey, MAX_COORDINATE};
use super::mirrored;
use super::regions::{Direction, FAR_EVEN, FAR_ODD, Region};
use crate::builtin::common::case_maker::{CaseMaker, replace_last};
use crate::problem::TitleTable;

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("same-cell", "The start is the goal"),
    ("two-straight-jumps", "The goal is two short moves away in a straight line"),
    ("longest-straight-jump", "The goal is as far as one short move reaches"),
    ("far-on-a-diagonal", "The goal is far away on a diagonal"),
    ("far-three-off-a-diagonal", "The goal is far away, a full short move off a diagonal"),
    ("far-five-off-a-diagonal", "The goal is far away, just out of reach of a diagonal"),
    ("far-same-colour", "The goal is far away, on the same colour of a chessboard"),
    ("far-other-colour", "The goal is far away, on the other colour of a chessboard"),
    ("just-past-two-jumps", "The goal is just beyond two short moves"),
    ("just-past-one-jump", "The goal is just beyond one short move"),
    ("knights-jump", "The goal is a knight's move away"),
    ("far-one-off-a-diagonal", "The goal is far away, beside a diagonal"),
    ("bent-past-two-jumps", "The goal is just beyond two short moves, and not in a straight line"),
    ("bent-past-one-jump", "The goal is just beyond one short move, and not in a straight line"),
    ("near-on-a-diagonal", "The goal is near, on a diagonal"),
    ("near-three-off-a-diagonal", "The goal is near, a full short move off a diagonal"),
    ("far-four-off-a-diagonal", "The goal is far away, just over a short move off a diagonal"),
    ("far-in-a-straight-line", "The goal is far away in a straight line"),
    ("next-cell", "The goal is beside the start"),
    ("longest-two-jumps", "The goal is as far as two short moves reach"),
    ("corner-to-corner", "From one corner of the grid to the opposite one"),
    ("corner-to-beside-corner", "From one corner of the grid to near the opposite one"),
    ("mirrored-same-colour", "The start and the goal are equally far from the main diagonal"),
    ("nearly-mirrored", "The start and the goal are nearly equally far from the main diagonal"),
    ("nearly-mirrored-in-a-row", "The start and the goal share a row, on either side of the main diagonal"),
];

/// The regions where a small error changes the number of moves, with the most useful first.
///
/// In the names, a "colour" is a cell's colour on a chessboard, and a "bent" journey has both
/// diagonal and straight steps.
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

/// These regions get a case in each of four directions. A program usually handles each of them with
/// one formula, and a wrong sign in that formula may show in only one direction.
const TESTED_IN_FOUR_DIRECTIONS: [&str; 4] = [
    "two-straight-jumps",
    "longest-straight-jump",
    "far-on-a-diagonal",
    "far-three-off-a-diagonal",
];

/// The directions that follow the diagonal from bottom left to top right.
const ALONG_ANTIDIAGONAL: &[Direction] = &[
    Direction::DownAndLeft,
    Direction::UpAndRight,
    Direction::LeftAndDown,
    Direction::RightAndUp,
];
/// Two directions that lead below the diagonal from top left to bottom right.
const BELOW_MAIN_DIAGONAL: &[Direction] = &[Direction::LeftAndUp, Direction::DownAndRight];

/// The named cases of generator version 1. Old versions are kept, so that a regrade can generate
/// the same cases again.
pub fn version_1() -> Vec<CaseMaker<Journey>> {
    let mut makers = Vec::new();
    for &(name, _) in NAMED_REGIONS {
        if TESTED_IN_FOUR_DIRECTIONS.contains(&name) {
            // The cases for the other three directions follow at the end of the list.
            makers.push(in_fixed_direction(name, Direction::RightAndDown));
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
        // As in the table above, the goal is three or five cells off a diagonal.
        let columns_from_corner = rng.pick(&[3, 5]);
        corner_to_beside_corner(columns_from_corner)
    }));

    let other_directions = [
        Direction::DownAndLeft,
        Direction::LeftAndUp,
        Direction::UpAndRight,
    ];
    for direction in other_directions {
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
            // A mirrored journey starts and ends equally far from the main diagonal, on its two
            // sides.
            CaseMaker::new("mirrored-same-colour", mirrored::same_colour_forwards),
        ),
        // Four cases have this name, one for each direction, and only the last is replaced. That
        // case goes up and to the right, which `corner-to-corner` already tests.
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
        // The statement's first sample already has a goal that is one cell off the main diagonal,
        // so this case uses the other diagonal.
        in_one_of_directions("far-one-off-a-diagonal", ALONG_ANTIDIAGONAL),
        // The next three goals are all five cells off a diagonal. Their directions are chosen so
        // that they do not all lie on the same side of the same diagonal.
        CaseMaker::new("corner-to-beside-corner", |_| {
            let columns_from_corner = 5;
            corner_to_beside_corner(columns_from_corner)
        }),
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
        let direction = Direction::random(rng);
        region.random_journey(direction, rng)
    })
}

fn in_fixed_direction(region_name: &'static str, direction: Direction) -> CaseMaker<Journey> {
    let region = region_named(region_name);
    CaseMaker::new(region_name, move |rng| {
        // This direction is not used. But skipping the draw would shift every later random number,
        // and a seed must always give the same cases.
        Direction::random(rng);
        region.random_journey(direction, rng)
    })
}

fn in_one_of_directions(
    region_name: &'static str,
    directions: &'static [Direction],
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
