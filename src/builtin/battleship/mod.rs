//! The classic game of Battleship as a problem. The student writes the referee, which reads both
//! fleets and a list of shots, and says what each shot does and who wins.
//!
//! Start with `statement.md` and `model.rs`. `engine.rs` is the solution, and `generate.rs` makes
//! games.

mod engine;
mod generate;
mod mistakes;
mod model;
mod parse;
mod picture;
mod shrink;

use std::io::{self, Write};

use super::common::assemble::{assemble_problem, make_illustrator};
use super::common::case_maker::CaseMaker;
use super::common::reader::Reader;
use super::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::{About, Flaw, Imitation, Picture, Problem, Rng, SizeBounds, TitleTable};
use mistakes::Fault;
use model::{Game, MAX_SHOTS};

/// A fleet has 17 cells, so the quickest win takes 17 shots by player 1 and 16 by player 2.
const SHOTS_IN_QUICKEST_WIN: usize = 33;

pub fn problem() -> Problem {
    let about = About {
        title: "Battleship: the referee of the classic game".to_owned(),
        statement: include_str!("statement.md").to_owned(),
        file_names: vec!["battleship".to_owned(), "referee".to_owned()],
    };
    Problem {
        about,
        illustrator: Some(make_illustrator(BattleshipRules, BattleshipRules::draw)),
        // `include_samples!` embeds the input files of the statement's examples 1 and 2.
        ..assemble_problem(BattleshipRules, "battleship", include_samples!(1, 2))
    }
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct BattleshipRules;

impl BattleshipRules {
    /// Draws the game at the moment where a student's output goes wrong. `answer_position` is that
    /// place in the right answer, as a line and a column.
    fn draw(&self, game: &Game, answer_position: Option<(usize, usize)>) -> Picture {
        // Each shot has a line of the answer, so the line alone says which moment to draw.
        let answer_line = answer_position.map(|(line, _column)| line);
        picture::draw_game(game, answer_line)
    }
}

impl Rules for BattleshipRules {
    type Input = Game;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = generate::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = mistakes::MISTAKES;

    fn parse(&self, reader: &mut Reader) -> Result<Game, Flaw> {
        parse::parse_game(reader)
    }

    fn solve(&self, game: &Game, answer: &mut dyn Write) -> io::Result<()> {
        answer.write_all(engine::right_answer(game).as_bytes())
    }

    fn case_makers(&self) -> Vec<CaseMaker<Game>> {
        generate::case_makers()
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
        Some(generate::random_game(size, rng))
    }

    /// Names each extreme that a good case set should include, and says whether this game has it.
    fn extremes_reached(&self, game: &Game) -> Vec<(&'static str, bool)> {
        let answer = engine::right_answer(game);
        let shot_count = game.shots.len();
        let is_quickest_win = shot_count == SHOTS_IN_QUICKEST_WIN && answer.contains("winner");
        let has_corner_shots = answer.contains(" A1 ") && answer.contains(" J10 ");
        let has_touching_ships = game
            .fleets
            .iter()
            .any(|fleet| generate::count_contacts(fleet) > 0);
        vec![
            ("a single shot", shot_count == 1),
            ("1000 shots", shot_count == MAX_SHOTS),
            ("the quickest win", is_quickest_win),
            ("a win for player 1", answer.contains("winner 1")),
            ("a win for player 2", answer.contains("winner 2")),
            ("an unfinished game", answer.contains("unfinished")),
            ("a repeated shot", answer.contains("repeat")),
            ("shots at A1 and J10", has_corner_shots),
            ("ships that touch", has_touching_ships),
        ]
    }

    /// Predicts what a program with these faults prints.
    fn imitate(&self, faults: &[Fault], game: &Game) -> Imitation {
        let output = engine::answer_with_faults(game, faults);
        Imitation::Prints(output.into_bytes())
    }

    fn simpler_inputs(&self, game: Game) -> impl Iterator<Item = Game> {
        shrink::simpler_games(game)
    }
}
