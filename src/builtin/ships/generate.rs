//! Generates a game of ships from a plan and from the teacher's size flags, such as `--rows 5..10`.
//!
//! Ships are horizontal, and touch neither each other nor the border. So at most every other row
//! can hold ships, and such a row is called a lane.

use std::ops::RangeInclusive;

use super::model::{Fleet, Game, fleet_capacity, lane_count};
use super::shots::Tactic;
use super::size_flags::{
    COLUMNS, ROWS, SHIP_COUNT, SHIP_LENGTH, SHOT_COUNT, min_ship_count, min_ship_length,
};
use crate::builtin::common::fleet::{Placing, Ship, scatter_ships};
use crate::problem::{Rng, SizeBounds};

/// The preferred shape of a game. Where a size flag disagrees with the plan, the flag wins.
#[derive(Clone)]
pub struct Plan {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
    /// The number of ships. A game gets fewer if this many do not fit.
    pub ships: RangeInclusive<usize>,
    pub ship_lengths: RangeInclusive<usize>,
    pub shots: RangeInclusive<usize>,
    /// If true, ships are packed tightly against the borders. If false, they may lie anywhere.
    pub is_packed: bool,
    /// How the cells to shoot at are chosen.
    pub tactic: Tactic,
}

#[derive(Clone, Copy, PartialEq)]
struct GridSize {
    rows: usize,
    columns: usize,
}

impl GridSize {
    /// The most ships of this length that fit.
    fn capacity(self, ship_length: usize) -> usize {
        fleet_capacity(self.rows, self.columns, ship_length)
    }
}

impl Plan {
    /// Makes the plan for a random case, whose `size` goes from 1 (tiny) to 100 (large).
    pub fn random(size: u32, flags: &SizeBounds, rng: &mut Rng) -> Self {
        // Each number comes from the range of the teacher's flag, or else from the range given
        // here. A larger `size` draws from higher up in the range.
        let rows = rng.scaled_to_size(flags.range_or(&ROWS, 3..=26), size);
        let columns = rng.scaled_to_size(flags.range_or(&COLUMNS, 4..=200), size);
        let random_ship_count = rng.scaled_to_size(flags.range_or(&SHIP_COUNT, 1..=120), size);
        let random_shot_count = rng.scaled_to_size(flags.range_or(&SHOT_COUNT, 4..=800), size);
        // A length that is listed twice is twice as likely.
        let max_ship_length = rng.pick(&[2, 4, 4, 6, 6, 12, 40]);

        // If the teacher gave a flag for the ships or the shots, the game must have exactly the
        // number that was just drawn. Otherwise it is allowed fewer shots, or more ships: up to one
        // for every two columns.
        let max_ships = if flags.is_given(&SHIP_COUNT) {
            random_ship_count
        } else {
            random_ship_count.max(columns / 2)
        };
        let min_shots = if flags.is_given(&SHOT_COUNT) {
            random_shot_count
        } else {
            1
        };

        Self {
            rows: rows..=rows,
            columns: columns..=columns,
            ships: random_ship_count..=max_ships,
            ship_lengths: flags.range_or(&SHIP_LENGTH, 1..=max_ship_length),
            shots: min_shots..=random_shot_count,
            is_packed: rng.percent_chance(25),
            tactic: Tactic::random(rng),
        }
    }

    /// Makes a game. Returns `None` if the ships that the flags demand do not fit.
    pub fn make_game(&self, flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
        let grid = self.choose_grid_size(flags, rng)?;
        let ships = self.make_ships(grid, flags, rng);
        let fleet = Fleet::from_ships(grid.rows, grid.columns, &ships)?;

        let shot_count = flags.narrowed_range(&SHOT_COUNT, &self.shots);
        let shots = self.tactic.make_shots(&fleet, shot_count, rng);
        let ship_letter = b'S';
        Game::new(ship_letter, fleet, &shots)
    }

    /// Draws a size for the grid, and enlarges it until the ships that the flags demand fit.
    /// Returns `None` if they do not fit even in the largest grid that the flags allow.
    fn choose_grid_size(&self, flags: &SizeBounds, rng: &mut Rng) -> Option<GridSize> {
        // `narrowed_range` gives the part of the plan's range that the flag allows.
        let mut grid = GridSize {
            rows: rng.between(flags.narrowed_range(&ROWS, &self.rows)),
            columns: rng.between(flags.narrowed_range(&COLUMNS, &self.columns)),
        };

        let max_rows = *flags.range(&ROWS).end();
        let max_columns = *flags.range(&COLUMNS).end();
        while grid.capacity(min_ship_length(flags)) < min_ship_count(flags) {
            // Each step adds two rows, which make one more lane, and 50% more columns.
            let larger_grid = GridSize {
                rows: (grid.rows + 2).min(max_rows),
                columns: (grid.columns * 3 / 2).min(max_columns),
            };
            if larger_grid == grid {
                return None;
            }
            grid = larger_grid;
        }
        Some(grid)
    }

    fn make_ships(&self, grid: GridSize, flags: &SizeBounds, rng: &mut Rng) -> Vec<Ship> {
        let (shortest, longest) = self.feasible_ship_lengths(grid, flags).into_inner();

        // The count is capped at the number of ships that fit. If the plan or the teacher wants
        // many ships, the cap assumes the shortest length. Otherwise it assumes an average length.
        let assumed_length = if self.is_packed || flags.is_given(&SHIP_COUNT) {
            shortest
        } else {
            shortest.midpoint(longest)
        };
        let preferred_count = rng.between(flags.narrowed_range(&SHIP_COUNT, &self.ships));
        let count = preferred_count
            .min(grid.capacity(assumed_length))
            .max(min_ship_count(flags));
        let lengths: Vec<usize> = (0..count)
            .map(|_| rng.between(shortest..=longest))
            .collect();

        // Scattering the ships at random can fail in a crowded grid. Placing them in lanes cannot.
        if !self.is_packed
            && let Some(ships) =
                scatter_ships(grid.rows, grid.columns, &lengths, Placing::Apart, rng)
        {
            return ships;
        }
        self.place_in_lanes(grid, &lengths, shortest, rng)
    }

    /// Adjusts the plan's range of ship lengths to the grid and to the flags.
    fn feasible_ship_lengths(&self, grid: GridSize, flags: &SizeBounds) -> RangeInclusive<usize> {
        let preferred = flags.narrowed_range(&SHIP_LENGTH, &self.ship_lengths);
        let columns_inside_border = grid.columns - 2;

        // No ship may be wider than the grid, or shorter than the flags allow.
        let mut shortest = columns_inside_border
            .min(*preferred.start())
            .max(min_ship_length(flags));
        // If the ships that the flags demand do not fit at this length, allow shorter ships.
        if grid.capacity(shortest) < min_ship_count(flags) {
            shortest = min_ship_length(flags);
        }
        let longest = columns_inside_border.min(*preferred.end()).max(shortest);
        shortest..=longest
    }

    /// Deals the ships out to the lanes like cards. Unlike random scattering, this can fill the
    /// grid to its capacity. A ship that does not fit is shortened, but never below `shortest`.
    fn place_in_lanes(
        &self,
        grid: GridSize,
        lengths: &[usize],
        shortest: usize,
        rng: &mut Rng,
    ) -> Vec<Ship> {
        let rows = choose_lane_rows(grid.rows, rng);
        let mut ships = Vec::new();
        for (lane, &row) in rows.iter().enumerate() {
            // With three lanes, lane 0 gets ships 0, 3, 6 and so on.
            let mut lane_lengths: Vec<usize> = lengths
                .iter()
                .copied()
                .skip(lane)
                .step_by(rows.len())
                .collect();
            let spare_columns = shorten_to_fit(&mut lane_lengths, grid.columns, shortest);
            rng.shuffle(&mut lane_lengths);

            // Imagine the ships packed to the left, one cell apart. Each ship then shifts to the
            // right. A later ship shifts at least as far as an earlier ship, so they never collide.
            let mut shifts: Vec<usize> = (0..lane_lengths.len())
                .map(|_| self.random_shift(spare_columns, rng))
                .collect();
            shifts.sort_unstable();

            // Column 0 is the border, which no ship may touch.
            let mut packed_column = 1;
            for (length, shift) in lane_lengths.into_iter().zip(shifts) {
                ships.push(Ship::horizontal(row, packed_column + shift, length));
                packed_column += length + 1;
            }
        }
        ships
    }

    fn random_shift(&self, spare_columns: usize, rng: &mut Rng) -> usize {
        if self.is_packed {
            // The ship goes as far left or as far right as it can.
            rng.pick(&[0, spare_columns])
        } else {
            rng.between(0..=spare_columns)
        }
    }
}

/// Chooses the row of each lane. These are rows 1, 3, 5 and so on, except that a grid with an even
/// number of rows has one row to spare, so some of its lanes move down by one.
fn choose_lane_rows(row_count: usize, rng: &mut Rng) -> Vec<usize> {
    let lanes = lane_count(row_count);
    let mut rows: Vec<usize> = (0..lanes).map(|lane| 1 + 2 * lane).collect();

    if row_count.is_multiple_of(2) {
        // With several lanes, the first lane stays and the last lane moves, so that ships can lie
        // beside both the top and the bottom border. A single lane moves if the draw is 0, and
        // stays if it is 1.
        let first_moved_lane = if lanes == 1 {
            rng.between(0..=1)
        } else {
            rng.between(1..=lanes - 1)
        };
        for row in &mut rows[first_moved_lane..] {
            *row += 1;
        }
    }
    rows
}

/// Shortens the ships of one lane until they fit, and returns the number of columns to spare.
fn shorten_to_fit(lengths: &mut [usize], columns: usize, shortest: usize) -> usize {
    // Start as if every ship had the shortest length, with water before the first ship and after
    // each ship. Then give each ship its other cells back, for as long as columns are left.
    let min_columns = 1 + lengths.len() * (shortest + 1);
    let mut spare_columns = columns - min_columns;
    for length in lengths {
        let extra_cells = (*length - shortest).min(spare_columns);
        *length = shortest + extra_cells;
        spare_columns -= extra_cells;
    }
    spare_columns
}
