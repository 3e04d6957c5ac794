//! Reads an input, however it is spaced, and names the first rule that it breaks.

use super::model::{Breach, Fleet, Game, WATER, row_name};
use crate::builtin::common::fleet::{Cell, Grid};
use crate::builtin::common::reader::Reader;
use crate::problem::Flaw;
use crate::text;

/// `usual_letter` is for a grid with no ships to show its own.
pub fn game(reader: &mut Reader, usual_letter: u8) -> Result<Game, Flaw> {
    let (fleet, letter) = fleet(reader)?;
    let (rows, columns) = (fleet.grid().rows, fleet.grid().columns);
    let mut flaw = None;
    let shots = std::iter::from_fn(|| {
        shot(reader, rows, columns)?
            .map_err(|found| flaw = Some(found))
            .ok()
    });
    let game = Game::new(letter.unwrap_or(usual_letter), fleet, shots);
    match (flaw, game) {
        (Some(flaw), _) => Err(flaw),
        (None, Some(game)) => Ok(game),
        (None, None) => Err(reader.flaw(
            columns,
            "there are no shots after the grid; add at least one, such as a0",
        )),
    }
}

fn fleet(reader: &mut Reader) -> Result<(Fleet, Option<u8>), Flaw> {
    let rows = reader.integer("the number of rows", 3..=26)?;
    let columns = reader.integer("the number of columns", 3..=u32::MAX as usize / 4)?;
    let input = reader.input();
    if columns > input.len() {
        let rule = format!(
            "the header claims {columns} columns, but the whole input has {} bytes",
            input.len()
        );
        return Err(reader.flaw(0, rule));
    }
    let (mut cells, mut starts, mut letter) = (Vec::new(), Vec::new(), None);
    for row in 0..rows {
        let what = format!("row {} of the {rows} x {columns} grid", row_name(row));
        let allows = |byte: u8| (byte == WATER) | (byte | 0x20 == b's') | (byte | 0x20 == b'v');
        let drawn = reader.row(&what, columns, "`.` and the ship letter, S or V", allows)?;
        starts.push(reader.token_start());
        cells.extend(drawn.iter().map(|&byte| byte != WATER));
        letter = letter.or_else(|| {
            drawn
                .iter()
                .find(|&&byte| byte != WATER)
                .map(u8::to_ascii_uppercase)
        });
        let other = if letter == Some(b'S') { b'V' } else { b'S' };
        if let Some(column) = memchr::memchr2(other, other | 0x20, drawn) {
            return Err(reader.flaw(
                column,
                "the grid mixes the ship letters S and V; use one of them",
            ));
        }
    }
    let flaw_at = |cell: Cell, with_row_above: bool, rule: &str| {
        Flaw::at(
            input,
            starts[cell.row] + cell.column,
            with_row_above.then(|| starts[cell.row - 1]),
            rule,
        )
    };
    let fleet = Fleet::new(Grid {
        rows,
        columns,
        cells,
    })
    .map_err(|breach| match breach {
        Breach::OnBorder(cell) => flaw_at(
            cell,
            false,
            "a ship touches the border; leave water all around the grid",
        ),
        Breach::Vertical(cell) => {
            flaw_at(cell, true, "a ship is vertical; ships must be horizontal")
        }
        Breach::Touching(cell) => flaw_at(cell, true, "two ships touch; leave water between them"),
    })?;
    if let Some(cell) = fleet.corner_contact() {
        let doubt = "two ships meet at a corner, which the statement may count as touching";
        reader.warnings.push(flaw_at(cell, true, doubt));
    }
    Ok((fleet, letter))
}

#[inline(always)]
fn shot(reader: &mut Reader, rows: usize, columns: usize) -> Option<Result<Cell, Flaw>> {
    const LEADING_ZERO: &str =
        "a column has a leading zero, and correct solutions differ in how they echo it";
    let token = reader.next_token()?;
    let (letter, digits) = (token[0].to_ascii_lowercase(), &token[1..]);
    let add_digit = |number: usize, digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| (number * 10 + usize::from(digit - b'0')).min(columns))
    };
    let column = digits
        .iter()
        .try_fold(0, add_digit)
        .filter(|_| letter.is_ascii_lowercase() && !digits.is_empty());
    let cell = column.map(|column| Cell {
        row: usize::from(letter - b'a'),
        column,
    });
    if let Some(cell) = cell.filter(|cell| cell.row < rows && cell.column < columns) {
        if matches!(digits, [b'0', _, ..])
            && reader
                .warnings
                .iter()
                .all(|warning| warning.rule != LEADING_ZERO)
        {
            reader.warnings.push(reader.flaw(1, LEADING_ZERO));
        }
        return Some(Ok(cell));
    }
    let shown = text::one_line(token, 24);
    Some(Err(match cell {
        Some(cell) => {
            let bounds = format!(
                "rows a to {} and columns 0 to {}",
                row_name(rows - 1),
                columns - 1
            );
            reader.flaw(
                usize::from(cell.row < rows),
                format!("the shot {shown} is off the grid, which has {bounds}"),
            )
        }
        None if letter == WATER => reader.flaw(
            0,
            format!("the grid has more than the {rows} rows that the header gives"),
        ),
        None => reader.flaw(
            0,
            format!("`{shown}` is not a shot; write a row letter and a column number, such as b3"),
        ),
    }))
}
