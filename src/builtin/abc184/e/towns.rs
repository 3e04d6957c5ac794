//! The towns that E's generator makes.

use std::fmt;

use crate::builtin::common::fleet::{Cell, Grid};
use crate::builtin::common::rules::Recipe;
use crate::problem::Rng;

pub const MOST: usize = 2000;

#[derive(Clone)]
pub struct Town(pub Grid<u8>);

impl fmt::Display for Town {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.0.rows, self.0.columns)?;
        (0..self.0.rows)
            .try_for_each(|row| writeln!(formatter, "{}", String::from_utf8_lossy(self.0.row(row))))
    }
}

/// `walls` and `teleporters` are percentages of the cells. S and G are in opposite corners.
fn town(
    rows: usize,
    columns: usize,
    walls: usize,
    teleporters: usize,
    letters: &[u8],
    rng: &mut Rng,
) -> Grid<u8> {
    let mut mark = |_| match rng.below(100) {
        throw if throw < walls => b'#',
        throw if throw < walls + teleporters => rng.pick(letters),
        _ => b'.',
    };
    let mut cells: Vec<u8> = (0..rows * columns).map(&mut mark).collect();
    (cells[0], cells[rows * columns - 1]) = (b'S', b'G');
    Grid {
        rows,
        columns,
        cells,
    }
}

/// Walls G off, so that even a search that stops at G must visit everything.
fn shut(mut grid: Grid<u8>) -> Town {
    let beside_goal: Vec<Cell> = grid.beside(grid.cell_at(grid.cells.len() - 1)).collect();
    beside_goal.into_iter().for_each(|cell| grid[cell] = b'#');
    Town(grid)
}

/// One corridor that runs to and fro.
fn winding(side: usize, rng: &mut Rng) -> Town {
    let mut grid = town(side, side, 0, 0, b"a", rng);
    for row in (1..side - 1).step_by(2) {
        let door = if row % 4 == 1 { side - 1 } else { 0 };
        (0..side)
            .filter(|&column| column != door)
            .for_each(|column| grid[Cell { row, column }] = b'#');
    }
    Town(grid)
}

/// Two halves with a wall between them, joined only by teleporters in the first and last cells.
fn joined_at_corners(ends: [u8; 2], rng: &mut Rng) -> Town {
    let (rows, half) = (rng.between(3..=6), rng.between(2..=5));
    let mut grid = town(rows, 2 * half + 1, 0, 0, b"a", rng);
    (0..rows).for_each(|row| grid[Cell { row, column: half }] = b'#');
    let (letter, last) = (rng.pick(ALPHABET), grid.cells.len() - 1);
    (grid.cells[0], grid.cells[last]) = (letter, letter);
    for (end, first_column) in ends.into_iter().zip([0, half + 1]) {
        grid[Cell {
            row: rng.between(1..=rows - 2),
            column: first_column + rng.below(half),
        }] = end;
    }
    Town(grid)
}

const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

pub fn recipes() -> Vec<Recipe<Town>> {
    vec![
        Recipe::new("two-cells", |rng| Town(town(1, 2, 0, 0, b"a", rng))),
        Recipe::new("no-way", |rng| shut(town(6, 7, 10, 10, b"ab", rng))),
        Recipe::new("walls-only", |rng| Town(town(12, 15, 15, 0, b"a", rng))),
        Recipe::new("only-the-letter-z", |rng| {
            Town(town(9, 14, 10, 10, b"z", rng))
        }),
        Recipe::new("largest-one-letter-no-way", |rng| {
            shut(town(MOST, MOST, 0, 100, b"a", rng))
        }),
        Recipe::new("longest-way", |rng| winding(MOST, rng)),
        Recipe::new("one-row", |rng| Town(town(1, MOST, 1, 2, ALPHABET, rng))),
        Recipe::new("one-column", |rng| Town(town(MOST, 1, 0, 1, ALPHABET, rng))),
        Recipe::new("goal-far-behind-one-letter", |rng| {
            let mut grid = town(1000, 1000, 0, 100, b"q", rng);
            grid.cells[990 * 1000..999_999].fill(b'.');
            Town(grid)
        }),
        Recipe::new("largest-all-letters-no-way", |rng| {
            shut(town(MOST, MOST, 5, 90, ALPHABET, rng))
        }),
        Recipe::new("long-way", |rng| winding(rng.between(300..=400), rng)),
        Recipe::new("longer-way", |rng| winding(rng.between(500..=600), rng)),
    ]
}

/// The first version nearly always has S or open ground in the first cell, and walls off only G.
pub fn second_recipes() -> Vec<Recipe<Town>> {
    let added = [
        Recipe::new("start-walled-in", |rng| {
            let Town(mut grid) = shut(town(
                rng.between(3..=6),
                rng.between(3..=6),
                0,
                0,
                b"a",
                rng,
            ));
            let last = grid.cells.len() - 1;
            grid.cells.swap(0, last);
            Town(grid)
        }),
        Recipe::new("teleport-to-the-first-cell", |rng| {
            joined_at_corners(*b"GS", rng)
        }),
        Recipe::new("teleport-to-the-last-cell", |rng| {
            joined_at_corners(*b"SG", rng)
        }),
    ];
    recipes().into_iter().chain(added).collect()
}

pub fn random(size: u32, rng: &mut Rng) -> Town {
    let (rows, columns) = (rng.scaled(2..=500, size), rng.scaled(3..=500, size));
    let letters = &ALPHABET[ALPHABET.len() - rng.pick(&[1, 3, 26])..];
    let mut grid = town(
        rows,
        columns,
        rng.pick(&[5, 20, 35]),
        rng.pick(&[1, 5, 20]),
        letters,
        rng,
    );
    for corner in [0, grid.cells.len() - 1] {
        if rng.percent(50) {
            let anywhere = rng.below(grid.cells.len());
            grid.cells.swap(corner, anywhere);
        }
    }
    Town(grid)
}
