//! E: the shortest way through a grid with teleporters.

mod search;
mod towns;

use std::io::{self, Write};

use crate::builtin::common::fleet::{self, Grid};
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, illustrator, samples};
use crate::problem::shrinking::{stretches, without};
use crate::problem::{Flaw, Imitation, Picture, Problem, Rng, Sizes, TimeLimit};
use search::{Fault, search};
use towns::{MOST, Town};

#[derive(Clone, Copy)]
pub struct ThirdAvenue;

pub fn problem() -> Problem {
    let mut task = super::task(
        ThirdAvenue,
        'e',
        "Third Avenue",
        include_str!("statement.md"),
        samples!(1, 2, 3),
    );
    task.limits.time = TimeLimit::Seconds(3.0);
    Problem {
        illustrator: illustrator(ThirdAvenue, ThirdAvenue::draw),
        ..task
    }
}

impl ThirdAvenue {
    fn draw(&self, town: &Town, _: Option<(usize, usize)>) -> Picture {
        let board = fleet::draw("", &town.0, None, [fleet::from_one; 2]);
        Picture {
            caption: "The town".to_owned(),
            boards: vec![board],
        }
    }
}

impl Rules for ThirdAvenue {
    type Input = Town;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = &[
        (
            "no-teleports",
            "The letters are more than open cells.",
            &[Fault::NoTeleports],
        ),
        (
            "last-letter-ignored",
            "Check both ends of your range of letters.",
            &[Fault::Ignores(b'z')],
        ),
        (
            "teleport-is-free",
            "Check how many steps a teleport takes.",
            &[Fault::FreeTeleports],
        ),
        (
            "unreachable-not-reported",
            "Check what you print when there is no way.",
            &[
                Fault::Unreachable(0),
                Fault::Unreachable(1_000_000_000),
                Fault::Unreachable(i32::MAX as i64),
            ],
        ),
        (
            "diagonal-steps",
            "A step goes only to a cell that shares a side.",
            &[Fault::Diagonals],
        ),
        (
            "overflow",
            "Work out how long a way can be, and check that your type holds it.",
            &[Fault::Short],
        ),
        (
            "teleports-rescanned",
            "Count how often you go through the cells of one letter.",
            &[Fault::Rescans],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Town, Flaw> {
        let (rows, columns) = (
            reader.integer("H", 1..=MOST)?,
            reader.integer("W", 1..=MOST)?,
        );
        let (mut cells, mut seen) = (Vec::new(), Vec::new());
        for row in 1..=rows {
            let allows = |byte| matches!(byte, b'S' | b'G' | b'.' | b'#' | b'a'..=b'z');
            let drawn = reader.row(
                &format!("row {row}"),
                columns,
                "S, G, `.`, `#` and a to z",
                allows,
            )?;
            for column in memchr::memchr2_iter(b'S', b'G', drawn) {
                if seen.contains(&drawn[column]) {
                    return Err(reader.flaw(
                        column,
                        format!("there is a second {}", char::from(drawn[column])),
                    ));
                }
                seen.push(drawn[column]);
            }
            cells.extend(drawn);
        }
        if seen.len() < 2 {
            return Err(reader.flaw(columns, "the grid needs one S and one G"));
        }
        Ok(Town(Grid {
            rows,
            columns,
            cells,
        }))
    }

    fn solve(&self, town: &Town, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", search(&town.0, &[]).steps)
    }

    fn recipes(&self) -> Vec<Recipe<Town>> {
        towns::recipes()
    }

    fn later_recipes(&self) -> Vec<Vec<Recipe<Town>>> {
        vec![towns::second_recipes()]
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Town> {
        Some(towns::random(size, rng))
    }

    fn boundaries(&self, Town(grid): &Town) -> Vec<(&'static str, bool)> {
        vec![
            ("H = 1", grid.rows == 1),
            ("W = 1", grid.columns == 1),
            ("H = W = 2000", grid.cells.len() == MOST * MOST),
            (
                "all 26 letters",
                (b'a'..=b'z').all(|letter| grid.cells.contains(&letter)),
            ),
        ]
    }

    fn imitate(&self, faults: &[Fault], town: &Town) -> Imitation {
        let found = search(&town.0, faults);
        match found.rescanned {
            _ if !faults.contains(&Fault::Rescans) => super::prints(found.steps),
            ..10_000_000 => super::prints(found.steps),
            10_000_000..30_000_000_000 => Imitation::Unknown,
            _ => Imitation::TooSlow,
        }
    }

    fn smaller(&self, Town(grid): Town) -> impl Iterator<Item = Town> {
        let (by_rows, by_columns) = (grid.clone(), grid.clone());
        let fewer_rows = stretches(grid.rows).map(move |cut| {
            let cells = without(
                &by_rows.cells,
                cut.start * by_rows.columns..cut.end * by_rows.columns,
            );
            Grid {
                rows: by_rows.rows - cut.len(),
                columns: by_rows.columns,
                cells,
            }
        });
        let fewer_columns = stretches(grid.columns).map(move |cut| {
            let cells = by_columns
                .cells
                .chunks(by_columns.columns)
                .flat_map(|row| without(row, cut.clone()))
                .collect();
            Grid {
                rows: by_columns.rows,
                columns: by_columns.columns - cut.len(),
                cells,
            }
        });
        let plainer = stretches(grid.cells.len()).map(move |stretch| {
            let mut plain = grid.clone();
            plain.cells[stretch]
                .iter_mut()
                .filter(|cell| !cell.is_ascii_uppercase())
                .for_each(|cell| *cell = b'.');
            plain
        });
        fewer_rows
            .chain(fewer_columns)
            .chain(plainer)
            .filter(|grid| !grid.cells.is_empty())
            .map(Town)
    }
}
