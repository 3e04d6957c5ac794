//! Statistics about one game of ships, in which shots are fired at horizontal ships on a grid. The
//! outermost rows and columns of the grid are its border, where no ship may lie.
//!
//! The statistics tell which extremes of the problem's constraints a game reaches. They also show
//! whether a generated game really tests what the name of its case says.

use std::collections::BTreeSet;

use super::engine::Sea;
use super::model::{Game, ShotResult, fleet_capacity};
use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::Cell;

#[derive(Default)]
pub struct Facts {
    pub rows: usize,
    pub columns: usize,

    /// The number of ships at the start of the game.
    pub ships: usize,
    /// The length of the shortest ship, or 0 if there are no ships.
    pub shortest_ship: usize,
    /// The length of the longest ship, or 0 if there are no ships.
    pub longest_ship: usize,
    /// Whether two ships in one row have a single cell of water between them.
    pub has_one_cell_gap: bool,
    pub has_ship_beside_each_border: bool,

    pub shots: usize,
    /// The number of shots at cells that never held a ship.
    pub misses: usize,
    /// The number of shots that hit an intact cell without sinking its ship.
    pub hits: usize,
    /// The number of shots that hit a cell for a second time before its ship sank.
    pub rehits: usize,
    pub ships_sunk: usize,
    /// The number of shots at a wreck, which is a ship that has already sunk.
    pub wreck_shots: usize,
    /// How many of the grid's four corners were shot at.
    pub corners_shot: usize,
    pub max_shot_column: usize,
}

impl Facts {
    pub fn measure(game: &Game) -> Self {
        let ships = game.fleet().ships();
        let lengths = ships.iter().map(|ship| ship.length);

        let mut facts = Self {
            rows: game.rows(),
            columns: game.columns(),
            ships: ships.len(),
            shortest_ship: lengths.clone().min().unwrap_or(0),
            longest_ship: lengths.max().unwrap_or(0),
            // The ships are listed row by row, so neighbours in a row are neighbours in the list.
            has_one_cell_gap: ships
                .windows(2)
                .any(|pair| are_one_cell_apart(pair[0], pair[1])),
            has_ship_beside_each_border: has_ship_beside_each_border(game, &ships),
            shots: game.shot_count(),
            ..Self::default()
        };
        facts.count_shots(game);
        facts
    }

    /// Plays the game, and counts each kind of shot.
    fn count_shots(&mut self, game: &Game) {
        let mut sea = Sea::new(game.fleet());
        let mut cells_shot_at = BTreeSet::new();
        for shot in game.shots() {
            let is_new_cell = cells_shot_at.insert(shot);
            let cell_had_ship = game.fleet().grid()[shot];
            match sea.fire(shot) {
                // A sunk ship turns into water.
                ShotResult::Water if cell_had_ship => self.wreck_shots += 1,
                ShotResult::Water => self.misses += 1,
                ShotResult::Hit if is_new_cell => self.hits += 1,
                ShotResult::Hit => self.rehits += 1,
                ShotResult::Sunk => self.ships_sunk += 1,
            }

            if is_new_cell && self.is_corner(shot) {
                self.corners_shot += 1;
            }
            self.max_shot_column = self.max_shot_column.max(shot.column);
        }
    }

    fn is_corner(&self, cell: Cell) -> bool {
        let is_in_border_row = cell.row == 0 || cell.row == self.rows - 1;
        let is_in_border_column = cell.column == 0 || cell.column == self.columns - 1;
        is_in_border_row && is_in_border_column
    }

    /// Whether the grid is packed full of ships: it could hold no more, even if every ship were as
    /// short as its shortest ship. A single ship does not count as a full grid.
    pub fn is_densest(&self) -> bool {
        let capacity = fleet_capacity(self.rows, self.columns, self.shortest_ship);
        self.ships > 1 && self.ships == capacity
    }

    /// Whether a ship of several cells fills its row from the left border to the right border.
    pub fn has_full_width_ship(&self) -> bool {
        let columns_inside_border = self.columns - 2;
        self.longest_ship > 1 && self.longest_ship == columns_inside_border
    }

    pub fn sinks_whole_fleet(&self) -> bool {
        self.ships > 0 && self.ships_sunk == self.ships
    }

    /// Names each extreme that the constraints allow, and says whether the game reaches it.
    pub fn extremes_reached(&self) -> Vec<(&'static str, bool)> {
        let cell_count = self.rows * self.columns;
        vec![
            ("3 rows", self.rows == 3),
            // Rows are named by the letters `a` to `z`.
            ("26 rows", self.rows == 26),
            ("3 columns", self.columns == 3),
            // These shots have a column number of two, three and four or more digits.
            ("a shot past column 9", self.max_shot_column > 9),
            ("a shot past column 99", self.max_shot_column > 99),
            ("a shot past column 999", self.max_shot_column > 999),
            ("no ships", self.ships == 0),
            ("as many ships as fit", self.is_densest()),
            ("a ship of one cell", self.shortest_ship == 1),
            (
                "a ship as long as the grid allows",
                self.has_full_width_ship(),
            ),
            ("ships one cell apart", self.has_one_cell_gap),
            (
                "ships beside all four borders",
                self.ships > 1 && self.has_ship_beside_each_border,
            ),
            ("a single shot", self.shots == 1),
            ("more shots than cells", self.shots > cell_count),
            ("shots at all four corners", self.corners_shot == 4),
            ("a repeated hit", self.rehits > 0),
            ("a shot at a wreck", self.wreck_shots > 0),
            ("the whole fleet sunk", self.sinks_whole_fleet()),
        ]
    }
}

fn are_one_cell_apart(left_ship: Ship, right_ship: Ship) -> bool {
    let Cell { row, column } = left_ship.last_cell();
    let gap_column = column + 1;
    right_ship.start == Cell::new(row, gap_column + 1)
}

/// Ships may not lie on the border, so this looks at the rows and columns just inside it.
fn has_ship_beside_each_border(game: &Game, ships: &[Ship]) -> bool {
    let beside_top = ships.iter().any(|ship| ship.start.row == 1);
    let beside_bottom = ships.iter().any(|ship| ship.start.row == game.rows() - 2);
    let beside_left = ships.iter().any(|ship| ship.start.column == 1);
    let beside_right = ships
        .iter()
        .any(|ship| ship.last_cell().column == game.columns() - 2);
    beside_top && beside_bottom && beside_left && beside_right
}
