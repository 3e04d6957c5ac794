//! Simpler games: fewer shots, ships, rows and columns, and shorter ships.

use std::ops::Range;
use std::rc::Rc;

use super::model::{Fleet, Game};
use crate::builtin::common::fleet::{Cell, Ship};
use crate::problem::shrinking::{stretches, without};

/// A game in pieces, which need not fit together.
#[derive(Clone)]
struct Draft {
    rows: usize,
    columns: usize,
    ships: Vec<Ship>,
    shots: Vec<Cell>,
}

pub fn smaller(game: &Game) -> impl Iterator<Item = Game> + use<> {
    let (rows, columns, letter) = (game.rows(), game.columns(), game.letter);
    let draft = Rc::new(Draft {
        rows,
        columns,
        ships: game.fleet().ships(),
        shots: game.shots().collect(),
    });
    let (ships, shots) = (draft.ships.len(), draft.shots.len());
    let cuts = |length, cut: fn(&Draft, Range<usize>) -> Draft| {
        let draft = draft.clone();
        stretches(length).map(move |stretch| cut(&draft, stretch))
    };
    let each = |count: usize, make: fn(&Draft, usize) -> Draft| {
        let draft = draft.clone();
        (0..count).map(move |position| make(&draft, position))
    };
    let fewer_shots = |draft: &Draft, stretch| Draft {
        shots: without(&draft.shots, stretch),
        ..draft.clone()
    };
    let fewer_ships = |draft: &Draft, stretch| Draft {
        ships: without(&draft.ships, stretch),
        ..draft.clone()
    };
    // Most faults show on one ship, or in one row, and trying those first saves most of the runs.
    each(if ships > 1 { ships.min(12) } else { 0 }, Draft::only_ship)
        .chain(each(if rows > 3 { rows - 2 } else { 0 }, |draft, row| {
            draft.only_row(row + 1)
        }))
        .chain(cuts(shots, fewer_shots).take(6))
        .chain(cuts(ships, fewer_ships))
        .chain(cuts(rows - 2, |draft, stretch| {
            draft.without_rows(stretch.start + 1..stretch.end + 1)
        }))
        .chain(cuts(columns - 2, |draft, stretch| {
            draft.without_columns(stretch.start + 1..stretch.end + 1)
        }))
        .chain(cuts(shots, fewer_shots))
        .chain(each(2 * ships, |draft, end| {
            draft.with_shorter_ship(end / 2, end % 2)
        }))
        .chain(each(shots.saturating_sub(1), Draft::with_shots_swapped))
        .filter_map(move |draft| {
            Game::new(
                letter,
                Fleet::of_ships(draft.rows, draft.columns, &draft.ships)?,
                draft.shots,
            )
        })
}

impl Draft {
    fn only_ship(&self, position: usize) -> Self {
        let ship = self.ships[position];
        let shots = self
            .shots
            .iter()
            .copied()
            .filter(|&shot| ship.covers(shot))
            .collect();
        let alone = Self {
            ships: vec![ship],
            shots,
            ..*self
        }
        .only_row(ship.start.row);
        let end = ship.start.column + ship.length;
        alone
            .without_columns(end..self.columns - 1)
            .without_columns(1..ship.start.column)
    }

    fn only_row(&self, row: usize) -> Self {
        self.without_rows(row + 1..self.rows - 1)
            .without_rows(1..row)
    }

    fn without_rows(&self, cut: Range<usize>) -> Self {
        let moved = |cell: Cell| {
            Some(Cell {
                row: closed_up(cell.row, &cut)?,
                ..cell
            })
        };
        Self {
            rows: self.rows - cut.len(),
            columns: self.columns,
            ships: self
                .ships
                .iter()
                .filter_map(|&ship| {
                    Some(Ship {
                        start: moved(ship.start)?,
                        ..ship
                    })
                })
                .collect(),
            shots: self.shots.iter().copied().filter_map(moved).collect(),
        }
    }

    fn without_columns(&self, cut: Range<usize>) -> Self {
        let moved = |cell: Cell| {
            Some(Cell {
                column: closed_up(cell.column, &cut)?,
                ..cell
            })
        };
        let shortened = |ship: &Ship| {
            let mut cells = ship.cells().filter_map(moved);
            Some(Ship {
                start: cells.next()?,
                length: cells.count() + 1,
                ..*ship
            })
        };
        Self {
            rows: self.rows,
            columns: self.columns - cut.len(),
            ships: self.ships.iter().filter_map(shortened).collect(),
            shots: self.shots.iter().copied().filter_map(moved).collect(),
        }
    }

    /// Takes the first cell off a ship if `end` is 0, or else the last, and leaves the columns where they are.
    fn with_shorter_ship(&self, position: usize, end: usize) -> Self {
        let (mut draft, ship) = (self.clone(), self.ships[position]);
        draft.ships[position] = Ship {
            start: ship.cell(1 - end),
            length: ship.length - 1,
            ..ship
        };
        draft
            .shots
            .retain(|&shot| !ship.covers(shot) || draft.ships[position].covers(shot));
        draft
    }

    /// Puts two shots in reading order, which can free a cut that their order blocked.
    fn with_shots_swapped(&self, first: usize) -> Self {
        let mut draft = self.clone();
        draft.shots[first..first + 2].sort();
        draft
    }
}

/// Where a row or column lies once `cut` is gone; `None` if it was in the cut.
fn closed_up(position: usize, cut: &Range<usize>) -> Option<usize> {
    (!cut.contains(&position)).then(|| {
        if position < cut.start {
            position
        } else {
            position - cut.len()
        }
    })
}
