//! Problem E of AtCoder Beginner Contest 184: find the shortest way through a town, which is a grid
//! with walls and teleporters. A teleporter is a lower-case letter, and leads in one step to any
//! other cell with that letter.
//!
//! Start with `town.rs`, which is the input, and `search.rs`, which is the solution.

mod generate;
mod search;
mod shrink;
mod town;

use std::io::{self, Write};

use super::contest::{Publication, contest_problem, prints_line};
use crate::builtin::common::assemble::make_illustrator;
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::drawing::{Labels, draw_board, number_from_one};
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::{Flaw, Imitation, Picture, Problem, Rng, SizeBounds, TimeLimit, TitleTable};
use search::{Fault, search};
use town::{MAX_SIDE, Town};

/// A program that goes through fewer cells than this is surely within the time limit.
const SURELY_FAST_CELL_COUNT: u64 = 10_000_000;
/// A program that goes through this many cells is surely over the time limit.
const SURELY_SLOW_CELL_COUNT: u64 = 30_000_000_000;

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'e',
        title: "Third Avenue",
        statement: include_str!("statement.md"),
        sample_inputs: include_samples!(1, 2, 3),
    };
    let mut problem = contest_problem(TownRules, publication);
    problem.limits.time = TimeLimit::Seconds(3.0);
    problem.illustrator = Some(make_illustrator(TownRules, TownRules::draw));
    problem
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct TownRules;

impl TownRules {
    /// Draws the town for a report about a failed case. The drawing is the same wherever the
    /// student's output went wrong, so the last argument is unused.
    fn draw(&self, town: &Town, _answer_position: Option<(usize, usize)>) -> Picture {
        let title = "";
        let highlight = None;
        let labels = Labels {
            row: number_from_one,
            column: number_from_one,
        };
        Picture {
            caption: "The town".to_owned(),
            boards: vec![draw_board(title, &town.grid, highlight, labels)],
        }
    }
}

impl Rules for TownRules {
    type Input = Town;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = generate::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "no-teleports",
            advice: "The letters are more than open cells.",
            faults: &[Fault::NoTeleports],
        },
        KnownMistake {
            name: "last-letter-ignored",
            advice: "Check both ends of your range of letters.",
            faults: &[Fault::IgnoresLetter(b'z')],
        },
        KnownMistake {
            name: "teleport-is-free",
            advice: "Check how many steps a teleport takes.",
            faults: &[Fault::FreeTeleports],
        },
        KnownMistake {
            name: "unreachable-not-reported",
            advice: "Check what you print when there is no way.",
            faults: &[
                Fault::PrintsForNoWay(0),
                Fault::PrintsForNoWay(1_000_000_000),
                Fault::PrintsForNoWay(i32::MAX as i64),
            ],
        },
        KnownMistake {
            name: "diagonal-steps",
            advice: "A step goes only to a cell that shares a side.",
            faults: &[Fault::DiagonalSteps],
        },
        KnownMistake {
            name: "overflow",
            advice: "Work out how long a way can be, and check that your type holds it.",
            faults: &[Fault::SixteenBitAnswer],
        },
        KnownMistake {
            name: "teleports-rescanned",
            advice: "Count how often you go through the cells of one letter.",
            faults: &[Fault::RescansTeleporters],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Town, Flaw> {
        Town::parse(reader)
    }

    fn solve(&self, town: &Town, answer: &mut dyn Write) -> io::Result<()> {
        let no_faults = &[];
        writeln!(answer, "{}", search(&town.grid, no_faults).answer)
    }

    /// Lists the named cases, each of which tests one thing on purpose. The generator has versions
    /// so that old case sets can be made again, and these are the cases of version 1.
    fn case_makers(&self) -> Vec<CaseMaker<Town>> {
        generate::version_1_cases()
    }

    /// Lists the named cases of each later version of the generator.
    fn later_case_makers(&self) -> Vec<Vec<CaseMaker<Town>>> {
        vec![generate::version_2_cases()]
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Town> {
        Some(generate::random_town(size, rng))
    }

    /// Says which extremes the town reaches. The statement calls the height H and the width W.
    fn extremes_reached(&self, town: &Town) -> Vec<(&'static str, bool)> {
        let grid = &town.grid;
        let has_every_letter = (b'a'..=b'z').all(|letter| grid.cells.contains(&letter));
        vec![
            ("H = 1", grid.rows == 1),
            ("W = 1", grid.columns == 1),
            ("H = W = 2000", grid.cells.len() == MAX_SIDE * MAX_SIDE),
            ("all 26 letters", has_every_letter),
        ]
    }

    /// Predicts what a student's program with these faults would do on the town.
    fn imitate(&self, faults: &[Fault], town: &Town) -> Imitation {
        let result = search(&town.grid, faults);
        // Each time that a program with this fault reaches a teleporter, it goes through all the
        // cells with that letter again. The program gets the right answer, but might be too slow.
        if faults.contains(&Fault::RescansTeleporters) {
            if result.rescanned_cells >= SURELY_SLOW_CELL_COUNT {
                return Imitation::TooSlow;
            }
            if result.rescanned_cells >= SURELY_FAST_CELL_COUNT {
                return Imitation::Unknown;
            }
        }
        prints_line(result.answer)
    }

    fn simpler_inputs(&self, town: Town) -> impl Iterator<Item = Town> {
        shrink::simpler_towns(town)
    }
}
