//! Problem C of AtCoder Beginner Contest 184: count the moves that a piece needs from one cell to
//! another, if it can slide along a diagonal or jump a short way.
//!
//! Start with `moves.rs`, which is the solution. `regions.rs` and `mirrored.rs` make the inputs
//! that `named_cases.rs` lists.
//!
//! A region is a family of journeys whose goals lie the same numbers of diagonal and straight steps
//! from the start.

mod journey;
mod mirrored;
mod moves;
mod named_cases;
mod regions;

use std::io::{self, Write};

use super::contest::{Publication, contest_problem, prints_line};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::shrinking::{numbers_toward, with_one_number_moved};
use crate::problem::{Flaw, Imitation, Problem, Rng, SizeBounds, TitleTable};
use journey::{Journey, MAX_COORDINATE};
use moves::{Fault, Reach, TRUE_REACH, fewest_moves};
use named_cases::NAMED_REGIONS;
use regions::{Direction, FAR_EVEN, FAR_ODD, Region};

const MIN_COORDINATE: i64 = 1;

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'c',
        title: "Super Ryuma",
        statement: include_str!("statement.md"),
        sample_inputs: include_samples!(1, 2, 3, 4),
    };
    contest_problem(JourneyRules, publication)
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct JourneyRules;

impl Rules for JourneyRules {
    type Input = Journey;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = named_cases::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "no-zero-moves",
            advice: "Think about the nearest goal that the constraints allow.",
            faults: &[Fault::ForgetsZeroMoves],
        },
        KnownMistake {
            name: "two-jumps-missing",
            advice: "List every pair of kinds of move. One pair is missing.",
            faults: &[Fault::ForgetsTwoJumps],
        },
        KnownMistake {
            name: "two-slides-missing",
            advice: "Think about which cells a bishop can ever reach, and how soon.",
            faults: &[Fault::ForgetsTwoSlides],
        },
        KnownMistake {
            name: "slide-and-jump-missing",
            advice: "Two moves need not be of the same kind.",
            faults: &[Fault::ForgetsSlideAndJump],
        },
        KnownMistake {
            name: "parity-of-one-term",
            advice: "Check what your remainder applies to: % binds tighter than +.",
            faults: &[Fault::ParityOfOneTerm],
        },
        KnownMistake {
            name: "negative-differences",
            advice: "The goal can lie in any direction. Check your signs, and remainders of \
                     negatives.",
            faults: &[
                Fault::NegativeRemainder,
                Fault::MainDiagonalOnly,
                Fault::NoAbsoluteValues,
            ],
        },
        KnownMistake {
            name: "reach-off-by-one",
            advice: "Check each bound on a distance: is it < or <=?",
            // A reach says how far a kind of move can go. Each fault gets one reach wrong. The true
            // reaches are 3 for one jump, 6 for two jumps, and 3 for a slide and a jump.
            faults: &[
                Fault::WrongReach(Reach {
                    one_jump: 2,
                    ..TRUE_REACH
                }),
                Fault::WrongReach(Reach {
                    one_jump: 4,
                    ..TRUE_REACH
                }),
                Fault::WrongReach(Reach {
                    two_jumps: 7,
                    ..TRUE_REACH
                }),
                Fault::WrongReach(Reach {
                    slide_and_jump: 2,
                    ..TRUE_REACH
                }),
                Fault::WrongReach(Reach {
                    slide_and_jump: 5,
                    ..TRUE_REACH
                }),
            ],
        },
        KnownMistake {
            name: "too-few-digits",
            advice: "Check that your type holds every coordinate exactly.",
            faults: &[Fault::SinglePrecision],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Journey, Flaw> {
        Ok(Journey {
            start_row: reader.read_integer("r1", MIN_COORDINATE..=MAX_COORDINATE)?,
            start_column: reader.read_integer("c1", MIN_COORDINATE..=MAX_COORDINATE)?,
            goal_row: reader.read_integer("r2", MIN_COORDINATE..=MAX_COORDINATE)?,
            goal_column: reader.read_integer("c2", MIN_COORDINATE..=MAX_COORDINATE)?,
        })
    }

    fn solve(&self, journey: &Journey, answer: &mut dyn Write) -> io::Result<()> {
        let no_faults = &[];
        writeln!(answer, "{}", fewest_moves(*journey, no_faults))
    }

    /// Lists the named cases of the first version of the generator. A named case tests one thing on
    /// purpose.
    fn case_makers(&self) -> Vec<CaseMaker<Journey>> {
        named_cases::version_1()
    }

    /// Lists the named cases of each later version of the generator.
    fn later_case_makers(&self) -> Vec<Vec<CaseMaker<Journey>>> {
        vec![named_cases::version_2()]
    }

    fn random_input(&self, _size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Journey> {
        // The goal is some diagonal steps and then some straight steps from the start. A count that
        // is listed twice is twice as likely. `FAR_EVEN` stands for any large even count, and
        // `FAR_ODD` for any large odd count.
        let region = Region {
            diagonal_steps: rng.pick(&[0, 0, 1, 2, 3, 7, FAR_EVEN, FAR_ODD, FAR_ODD]),
            straight_steps: rng.pick(&[0, 1, 2, 3, 3, 4, 5, 5, 7, 9, FAR_EVEN, FAR_ODD]),
        };
        let direction = Direction::random(rng);
        Some(region.random_journey(direction, rng))
    }

    /// Names each special situation that a good case set covers, and says whether this journey is
    /// in that situation.
    fn extremes_reached(&self, journey: &Journey) -> Vec<(&'static str, bool)> {
        let journey_region = Region::of_journey(*journey);
        let mut extremes_reached = Vec::new();
        for &(name, region) in NAMED_REGIONS {
            extremes_reached.push((name, region == journey_region));
        }

        let coordinates = journey.coordinates();
        extremes_reached.push(("a coordinate of 1", coordinates.contains(&MIN_COORDINATE)));
        extremes_reached.push((
            "a coordinate of 10^9",
            coordinates.contains(&MAX_COORDINATE),
        ));
        extremes_reached
    }

    /// Predicts what a program with these faults prints.
    fn imitate(&self, faults: &[Fault], journey: &Journey) -> Imitation {
        prints_line(fewest_moves(*journey, faults))
    }

    fn simpler_inputs(&self, journey: Journey) -> impl Iterator<Item = Journey> {
        let mut simpler_coordinates = with_two_coordinates_lowered(journey.coordinates());
        simpler_coordinates.extend(with_one_number_moved(journey.coordinates(), MIN_COORDINATE));
        simpler_coordinates
            .into_iter()
            .map(Journey::from_coordinates)
    }
}

/// Lists copies of a journey's coordinates, in each of which two coordinates are lowered by the
/// same amount. Such a change often leaves the number of moves as it was.
fn with_two_coordinates_lowered(coordinates: [i64; 4]) -> Vec<[i64; 4]> {
    // These are the indices of the four coordinates.
    const START_ROW: usize = 0;
    const START_COLUMN: usize = 1;
    const GOAL_ROW: usize = 2;
    const GOAL_COLUMN: usize = 3;

    let index_pairs = [
        (START_ROW, GOAL_ROW),
        (START_COLUMN, GOAL_COLUMN),
        (START_ROW, START_COLUMN),
        (GOAL_ROW, GOAL_COLUMN),
        (START_ROW, GOAL_COLUMN),
        (START_COLUMN, GOAL_ROW),
    ];

    let mut copies = Vec::new();
    for (first_index, second_index) in index_pairs {
        let smaller_coordinate = i64::min(coordinates[first_index], coordinates[second_index]);
        // The smaller coordinate is lowered to the minimum first, and then by ever less. For
        // example, 9 is lowered to 1, 5, 7 and 8.
        for lowered_coordinate in numbers_toward(smaller_coordinate, MIN_COORDINATE) {
            let reduction = smaller_coordinate - lowered_coordinate;
            let mut copy = coordinates;
            copy[first_index] -= reduction;
            copy[second_index] -= reduction;
            copies.push(copy);
        }
    }
    copies
}
