//! The data of a game of Battleship: two fleets on 10 x 10 grids, and the shots that are fired.
//!
//! In the code the players are 0 and 1. The statement calls them 1 and 2.

use std::fmt;

use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::Cell;

/// The number of rows, and of columns, in each grid.
pub const GRID_SIDE: usize = 10;
pub const MAX_SHOTS: usize = 1000;
pub const SHIP_NAMES: [&str; 5] = ["carrier", "battleship", "destroyer", "submarine", "patrol"];
/// The length of each ship in `SHIP_NAMES`.
pub const SHIP_LENGTHS: [usize; 5] = [5, 4, 3, 3, 2];

#[derive(Clone)]
pub struct Game {
    /// Each player's ships, in the order of `SHIP_NAMES`.
    pub fleets: [Vec<Ship>; 2],
    /// The players take turns, so player 0 fires the shots at the even indices.
    pub shots: Vec<Cell>,
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for fleet in &self.fleets {
            for (name, ship) in SHIP_NAMES.iter().zip(fleet) {
                let direction = if ship.is_vertical { 'V' } else { 'H' };
                writeln!(formatter, "{name} {} {direction}", cell_name(ship.start))?;
            }
        }

        writeln!(formatter, "{}", self.shots.len())?;
        for &shot in &self.shots {
            writeln!(formatter, "{}", cell_name(shot))?;
        }
        Ok(())
    }
}

pub fn opponent_of(player: usize) -> usize {
    1 - player
}

/// The number by which the statement knows a player.
pub fn player_number(player: usize) -> usize {
    player + 1
}

/// The letter that names a column. Column 0 is `A`.
pub fn column_name(column: usize) -> String {
    char::from(b'A' + column as u8).to_string()
}

/// Writes a cell as the statement does, such as `C7`.
pub fn cell_name(cell: Cell) -> String {
    format!("{}{}", column_name(cell.column), cell.row + 1)
}
