//! A town, which is a grid with a start, a goal, walls, open ground and teleporters. A teleporter
//! is a lower-case letter, and leads to every other cell with that letter.

use std::fmt;

use crate::builtin::common::grid::Grid;
use crate::builtin::common::reader::Reader;
use crate::problem::Flaw;

/// A town has at most this many rows, and at most this many columns.
pub const MAX_SIDE: usize = 2000;

pub const START: u8 = b'S';
pub const GOAL: u8 = b'G';
pub const WALL: u8 = b'#';
pub const OPEN_GROUND: u8 = b'.';

#[derive(Clone)]
pub struct Town {
    pub grid: Grid<u8>,
}

impl Town {
    /// Reads the numbers of rows and columns, which the statement calls H and W, and then the grid.
    /// A `Flaw` says where and why the input is invalid.
    pub fn parse(reader: &mut Reader) -> Result<Self, Flaw> {
        let rows = reader.read_integer("H", 1..=MAX_SIDE)?;
        let columns = reader.read_integer("W", 1..=MAX_SIDE)?;

        let mut cells = Vec::new();
        // The endpoints are the start and the goal, each of which must appear exactly once.
        let mut endpoints_seen = Vec::new();
        for row_number in 1..=rows {
            // The name and the alphabet are only for error messages.
            let row_name = format!("row {row_number}");
            let alphabet = "S, G, `.`, `#` and a to z";
            let symbols = reader.read_row(&row_name, columns, alphabet, is_town_symbol)?;

            // This finds each column that holds the start or the goal.
            for column in memchr::memchr2_iter(START, GOAL, symbols) {
                let endpoint = symbols[column];
                if endpoints_seen.contains(&endpoint) {
                    let message = format!("there is a second {}", char::from(endpoint));
                    // The reader's current token is the row that it has just read.
                    return Err(reader.flaw_inside_token(column, message));
                }
                endpoints_seen.push(endpoint);
            }
            cells.extend(symbols);
        }

        let has_start_and_goal = endpoints_seen.len() == 2;
        if !has_start_and_goal {
            return Err(reader.flaw_after_token("the grid needs one S and one G"));
        }
        let grid = Grid {
            rows,
            columns,
            cells,
        };
        Ok(Self { grid })
    }
}

#[inline(always)]
fn is_town_symbol(byte: u8) -> bool {
    matches!(byte, START | GOAL | OPEN_GROUND | WALL | b'a'..=b'z')
}

impl fmt::Display for Town {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.grid.rows, self.grid.columns)?;
        for row in 0..self.grid.rows {
            writeln!(formatter, "{}", String::from_utf8_lossy(self.grid.row(row)))?;
        }
        Ok(())
    }
}
