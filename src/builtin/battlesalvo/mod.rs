//! BattleSalvo, an interactive problem. It is a game like Battleship, in which both sides fire a
//! salvo of shots in each round. The student writes a player, and fleetgrade is the referee.
//!
//! Start with `statement.md` and `game.rs`. A case's input is the `Setup` of one game.
//! `computer.rs` is the opponent, and `referee.rs` and `remote/` run the student's program and talk
//! to it.

mod checks;
mod computer;
mod density;
mod game;
mod named_cases;
mod player;
mod referee;
mod remote;
mod setup;

use std::io::{self, Write};
use std::sync::Arc;

use super::common::assemble::assemble_problem;
use super::common::case_maker::CaseMaker;
use super::common::reader::Reader;
use super::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::shrinking::numbers_toward;
use crate::problem::{
    About, Flaw, Imitation, Judging, Problem, ProblemLimits, Rng, SizeBounds, TimeLimit, TitleTable,
};
use computer::{Computer, Fault};
use referee::SalvoReferee;
pub use referee::Transport;
use setup::{MIN_SIDE, SMALLEST_FLEET, Setup, Strategy};

/// Defines the problem. `transport` says whether a student's program talks to the referee by TCP or
/// by standard input and output.
pub fn problem(transport: Transport) -> Problem {
    let about = About {
        title: "BattleSalvo: a player for Northeastern's CS 3500 game".to_owned(),
        statement: include_str!("statement.md").to_owned(),
        // A student's file with one of these names is taken to be meant for this problem.
        file_names: ["battlesalvo", "player", "driver"]
            .map(str::to_owned)
            .into(),
    };
    let limits = ProblemLimits {
        time: TimeLimit::Seconds(20.0),
        memory_mib: 512.0,
        // This is generous, because students' programs often print their boards after every round.
        output_mib: Some(64.0),
        ..ProblemLimits::default()
    };
    Problem {
        about,
        limits,
        judging: Judging::Play(Arc::new(SalvoReferee { transport })),
        ..assemble_problem(SalvoRules, "battlesalvo", include_samples!(1, 2))
    }
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct SalvoRules;

impl Rules for SalvoRules {
    type Input = Setup;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = named_cases::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "width-and-height-swapped",
            advice: "x runs along the width and y along the height. Try an oblong board.",
            faults: &[Fault::SwapsWidthAndHeight],
        },
        KnownMistake {
            name: "repeats-a-shot",
            advice: "Remember every cell that you have fired at, hit or miss.",
            faults: &[Fault::ForgetsMisses, Fault::ForgetsHits],
        },
        KnownMistake {
            name: "salvo-ignores-sunk-ships",
            advice: "A ship that has sunk fires no more.",
            faults: &[Fault::CountsSunkShips],
        },
        KnownMistake {
            name: "too-many-shots-at-the-end",
            advice: "Late in a game there can be fewer cells left than ships.",
            faults: &[Fault::IgnoresCellsLeft],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Setup, Flaw> {
        Setup::parse(reader)
    }

    /// A game has no single right answer, so the answer file shows the opponent's fleet instead.
    fn solve(&self, setup: &Setup, answer: &mut dyn Write) -> io::Result<()> {
        let symbols = Computer::opponent(setup).board.symbols();
        for row in 0..symbols.rows {
            writeln!(answer, "{}", String::from_utf8_lossy(symbols.row(row)))?;
        }
        Ok(())
    }

    fn case_makers(&self) -> Vec<CaseMaker<Setup>> {
        named_cases::case_makers()
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Setup> {
        Some(Setup::random(size, rng))
    }

    /// Names each extreme that a case set should cover, and says whether this set-up reaches it.
    fn extremes_reached(&self, setup: &Setup) -> Vec<(&'static str, bool)> {
        let width_and_height = (setup.width, setup.height);
        let ship_count = setup.ship_lengths().len();
        let opponent = setup.opponent_strategy;
        vec![
            ("6 x 6", width_and_height == (6, 6)),
            ("15 x 15", width_and_height == (15, 15)),
            ("15 wide and 6 high", width_and_height == (15, 6)),
            ("6 wide and 15 high", width_and_height == (6, 15)),
            ("4 ships", ship_count == 4),
            ("15 ships", ship_count == 15),
            ("the random opponent", opponent == Strategy::Random),
            ("the hunt opponent", opponent == Strategy::Hunt),
            ("the density opponent", opponent == Strategy::Density),
        ]
    }

    /// Predicts what a program with these faults would do, by letting the computer play with them.
    fn imitate(&self, faults: &[Fault], setup: &Setup) -> Imitation {
        let player = Computer::student(setup, Strategy::Hunt, faults, setup.seed);
        if game::breaks_a_rule(setup, player) {
            // A student's program would fail too, though perhaps at another point of the game.
            Imitation::FailsUnpredictably
        } else {
            // The computer broke no rule. But a student's program with the same fault would fire
            // other shots, so it might still break one.
            Imitation::Unknown
        }
    }

    /// Lists smaller versions of a set-up, for the search for the smallest input that fails.
    fn simpler_inputs(&self, setup: Setup) -> impl Iterator<Item = Setup> {
        let mut simpler_setups = vec![Setup {
            ship_counts: SMALLEST_FLEET,
            ..setup
        }];
        for width in numbers_toward(setup.width as i64, MIN_SIDE as i64) {
            simpler_setups.push(Setup {
                width: width as usize,
                ..setup
            });
        }
        for height in numbers_toward(setup.height as i64, MIN_SIDE as i64) {
            simpler_setups.push(Setup {
                height: height as usize,
                ..setup
            });
        }
        simpler_setups.into_iter()
    }
}
