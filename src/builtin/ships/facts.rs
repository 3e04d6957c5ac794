//! What happens in a game, to tell which boundaries it reaches and whether a case earns its name.

use std::collections::BTreeSet;

use super::engine::Sea;
use super::generate::capacity;
use super::model::{Game, Outcome};

#[derive(Default)]
pub struct Facts {
    pub rows: usize,
    pub columns: usize,
    pub ships: usize,
    pub shortest: usize,
    pub longest: usize,
    pub shots: usize,
    pub misses: usize,
    pub hits: usize,
    pub rehits: usize,
    pub sunk: usize,
    pub wreck_shots: usize,
    pub corners_shot: usize,
    pub furthest_column: usize,
    pub has_one_cell_gap: bool,
    pub has_ship_at_each_edge: bool,
}

impl Facts {
    pub fn of(game: &Game) -> Self {
        let (rows, columns, ships) = (game.rows(), game.columns(), game.fleet().ships());
        let lengths = || ships.iter().map(|ship| ship.length);
        let cells = || {
            ships
                .iter()
                .flat_map(|ship| [ship.start, ship.cell(ship.length - 1)])
        };
        let mut facts = Self {
            rows,
            columns,
            ships: ships.len(),
            shortest: lengths().min().unwrap_or(0),
            longest: lengths().max().unwrap_or(0),
            shots: game.shot_count(),
            has_one_cell_gap: ships
                .windows(2)
                .any(|pair| pair[0].cell(pair[0].length + 1) == pair[1].start),
            has_ship_at_each_edge: [1, rows - 2]
                .iter()
                .all(|&row| cells().any(|cell| cell.row == row))
                && [1, columns - 2]
                    .iter()
                    .all(|&column| cells().any(|cell| cell.column == column)),
            ..Self::default()
        };
        let (mut sea, mut seen) = (Sea::new(game.fleet()), BTreeSet::new());
        for shot in game.shots() {
            let is_new = seen.insert(shot);
            *match sea.fire(shot) {
                Outcome::Water if game.fleet().grid()[shot] => &mut facts.wreck_shots,
                Outcome::Water => &mut facts.misses,
                Outcome::Hit if is_new => &mut facts.hits,
                Outcome::Hit => &mut facts.rehits,
                Outcome::Sunk => &mut facts.sunk,
            } += 1;
            let is_corner =
                [0, rows - 1].contains(&shot.row) && [0, columns - 1].contains(&shot.column);
            facts.corners_shot += usize::from(is_new && is_corner);
            facts.furthest_column = facts.furthest_column.max(shot.column);
        }
        facts
    }

    pub fn is_densest(&self) -> bool {
        self.ships > 1 && self.ships == capacity(self.rows, self.columns, self.shortest)
    }

    pub fn boundaries(&self) -> Vec<(&'static str, bool)> {
        vec![
            ("3 rows", self.rows == 3),
            ("26 rows", self.rows == 26),
            ("3 columns", self.columns == 3),
            ("a shot past column 9", self.furthest_column > 9),
            ("a shot past column 99", self.furthest_column > 99),
            ("a shot past column 999", self.furthest_column > 999),
            ("no ships", self.ships == 0),
            ("as many ships as fit", self.is_densest()),
            ("a ship of one cell", self.shortest == 1),
            (
                "a ship as long as the grid allows",
                self.longest > 1 && self.longest == self.columns - 2,
            ),
            ("ships one cell apart", self.has_one_cell_gap),
            (
                "ships beside all four borders",
                self.ships > 1 && self.has_ship_at_each_edge,
            ),
            ("a single shot", self.shots == 1),
            (
                "more shots than cells",
                self.shots > self.rows * self.columns,
            ),
            ("shots at all four corners", self.corners_shot == 4),
            ("a repeated hit", self.rehits > 0),
            ("a shot at a wreck", self.wreck_shots > 0),
            (
                "the whole fleet sunk",
                self.ships > 0 && self.sunk == self.ships,
            ),
        ]
    }
}
