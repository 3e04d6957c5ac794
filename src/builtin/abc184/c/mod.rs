//! C: the fewest moves for a piece that slides diagonally or jumps a short way.

mod mirrored;
mod regions;

use std::io::{self, Write};

use super::{TwoPairs, prints};
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, find_fault, replaced, samples};
use crate::problem::shrinking::{each_toward, toward};
use crate::problem::{Flaw, Imitation, Problem, Rng, Sizes};
use regions::{FAR, MOST, REGIONS, TRIED_ALL_ROUND, in_region, region_of};

#[derive(Clone, Copy)]
pub struct SuperRyuma;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoZero,
    NoTwoJumps,
    NoTwoSlides,
    NoSlideAndJump,
    /// `rows + columns % 2 == 0`.
    ParityOfOneTerm,
    /// `(rows + columns) % 2 == 1` for "odd", which a negative sum fails.
    NegativeRemainder,
    MainDiagonalOnly,
    NoAbsoluteValues,
    /// The greatest distance for one jump, for two, and from a diagonal.
    Reaches(i64, i64, i64),
    SinglePrecision,
}

fn moves(TwoPairs(mut numbers): TwoPairs, faults: &[Fault]) -> u8 {
    let has = |fault| faults.contains(&fault);
    if has(Fault::SinglePrecision) {
        numbers = numbers.map(|number| number as f32 as i64);
    }
    let reaches = find_fault!(faults, Fault::Reaches(a, b, c) => (a, b, c));
    let (jump, two_jumps, beside_diagonal) = reaches.unwrap_or((3, 6, 3));
    let (down, right) = (numbers[2] - numbers[0], numbers[3] - numbers[1]);
    let distance = if has(Fault::NoAbsoluteValues) {
        down + right
    } else {
        down.abs() + right.abs()
    };
    let off_diagonal = if has(Fault::MainDiagonalOnly) {
        (down - right).abs()
    } else {
        (down.abs() - right.abs()).abs()
    };
    let same_colour = match (down + right) % 2 {
        _ if has(Fault::ParityOfOneTerm) => down.abs() + right.abs() % 2 == 0,
        -1 => has(Fault::NegativeRemainder),
        remainder => remainder == 0,
    };
    if (down, right) == (0, 0) && !has(Fault::NoZero) {
        0
    } else if off_diagonal == 0 || distance <= jump {
        1
    } else if (same_colour && !has(Fault::NoTwoSlides))
        || (distance <= two_jumps && !has(Fault::NoTwoJumps))
        || (off_diagonal <= beside_diagonal && !has(Fault::NoSlideAndJump))
    {
        2
    } else {
        3
    }
}

pub fn problem() -> Problem {
    super::task(
        SuperRyuma,
        'c',
        "Super Ryuma",
        include_str!("statement.md"),
        samples!(1, 2, 3, 4),
    )
}

impl Rules for SuperRyuma {
    type Input = TwoPairs;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = &[
        (
            "no-zero-moves",
            "Think about the nearest goal that the constraints allow.",
            &[Fault::NoZero],
        ),
        (
            "two-jumps-missing",
            "List every pair of kinds of move. One pair is missing.",
            &[Fault::NoTwoJumps],
        ),
        (
            "two-slides-missing",
            "Think about which cells a bishop can ever reach, and how soon.",
            &[Fault::NoTwoSlides],
        ),
        (
            "slide-and-jump-missing",
            "Two moves need not be of the same kind.",
            &[Fault::NoSlideAndJump],
        ),
        (
            "parity-of-one-term",
            "Check what your remainder applies to: % binds tighter than +.",
            &[Fault::ParityOfOneTerm],
        ),
        (
            "negative-differences",
            "The goal can lie in any direction. Check your signs, and remainders of negatives.",
            &[
                Fault::NegativeRemainder,
                Fault::MainDiagonalOnly,
                Fault::NoAbsoluteValues,
            ],
        ),
        (
            "reach-off-by-one",
            "Check each bound on a distance: is it < or <=?",
            &[
                Fault::Reaches(2, 6, 3),
                Fault::Reaches(4, 6, 3),
                Fault::Reaches(3, 7, 3),
                Fault::Reaches(3, 6, 2),
                Fault::Reaches(3, 6, 5),
            ],
        ),
        (
            "too-few-digits",
            "Check that your type holds every coordinate exactly.",
            &[Fault::SinglePrecision],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<TwoPairs, Flaw> {
        TwoPairs::parse(reader, ["r1", "c1", "r2", "c2"], 1..=MOST)
    }

    fn solve(&self, input: &TwoPairs, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", moves(*input, &[]))
    }

    fn recipes(&self) -> Vec<Recipe<TwoPairs>> {
        let recipe = |at: usize, direction: Option<usize>| {
            let (name, along, off) = REGIONS[at];
            Recipe::new(name, move |rng| {
                in_region(along, off, direction.unwrap_or(rng.below(8)), rng)
            })
        };
        let regions =
            (0..REGIONS.len()).map(|at| recipe(at, TRIED_ALL_ROUND.contains(&at).then_some(0)));
        let turned =
            (1..4).flat_map(|turns| TRIED_ALL_ROUND.map(move |at| recipe(at, Some(turns))));
        let corners = [
            Recipe::new("corner-to-corner", |_| TwoPairs([MOST, 1, 1, MOST])),
            Recipe::new("corner-to-beside-corner", |rng| {
                TwoPairs([MOST, MOST, 1, 1 + rng.pick(&[3, 5])])
            }),
        ];
        regions.chain(corners).chain(turned).collect()
    }

    fn later_recipes(&self) -> Vec<Vec<Recipe<TwoPairs>>> {
        let aimed = |name, along, off, directions: &'static [usize]| {
            (
                name,
                Recipe::new(name, move |rng| {
                    in_region(along, off, rng.pick(directions), rng)
                }),
            )
        };
        let corners = "corner-to-beside-corner";
        let changes = [
            (
                "far-same-colour",
                Recipe::new("mirrored-same-colour", |rng| mirrored::same_colour(1, rng)),
            ),
            // `corner-to-corner` goes the way of the last of these.
            (
                "far-on-a-diagonal",
                Recipe::new("mirrored-same-colour", |rng| mirrored::same_colour(-1, rng)),
            ),
            (
                "far-other-colour",
                Recipe::new("nearly-mirrored", mirrored::other_colour),
            ),
            (
                "far-in-a-straight-line",
                Recipe::new("nearly-mirrored-in-a-row", mirrored::in_a_row),
            ),
            // The first sample is one off the main diagonal, so this is beside the other.
            aimed("far-one-off-a-diagonal", FAR, 1, &[1, 3, 5, 7]),
            // Five off: on each side of the main diagonal, and beside the other.
            (
                corners,
                Recipe::new(corners, |_| TwoPairs([MOST, MOST, 1, 6])),
            ),
            aimed("bent-past-two-jumps", 1, 5, &[2, 4]),
            aimed("far-five-off-a-diagonal", FAR, 5, &[1, 3, 5, 7]),
        ];
        vec![replaced(self.recipes(), changes)]
    }

    fn random(&self, _: u32, _: &Sizes, rng: &mut Rng) -> Option<TwoPairs> {
        let along = rng.pick(&[0, 0, 1, 2, 3, 7, FAR, FAR + 1, FAR + 1]);
        let off = rng.pick(&[0, 1, 2, 3, 3, 4, 5, 5, 7, 9, FAR, FAR + 1]);
        Some(in_region(along, off, rng.below(8), rng))
    }

    fn boundaries(&self, input: &TwoPairs) -> Vec<(&'static str, bool)> {
        let regions = REGIONS
            .iter()
            .map(|&(name, along, off)| (name, region_of(*input) == (along, off)));
        regions
            .chain([
                ("a coordinate of 1", input.0.contains(&1)),
                ("a coordinate of 10^9", input.0.contains(&MOST)),
            ])
            .collect()
    }

    fn imitate(&self, faults: &[Fault], input: &TwoPairs) -> Imitation {
        prints(moves(*input, faults))
    }

    fn smaller(&self, TwoPairs(numbers): TwoPairs) -> impl Iterator<Item = TwoPairs> {
        // Moving a row and a column together keeps the goal in its region.
        let together = [[0, 2], [1, 3], [0, 1], [2, 3], [0, 3], [1, 2]]
            .into_iter()
            .flat_map(move |pair| {
                let lower = numbers[pair[0]].min(numbers[pair[1]]);
                toward(lower, 1).map(move |goal| {
                    std::array::from_fn(|at| {
                        numbers[at] - if pair.contains(&at) { lower - goal } else { 0 }
                    })
                })
            });
        together.chain(each_toward(numbers, 1)).map(TwoPairs)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::Rng;

    #[test]
    fn all_961_cells_of_the_published_table_match() {
        let table = include_str!("samples/distance-table.txt").split_whitespace();
        let ours = (0..961)
            .map(|cell| moves(TwoPairs([16, 16, 1 + cell / 31, 1 + cell % 31]), &[]).to_string());
        assert_eq!(ours.collect::<Vec<_>>(), table.collect::<Vec<_>>());
    }

    #[test]
    fn two_straight_jumps_are_tried_in_all_four_directions() {
        let steps = |direction| {
            let TwoPairs([r1, c1, r2, c2]) = in_region(0, 5, direction, &mut Rng::new(1, 0));
            (r2 - r1, c2 - c1)
        };
        assert_eq!([0, 1, 2, 3].map(steps), [(0, 5), (5, 0), (0, -5), (-5, 0)]);
    }

    /// Tries every first move within a board that is wide enough for the goals below.
    fn by_search(down: i64, right: i64) -> u8 {
        let is_move =
            |down: i64, right: i64| down.abs() == right.abs() || down.abs() + right.abs() <= 3;
        let mut stops = (-90..=90).flat_map(|row| (-90..=90).map(move |column| (row, column)));
        match (down, right) {
            (0, 0) => 0,
            _ if is_move(down, right) => 1,
            _ if stops.any(|(row, column)| {
                is_move(row, column) && is_move(down - row, right - column)
            }) =>
            {
                2
            }
            _ => 3,
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_cases_agree_with_a_search(start in 50..MOST - 50, down in -40..=40i64, right in -40..=40i64) {
            prop_assert_eq!(moves(TwoPairs([start, 50, start + down, 50 + right]), &[]), by_search(down, right));
        }
    }
}
