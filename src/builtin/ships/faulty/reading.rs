//! How a student's program with some bugs, called faults, reads the shots of a game of ships.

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
    if let Some(limit) = find_fault!(faults, Fault::ReadsShots(limit) => limit) {
        shots.truncate(limit);
    }
    shots
}

/// A shot as the program understands it.
pub struct ReadShot {
    /// The shot that the program prints at the start of its line.
    pub echo: Cell,
    /// The cell that the program fires at, or `None` if its row or its column is negative.
    pub target: Option<Cell>,
}

/// Misreads one shot of the input in the ways that the faults dictate.
pub fn read_shot(typed_shot: Cell, faults: &[Fault]) -> ReadShot {
    let mut echo = typed_shot;
    let mut target = typed_shot;

    let digit_limit = find_fault!(
        faults,
        Fault::ReadsFirstDigits { count, echoes_typed } => (count, echoes_typed)
    );
    if let Some((digit_count, echoes_typed)) = digit_limit {
        target.column = first_digits(target.column, digit_count);
        if !echoes_typed {
            echo = target;
        }
    }
    if faults.contains(&Fault::ReadsLastDigitOnly) {
        target.column %= 10;
    }
    if faults.contains(&Fault::ShotSwapped) || faults.contains(&Fault::ShotSwappedWithinBounds) {
        target = target.transposed();
    }

    ReadShot {
        echo,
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
