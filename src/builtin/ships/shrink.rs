//! Simplifies a game of ships, to find a small game on which a student's program still fails.
//!
//! A game is one input of the problem: a grid with ships on it, and a list of shots at the grid.
//! Every ship is horizontal. The outermost rows and columns, called the border, must stay water.

use std::ops::Range;

use super::model::{Fleet, Game};
use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::Cell;
use crate::problem::shrinking::{ranges_to_remove, without_range};

/// At most this many ships are tried as the only ship of a game.
const MAX_LONE_SHIPS: usize = 12;
/// `ranges_to_remove` lists the two halves of a list first, then its four quarters, and so on. The
/// halves and quarters of the shots are tried early, because fewer shots make every later run
/// faster.
const BIG_SHOT_RANGE_COUNT: usize = 2 + 4;

/// Lists valid games that are simpler than `game`, starting with the biggest simplifications.
pub fn simpler_games(game: &Game) -> impl Iterator<Item = Game> + use<> {
    // This is the letter with which the input draws its ships. No change affects it.
    let ship_letter = game.ship_letter;
    let original = Draft {
        rows: game.rows(),
        columns: game.columns(),
        ships: game.fleet().ships(),
        shots: game.shots().collect(),
    };
    changes_to_try(&original)
        .filter_map(move |change| original.apply(change).into_game(ship_letter))
}

/// One way to simplify a game. The numbers are indices of ships, shots, rows or columns.
enum Change {
    KeepOnlyShip(usize),
    KeepOnlyRow(usize),
    RemoveShots(Range<usize>),
    RemoveShips(Range<usize>),
    RemoveRows(Range<usize>),
    RemoveColumns(Range<usize>),
    RemoveFirstCellOfShip(usize),
    RemoveLastCellOfShip(usize),
    /// Swaps this shot with the next if that puts them in order of row and column. The game gets no
    /// smaller, but the new order may let a later change remove something.
    SortShotPair(usize),
}

fn changes_to_try(draft: &Draft) -> impl Iterator<Item = Change> + use<> {
    let ship_count = draft.ships.len();
    let shot_count = draft.shots.len();

    // Keeping only one ship changes nothing if there is only one, and the same goes for the rows.
    let ships_to_try_alone = if ship_count > 1 {
        0..ship_count.min(MAX_LONE_SHIPS)
    } else {
        0..0
    };
    let rows_inside_border = 1..draft.rows - 1;
    let rows_to_try_alone = if rows_inside_border.len() > 1 {
        rows_inside_border
    } else {
        0..0
    };
    let shorter_ships = (0..ship_count).flat_map(|index| {
        [
            Change::RemoveFirstCellOfShip(index),
            Change::RemoveLastCellOfShip(index),
        ]
    });
    let big_shot_ranges = ranges_to_remove(shot_count).take(BIG_SHOT_RANGE_COUNT);
    let shots_with_a_successor = 0..shot_count.saturating_sub(1);

    // Most bugs show on one ship or in one row. Trying those first saves many runs of the program.
    ships_to_try_alone
        .map(Change::KeepOnlyShip)
        .chain(rows_to_try_alone.map(Change::KeepOnlyRow))
        .chain(big_shot_ranges.map(Change::RemoveShots))
        .chain(ranges_to_remove(ship_count).map(Change::RemoveShips))
        .chain(ranges_inside_border(draft.rows).map(Change::RemoveRows))
        .chain(ranges_inside_border(draft.columns).map(Change::RemoveColumns))
        .chain(ranges_to_remove(shot_count).map(Change::RemoveShots))
        .chain(shorter_ships)
        .chain(shots_with_a_successor.map(Change::SortShotPair))
}

/// Lists ranges of rows or columns to remove. No range includes the first or the last.
fn ranges_inside_border(count: usize) -> impl Iterator<Item = Range<usize>> {
    let count_inside_border = count - 2;
    // Adding 1 to both ends of a range skips the first row or column.
    ranges_to_remove(count_inside_border).map(|range| (range.start + 1)..(range.end + 1))
}

/// A game that is being edited, and so may be invalid.
#[derive(Clone)]
struct Draft {
    rows: usize,
    columns: usize,
    ships: Vec<Ship>,
    shots: Vec<Cell>,
}

impl Draft {
    /// Returns `None` if the draft breaks a rule.
    fn into_game(self, ship_letter: u8) -> Option<Game> {
        let fleet = Fleet::from_ships(self.rows, self.columns, &self.ships)?;
        Game::new(ship_letter, fleet, &self.shots)
    }

    /// Returns a changed copy of the draft.
    fn apply(&self, change: Change) -> Self {
        let mut draft = self.clone();
        match change {
            Change::KeepOnlyShip(index) => draft.keep_only_ship(self.ships[index]),
            Change::KeepOnlyRow(row) => draft.keep_only_row(row),
            Change::RemoveShots(range) => draft.shots = without_range(&self.shots, range),
            Change::RemoveShips(range) => draft.ships = without_range(&self.ships, range),
            Change::RemoveRows(range) => draft.remove_rows(range),
            Change::RemoveColumns(range) => draft.remove_columns(range),
            Change::RemoveFirstCellOfShip(index) => {
                draft.remove_shots_at(self.ships[index].start);
                draft.ships[index].start.column += 1;
                draft.ships[index].length -= 1;
            }
            Change::RemoveLastCellOfShip(index) => {
                draft.remove_shots_at(self.ships[index].last_cell());
                draft.ships[index].length -= 1;
            }
            Change::SortShotPair(index) => draft.shots[index..index + 2].sort(),
        }
        draft
    }

    fn remove_shots_at(&mut self, cell: Cell) {
        self.shots.retain(|&shot| shot != cell);
    }

    /// Cuts the game down to one ship, the shots at that ship, and a border of water.
    fn keep_only_ship(&mut self, ship: Ship) {
        self.ships = vec![ship];
        self.shots.retain(|&shot| ship.covers(shot));
        self.keep_only_row(ship.start.row);

        // The columns on the right go first, so that the ship's position is still true afterwards.
        let column_after_ship = ship.start.column + ship.length;
        let right_border = self.columns - 1;
        self.remove_columns(column_after_ship..right_border);
        self.remove_columns(1..ship.start.column);
    }

    /// Cuts the game down to one row between the top and the bottom border.
    fn keep_only_row(&mut self, row: usize) {
        let bottom_border = self.rows - 1;
        self.remove_rows(row + 1..bottom_border);
        self.remove_rows(1..row);
    }

    /// Removes rows, along with their ships and shots. Later rows move up.
    fn remove_rows(&mut self, removed: Range<usize>) {
        self.rows -= removed.len();

        self.ships.retain(|ship| !removed.contains(&ship.start.row));
        for ship in &mut self.ships {
            ship.start.row = index_after_removal(ship.start.row, &removed);
        }

        self.shots.retain(|shot| !removed.contains(&shot.row));
        for shot in &mut self.shots {
            shot.row = index_after_removal(shot.row, &removed);
        }
    }

    /// Removes columns, along with their ship cells and shots. Later columns move left.
    fn remove_columns(&mut self, removed: Range<usize>) {
        self.columns -= removed.len();

        self.ships = self
            .ships
            .iter()
            .filter_map(|&ship| ship_without_columns(ship, &removed))
            .collect();

        self.shots.retain(|shot| !removed.contains(&shot.column));
        for shot in &mut self.shots {
            shot.column = index_after_removal(shot.column, &removed);
        }
    }
}

/// What is left of a ship once some columns are removed, or `None` if nothing is left.
fn ship_without_columns(ship: Ship, removed: &Range<usize>) -> Option<Ship> {
    let remaining_cells = ship.cells().filter(|cell| !removed.contains(&cell.column));
    let first_cell = remaining_cells.clone().next()?;
    let column = index_after_removal(first_cell.column, removed);
    Some(Ship::horizontal(
        first_cell.row,
        column,
        remaining_cells.count(),
    ))
}

/// The new index of a row or a column that lies outside the removed range.
fn index_after_removal(index: usize, removed: &Range<usize>) -> usize {
    if index < removed.start {
        index
    } else {
        index - removed.len()
    }
}
