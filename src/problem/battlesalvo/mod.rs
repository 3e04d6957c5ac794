//! BattleSalvo as an interactive problem: the student writes a player, and we referee.

mod density;
mod game;
mod opponent;
mod referee;
mod remote;
mod setup;

use std::io::{self, Write};
use std::sync::Arc;

use super::kit::fleet::{self, Waters};
use super::kit::reader::Reader;
use super::kit::rules::{Recipe, Rules, samples};
use super::kit::shrink::toward;
use super::{About, Dice, Flaw, Imitation, Picture, Referee, Sizes, TimeLimit};
use crate::verdict::Verdict;
use opponent::{Computer, Fault, OPPONENTS, Strategy};
use setup::{SIDES, Setup};

pub struct BattleSalvo;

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
        ("salvo-ignores-sunk-ships", "A ship that has sunk fires no more.", &[Fault::CountsSunkShips]),
        (
            "too-many-shots-at-the-end",
            "Late in a game there can be fewer cells left than ships.",
            &[Fault::IgnoresCellsLeft],
        ),
    ];

    fn about(&self) -> About {
        About {
            name: "battlesalvo".to_owned(),
            title: "BattleSalvo: a player for Northeastern's CS 3500 game".to_owned(),
            statement: include_str!("statement.md").to_owned(),
            file_names: ["battlesalvo", "player", "driver"].map(str::to_owned).into(),
            time_limit: TimeLimit::Seconds(20.0),
            memory_mib: 512.0,
            // Clients print their boards after every round.
            output_mib: Some(64.0),
            samples: samples!(1, 2),
            opponents: OPPONENTS,
            ..About::default()
        }
    }

    fn parse(&self, reader: &mut Reader) -> Result<Setup, Flaw> {
        Setup::parse(reader)
    }

    fn solve(&self, setup: &Setup, answer: &mut dyn Write) -> io::Result<()> {
        let marks = opposing_waters(setup).marks();
        (0..marks.rows).try_for_each(|row| writeln!(answer, "{}", String::from_utf8_lossy(marks.row(row))))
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
        let named = plans.into_iter().map(|(name, width, height, ships, strategy)| {
            Recipe::new(name, move |dice| Setup::new(width, height, ships, strategy, dice))
        });
        // A strong player ends most games early. Against a weak opponent on a crowded board, it too runs out of cells.
        let crowded = ["few-cells-left", "last-cells-oblong", "last-cells-square", "last-salvo"]
            .into_iter()
            .zip([(6, 6, 5), (7, 6, 6), (7, 7, 6), (6, 7, 5)]);
        let crowded = crowded.map(|(name, (width, height, ships))| {
            Recipe::sized(name, move |_, dice| {
                let mut setups = (0..200).map(|_| Setup {
                    counts: [ships - 3, 1, 1, 1],
                    ..Setup::new(width, height, ships, Strategy::Random, dice)
                });
                setups.find(|setup| {
                    [Strategy::Random, Strategy::Density]
                        .iter()
                        .all(|&strategy| breaks(setup, strategy, &[Fault::IgnoresCellsLeft]))
                })
            })
        });
        named.chain(crowded).collect()
    }

    fn random(&self, size: u32, _: &Sizes, dice: &mut Dice) -> Option<Setup> {
        Some(Setup::random(size, dice))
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
        if breaks(setup, Strategy::Hunt, faults) { Imitation::Breaks } else { Imitation::Unknown }
    }

    fn smaller(&self, setup: Setup) -> impl Iterator<Item = Setup> {
        let least = *SIDES.start() as i64;
        let narrower =
            toward(setup.width as i64, least).map(move |width| Setup { width: width as usize, ..setup });
        let lower =
            toward(setup.height as i64, least).map(move |height| Setup { height: height as usize, ..setup });
        [Setup { counts: [1; 4], ..setup }].into_iter().chain(narrower).chain(lower)
    }

    fn draw(&self, setup: &Setup, _: Option<usize>) -> Option<Picture> {
        let board = fleet::draw("", &opposing_waters(setup).marks(), None, [fleet::from_zero; 2]);
        Some(Picture { caption: "The opponent's fleet".to_owned(), boards: vec![board] })
    }

    fn referee(&self) -> Option<Arc<dyn Referee>> {
        Some(Arc::new(referee::SalvoReferee))
    }
}

fn opposing_waters(setup: &Setup) -> Waters {
    Computer::opponent(setup).own
}

/// Whether a player of ours with these faults breaks a rule in this game.
fn breaks(setup: &Setup, strategy: Strategy, faults: &[Fault]) -> bool {
    let mut player = Computer::new(setup, strategy, faults, Dice::new(setup.seed, 1));
    game::play(setup, &mut player, false).verdict != Verdict::Ac
}
