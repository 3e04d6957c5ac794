//! Predicts what happens to a student's program that assumes too much about a game of ships, such
//! as that the grid has at most 100 columns.
//!
//! A game is one input: a grid with ships, and the shots at it. A `Fault` is one exact bug, and an
//! `Imitation` is the predicted behaviour of a program with that bug. For the faults here, the
//! exact output cannot be predicted, but only whether the program fails.

use crate::builtin::ships::fault::Fault;
use crate::builtin::ships::model::Game;
use crate::problem::Imitation;

/// The wrong output of a program that prints the grid after each shot is predicted only up to this
/// many cells. Beyond that, the program is just predicted to fail.
const MAX_PRINTED_CELLS: usize = 1 << 20;

/// Says how the program fails if the game goes beyond what the fault assumes. Returns `None` if the
/// game stays within the assumption, or if the fault assumes nothing.
pub fn failure_from_assumption(fault: Fault, game: &Game) -> Option<Imitation> {
    // A program with a fixed-size array often survives writing a little past its end. Each
    // `survivable_overrun` is a rough guess at how far past the end it can write.
    match fault {
        Fault::AssumesMaxColumns(limit) => {
            let survivable_overrun = limit / 10 + 2;
            effect_of_overrun(game, game.columns(), limit, survivable_overrun)
        }
        Fault::AssumesMaxRows(limit) => {
            // Even one row too many writes a whole row of cells past the end.
            let survivable_overrun = 0;
            effect_of_overrun(game, game.rows(), limit, survivable_overrun)
        }
        Fault::AssumesMaxShots(limit) => {
            let survivable_overrun = limit / 10;
            effect_of_overrun(game, game.shot_count(), limit, survivable_overrun)
        }
        Fault::AssumesMaxShips(limit) => {
            let survivable_overrun = limit / 10;
            effect_of_overrun(game, game.fleet().ships().len(), limit, survivable_overrun)
        }
        // A program that swaps the numbers of rows and columns works only on a square grid.
        Fault::SwapsGridSize if game.rows() != game.columns() => Some(effect_of_corruption(game)),
        Fault::CrashesWithoutShips if game.fleet().ships().is_empty() => {
            Some(Imitation::FailsUnpredictably)
        }
        Fault::GridAfterEachShot if is_too_large_to_print_each_time(game) => {
            Some(Imitation::FailsUnpredictably)
        }
        _ => None,
    }
}

/// Whether printing the grid after every shot would give too much output to imitate.
fn is_too_large_to_print_each_time(game: &Game) -> bool {
    let printed_cells = game.shot_count() * game.rows() * game.columns();
    printed_cells > MAX_PRINTED_CELLS
}

/// Predicts the effect of storing `size` values in an array that has room for `limit`. Returns
/// `None` if the values fit.
fn effect_of_overrun(
    game: &Game,
    size: usize,
    limit: usize,
    survivable_overrun: usize,
) -> Option<Imitation> {
    if size <= limit {
        None
    } else if size <= limit + survivable_overrun {
        Some(Imitation::Unknown)
    } else {
        Some(effect_of_corruption(game))
    }
}

/// Predicts what a program does once it has corrupted its grid. If there are no ships, every cell
/// is the same, so the output may still be right. Otherwise the program fails.
fn effect_of_corruption(game: &Game) -> Imitation {
    if game.fleet().ships().is_empty() {
        Imitation::Unknown
    } else {
        Imitation::FailsUnpredictably
    }
}
