//! Jutge.org's P84528, "Do we play ships?", in its three editions.

mod engine;
mod facts;
mod fault;
mod faulty;
mod generate;
mod mistakes;
mod model;
mod parse;
mod recipes;
mod shots;
mod shrink;

use std::io::{self, Write};

use anyhow::Result;

use super::kit::fleet::{self, Cell};
use super::kit::reader::Reader;
use super::kit::rules::{Recipe, Rules, problem, samples};
use super::{About, Edition, Flaw, Imitation, Picture, Sizes};
use crate::problem::Rng;
use engine::Sea;
use fault::Fault;
use model::{Game, Words, row_name, shot_name};

#[derive(Clone, Copy, PartialEq)]
pub struct Ships {
    name: &'static str,
    remark: &'static str,
    letter: u8,
    words: Words,
}

pub const SHIPS: Ships =
    Ships { name: "ships", remark: "S, Catalan words", letter: b'S', words: Words::CATALAN };
pub const SHIPS_CA: Ships = Ships { name: "ships-ca", remark: "V, Catalan words", letter: b'V', ..SHIPS };
pub const SHIPS_EN: Ships =
    Ships { name: "ships-en", remark: "S, English words", words: Words::ENGLISH, ..SHIPS };

impl Rules for Ships {
    type Input = Game;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = mistakes::CATALOGUE;

    fn about(&self) -> About {
        let statement = include_str!("statement.md")
            .replace("{letter}", &char::from(self.letter).to_string())
            .replace("{water}", self.words.water)
            .replace("{hit}", self.words.hit)
            .replace("{sunk}", self.words.sunk);
        About {
            name: self.name.to_owned(),
            title: format!("Do we play ships? (Jutge.org P84528; {})", self.remark),
            statement,
            file_names: ["ships", self.name, "P84528", "vaixells"].map(str::to_owned).into(),
            parameters: generate::PARAMETERS,
            samples: samples!(1, 2, 3),
            ..About::default()
        }
    }

    fn parse(&self, reader: &mut Reader) -> Result<Game, Flaw> {
        parse::game(reader, self.letter)
    }

    fn solve(&self, game: &Game, answer: &mut dyn Write) -> io::Result<()> {
        engine::solve(game, self.words, answer)
    }

    fn recipes(&self) -> Vec<Recipe<Game>> {
        recipes::all()
    }

    fn random(&self, size: u32, sizes: &Sizes, rng: &mut Rng) -> Option<Game> {
        generate::Plan::random(size, sizes, rng).make(sizes, rng)
    }

    fn check_sizes(&self, sizes: &Sizes) -> Result<()> {
        generate::check_sizes(sizes)
    }

    fn obeys(&self, game: &Game, sizes: &Sizes) -> bool {
        generate::obeys(game, sizes)
    }

    fn boundaries(&self, game: &Game) -> Vec<(&'static str, bool)> {
        facts::Facts::of(game).boundaries()
    }

    fn imitate(&self, faults: &[Fault], game: &Game) -> Imitation {
        faulty::play(game, self.words, faults)
    }

    fn smaller(&self, game: Game) -> impl Iterator<Item = Game> {
        shrink::smaller(&game)
    }

    fn draw(&self, game: &Game, answer_line: Option<usize>) -> Option<Picture> {
        let total = game.shot_count();
        let fired = answer_line.map_or(0, |line| total.min(line - 1));
        let mut sea = Sea::new(game.fleet());
        for shot in game.shots().take(fired) {
            sea.fire(shot);
        }
        let grid = sea.grid(game.letter);
        let shot: Option<Cell> = answer_line.and_then(|_| game.shots().nth(fired));
        let caption = match (answer_line, shot) {
            (None, _) => "The board before the first shot".to_owned(),
            (_, None) => "The board after the last shot".to_owned(),
            (_, Some(shot)) => {
                let word = self.words.of(sea.fire(shot));
                format!(
                    "The board before shot {} of {total}, {}, which is {word}",
                    fired + 1,
                    shot_name(shot)
                )
            }
        };
        Some(Picture { caption, boards: vec![fleet::draw("", &grid, shot, [row_name, fleet::from_zero])] })
    }

    fn editions(&self) -> Vec<Edition> {
        let edition = |other: Ships| {
            let differences = [
                (other.words != self.words, mistakes::OTHER_WORDS),
                (other.letter != self.letter, mistakes::OTHER_LETTER),
            ];
            let mistakes =
                differences.into_iter().filter(|(differs, _)| *differs).map(|(_, name)| name).collect();
            Edition { problem: problem(other), mistakes }
        };
        [SHIPS, SHIPS_CA, SHIPS_EN].into_iter().filter(|other| other != self).map(edition).collect()
    }

    fn adopt(&self, mut game: Game) -> Game {
        game.letter = self.letter;
        game
    }
}
