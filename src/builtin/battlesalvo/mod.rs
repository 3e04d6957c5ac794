//! BattleSalvo as an interactive problem: the student writes a player, and we referee.

mod density;
mod game;
mod opponent;
mod player;
mod referee;
mod remote;
mod setup;

use std::io::{self, Write};
use std::sync::Arc;

use super::common::fleet::Waters;
use super::common::reader::Reader;
use super::common::rules::{Recipe, Rules, problem_of, samples};
use crate::problem::shrinking::toward;
use crate::problem::{
    About, Flaw, Imitation, Judging, Problem, ProblemLimits, Rng, Sizes, TimeLimit,
};
use crate::verdict::Verdict;
use opponent::{Computer, Fault};
pub use referee::Transport;
use setup::{SIDES, Setup, Strategy};

/// Whether a game reaches a salvo with fewer cells than ships depends on the player, so a set has many tries.
const LONG_GAMES: usize = 16;

#[derive(Clone, Copy)]
pub struct BattleSalvo;

pub fn problem(transport: Transport) -> Problem {
    Problem {
        about: About {
            title: "BattleSalvo: a player for Northeastern's CS 3500 game".to_owned(),
            statement: include_str!("statement.md").to_owned(),
            file_names: ["battlesalvo", "player", "driver"]
                .map(str::to_owned)
                .into(),
        },
        limits: ProblemLimits {
            time: TimeLimit::Seconds(20.0),
            memory_mib: 512.0,
            // Clients print their boards after every round.
            output_mib: Some(64.0),
            ..ProblemLimits::default()
        },
        judging: Judging::Play(Arc::new(referee::SalvoReferee { transport })),
        ..problem_of(BattleSalvo, "battlesalvo", samples!(1, 2))
    }
}

impl Rules for BattleSalvo {
    type Input = Setup;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = &[
        (
            "width-and-height-swapped",
            "x runs along the width and y along the height. Try an oblong board.",
            &[Fault::SwapsSides],
        ),
        (
            "repeats-a-shot",
            "Remember every cell that you have fired at, hit or miss.",
            &[Fault::ForgetsMisses, Fault::ForgetsHits],
        ),
        (
            "salvo-ignores-sunk-ships",
            "A ship that has sunk fires no more.",
            &[Fault::CountsSunkShips],
        ),
        (
            "too-many-shots-at-the-end",
            "Late in a game there can be fewer cells left than ships.",
            &[Fault::IgnoresCellsLeft],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Setup, Flaw> {
        Setup::parse(reader)
    }

    fn solve(&self, setup: &Setup, answer: &mut dyn Write) -> io::Result<()> {
        let marks = opposing_waters(setup).marks();
        (0..marks.rows)
            .try_for_each(|row| writeln!(answer, "{}", String::from_utf8_lossy(marks.row(row))))
    }

    fn recipes(&self) -> Vec<Recipe<Setup>> {
        let plans = [
            ("smallest-board-fullest-fleet", 6, 6, 6, Strategy::Random),
            ("wide-board", 15, 6, 5, Strategy::Hunt),
            ("tall-board", 6, 15, 5, Strategy::Density),
            ("largest-board-smallest-fleet", 15, 15, 4, Strategy::Random),
            ("largest-board-fullest-fleet", 15, 15, 15, Strategy::Density),
            ("smallest-board-smallest-fleet", 6, 6, 4, Strategy::Hunt),
        ];
        let named = plans
            .into_iter()
            .map(|(name, width, height, ships, strategy)| {
                Recipe::new(name, move |rng| {
                    Setup::new(width, height, ships, strategy, rng)
                })
            });
        named
            .chain((0..LONG_GAMES).map(|style| {
                Recipe::new("down-to-the-last-cells", move |rng| long_game(style, rng))
            }))
            .collect()
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Setup> {
        Some(Setup::random(size, rng))
    }

    fn boundaries(&self, setup: &Setup) -> Vec<(&'static str, bool)> {
        let (sides, ships) = ((setup.width, setup.height), setup.lengths().len());
        vec![
            ("6 x 6", sides == (6, 6)),
            ("15 x 15", sides == (15, 15)),
            ("15 wide and 6 high", sides == (15, 6)),
            ("6 wide and 15 high", sides == (6, 15)),
            ("4 ships", ships == 4),
            ("15 ships", ships == 15),
            ("the random opponent", setup.strategy == Strategy::Random),
            ("the hunt opponent", setup.strategy == Strategy::Hunt),
            ("the density opponent", setup.strategy == Strategy::Density),
        ]
    }

    fn imitate(&self, faults: &[Fault], setup: &Setup) -> Imitation {
        // Whether a student's player meets its fault in this game depends on how it plays.
        let player = Computer::new(setup, Strategy::Hunt, faults, Rng::new(setup.seed, 1));
        if breaks(setup, player) {
            Imitation::Breaks
        } else {
            Imitation::Unknown
        }
    }

    fn smaller(&self, setup: Setup) -> impl Iterator<Item = Setup> {
        let least = *SIDES.start() as i64;
        let narrower = toward(setup.width as i64, least).map(move |width| Setup {
            width: width as usize,
            ..setup
        });
        let lower = toward(setup.height as i64, least).map(move |height| Setup {
            height: height as usize,
            ..setup
        });
        [Setup {
            counts: [1; 4],
            ..setup
        }]
        .into_iter()
        .chain(narrower)
        .chain(lower)
    }
}

fn opposing_waters(setup: &Setup) -> Waters {
    Computer::opponent(setup).own
}

/// A crowded board, with the seed whose opponent most often lets players of one style run out of cells.
fn long_game(style: usize, rng: &mut Rng) -> Setup {
    let player = |setup: &Setup, seed: u64| {
        let made = |strategy| {
            Computer::new(
                setup,
                strategy,
                &[Fault::IgnoresCellsLeft],
                Rng::new(seed, 1),
            )
        };
        match style % 4 {
            0 => made(Strategy::Random),
            1 => made(Strategy::Hunt),
            tidy => made(Strategy::Random).made_tidy(2 + style / 4 % 2, tidy == 3),
        }
    };
    let candidate = |_| {
        let (width, height, ships) =
            rng.pick(&[(6, 6, 5), (6, 6, 6), (7, 6, 5), (6, 7, 6), (7, 7, 6)]);
        Setup::new(width, height, ships, Strategy::Random, rng)
    };
    let mut setups: Vec<Setup> = (0..100).map(candidate).collect();
    setups.sort_by_cached_key(|setup| {
        (0..16)
            .filter(|&seed| !breaks(setup, player(setup, seed)))
            .count()
    });
    setups[0]
}

/// Whether a player of ours breaks a rule in this game.
fn breaks(setup: &Setup, mut player: Computer) -> bool {
    game::play(setup, &mut player, false).verdict != Verdict::Ac
}
