//! The data of a game of ships: a fleet on a grid, and the shots that are fired at it.
//!
//! Ships are horizontal, and touch neither each other nor the border. The constructors enforce
//! these rules, so every `Fleet` and every `Game` is valid.

use std::fmt;

use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::{Cell, Grid};

/// The symbol for a cell of water.
pub const WATER: u8 = b'.';
/// The symbol for a ship's cell that has been hit.
pub const HIT: u8 = b'T';

/// One input of the problem. It has at least one shot, and every shot is inside the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    /// The symbol for an intact cell of a ship, which is `S` or `V`.
    pub ship_letter: u8,
    fleet: Fleet,
    /// Each shot as an index into the grid's cells, so that millions of shots take little memory.
    shot_indices: Vec<u32>,
}

impl Game {
    /// Returns `None` if there is no shot, or if a shot is outside the grid.
    pub fn new(ship_letter: u8, fleet: Fleet, shots: &[Cell]) -> Option<Self> {
        let (&first_shot, later_shots) = shots.split_first()?;
        if !shots.iter().all(|&shot| fleet.grid.contains(shot)) {
            return None;
        }

        let mut game = Self::with_first_shot(ship_letter, fleet, first_shot);
        for &shot in later_shots {
            game.add_shot(shot);
        }
        Some(game)
    }

    /// Starts a game. The shot must be inside the grid.
    pub fn with_first_shot(ship_letter: u8, fleet: Fleet, shot: Cell) -> Self {
        let mut game = Self {
            ship_letter,
            fleet,
            shot_indices: Vec::new(),
        };
        game.add_shot(shot);
        game
    }

    /// Adds a shot, which must be inside the grid.
    #[inline(always)]
    pub fn add_shot(&mut self, shot: Cell) {
        assert!(self.fleet.grid.contains(shot));
        self.shot_indices
            .push(self.fleet.grid.index_of(shot) as u32);
    }

    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    pub fn rows(&self) -> usize {
        self.fleet.grid.rows
    }

    pub fn columns(&self) -> usize {
        self.fleet.grid.columns
    }

    pub fn shot_count(&self) -> usize {
        self.shot_indices.len()
    }

    pub fn shots(&self) -> impl Iterator<Item = Cell> + '_ {
        let columns = self.columns() as u32;
        self.shot_indices.iter().map(move |index| Cell {
            row: (index / columns) as usize,
            column: (index % columns) as usize,
        })
    }

    /// The symbol that a cell has before the first shot.
    pub fn starting_symbol(&self, has_ship: bool) -> u8 {
        if has_ship { self.ship_letter } else { WATER }
    }
}

/// Writes the game as an input: the grid's size, the grid, a blank line, and the shots.
impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.rows(), self.columns())?;
        for row in self.fleet.grid.cells.chunks(self.columns()) {
            let line: String = row
                .iter()
                .map(|&has_ship| char::from(self.starting_symbol(has_ship)))
                .collect();
            writeln!(formatter, "{line}")?;
        }

        writeln!(formatter)?;
        for shot in self.shots() {
            let letter = char::from(row_letter(shot.row));
            writeln!(formatter, "{letter}{}", shot.column)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    /// True for each cell that belongs to a ship.
    grid: Grid<bool>,
}

/// Why a grid is not a valid fleet.
#[derive(Debug, PartialEq)]
pub enum PlacementError {
    OnBorder(Cell),
    /// This cell and the cell above it form a vertical ship.
    Vertical(Cell),
    /// This cell's ship touches a ship in the row above.
    Touching(Cell),
}

impl Fleet {
    /// Checks the grid from top to bottom. Ships that meet only at a corner are accepted.
    pub fn new(grid: Grid<bool>) -> Result<Self, PlacementError> {
        for row in 0..grid.rows {
            check_border(&grid, row)?;
            if row > 0 {
                check_row_above(&grid, row)?;
            }
        }
        Ok(Self { grid })
    }

    /// Builds a fleet from a list of ships. Returns `None` if the ships break a rule. It also
    /// refuses ships that meet at a corner, since the statement does not say whether they touch.
    pub fn from_ships(rows: usize, columns: usize, ships: &[Ship]) -> Option<Self> {
        // A smaller grid would have no cell inside its border.
        const MIN_SIDE: usize = 3;
        if rows < MIN_SIDE || columns < MIN_SIDE {
            return None;
        }

        let mut grid = Grid::new(rows, columns, false);
        for cell in ships.iter().flat_map(|ship| ship.cells()) {
            if !grid.contains(cell) {
                return None;
            }
            grid[cell] = true;
        }

        let fleet = Self::new(grid).ok()?;
        if fleet.corner_contact().is_some() {
            return None;
        }
        Some(fleet)
    }

    /// The grid, which is true for each cell that belongs to a ship.
    pub fn grid(&self) -> &Grid<bool> {
        &self.grid
    }

    /// Finds a ship's cell that meets a ship in the row above at a corner.
    pub fn corner_contact(&self) -> Option<Cell> {
        for row in 1..self.grid.rows {
            let cells = self.grid.row(row);
            let cells_above = self.grid.row(row - 1);

            // Dropping a row's first cell moves its other cells one column to the left. So this
            // compares each cell with the cell above and to its right.
            if let Some(column) = first_true_in_both(cells, &cells_above[1..]) {
                return Some(Cell::new(row, column));
            }
            // Likewise, this compares each cell with the cell above and to its left.
            if let Some(column_above) = first_true_in_both(&cells[1..], cells_above) {
                return Some(Cell::new(row, column_above + 1));
            }
        }
        None
    }

    /// Lists the ships from top to bottom, and from left to right.
    pub fn ships(&self) -> Vec<Ship> {
        let mut ships = Vec::new();
        let mut run_start = 0;
        // Split the cells into runs of water and runs of ship. Each run of ship cells is one ship:
        // the border is water, so such a run never wraps round to the next row.
        for run in self.grid.cells.chunk_by(bool::eq) {
            let is_ship = run[0];
            if is_ship {
                let Cell { row, column } = self.grid.cell_at(run_start);
                ships.push(Ship::horizontal(row, column, run.len()));
            }
            run_start += run.len();
        }
        ships
    }
}

/// Checks that no ship in this row lies on the border.
fn check_border(grid: &Grid<bool>, row: usize) -> Result<(), PlacementError> {
    let cells = grid.row(row);
    let is_border_row = row == 0 || row == grid.rows - 1;
    let offending_column = if is_border_row {
        cells.iter().position(|&has_ship| has_ship)
    } else {
        let border_columns = [0, grid.columns - 1];
        border_columns.into_iter().find(|&column| cells[column])
    };

    match offending_column {
        Some(column) => Err(PlacementError::OnBorder(Cell { row, column })),
        None => Ok(()),
    }
}

/// Checks that no ship cell in this row has a ship cell directly above it.
fn check_row_above(grid: &Grid<bool>, row: usize) -> Result<(), PlacementError> {
    let cells = grid.row(row);
    let cells_above = grid.row(row - 1);
    let Some(column) = first_true_in_both(cells, cells_above) else {
        return Ok(());
    };

    let cell = Cell { row, column };
    // Two stacked cells with nothing beside them look like one vertical ship.
    if has_water_on_both_sides(cells, column) && has_water_on_both_sides(cells_above, column) {
        Err(PlacementError::Vertical(cell))
    } else {
        Err(PlacementError::Touching(cell))
    }
}

fn has_water_on_both_sides(has_ship: &[bool], column: usize) -> bool {
    !has_ship[column - 1] && !has_ship[column + 1]
}

/// Finds the first index at which both slices are true.
fn first_true_in_both(first_slice: &[bool], second_slice: &[bool]) -> Option<usize> {
    let mut true_in_both = first_slice
        .iter()
        .zip(second_slice)
        .map(|(first, second)| first & second);

    // Usually there is no such index, so first check whether there is any. That check is much
    // faster than the search, because with no early exit the compiler can test many cells at once.
    let mut has_match = false;
    for is_match in true_in_both.clone() {
        has_match |= is_match;
    }
    if !has_match {
        return None;
    }
    true_in_both.position(|is_match| is_match)
}

/// The most ships of one length that fit on a grid.
pub fn fleet_capacity(rows: usize, columns: usize, length: usize) -> usize {
    // Leaving out the left border, each ship takes its cells and one cell of water to its right.
    let ships_per_lane = (columns - 1) / (length + 1);
    lane_count(rows) * ships_per_lane
}

/// The most rows that can hold ships at once. Such a row, called a lane, needs a row of water above
/// and below it.
pub fn lane_count(rows: usize) -> usize {
    // Leaving out the top border, each lane takes its own row and the row of water below it.
    (rows - 1) / 2
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShotResult {
    Water,
    Hit,
    Sunk,
}

/// The word that a program must print for each result of a shot. The words depend on the language
/// of the problem's statement.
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

    pub fn word_for(self, result: ShotResult) -> &'static str {
        match result {
            ShotResult::Water => self.water,
            ShotResult::Hit => self.hit,
            ShotResult::Sunk => self.sunk,
        }
    }
}

/// The letter that names a row. Row 0 is `a`.
pub fn row_letter(row: usize) -> u8 {
    b'a' + row as u8
}

pub fn row_name(row: usize) -> String {
    char::from(row_letter(row)).to_string()
}

/// Writes a shot as the statement does, such as `b3`.
pub fn shot_name(shot: Cell) -> String {
    format!("{}{}", row_name(shot.row), shot.column)
}
