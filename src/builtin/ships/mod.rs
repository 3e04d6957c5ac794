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
use std::sync::Arc;

use anyhow::Result;

use super::common::fleet::{self, Cell};
use super::common::reader::Reader;
use super::common::rules::{self, Recipe, Rules, illustrator, problem_of, samples, written};
use crate::problem::{
    About, Edition, Editions, Flaw, Imitation, Parameter, Picture, Problem, Rng, Sizes,
};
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

pub const SHIPS: Ships = Ships {
    name: "ships",
    remark: "S, Catalan words",
    letter: b'S',
    words: Words::CATALAN,
};
pub const SHIPS_CA: Ships = Ships {
    name: "ships-ca",
    remark: "V, Catalan words",
    letter: b'V',
    ..SHIPS
};
pub const SHIPS_EN: Ships = Ships {
    name: "ships-en",
    remark: "S, English words",
    words: Words::ENGLISH,
    ..SHIPS
};

const MIXTURE: Ships = Ships {
    name: "a mixture of ships-ca and ships-en",
    words: Words::ENGLISH,
    ..SHIPS_CA
};

impl Ships {
    pub fn problem(self) -> Problem {
        let statement = include_str!("statement.md")
            .replace("{letter}", &char::from(self.letter).to_string())
            .replace("{water}", self.words.water)
            .replace("{hit}", self.words.hit)
            .replace("{sunk}", self.words.sunk);
        let about = About {
            title: format!("Do we play ships? (Jutge.org P84528; {})", self.remark),
            statement,
            file_names: ["ships", self.name, "P84528", "vaixells"]
                .map(str::to_owned)
                .into(),
        };
        let samples: Vec<Vec<u8>> = samples!(1, 2, 3)
            .iter()
            .flat_map(|input| self.adopt(input.as_bytes()))
            .collect();
        Problem {
            about,
            illustrator: illustrator(self, Self::draw),
            editions: Some(Arc::new(self)),
            ..problem_of(self, self.name, &samples)
        }
    }

    fn with_own_letter(self, mut game: Game) -> Game {
        game.letter = self.letter;
        game
    }

    fn draw(&self, game: &Game, spot: Option<(usize, usize)>) -> Picture {
        let answer_line = spot.map(|(line, _)| line);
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
        // The final board follows the answers and an empty line.
        let on_board = spot.and_then(|(line, column)| {
            Some(Cell {
                row: line.checked_sub(total + 2)?,
                column: column - 1,
            })
        });
        let mark = shot.or(on_board.filter(|&cell| grid.contains(cell)));
        Picture {
            caption,
            boards: vec![fleet::draw("", &grid, mark, [row_name, fleet::from_zero])],
        }
    }
}

impl Rules for Ships {
    type Input = Game;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = mistakes::CATALOGUE;
    const PARAMETERS: &[Parameter] = generate::PARAMETERS;

    fn parse(&self, reader: &mut Reader) -> Result<Game, Flaw> {
        parse::game(reader, self.letter)
    }

    fn solve(&self, game: &Game, answer: &mut dyn Write) -> io::Result<()> {
        engine::solve(game, self.words, answer)
    }

    fn recipes(&self) -> Vec<Recipe<Game>> {
        let edition = *self;
        recipes::all()
            .into_iter()
            .map(|recipe| recipe.map(move |game| edition.with_own_letter(game)))
            .collect()
    }

    fn random(&self, size: u32, sizes: &Sizes, rng: &mut Rng) -> Option<Game> {
        generate::Plan::random(size, sizes, rng)
            .make(sizes, rng)
            .map(|game| self.with_own_letter(game))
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
}

impl Editions for Ships {
    fn others(&self) -> Vec<Edition> {
        let edition = |other: Ships| {
            let differences = [
                (other.words != self.words, mistakes::OTHER_WORDS),
                (other.letter != self.letter, mistakes::OTHER_LETTER),
            ];
            let mistakes = differences
                .into_iter()
                .filter(|(differs, _)| *differs)
                .map(|(_, name)| name)
                .collect();
            Edition {
                problem: other.problem(),
                mistakes,
                is_published: other != MIXTURE,
            }
        };
        [SHIPS, SHIPS_CA, SHIPS_EN, MIXTURE]
            .into_iter()
            .filter(|other| other != self)
            .map(edition)
            .collect()
    }

    fn adopt(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(written(self.with_own_letter(rules::parse(self, input)?)))
    }
}
