//! A game, and how it is read and written.

use std::fmt;

use crate::builtin::common::fleet::{Cell, Ship};
use crate::builtin::common::reader::Reader;
use crate::problem::Flaw;
use crate::text;

pub const SIDE: usize = 10;
pub const MOST_SHOTS: usize = 1000;
pub const NAMES: [&str; 5] = ["carrier", "battleship", "destroyer", "submarine", "patrol"];
pub const LENGTHS: [usize; 5] = [5, 4, 3, 3, 2];

#[derive(Clone)]
pub struct Game {
    /// Each in the order of `NAMES`.
    pub fleets: [Vec<Ship>; 2],
    pub shots: Vec<Cell>,
}

pub fn column_name(column: usize) -> String {
    char::from(b'A' + column as u8).to_string()
}

pub fn cell_name(cell: Cell) -> String {
    format!("{}{}", column_name(cell.column), cell.row + 1)
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, ship) in self.fleets.iter().flat_map(|fleet| NAMES.iter().zip(fleet)) {
            writeln!(
                formatter,
                "{name} {} {}",
                cell_name(ship.start),
                if ship.is_vertical { 'V' } else { 'H' }
            )?;
        }
        writeln!(formatter, "{}", self.shots.len())?;
        self.shots
            .iter()
            .try_for_each(|&shot| writeln!(formatter, "{}", cell_name(shot)))
    }
}

pub fn parse_cell(reader: &mut Reader, what: &str) -> Result<Cell, Flaw> {
    let token = reader.token(what)?;
    let row = std::str::from_utf8(&token[1..])
        .ok()
        .and_then(|digits| digits.parse::<usize>().ok());
    match (token[0].to_ascii_uppercase(), row) {
        (letter @ b'A'..=b'J', Some(row @ 1..=SIDE)) => Ok(Cell {
            row: row - 1,
            column: usize::from(letter - b'A'),
        }),
        _ => Err(reader.flaw(
            0,
            format!(
                "{what} must be a cell from A1 to J10, not `{}`",
                text::one_line(token, 24)
            ),
        )),
    }
}

pub fn parse_fleet(reader: &mut Reader) -> Result<Vec<Ship>, Flaw> {
    let mut fleet: Vec<Ship> = Vec::new();
    for (name, length) in NAMES.into_iter().zip(LENGTHS) {
        reader.choice("the next ship", &[name])?;
        let start = parse_cell(reader, &format!("the {name}'s cell"))?;
        let ship = Ship {
            start,
            length,
            is_vertical: reader.choice("the direction", &["H", "V"])? == 1,
        };
        if ship
            .cells()
            .any(|cell| cell.row >= SIDE || cell.column >= SIDE)
        {
            return Err(reader.flaw(
                0,
                format!("the {name} has {length} cells and runs off the grid"),
            ));
        }
        if let Some(other) = fleet
            .iter()
            .position(|other| ship.cells().any(|cell| other.covers(cell)))
        {
            return Err(reader.flaw(0, format!("the {name} overlaps the {}", NAMES[other])));
        }
        fleet.push(ship);
    }
    Ok(fleet)
}
