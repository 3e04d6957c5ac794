//! Predicts what happens to a student's program that assumes too much about a game of ships, such
//! as that the grid has at most 100 columns. Its exact output cannot be predicted.

use crate::builtin::ships::fault::Fault;
use crate::builtin::ships::model::Game;
use crate::problem::Imitation;

/// An output of more cells than this is too large to be worth imitating.
const MAX_PRINTED_CELLS: usize = 1 << 20;

/// Says how the program fails if the game goes beyond what the fault assumes. Returns `None` if the
/// game stays within the assumption, or if the fault assumes nothing.
pub fn failure_from_assumption(fault: Fault, game: &Game) -> Option<Imitation> {
    match fault {
        Fault::MaxColumns(limit) => {
            let slack = limit / 10 + 2;
            array_overrun(game, game.columns(), limit, slack)
        }
        Fault::MaxRows(limit) => {
            let slack = 0;
            array_overrun(game, game.rows(), limit, slack)
        }
        Fault::MaxShots(limit) => {
            let slack = limit / 10;
            array_overrun(game, game.shot_count(), limit, slack)
        }
        Fault::MaxShips(limit) => {
            let slack = limit / 10;
            array_overrun(game, game.fleet().ships().len(), limit, slack)
        }
        Fault::HeaderSwapped if game.rows() != game.columns() => Some(corrupted_memory(game)),
        Fault::NeedsShips if game.fleet().ships().is_empty() => Some(Imitation::Breaks),
        Fault::GridAfterEachShot => {
            let printed_cells = game.shot_count() * game.rows() * game.columns();
            (printed_cells > MAX_PRINTED_CELLS).then_some(Imitation::Breaks)
        }
        _ => None,
    }
}

/// Predicts the effect of storing `size` values in an array that has room for `limit`. An overrun
/// of at most `slack` values often goes unpunished.
fn array_overrun(game: &Game, size: usize, limit: usize, slack: usize) -> Option<Imitation> {
    if size <= limit {
        None
    } else if size <= limit + slack {
        Some(Imitation::Unknown)
    } else {
        Some(corrupted_memory(game))
    }
}

/// A program that corrupts its memory fails, except that a grid of only water may survive.
fn corrupted_memory(game: &Game) -> Imitation {
    if game.fleet().ships().is_empty() {
        Imitation::Unknown
    } else {
        Imitation::Breaks
    }
}
