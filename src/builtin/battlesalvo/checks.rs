//! Checks a BattleSalvo player's replies against the rules: its fleet, its salvos, and its reports
//! of damage. A salvo is the shots that a player fires in one round.
//!
//! A player gives each position as a `Point` and each ship as a `Placement`, and either may be off
//! the board. The checks turn them into a `Cell` and a `Ship`, or else return a `Foul`, which
//! describes the rule that the player broke.

use super::player::{Foul, Placement, Point, to_points};
use super::setup::Setup;
use crate::builtin::common::fleet::{PlayerBoard, Ship};
use crate::builtin::common::grid::Cell;
use crate::text;

/// Puts the player's ships on its board. If a ship breaks a rule, the ships before it stay on the
/// board, so that a picture can show them.
pub fn place_fleet(
    setup: &Setup,
    placements: &[Placement],
    board: &mut PlayerBoard,
) -> Result<(), Foul> {
    check_ship_lengths(setup, placements)?;

    for &placement in placements {
        let ship = ship_on_board(setup, placement)?;
        if let Some(shared_cell) = ship.cells().find(|&cell| board.has_ship_at(cell)) {
            let point = Point::from(shared_cell);
            let mut breach = Foul::new(format!("two ships overlap at {point}"));
            breach.highlights.on_player_board = Some(shared_cell);
            return Err(breach);
        }
        board.ships.push(ship);
    }
    Ok(())
}

fn check_ship_lengths(setup: &Setup, placements: &[Placement]) -> Result<(), Foul> {
    // The setup lists the longest ship first, so the player's lengths are sorted in the same way.
    let required_lengths: Vec<i64> = setup
        .ship_lengths()
        .into_iter()
        .map(|length| length as i64)
        .collect();
    let mut lengths: Vec<i64> = placements
        .iter()
        .map(|placement| placement.length)
        .collect();
    lengths.sort_unstable();
    lengths.reverse();

    if lengths == required_lengths {
        return Ok(());
    }
    Err(Foul::new(format!(
        "the fleet must have ships of lengths {required_lengths:?}, not [{}]",
        text::list(lengths)
    )))
}

/// Converts a placement to a ship, if the whole ship is on the board.
fn ship_on_board(setup: &Setup, placement: Placement) -> Result<Ship, Foul> {
    let Placement {
        start,
        length,
        is_vertical,
    } = placement;
    if let Some(start_cell) = cell_on_board(setup, start) {
        let ship = Ship {
            start: start_cell,
            length: length as usize,
            is_vertical,
        };
        if is_on_board(setup, ship.last_cell()) {
            return Ok(ship);
        }
    }
    Err(off_board_breach(
        setup,
        &format!("part of the ship of length {length} at {start}"),
    ))
}

/// Checks the salvo of a player who has `ships_afloat` ships left, and returns the salvo's cells.
pub fn check_salvo(
    setup: &Setup,
    shots: &[Point],
    ships_afloat: usize,
    opponent_board: &PlayerBoard,
) -> Result<Vec<Cell>, Foul> {
    let was_shot_at = &opponent_board.was_shot_at;
    let untried_cells = opponent_board
        .all_cells()
        .filter(|&cell| !was_shot_at[cell])
        .count();
    check_salvo_size(shots.len(), ships_afloat, untried_cells)?;

    let mut salvo = Vec::new();
    for &shot in shots {
        let Some(cell) = cell_on_board(setup, shot) else {
            return Err(off_board_breach(setup, &format!("the shot at {shot}")));
        };
        if was_shot_at[cell] || salvo.contains(&cell) {
            let mut breach = Foul::new(format!("the shot at {shot} repeats an earlier shot"));
            breach.highlights.on_opponent_board = Some(cell);
            return Err(breach);
        }
        salvo.push(cell);
    }
    Ok(salvo)
}

/// A salvo has one shot for each ship afloat, unless fewer cells than that are left to fire at.
fn check_salvo_size(size: usize, ships_afloat: usize, untried_cells: usize) -> Result<(), Foul> {
    let required_size = ships_afloat.min(untried_cells);
    if size == required_size {
        return Ok(());
    }

    let reason_for_size = if untried_cells < ships_afloat {
        "cell not yet fired at"
    } else {
        "ship afloat"
    };
    Err(Foul::new(format!(
        "the salvo has {} and must have {required_size}, one for each {reason_for_size}",
        text::count(size, "shot")
    )))
}

/// Checks that the player reports exactly the hits that the opponent's salvo made.
pub fn check_damage_report(
    setup: &Setup,
    reported_hits: &[Point],
    true_hits: &[Cell],
) -> Result<(), Foul> {
    for &cell in true_hits {
        let point = Point::from(cell);
        if !reported_hits.contains(&point) {
            let mut breach = Foul::new(format!("the damage report leaves out the hit at {point}"));
            breach.highlights.on_player_board = Some(cell);
            return Err(breach);
        }
    }

    let true_points = to_points(true_hits);
    for &point in reported_hits {
        if !true_points.contains(&point) {
            let message = format!("the damage report lists {point}, where this salvo hit nothing");
            let mut breach = Foul::new(message);
            breach.highlights.on_player_board = cell_on_board(setup, point);
            return Err(breach);
        }
    }
    Ok(())
}

/// Converts a point to a cell, or returns `None` if the point is off the board.
fn cell_on_board(setup: &Setup, point: Point) -> Option<Cell> {
    let row = usize::try_from(point.y).ok()?;
    let column = usize::try_from(point.x).ok()?;
    let cell = Cell { row, column };
    is_on_board(setup, cell).then_some(cell)
}

fn is_on_board(setup: &Setup, cell: Cell) -> bool {
    cell.row < setup.height && cell.column < setup.width
}

fn off_board_breach(setup: &Setup, subject: &str) -> Foul {
    Foul::new(format!(
        "{subject} is off the board, which is {} wide and {} high",
        setup.width, setup.height
    ))
}
