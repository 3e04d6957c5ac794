//! The flags with which a teacher bounds the generated games of ships, such as `--rows 5..10`.

use anyhow::{Result, bail};

use super::model::{Game, fleet_capacity, lane_count};
use crate::problem::{SizeBounds, SizeParameter};
use crate::text;

pub const PARAMETERS: &[SizeParameter] = &[ROWS, COLUMNS, SHIP_COUNT, SHIP_LENGTH, SHOT_COUNT];

// The problem's statement limits only the rows, which are named by the 26 letters. The other limits
// stop a case's file from becoming huge.
pub const ROWS: SizeParameter = SizeParameter {
    name: "rows",
    help: "Rows of the grid",
    allowed: 3..=26,
};
pub const COLUMNS: SizeParameter = SizeParameter {
    name: "cols",
    help: "Columns of the grid",
    allowed: 3..=10_000_000,
};
pub const SHIP_COUNT: SizeParameter = SizeParameter {
    name: "ships",
    help: "Ships in the fleet",
    allowed: 0..=20_000_000,
};
pub const SHIP_LENGTH: SizeParameter = SizeParameter {
    name: "ship-len",
    help: "Cells of each ship",
    // The longest ship fills the widest row, but for one cell of water at each end.
    allowed: 1..=9_999_998,
};
pub const SHOT_COUNT: SizeParameter = SizeParameter {
    name: "shots",
    help: "Shots fired",
    allowed: 1..=20_000_000,
};

/// The fewest ships that the flags allow.
pub fn min_ship_count(flags: &SizeBounds) -> usize {
    if flags.is_given(&SHIP_COUNT) {
        *flags.range(&SHIP_COUNT).start()
    } else if flags.is_given(&SHIP_LENGTH) {
        // A teacher who gives a length for the ships wants at least one ship.
        1
    } else {
        0
    }
}

/// The shortest ship that the flags allow.
pub fn min_ship_length(flags: &SizeBounds) -> usize {
    *flags.range(&SHIP_LENGTH).start()
}

/// Checks that the smallest fleet that the flags allow fits on the largest grid that they allow.
pub fn check_fleet_fits(flags: &SizeBounds) -> Result<()> {
    let rows = *flags.range(&ROWS).end();
    let columns = *flags.range(&COLUMNS).end();
    let ship_count = min_ship_count(flags);
    let length = min_ship_length(flags);

    let capacity = fleet_capacity(rows, columns, length);
    if ship_count <= capacity {
        return Ok(());
    }

    // The fleet does not fit, so the error says how many columns it would need. A lane is a row
    // that holds ships. A lane starts with one cell of water, and has one more cell of water after
    // each ship.
    let ships_per_lane = ship_count.div_ceil(lane_count(rows));
    let needed_columns = 1 + ships_per_lane * (length + 1);
    bail!(
        "{} of length {length} cannot fit on {rows} x {columns}, which holds at most {capacity}; \
         ask for fewer or shorter ships, or for --cols {needed_columns}",
        text::count(ship_count, "ship")
    )
}

pub fn game_fits_sizes(game: &Game, flags: &SizeBounds) -> bool {
    let ships = game.fleet().ships();
    let allowed_lengths = flags.range(&SHIP_LENGTH);

    flags.range(&ROWS).contains(&game.rows())
        && flags.range(&COLUMNS).contains(&game.columns())
        && flags.range(&SHIP_COUNT).contains(&ships.len())
        && flags.range(&SHOT_COUNT).contains(&game.shot_count())
        && ships
            .iter()
            .all(|ship| allowed_lengths.contains(&ship.length))
}
