//! Jutge.org's problem P84528, "Do we play ships?". A program reads a grid of ships and a list of
//! shots, says what each shot does, and prints the final grid.
//!
//! The problem is published in three editions, which differ in the letter that draws a ship and in
//! the language of the answers.
//!
//! Start with `statement.md` and `model.rs`. `engine.rs` is the solution, `generate.rs` makes
//! games, and `faulty/` imitates the students' mistakes that `mistakes.rs` lists.

mod engine;
mod facts;
mod fault;
mod faulty;
mod generate;
mod mistakes;
mod model;
mod named_cases;
mod parse;
mod picture;
mod shots;
mod shrink;
mod size_flags;

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use super::common::assemble::{assemble_problem, make_illustrator, parse_input, to_bytes};
use super::common::case_maker::CaseMaker;
use super::common::reader::Reader;
use super::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::{
    About, Edition, Editions, Flaw, Imitation, Picture, Problem, Rng, SizeBounds, SizeParameter,
    TitleTable,
};
use facts::Facts;
use fault::Fault;
use generate::Plan;
use model::{Game, Words};

/// One edition of the problem.
#[derive(Clone, Copy, PartialEq)]
pub struct ShipsEdition {
    name: &'static str,
    /// The end of the title, which names this edition's ship letter and language.
    title_note: &'static str,
    ship_letter: u8,
    words: Words,
}

pub const SHIPS: ShipsEdition = ShipsEdition {
    name: "ships",
    title_note: "S, Catalan words",
    ship_letter: b'S',
    words: Words::CATALAN,
};
pub const SHIPS_CA: ShipsEdition = ShipsEdition {
    name: "ships-ca",
    title_note: "V, Catalan words",
    ship_letter: b'V',
    words: Words::CATALAN,
};
pub const SHIPS_EN: ShipsEdition = ShipsEdition {
    name: "ships-en",
    title_note: "S, English words",
    ship_letter: b'S',
    words: Words::ENGLISH,
};

/// This edition was never published, but a student who mixes up two editions may have solved it.
const MIXTURE: ShipsEdition = ShipsEdition {
    name: "a mixture of ships-ca and ships-en",
    words: Words::ENGLISH,
    ..SHIPS_CA
};

impl ShipsEdition {
    pub fn problem(self) -> Problem {
        let about = About {
            title: format!("Do we play ships? (Jutge.org P84528; {})", self.title_note),
            statement: self.statement(),
            // A student's file with one of these names is taken to be meant for this problem.
            // "Vaixells" is Catalan for "ships".
            file_names: ["ships", self.name, "P84528", "vaixells"]
                .map(str::to_owned)
                .into(),
        };
        // The three sample inputs are rewritten with this edition's ship letter.
        let samples: Vec<Vec<u8>> = include_samples!(1, 2, 3)
            .iter()
            .filter_map(|input| self.convert_input(input.as_bytes()).ok())
            .collect();

        Problem {
            about,
            illustrator: Some(make_illustrator(self, Self::draw)),
            editions: Some(Arc::new(self)),
            ..assemble_problem(self, self.name, &samples)
        }
    }

    fn statement(self) -> String {
        include_str!("statement.md")
            .replace("{letter}", &char::from(self.ship_letter).to_string())
            .replace("{water}", self.words.water)
            .replace("{hit}", self.words.hit)
            .replace("{sunk}", self.words.sunk)
    }

    /// Redraws a game's ships with this edition's letter.
    fn with_edition_letter(self, mut game: Game) -> Game {
        game.ship_letter = self.ship_letter;
        game
    }

    /// Draws the game for a report. `answer_position` is a line and a column of the answer, and
    /// picks the moment to draw. Without a position, the start of the game is drawn.
    fn draw(&self, game: &Game, answer_position: Option<(usize, usize)>) -> Picture {
        picture::draw_game(game, self.words, answer_position)
    }

    /// Names the mistakes that a program for `other_edition` makes when it is graded in this one.
    fn mistakes_of_program_for(self, other_edition: Self) -> Vec<&'static str> {
        let mut names = Vec::new();
        if other_edition.words != self.words {
            names.push(mistakes::WRONG_EDITION_WORDS);
        }
        if other_edition.ship_letter != self.ship_letter {
            names.push(mistakes::WRONG_EDITION_LETTER);
        }
        names
    }
}

impl Rules for ShipsEdition {
    type Input = Game;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = named_cases::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = mistakes::MISTAKES;
    const PARAMETERS: &[SizeParameter] = size_flags::PARAMETERS;

    fn parse(&self, reader: &mut Reader) -> Result<Game, Flaw> {
        parse::parse_game(reader, self.ship_letter)
    }

    fn solve(&self, game: &Game, answer: &mut dyn Write) -> io::Result<()> {
        engine::solve(game, self.words, answer)
    }

    fn case_makers(&self) -> Vec<CaseMaker<Game>> {
        let edition = *self;
        let mut makers = Vec::new();
        for maker in named_cases::case_makers() {
            makers.push(maker.map(move |game| edition.with_edition_letter(game)));
        }
        makers
    }

    fn random_input(&self, size: u32, flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
        let plan = Plan::random(size, flags, rng);
        let game = plan.make_game(flags, rng)?;
        Some(self.with_edition_letter(game))
    }

    fn check_sizes(&self, flags: &SizeBounds) -> Result<()> {
        size_flags::check_fleet_fits(flags)
    }

    fn fits_sizes(&self, game: &Game, flags: &SizeBounds) -> bool {
        size_flags::game_fits_sizes(game, flags)
    }

    /// Names each extreme that a case set should cover, and says whether this game reaches it.
    fn extremes_reached(&self, game: &Game) -> Vec<(&'static str, bool)> {
        Facts::measure(game).extremes_reached()
    }

    /// Predicts what a program with these faults (bugs) would do in the game.
    fn imitate(&self, faults: &[Fault], game: &Game) -> Imitation {
        faulty::imitate(game, self.words, faults)
    }

    fn simpler_inputs(&self, game: Game) -> impl Iterator<Item = Game> {
        shrink::simpler_games(&game)
    }
}

impl Editions for ShipsEdition {
    fn other_editions(&self) -> Vec<Edition> {
        let mut other_editions = Vec::new();
        for edition in [SHIPS, SHIPS_CA, SHIPS_EN, MIXTURE] {
            if edition != *self {
                other_editions.push(Edition {
                    problem: edition.problem(),
                    mistakes: self.mistakes_of_program_for(edition),
                    is_published: edition != MIXTURE,
                });
            }
        }
        other_editions
    }

    /// Rewrites an input of any edition with this edition's ship letter.
    fn convert_input(&self, input: &[u8]) -> Result<Vec<u8>> {
        let game = parse_input(self, input)?;
        Ok(to_bytes(self.with_edition_letter(game)))
    }
}
