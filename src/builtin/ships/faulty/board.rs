//! How a student's program with some bugs, called faults, fires a shot in a game of ships.
//!
//! Ships are horizontal, so a ship is a range of columns in one row. No ship lies in the outermost
//! rows and columns, which are the border.
//!
//! A correct program marks the cell as hit, and then checks the ship's columns for intact cells. If
//! there are none, the ship sinks, and the program clears those columns to water. Many faults
//! change which columns are checked or cleared.
//!
//! A rehit is a shot at a cell that was already hit, and a wreck is a ship that has sunk.

use std::ops::Range;

use crate::builtin::common::grid::{Cell, Grid};
use crate::builtin::common::rules::find_fault;
use crate::builtin::ships::fault::{Fault, Side};
use crate::builtin::ships::model::{Game, HIT, ShotResult, WATER};

/// What the program prints for one shot.
#[derive(Clone, Copy, PartialEq)]
pub enum Response {
    /// The usual line, with the shot and the word for this result.
    Word(ShotResult),
    /// A line that says "hit", and then a line that says "sunk".
    HitThenSunk,
    /// The shot and then this text, with no word: `b3: ` instead of `b3: hit`.
    NoWord(&'static str),
    Nothing,
}

impl Response {
    pub fn says_sunk(self) -> bool {
        matches!(self, Self::Word(ShotResult::Sunk) | Self::HitThenSunk)
    }
}

/// The state of the game, as the student's program keeps it.
pub struct Board<'a> {
    faults: &'a [Fault],
    /// Whether the program checks for sinking after a rehit too.
    checks_after_rehit: bool,
    /// The symbol for an intact cell of a ship.
    ship_letter: u8,
    grid: Grid<u8>,
    /// The number of shots that each ship has taken, stored at the ship's first cell.
    shots_taken: Grid<usize>,
    misses: Vec<Cell>,
}

impl<'a> Board<'a> {
    pub fn new(game: &Game, faults: &'a [Fault], checks_after_rehit: bool) -> Self {
        let rows = game.rows();
        let columns = game.columns();
        let ship_cells = &game.fleet().grid().cells;
        let cells = ship_cells
            .iter()
            .map(|&has_ship| game.starting_symbol(has_ship))
            .collect();

        Self {
            faults,
            checks_after_rehit,
            ship_letter: game.ship_letter,
            grid: Grid {
                rows,
                columns,
                cells,
            },
            shots_taken: Grid::new(rows, columns, 0),
            misses: Vec::new(),
        }
    }

    pub fn grid(&self) -> &Grid<u8> {
        &self.grid
    }

    /// The grid that the program prints at the end.
    ///
    /// `find_fault!` returns the value inside the first fault that matches its pattern, if any
    /// does.
    pub fn into_final_grid(mut self) -> Grid<u8> {
        if let Some(symbol) = find_fault!(self.faults, Fault::ShowsMissAs(symbol) => symbol) {
            for cell in self.misses {
                self.grid[cell] = symbol;
            }
        }
        self.grid
    }

    pub fn has_intact_cell(&self) -> bool {
        self.grid.cells.contains(&self.ship_letter)
    }

    fn has_fault(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub fn fire(&mut self, shot: Cell) -> Response {
        if self.grid[shot] == WATER {
            self.misses.push(shot);
            if self.has_fault(Fault::MissIsMarked) {
                self.grid[shot] = HIT;
            }
            return Response::Word(ShotResult::Water);
        }

        // A program that looks for the wrong letter does not recognise the ship.
        if let Some(is_silent) =
            find_fault!(self.faults, Fault::ExpectsOtherShipLetter { is_silent } => is_silent)
        {
            if is_silent {
                return Response::Nothing;
            }
            return Response::Word(ShotResult::Water);
        }

        let ship_columns = self.adjacent_columns_where(shot, |symbol| symbol != WATER);
        // A program with `WreckStays` never clears a wreck, and has a fixed response to a shot at
        // it.
        let is_wreck = self.count_intact(shot.row, ship_columns.clone()) == 0;
        if is_wreck
            && let Some(result) = find_fault!(self.faults, Fault::WreckStays(result) => result)
        {
            return Response::Word(result);
        }

        let is_rehit = self.grid[shot] == HIT;
        if is_rehit && let Some(response) = self.mishandle_rehit(shot) {
            return response;
        }
        self.hit_ship(shot, ship_columns, is_rehit)
    }

    /// Returns the wrong response that a fault gives to a rehit. Returns `None` if the program has
    /// no such fault, and so treats the rehit like any other hit.
    fn mishandle_rehit(&mut self, shot: Cell) -> Option<Response> {
        if self.has_fault(Fault::RehitClearsCell) {
            self.grid[shot] = WATER;
            return Some(Response::Word(ShotResult::Water));
        }
        if self.has_fault(Fault::RehitIsWater) {
            return Some(Response::Word(ShotResult::Water));
        }
        for &fault in self.faults {
            match fault {
                Fault::RehitPrintsNothing => return Some(Response::Nothing),
                Fault::RehitPrintsNoWord(text) => return Some(Response::NoWord(text)),
                _ => {}
            }
        }
        None
    }

    fn hit_ship(&mut self, shot: Cell, ship_columns: Range<usize>, is_rehit: bool) -> Response {
        let ship_start = Cell::new(shot.row, ship_columns.start);
        self.shots_taken[ship_start] += 1;
        self.grid[shot] = HIT;

        if self.ship_sinks(shot, ship_columns.clone(), is_rehit) {
            self.clear_wreck(shot, ship_columns);
            if self.has_fault(Fault::SaysHitThenSunk) {
                return Response::HitThenSunk;
            }
            return Response::Word(ShotResult::Sunk);
        }

        if self.has_fault(Fault::HitBecomesWater) {
            self.grid[shot] = WATER;
        } else if self.has_fault(Fault::HitIsNotMarked) {
            self.grid[shot] = self.ship_letter;
        }
        Response::Word(ShotResult::Hit)
    }

    /// Whether the program thinks that this shot, which is already marked, sinks its ship.
    fn ship_sinks(&self, shot: Cell, ship_columns: Range<usize>, is_rehit: bool) -> bool {
        let ship_start = Cell::new(shot.row, ship_columns.start);
        let ship_length = ship_columns.len();

        // These faults decide without the usual check.
        for &fault in self.faults {
            match fault {
                Fault::NeverSinks => return false,
                Fault::FirstHitSinks => return true,
                Fault::RehitSinks if is_rehit => return true,
                Fault::RehitCountsAsDamage => return self.shots_taken[ship_start] >= ship_length,
                Fault::OneCellShipSurvives if ship_length == 1 && !is_rehit => return false,
                Fault::SinksOneEarly => return self.count_intact(shot.row, ship_columns) <= 1,
                Fault::ChecksWholeGrid => return !self.has_intact_cell(),
                _ => {}
            }
        }

        if is_rehit && !self.checks_after_rehit {
            return false;
        }
        let checked_columns = self.columns_to_check(shot, ship_columns);
        let checked_symbols = &self.grid.row(shot.row)[checked_columns];
        let sees_intact_cell = checked_symbols.contains(&self.ship_letter);
        !sees_intact_cell
    }

    /// The columns in which the program looks for an intact cell.
    fn columns_to_check(&self, shot: Cell, ship_columns: Range<usize>) -> Range<usize> {
        let mut columns = ship_columns;
        for &fault in self.faults {
            columns = match fault {
                Fault::ChecksWholeRow | Fault::ChecksAndClearsWholeRow => 0..self.grid.columns,
                Fault::ChecksAcrossOneCellGaps => {
                    // Two more columns reach over the gap to the nearest cell of the next ship.
                    let start = columns.start.saturating_sub(2);
                    let end = (columns.end + 2).min(self.grid.columns);
                    start..end
                }
                Fault::ChecksOneSide(side) => keep_one_side(columns, shot, side),
                Fault::ChecksWithin(reach) | Fault::ChecksAndClearsWithin(reach) => {
                    keep_within(columns, shot, reach)
                }
                // The neighbours are the cells at a distance of 1 from the shot.
                Fault::ChecksNeighboursClearsHits => keep_within(columns, shot, 1),
                Fault::SkipsEdgeColumn(side) => self.skip_edge_column(columns, shot, side),
                _ => columns,
            };
        }
        columns
    }

    /// Turns the wreck into water. A faulty program clears too few cells, or too many.
    fn clear_wreck(&mut self, shot: Cell, ship_columns: Range<usize>) {
        let mut columns = ship_columns;
        for &fault in self.faults {
            match fault {
                Fault::WreckStays(_) => return,
                Fault::ClearsOneSide(side) => columns = keep_one_side(columns, shot, side),
                Fault::ClearsWithin(reach) | Fault::ChecksAndClearsWithin(reach) => {
                    columns = keep_within(columns, shot, reach);
                }
                Fault::ChecksNeighboursClearsHits => {
                    columns = self.adjacent_columns_where(shot, |symbol| symbol == HIT);
                }
                Fault::LeavesEndCell(Side::Left) => columns.start += 1,
                Fault::LeavesEndCell(Side::Right) => columns.end -= 1,
                Fault::SkipsEdgeColumn(side) => {
                    columns = self.skip_edge_column(columns, shot, side);
                }
                Fault::ClearsRow | Fault::ClearsHitsInRow | Fault::ChecksAndClearsWholeRow => {
                    columns = 0..self.grid.columns;
                }
                Fault::ClearsHitsInGrid => self.clear_every_hit(),
                _ => {}
            }
        }

        for column in columns {
            let cell = Cell::new(shot.row, column);
            if self.has_fault(Fault::ClearsHitsInRow) && self.grid[cell] != HIT {
                continue;
            }
            if self.has_fault(Fault::LeavesShotCell) && cell == shot {
                continue;
            }
            self.grid[cell] = WATER;
        }
    }

    fn clear_every_hit(&mut self) {
        for symbol in &mut self.grid.cells {
            if *symbol == HIT {
                *symbol = WATER;
            }
        }
    }

    fn count_intact(&self, row: usize, columns: Range<usize>) -> usize {
        let symbols = &self.grid.row(row)[columns];
        symbols
            .iter()
            .filter(|&&symbol| symbol == self.ship_letter)
            .count()
    }

    /// The columns of the unbroken stretch around `cell` in which every symbol is accepted.
    fn adjacent_columns_where(
        &self,
        cell: Cell,
        accepts_symbol: impl Fn(u8) -> bool,
    ) -> Range<usize> {
        let symbols = self.grid.row(cell.row);

        let mut start = cell.column;
        while start > 0 && accepts_symbol(symbols[start - 1]) {
            start -= 1;
        }
        let mut end = cell.column;
        while end < symbols.len() && accepts_symbol(symbols[end]) {
            end += 1;
        }
        start..end
    }

    /// Drops the column beside the border on one side, as a loop does that stops one step early.
    /// The shot's column always stays in the range.
    fn skip_edge_column(&self, columns: Range<usize>, shot: Cell, side: Side) -> Range<usize> {
        // The loop misses the border's column and the column beside it.
        const SKIPPED_COLUMNS: usize = 2;
        match side {
            Side::Left => {
                let first_visited_column = SKIPPED_COLUMNS;
                let start = columns.start.max(first_visited_column);
                let start_with_shot = start.min(shot.column);
                start_with_shot..columns.end
            }
            Side::Right => {
                let first_skipped_column = self.grid.columns - SKIPPED_COLUMNS;
                let end = columns.end.min(first_skipped_column);
                let end_with_shot = end.max(shot.column + 1);
                columns.start..end_with_shot
            }
        }
    }
}

/// Keeps the shot's column and the columns on one side of it.
fn keep_one_side(columns: Range<usize>, shot: Cell, side: Side) -> Range<usize> {
    match side {
        Side::Left => {
            let start = columns.start.min(shot.column);
            let end = shot.column + 1;
            start..end
        }
        Side::Right => {
            let end = columns.end.max(shot.column);
            shot.column..end
        }
    }
}

/// Keeps the columns that are at most `reach` cells from the shot.
fn keep_within(columns: Range<usize>, shot: Cell, reach: usize) -> Range<usize> {
    let start = columns.start.max(shot.column.saturating_sub(reach));
    let end = columns.end.min(shot.column + reach + 1);
    start..end
}
