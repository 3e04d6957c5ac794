//! Reads an input of the Battleship problem, and reports the first rule that it breaks.
//!
//! An input has each player's five ships, as in `carrier A1 H`, then the number of shots, and then
//! the shots, as in `C7`.
//!
//! A `Flaw` is a broken rule, with the place in the input where it is broken.

use super::engine::GameState;
use super::model::{GRID_SIDE, Game, MAX_SHOTS, SHIP_LENGTHS, SHIP_NAMES, player_number};
use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::Cell;
use crate::builtin::common::reader::{Reader, parse_number, token_for_message};
use crate::problem::Flaw;

pub fn parse_game(reader: &mut Reader) -> Result<Game, Flaw> {
    let fleets = [parse_fleet(reader)?, parse_fleet(reader)?];
    let shot_count = reader.read_integer("the number of shots", 1..=MAX_SHOTS)?;

    // The game is played as it is read, because no shot may follow a win.
    let mut state = GameState::new(&fleets);
    let mut shots = Vec::new();
    for shot_number in 1..=shot_count {
        let shot = parse_cell(reader, &format!("shot {shot_number}"))?;
        if let Some(winner) = state.winner() {
            return Err(reader.flaw_at_token(format!(
                "player {} has already won; end the shots before this one",
                player_number(winner)
            )));
        }
        state.fire(shot);
        shots.push(shot);
    }
    Ok(Game { fleets, shots })
}

fn parse_fleet(reader: &mut Reader) -> Result<Vec<Ship>, Flaw> {
    let mut fleet: Vec<Ship> = Vec::new();
    for (name, length) in SHIP_NAMES.into_iter().zip(SHIP_LENGTHS) {
        let ship = parse_ship(reader, name, length)?;

        for (earlier_name, &earlier_ship) in SHIP_NAMES.iter().zip(&fleet) {
            if ship.cells().any(|cell| earlier_ship.covers(cell)) {
                return Err(reader.flaw_at_token(format!("the {name} overlaps the {earlier_name}")));
            }
        }
        fleet.push(ship);
    }
    Ok(fleet)
}

/// Reads a line such as `carrier A1 H`, which must start with `name`.
fn parse_ship(reader: &mut Reader, name: &str, length: usize) -> Result<Ship, Flaw> {
    /// A ship lies either horizontally or vertically.
    const DIRECTIONS: &[&str] = &["H", "V"];

    // `read_word_index` reads one of the listed words, and refuses any other word.
    let allowed_names = [name];
    reader.read_word_index("the next ship", &allowed_names)?;
    let start = parse_cell(reader, &format!("the {name}'s cell"))?;
    let direction_index = reader.read_word_index("the direction", DIRECTIONS)?;
    let ship = Ship {
        start,
        length,
        is_vertical: DIRECTIONS[direction_index] == "V",
    };

    let last_cell = ship.last_cell();
    if last_cell.row >= GRID_SIDE || last_cell.column >= GRID_SIDE {
        return Err(reader.flaw_at_token(format!(
            "the {name} has {length} cells and runs off the grid"
        )));
    }
    Ok(ship)
}

/// Reads a cell such as `C7`, where the letter is the column and the number is the row.
/// `value_name` names the cell for messages.
fn parse_cell(reader: &mut Reader, value_name: &str) -> Result<Cell, Flaw> {
    let token = reader.read_token(value_name)?;
    let letter = token[0].to_ascii_uppercase();
    let digits = &token[1..];

    if let Some(row_number) = parse_number::<usize>(digits)
        && (1..=GRID_SIDE).contains(&row_number)
        && (b'A'..=b'J').contains(&letter)
    {
        return Ok(Cell {
            row: row_number - 1,
            column: usize::from(letter - b'A'),
        });
    }
    Err(reader.flaw_at_token(format!(
        "{value_name} must be a cell from A1 to J10, not `{}`",
        token_for_message(token)
    )))
}
