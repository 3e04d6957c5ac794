//! Reads an input of the ships problem, and reports the first rule that it breaks.
//!
//! An input has the numbers of rows and columns, then a grid of water (`.`) and ships (`S` or `V`),
//! and then shots such as `b3`. Spacing and letter case do not matter.

use super::model::{Fleet, Game, PlacementError, WATER, row_name};
use crate::builtin::common::grid::{Cell, Grid};
use crate::builtin::common::reader::{Reader, token_for_message};
use crate::problem::Flaw;

/// The solution stores column numbers in 32 bits, and this limit keeps them well within that.
const MAX_COLUMNS: usize = u32::MAX as usize / 4;
/// Setting this bit turns an ASCII capital into its lower-case letter.
const LOWER_CASE_BIT: u8 = 0x20;
// These say where the row's letter and the column's digits start in a shot such as `b3`.
const ROW_OFFSET: usize = 0;
const COLUMN_OFFSET: usize = 1;

/// Reads a whole game. The ship letter is the letter that draws the ships, `S` or `V`. If the grid
/// has no ship, `default_letter` is used.
pub fn parse_game(reader: &mut Reader, default_letter: u8) -> Result<Game, Flaw> {
    let ParsedGrid {
        grid,
        ship_letter,
        row_offsets,
    } = parse_grid(reader)?;
    let Grid { rows, columns, .. } = grid;
    let fleet = check_fleet(reader, grid, &row_offsets)?;
    let ship_letter = ship_letter.unwrap_or(default_letter);

    let Some(first_token) = reader.next_token() else {
        let message = "there are no shots after the grid; add at least one, such as a0";
        return Err(reader.flaw_after_token(message));
    };
    let first_shot = parse_shot(reader, first_token, rows, columns)?;

    let mut game = Game::with_first_shot(ship_letter, fleet, first_shot);
    while let Some(token) = reader.next_token() {
        game.add_shot(parse_shot(reader, token, rows, columns)?);
    }
    Ok(game)
}

/// A grid whose ships have not yet been checked.
struct ParsedGrid {
    /// True for each cell that belongs to a ship.
    grid: Grid<bool>,
    /// The capital letter that draws the ships, if there are any.
    ship_letter: Option<u8>,
    /// The byte offset of each row in the input, for pointing at a cell.
    row_offsets: Vec<usize>,
}

fn parse_grid(reader: &mut Reader) -> Result<ParsedGrid, Flaw> {
    // A ship needs water on every side, which takes 3 cells. The rows are named `a` to `z`.
    let rows = reader.read_integer("the number of rows", 3..=26)?;
    let columns = reader.read_integer("the number of columns", 3..=MAX_COLUMNS)?;
    let input_size = reader.input().len();
    if columns > input_size {
        return Err(reader.flaw_at_token(format!(
            "the header claims {columns} columns, but the whole input has {input_size} bytes"
        )));
    }

    let mut cells = Vec::new();
    let mut row_offsets = Vec::new();
    let mut ship_letter = None;
    for row in 0..rows {
        let value_name = format!("row {} of the {rows} x {columns} grid", row_name(row));
        let alphabet = "`.` and the ship letter, S or V";
        let symbols = reader.read_row(&value_name, columns, alphabet, is_grid_symbol)?;
        row_offsets.push(reader.token_start());
        cells.extend(symbols.iter().map(|&symbol| symbol != WATER));

        if ship_letter.is_none() {
            let first_ship_symbol = symbols.iter().find(|&&symbol| symbol != WATER);
            ship_letter = first_ship_symbol.map(u8::to_ascii_uppercase);
        }
        if let Some(column) = find_other_ship_letter(symbols, ship_letter) {
            let message = "the grid mixes the ship letters S and V; use one of them";
            return Err(reader.flaw_inside_token(column, message));
        }
    }

    Ok(ParsedGrid {
        grid: Grid {
            rows,
            columns,
            cells,
        },
        ship_letter,
        row_offsets,
    })
}

/// The column of the first ship symbol in a row that is not the grid's ship letter: a `V` among
/// `S`s, or an `S` among `V`s. If `ship_letter` is `None`, the row is all water and has neither.
fn find_other_ship_letter(symbols: &[u8], ship_letter: Option<u8>) -> Option<usize> {
    if ship_letter == Some(b'S') {
        memchr::memchr2(b'V', b'v', symbols)
    } else {
        memchr::memchr2(b'S', b's', symbols)
    }
}

/// Whether a byte is water or a ship letter. It uses `|` and not `||`, because code without
/// branches lets the compiler check many bytes at once.
#[inline(always)]
fn is_grid_symbol(byte: u8) -> bool {
    let lower_case = byte | LOWER_CASE_BIT;
    let is_water = byte == WATER;
    let is_letter_s = lower_case == b's';
    let is_letter_v = lower_case == b'v';
    is_water | is_letter_s | is_letter_v
}

/// Checks where the ships lie, and warns if two of them meet at a corner.
fn check_fleet(
    reader: &mut Reader,
    grid: Grid<bool>,
    row_offsets: &[usize],
) -> Result<Fleet, Flaw> {
    let input = reader.input();
    let offset_of = |cell: Cell| row_offsets[cell.row] + cell.column;
    // Some flaws involve a cell and the row above it, so their messages show both rows.
    let flaw_quoting_row_above = |cell: Cell, message: &str| {
        let row_above = row_offsets[cell.row - 1];
        Flaw::at_offset(input, offset_of(cell), Some(row_above), message)
    };

    let fleet = match Fleet::new(grid) {
        Ok(fleet) => fleet,
        Err(PlacementError::OnBorder(cell)) => {
            let message = "a ship touches the border; leave water all around the grid";
            return Err(reader.flaw_at_offset(offset_of(cell), message));
        }
        Err(PlacementError::Vertical(cell)) => {
            let message = "a ship is vertical; ships must be horizontal";
            return Err(flaw_quoting_row_above(cell, message));
        }
        Err(PlacementError::Touching(cell)) => {
            let message = "two ships touch; leave water between them";
            return Err(flaw_quoting_row_above(cell, message));
        }
    };

    if let Some(cell) = fleet.corner_contact() {
        let message = "two ships meet at a corner, which the statement may count as touching";
        reader.warnings.push(flaw_quoting_row_above(cell, message));
    }
    Ok(fleet)
}

/// Parses the token that the reader has just read, such as `b3`, as a shot inside the grid.
#[inline(always)]
fn parse_shot(
    reader: &mut Reader,
    token: &[u8],
    rows: usize,
    columns: usize,
) -> Result<Cell, Flaw> {
    let letter = token[ROW_OFFSET].to_ascii_lowercase();
    let digits = &token[COLUMN_OFFSET..];
    if !letter.is_ascii_lowercase() || digits.is_empty() {
        return Err(not_a_shot(reader, token, rows));
    }

    let mut column = 0;
    for &digit in digits {
        if !digit.is_ascii_digit() {
            return Err(not_a_shot(reader, token, rows));
        }
        column = column * 10 + usize::from(digit - b'0');
        // The value is capped, so that a very long number cannot overflow. Columns count from 0, so
        // a value that reaches the cap is off the grid, and is still refused below.
        column = column.min(columns);
    }

    let row = usize::from(letter - b'a');
    if row >= rows {
        return Err(shot_off_grid(reader, token, ROW_OFFSET, rows, columns));
    }
    if column >= columns {
        return Err(shot_off_grid(reader, token, COLUMN_OFFSET, rows, columns));
    }

    if digits.len() > 1 && digits[0] == b'0' {
        warn_once_of_leading_zero(reader);
    }
    Ok(Cell { row, column })
}

#[cold]
fn not_a_shot(reader: &Reader, token: &[u8], rows: usize) -> Flaw {
    let looks_like_grid_row = token[0] == WATER;
    if looks_like_grid_row {
        return reader.flaw_at_token(format!(
            "the grid has more than the {rows} rows that the header gives"
        ));
    }
    reader.flaw_at_token(format!(
        "`{}` is not a shot; write a row letter and a column number, such as b3",
        token_for_message(token)
    ))
}

/// Makes the flaw for a shot outside the grid, pointing `offset` bytes into the shot.
#[cold]
fn shot_off_grid(
    reader: &Reader,
    token: &[u8],
    offset: usize,
    rows: usize,
    columns: usize,
) -> Flaw {
    let message = format!(
        "the shot {} is off the grid, which has rows a to {} and columns 0 to {}",
        token_for_message(token),
        row_name(rows - 1),
        columns - 1
    );
    reader.flaw_inside_token(offset, message)
}

#[cold]
fn warn_once_of_leading_zero(reader: &mut Reader) {
    // The output repeats each shot, and a correct program could print `b03` as `b03` or `b3`.
    let message = "a column has a leading zero, and correct solutions differ in how they echo it";
    let has_warned = reader
        .warnings
        .iter()
        .any(|warning| warning.message == message);
    if !has_warned {
        let warning = reader.flaw_inside_token(COLUMN_OFFSET, message);
        reader.warnings.push(warning);
    }
}
