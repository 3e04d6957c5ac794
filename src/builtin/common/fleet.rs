//! What the battleship-like games share: ships, their random placement, and one player's board.

use super::grid::{Cell, Grid};
use crate::problem::Rng;

/// How many random positions are tried for one ship before its fleet is given up.
const ATTEMPTS_PER_SHIP: usize = 100;
/// How many random fleets are tried before a fixed layout is used.
const ATTEMPTS_PER_FLEET: usize = 200;

/// A straight line of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ship {
    /// The ship's top left cell.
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

    /// The cell that is `offset` cells from the start, in the ship's direction.
    pub fn cell(self, offset: usize) -> Cell {
        let Cell { row, column } = self.start;
        if self.is_vertical {
            Cell::new(row + offset, column)
        } else {
            Cell::new(row, column + offset)
        }
    }

    pub fn last_cell(self) -> Cell {
        self.cell(self.length - 1)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length).map(move |offset| self.cell(offset))
    }

    pub fn covers(self, cell: Cell) -> bool {
        self.cells().any(|ship_cell| ship_cell == cell)
    }
}

/// The rules for where ships may lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    /// Ships are horizontal or vertical, and may touch.
    Free,
    /// Ships are horizontal, and touch neither the border nor each other, even at a corner.
    Apart,
}

/// Places ships of these lengths at random. Returns `None` if no room is found for some ship.
pub fn scatter_ships(
    rows: usize,
    columns: usize,
    lengths: &[usize],
    placing: Placing,
    rng: &mut Rng,
) -> Option<Vec<Ship>> {
    let mut occupied = Grid::new(rows, columns, false);
    let mut ships = Vec::new();
    for &length in lengths {
        let ship = find_free_position(&occupied, length, placing, rng)?;
        for cell in ship.cells() {
            occupied[cell] = true;
        }
        ships.push(ship);
    }
    Some(ships)
}

/// Tries random positions for a ship until one is free. Returns `None` if every attempt fails.
fn find_free_position(
    occupied: &Grid<bool>,
    length: usize,
    placing: Placing,
    rng: &mut Rng,
) -> Option<Ship> {
    for _ in 0..ATTEMPTS_PER_SHIP {
        if let Some(ship) = try_random_position(occupied, length, placing, rng) {
            return Some(ship);
        }
    }
    None
}

/// Picks one random position for a ship. Returns `None` if the ship cannot lie there.
fn try_random_position(
    occupied: &Grid<bool>,
    length: usize,
    placing: Placing,
    rng: &mut Rng,
) -> Option<Ship> {
    // The margin is the width of the water that must surround the ship.
    let margin = match placing {
        Placing::Free => 0,
        Placing::Apart => 1,
    };
    let is_vertical = match placing {
        Placing::Free => rng.percent_chance(50),
        Placing::Apart => false,
    };
    let (ship_height, ship_width) = if is_vertical {
        (length, 1)
    } else {
        (1, length)
    };

    // Choose a rectangle for the ship and its margin, and check that the rectangle is empty.
    let height = ship_height + 2 * margin;
    let width = ship_width + 2 * margin;
    // If the rectangle is larger than the grid, a subtraction fails and `None` is returned.
    let max_top = occupied.rows.checked_sub(height)?;
    let top = rng.between(0..=max_top);
    let max_left = occupied.columns.checked_sub(width)?;
    let left = rng.between(0..=max_left);
    for row in top..top + height {
        let cells = &occupied.row(row)[left..left + width];
        if cells.iter().any(|&is_occupied| is_occupied) {
            return None;
        }
    }

    Some(Ship {
        start: Cell::new(top + margin, left + margin),
        length,
        is_vertical,
    })
}

/// Places a fleet for a two-player game, in which ships may be vertical and may touch.
pub fn random_fleet(rows: usize, columns: usize, lengths: &[usize], rng: &mut Rng) -> Vec<Ship> {
    for _ in 0..ATTEMPTS_PER_FLEET {
        if let Some(ships) = scatter_ships(rows, columns, lengths, Placing::Free, rng) {
            return ships;
        }
    }

    // As a last resort, each ship gets a row of its own. These games never have more ships than
    // rows.
    lengths
        .iter()
        .enumerate()
        .map(|(row, &length)| Ship::horizontal(row, 0, length))
        .collect()
}

/// One player's board in a two-player game.
#[derive(Clone, Debug)]
pub struct PlayerBoard {
    pub ships: Vec<Ship>,
    /// True for each cell that the other player has fired at.
    pub was_shot_at: Grid<bool>,
}

impl PlayerBoard {
    pub fn new(rows: usize, columns: usize, ships: Vec<Ship>) -> Self {
        Self {
            ships,
            was_shot_at: Grid::new(rows, columns, false),
        }
    }

    /// The coordinates of every cell of the board, row by row.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.was_shot_at.all_cells()
    }

    /// The cells of the board that share a side with the given cell.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        self.was_shot_at.neighbours(cell)
    }

    pub fn ship_index_at(&self, cell: Cell) -> Option<usize> {
        self.ships.iter().position(|ship| ship.covers(cell))
    }

    pub fn has_ship_at(&self, cell: Cell) -> bool {
        self.ship_index_at(cell).is_some()
    }

    pub fn is_sunk(&self, ship: Ship) -> bool {
        ship.cells().all(|cell| self.was_shot_at[cell])
    }

    pub fn afloat_count(&self) -> usize {
        self.ships
            .iter()
            .filter(|&&ship| !self.is_sunk(ship))
            .count()
    }

    /// Draws the board with `S` for a ship, `X` for a hit, `o` for a miss and `.` for open water.
    pub fn symbols(&self) -> Grid<u8> {
        let mut symbols = Grid::new(self.was_shot_at.rows, self.was_shot_at.columns, b'.');
        for cell in self.all_cells() {
            if self.was_shot_at[cell] {
                symbols[cell] = b'o';
            }
        }
        for ship in &self.ships {
            for cell in ship.cells() {
                symbols[cell] = if self.was_shot_at[cell] { b'X' } else { b'S' };
            }
        }
        symbols
    }
}
