//! A fleet and a game. One that exists obeys the rules.

use std::fmt;

use crate::builtin::common::fleet::{Cell, Grid, Ship};

pub const WATER: u8 = b'.';
pub const HIT: u8 = b'T';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Water,
    Hit,
    Sunk,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Words {
    pub water: &'static str,
    pub hit: &'static str,
    pub sunk: &'static str,
}

impl Words {
    pub const CATALAN: Self = Self {
        water: "aigua",
        hit: "tocat",
        sunk: "enfonsat",
    };
    pub const ENGLISH: Self = Self {
        water: "water",
        hit: "hit",
        sunk: "sunk",
    };

    pub fn of(self, outcome: Outcome) -> &'static str {
        match outcome {
            Outcome::Water => self.water,
            Outcome::Hit => self.hit,
            Outcome::Sunk => self.sunk,
        }
    }
}

/// True where a ship is.
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet(Grid<bool>);

#[derive(Debug, PartialEq)]
pub enum Breach {
    OnBorder(Cell),
    /// This cell and the one above it are a ship of their own.
    Vertical(Cell),
    /// This cell's ship touches the one above it.
    Touching(Cell),
}

impl Fleet {
    pub fn new(grid: Grid<bool>) -> Result<Self, Breach> {
        for row in 0..grid.rows {
            let (cells, last) = (grid.row(row), grid.columns - 1);
            let on_border = match row {
                _ if row == 0 || row == grid.rows - 1 => cells.iter().position(|&ship| ship),
                _ => [0, last].into_iter().find(|&column| cells[column]),
            };
            if let Some(column) = on_border {
                return Err(Breach::OnBorder(Cell { row, column }));
            }
            if let Some(column) = first_shared(cells, grid.row(row.saturating_sub(1))) {
                let is_alone = |row| !grid.row(row)[column - 1] && !grid.row(row)[column + 1];
                let breach = if is_alone(row) && is_alone(row - 1) {
                    Breach::Vertical
                } else {
                    Breach::Touching
                };
                return Err(breach(Cell { row, column }));
            }
        }
        Ok(Self(grid))
    }

    /// `None` if the ships break a rule, or meet at a corner, which not every reading allows.
    pub fn of_ships(rows: usize, columns: usize, ships: &[Ship]) -> Option<Self> {
        let mut grid = Grid::new(rows, columns, false);
        for cell in ships.iter().flat_map(|ship| ship.cells()) {
            grid.contains(cell).then(|| grid[cell] = true)?;
        }
        Self::new(grid)
            .ok()
            .filter(|fleet| rows.min(columns) >= 3 && fleet.corner_contact().is_none())
    }

    pub fn grid(&self) -> &Grid<bool> {
        &self.0
    }

    /// A ship's cell that meets a ship in the row above at a corner.
    pub fn corner_contact(&self) -> Option<Cell> {
        (1..self.0.rows).find_map(|row| {
            let (cells, above) = (self.0.row(row), self.0.row(row - 1));
            let column = first_shared(cells, &above[1..])
                .or_else(|| Some(first_shared(&cells[1..], above)? + 1))?;
            Some(Cell { row, column })
        })
    }

    /// In reading order.
    pub fn ships(&self) -> Vec<Ship> {
        let (mut ships, mut index) = (Vec::new(), 0);
        for run in self.0.cells.chunk_by(|a, b| a == b) {
            if run[0] {
                ships.push(Ship {
                    start: self.0.cell_at(index),
                    length: run.len(),
                    is_vertical: false,
                });
            }
            index += run.len();
        }
        ships
    }
}

fn first_shared(left: &[bool], right: &[bool]) -> Option<usize> {
    let both = || left.iter().zip(right).map(|(a, b)| a & b);
    // The pass without an early exit is the one that the compiler can do many cells at a time.
    both()
        .fold(false, |any, shared| any | shared)
        .then(|| both().take_while(|&shared| !shared).count())
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub letter: u8,
    fleet: Fleet,
    /// Positions in the grid, which keeps millions of shots small.
    shots: Vec<u32>,
}

impl Game {
    /// `None` if there is no shot, or one is off the grid.
    pub fn new(letter: u8, fleet: Fleet, shots: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let grid = fleet.grid();
        let position = |cell| {
            grid.contains(cell)
                .then(|| (cell.row * grid.columns + cell.column) as u32)
        };
        let shots: Vec<u32> = shots.into_iter().map(position).collect::<Option<_>>()?;
        (!shots.is_empty()).then_some(Self {
            letter,
            fleet,
            shots,
        })
    }

    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    pub fn rows(&self) -> usize {
        self.fleet.0.rows
    }

    pub fn columns(&self) -> usize {
        self.fleet.0.columns
    }

    pub fn shot_count(&self) -> usize {
        self.shots.len()
    }

    pub fn shots(&self) -> impl Iterator<Item = Cell> + '_ {
        let columns = self.columns() as u32;
        self.shots.iter().map(move |at| Cell {
            row: (at / columns) as usize,
            column: (at % columns) as usize,
        })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.rows(), self.columns())?;
        for row in self.fleet.0.cells.chunks(self.columns()) {
            let drawn: String = row
                .iter()
                .map(|&ship| char::from(if ship { self.letter } else { WATER }))
                .collect();
            writeln!(formatter, "{drawn}")?;
        }
        writeln!(formatter)?;
        self.shots().try_for_each(|shot| {
            writeln!(
                formatter,
                "{}{}",
                char::from(row_letter(shot.row)),
                shot.column
            )
        })
    }
}

pub fn row_letter(row: usize) -> u8 {
    b'a' + row as u8
}

pub fn row_name(row: usize) -> String {
    char::from(row_letter(row)).to_string()
}

pub fn shot_name(shot: Cell) -> String {
    format!("{}{}", row_name(shot.row), shot.column)
}
