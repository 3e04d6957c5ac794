//! Imitates how a buggy program reads the shots of a game of ships. Each bug is called a fault.
//!
//! A shot is written as a row letter and a column number, as in `b12`. For each shot, the program
//! prints a line that starts with that shot.

use crate::builtin::common::grid::Cell;
use crate::builtin::common::rules::find_fault;
use crate::builtin::ships::fault::Fault;
use crate::builtin::ships::model::Game;

/// The shots that the program's loop goes through.
pub fn shots_to_process(game: &Game, faults: &[Fault]) -> Vec<Cell> {
    let mut shots: Vec<Cell> = game.shots().collect();

    if faults.contains(&Fault::DropsFirstShot) {
        shots.remove(0);
    }
    if faults.contains(&Fault::RepeatsLastShot)
        && let Some(&last_shot) = shots.last()
    {
        shots.push(last_shot);
    }
    if faults.contains(&Fault::DropsLastShot) {
        shots.pop();
    }
    // `find_fault!` gives the value inside the first fault that matches the pattern.
    if let Some(limit) = find_fault!(faults, Fault::StopsAfterShots(limit) => limit) {
        shots.truncate(limit);
    }
    shots
}

/// A shot as the program understands it.
pub struct ShotAsRead {
    /// The shot that the program prints at the start of its line.
    pub printed: Cell,
    /// The cell that the program fires at, or `None` if its row or its column is negative.
    pub target: Option<Cell>,
}

/// Misreads one shot of the input in the ways that the faults dictate.
pub fn read_shot(shot_in_input: Cell, faults: &[Fault]) -> ShotAsRead {
    let mut printed = shot_in_input;
    let mut target = shot_in_input;

    // With this fault, the program reads `b12` as `b1`, for example. It prints the shortened shot
    // too, unless `prints_all_digits` is set.
    for &fault in faults {
        if let Fault::ReadsFirstDigits {
            count,
            prints_all_digits,
        } = fault
        {
            target.column = first_digits(target.column, count);
            if !prints_all_digits {
                printed = target;
            }
            break;
        }
    }
    if faults.contains(&Fault::ReadsLastDigitOnly) {
        target.column %= 10;
    }
    // These two faults read a shot alike. They differ only in what a shot outside the grid does.
    if faults.contains(&Fault::SwapsShotAxesAndCrashes) || faults.contains(&Fault::SwapsShotAxes) {
        target = target.transposed();
    }

    ShotAsRead {
        printed,
        target: apply_shifts(target, faults),
    }
}

/// Keeps at most `count` leading digits of a number: 1234 with a count of 2 gives 12.
fn first_digits(mut number: usize, count: u32) -> usize {
    while number >= 10usize.pow(count) {
        number /= 10;
    }
    number
}

/// Applies the off-by-one faults. Returns `None` if the row or the column becomes negative.
fn apply_shifts(cell: Cell, faults: &[Fault]) -> Option<Cell> {
    let row_shift = find_fault!(faults, Fault::RowShift(shift) => shift).unwrap_or(0);
    let column_shift = find_fault!(faults, Fault::ColumnShift(shift) => shift).unwrap_or(0);
    Some(Cell {
        row: cell.row.checked_add_signed(row_shift)?,
        column: cell.column.checked_add_signed(column_shift)?,
    })
}
