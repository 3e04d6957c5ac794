//! The classic game as a batch problem: the student writes the referee.

mod engine;
mod generate;
mod model;

use std::io::{self, Write};

use super::common::fleet;
use super::common::reader::Reader;
use super::common::rules::{Recipe, Rules, illustrator, problem_of, samples};
use crate::problem::shrinking::{stretches, without};
use crate::problem::{About, Flaw, Imitation, Picture, Problem, Rng, Sizes};
use engine::{Fault, Table};
use model::{Game, cell_name, column_name};

#[derive(Clone, Copy)]
pub struct Battleship;

pub fn problem() -> Problem {
    let about = About {
        title: "Battleship: the referee of the classic game".to_owned(),
        statement: include_str!("statement.md").to_owned(),
        file_names: vec!["battleship".to_owned(), "referee".to_owned()],
    };
    let illustrator = illustrator(Battleship, Battleship::draw);
    Problem {
        about,
        illustrator,
        ..problem_of(Battleship, "battleship", samples!(1, 2))
    }
}

impl Battleship {
    fn draw(&self, game: &Game, spot: Option<(usize, usize)>) -> Picture {
        let answer_line = spot.map(|(line, _)| line);
        let fired = answer_line.map_or(0, |line| game.shots.len().min(line - 1));
        let mut table = Table::new(game, &[]);
        for &shot in &game.shots[..fired] {
            table.fire(shot);
        }
        let shot = answer_line.and(game.shots.get(fired).copied());
        let moment = match (answer_line, shot) {
            (None, _) => "before the first shot".to_owned(),
            (_, None) => "after the last shot".to_owned(),
            (_, Some(shot)) => {
                format!(
                    "before shot {}, player {} at {}",
                    fired + 1,
                    fired % 2 + 1,
                    cell_name(shot)
                )
            }
        };
        let board = |owner: usize| {
            let (title, mark) = (
                format!("Player {}'s ships", owner + 1),
                shot.filter(|_| owner != fired % 2),
            );
            fleet::draw(
                &title,
                &table.waters[owner].marks(),
                mark,
                [fleet::from_one, column_name],
            )
        };
        Picture {
            caption: format!("The boards {moment} (X hit, o miss)"),
            boards: vec![board(0), board(1)],
        }
    }
}

impl Rules for Battleship {
    type Input = Game;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = engine::MISTAKES;

    fn parse(&self, reader: &mut Reader) -> Result<Game, Flaw> {
        let mut game = Game {
            fleets: [model::parse_fleet(reader)?, model::parse_fleet(reader)?],
            shots: Vec::new(),
        };
        let mut table = Table::new(&game, &[]);
        for number in 1..=reader.integer("the number of shots", 1..=model::MOST_SHOTS)? {
            let shot = model::parse_cell(reader, &format!("shot {number}"))?;
            if let Some(winner) = table.winner() {
                return Err(reader.flaw(
                    0,
                    format!(
                        "player {} has already won; end the shots before this one",
                        winner + 1
                    ),
                ));
            }
            table.fire(shot);
            game.shots.push(shot);
        }
        Ok(game)
    }

    fn solve(&self, game: &Game, answer: &mut dyn Write) -> io::Result<()> {
        answer.write_all(engine::transcript(game, &[]).as_bytes())
    }

    fn recipes(&self) -> Vec<Recipe<Game>> {
        generate::recipes()
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Game> {
        Some(generate::random(size, rng))
    }

    fn boundaries(&self, game: &Game) -> Vec<(&'static str, bool)> {
        let transcript = engine::transcript(game, &[]);
        vec![
            ("a single shot", game.shots.len() == 1),
            ("1000 shots", game.shots.len() == model::MOST_SHOTS),
            (
                "the quickest win",
                game.shots.len() == 33 && transcript.contains("winner"),
            ),
            ("a win for player 1", transcript.contains("winner 1")),
            ("a win for player 2", transcript.contains("winner 2")),
            ("an unfinished game", transcript.contains("unfinished")),
            ("a repeated shot", transcript.contains("repeat")),
            (
                "shots at A1 and J10",
                transcript.contains(" A1 ") && transcript.contains(" J10 "),
            ),
            (
                "ships that touch",
                game.fleets
                    .iter()
                    .any(|fleet| generate::contacts(fleet) > 0),
            ),
        ]
    }

    fn imitate(&self, faults: &[Fault], game: &Game) -> Imitation {
        Imitation::Prints(engine::transcript(game, faults).into_bytes())
    }

    /// Shots go in pairs, one of each player's, so that the rest stay with whoever fired them.
    fn smaller(&self, game: Game) -> impl Iterator<Item = Game> {
        let count = game.shots.len();
        let shorter = [count / 2, count - 1].map(|kept| game.shots[..kept].to_vec());
        let pairs = [0, 1].into_iter().flat_map(move |skipped| {
            stretches((count - skipped) / 2)
                .map(move |rounds| 2 * rounds.start + skipped..2 * rounds.end + skipped)
        });
        let Game { fleets, shots } = game;
        let closed_up: Vec<_> = (0..count.saturating_sub(2).min(60))
            .map(|gone| {
                (0..count - 2)
                    .map(|at| {
                        shots[if at >= gone && at % 2 == gone % 2 {
                            at + 2
                        } else {
                            at
                        }]
                    })
                    .collect()
            })
            .collect();
        let candidates = shorter
            .into_iter()
            .chain(pairs.map(move |cut| without(&shots, cut)))
            .chain(closed_up);
        candidates.map(move |shots| Game {
            fleets: fleets.clone(),
            shots,
        })
    }
}
