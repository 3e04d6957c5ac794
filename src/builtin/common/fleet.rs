//! The grid, the placing of ships and the drawing that the naval games share.

use std::ops::{Index, IndexMut, Range};

use crate::problem::Board;
use crate::problem::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ship {
    /// Its top left cell.
    pub start: Cell,
    pub length: usize,
    pub is_vertical: bool,
}

impl Ship {
    pub fn horizontal(row: usize, column: usize, length: usize) -> Self {
        Self {
            start: Cell { row, column },
            length,
            is_vertical: false,
        }
    }

    pub fn cell(self, step: usize) -> Cell {
        let (down, right) = if self.is_vertical {
            (step, 0)
        } else {
            (0, step)
        };
        Cell {
            row: self.start.row + down,
            column: self.start.column + right,
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length).map(move |step| self.cell(step))
    }

    pub fn covers(self, cell: Cell) -> bool {
        self.cells().any(|own| own == cell)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<T>,
}

impl<T: Clone> Grid<T> {
    pub fn new(rows: usize, columns: usize, fill: T) -> Self {
        Self {
            rows,
            columns,
            cells: vec![fill; rows * columns],
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.columns..][..self.columns]
    }

    pub fn cell_at(&self, index: usize) -> Cell {
        Cell {
            row: index / self.columns,
            column: index % self.columns,
        }
    }

    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.cells.len()).map(|index| self.cell_at(index))
    }

    /// The cells above, left of, right of and below this one.
    pub fn beside(&self, Cell { row, column }: Cell) -> impl Iterator<Item = Cell> + '_ {
        let around = [
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
            (row + 1, column),
        ];
        around
            .into_iter()
            .map(|(row, column)| Cell { row, column })
            .filter(|&cell| self.contains(cell))
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.cells[cell.row * self.columns + cell.column]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.cells[cell.row * self.columns + cell.column]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    /// Horizontal or vertical, and free to touch.
    Free,
    /// Horizontal, and clear of the border and of each other, even at a corner.
    Apart,
}

/// Places ships of these lengths at random. `None` if one finds no room after many throws.
pub fn scatter(
    rows: usize,
    columns: usize,
    lengths: &[usize],
    placing: Placing,
    rng: &mut Rng,
) -> Option<Vec<Ship>> {
    let margin = usize::from(placing == Placing::Apart);
    let mut taken = Grid::new(rows, columns, false);
    let mut place = |&length: &usize| {
        let ship = (0..100).find_map(|_| {
            let is_vertical = placing == Placing::Free && rng.percent(50);
            let (height, width) = if is_vertical {
                (length, 1)
            } else {
                (1, length)
            };
            let row = margin + rng.between(0..=rows.checked_sub(height + 2 * margin)?);
            let column = margin + rng.between(0..=columns.checked_sub(width + 2 * margin)?);
            let is_clear =
                |row| !taken.row(row)[column - margin..column + width + margin].contains(&true);
            (row - margin..row + height + margin)
                .all(is_clear)
                .then_some(Ship {
                    start: Cell { row, column },
                    length,
                    is_vertical,
                })
        })?;
        ship.cells().for_each(|cell| taken[cell] = true);
        Some(ship)
    };
    lengths.iter().map(&mut place).collect()
}

/// A fleet for the two-player games, which have at most one ship for each row.
pub fn free_fleet(rows: usize, columns: usize, lengths: &[usize], rng: &mut Rng) -> Vec<Ship> {
    let one_to_a_row = || {
        lengths
            .iter()
            .enumerate()
            .map(|(row, &length)| Ship::horizontal(row, 0, length))
            .collect()
    };
    (0..200)
        .find_map(|_| scatter(rows, columns, lengths, Placing::Free, rng))
        .unwrap_or_else(one_to_a_row)
}

/// One player's side of a two-player game.
#[derive(Clone, Debug)]
pub struct Waters {
    pub ships: Vec<Ship>,
    pub shot_at: Grid<bool>,
}

impl Waters {
    pub fn new(rows: usize, columns: usize, ships: Vec<Ship>) -> Self {
        Self {
            ships,
            shot_at: Grid::new(rows, columns, false),
        }
    }

    pub fn ship_at(&self, cell: Cell) -> Option<usize> {
        self.ships.iter().position(|ship| ship.covers(cell))
    }

    pub fn is_sunk(&self, ship: usize) -> bool {
        self.ships[ship].cells().all(|cell| self.shot_at[cell])
    }

    pub fn afloat(&self) -> usize {
        (0..self.ships.len())
            .filter(|&ship| !self.is_sunk(ship))
            .count()
    }

    /// `S` is a ship, `X` a hit, `o` a miss and `.` open water.
    pub fn marks(&self) -> Grid<u8> {
        let mut marks = Grid::new(self.shot_at.rows, self.shot_at.columns, b'.');
        self.shot_at
            .all_cells()
            .filter(|&cell| self.shot_at[cell])
            .for_each(|cell| marks[cell] = b'o');
        for cell in self.ships.iter().flat_map(|ship| ship.cells()) {
            marks[cell] = if self.shot_at[cell] { b'X' } else { b'S' };
        }
        marks
    }
}

/// The most columns and rows that a drawing shows.
const WINDOW: (usize, usize) = (22, 26);

/// Draws a grid, or the part of it around `mark` if it is large. The labels name a row and a column.
pub fn draw(
    title: &str,
    grid: &Grid<u8>,
    mark: Option<Cell>,
    labels: [fn(usize) -> String; 2],
) -> Board {
    let window = |centre: usize, size: usize, most: usize| -> Range<usize> {
        let start = centre
            .saturating_sub(most / 2)
            .min(size.saturating_sub(most));
        start..size.min(start + most)
    };
    let centre = mark.unwrap_or(Cell { row: 0, column: 0 });
    let (columns, rows) = (
        window(centre.column, grid.columns, WINDOW.0),
        window(centre.row, grid.rows, WINDOW.1),
    );
    let mut title = title.to_owned();
    for (name, shown, size, label) in [
        ("rows", &rows, grid.rows, labels[0]),
        ("columns", &columns, grid.columns, labels[1]),
    ] {
        if shown.len() < size {
            let comma = if title.is_empty() { "" } else { ", " };
            title += &format!(
                "{comma}{name} {} to {} of {size}",
                label(shown.start),
                label(shown.end - 1)
            );
        }
    }
    Board {
        title,
        mark: mark.map(|cell| (cell.row - rows.start, cell.column - columns.start)),
        row_labels: rows.clone().map(labels[0]).collect(),
        rows: rows
            .map(|row| String::from_utf8_lossy(&grid.row(row)[columns.clone()]).into_owned())
            .collect(),
        column_labels: columns.map(labels[1]).collect(),
    }
}

pub fn from_zero(position: usize) -> String {
    position.to_string()
}

pub fn from_one(position: usize) -> String {
    (position + 1).to_string()
}
