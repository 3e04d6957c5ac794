//! The named cases of the ships problem, each of which tests one thing on purpose.
//!
//! Most test one skill on a grid of at most ten columns, so that a student who misreads two-digit
//! columns does not fail every case. The others go to the extremes of the constraints.
//!
//! A rehit is a shot at a cell that was already hit, and a wreck is a ship that has sunk.

use super::facts::Facts;
use super::generate::Plan;
use super::model::{Fleet, Game};
use super::shots::{HitOrder, Tactic};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::fleet::Ship;
use crate::problem::{Rng, SizeBounds, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("only-misses", "Every shot misses"),
    ("hits-without-sinking", "Ships are hit, and none sinks"),
    ("one-cell-ships", "Every ship has one cell"),
    ("rehit-then-sink", "Cells are hit again, and ships sink"),
    ("shots-at-wrecks", "Shots at ships that have already sunk"),
    ("ships-one-cell-apart", "Ships lie one cell apart"),
    ("two-digit-columns", "Shots at columns with two digits"),
    ("all-26-rows", "The grid has as many rows as are allowed"),
    ("long-ships", "Long ships"),
    ("no-ships", "The grid has no ships"),
    ("four-digit-columns", "Shots at columns with four digits"),
    ("many-shots", "Many shots"),
    ("wide-grid-one-digit-shots", "A very wide grid, with shots only at its left"),
    ("sink-left-to-right", "Ships are hit from left to right"),
    ("sink-right-to-left", "Ships are hit from right to left"),
    ("sink-at-the-middle", "The middle of a ship is hit last"),
    ("sink-from-the-middle", "The middle of a ship is hit first"),
    ("smallest-grid", "The smallest grid"),
    ("single-shot", "A single shot"),
    ("corners-and-borders", "Shots at the corners and the borders"),
    ("ships-beside-every-border", "A ship lies beside each border"),
    ("ship-from-side-to-side", "A ship reaches from side to side"),
    ("densest-fleet", "As many ships as fit"),
    ("shots-after-the-last-ship", "Shots go on after the last ship has sunk"),
    ("several-ships-under-attack", "Several ships are hit in turn"),
    ("rehits-without-sinking", "Cells are hit again, and no ship sinks"),
    ("tall-grid-shots-at-the-top", "A tall grid, with shots only at its top"),
    ("more-shots-than-cells", "Far more shots than cells"),
    ("three-columns", "The narrowest grid"),
    ("three-rows", "The grid has as few rows as are allowed"),
    ("square-grid", "A square grid"),
    ("three-digit-columns", "Shots at columns with three digits"),
    ("very-long-ships", "Very long ships"),
    ("five-digit-columns", "Shots at columns with five digits"),
    ("everything-at-once", "A large game with every kind of shot"),
];

/// A few ships on a small grid, all of which are sunk.
const SMALL: Plan = Plan {
    rows: 5..=9,
    columns: 8..=10,
    ships: 2..=4,
    ship_lengths: 2..=4,
    shots: 1..=60,
    is_packed: false,
    tactic: Tactic::PLAIN,
};
/// More ships on a small grid, with shots of every kind.
const MIXED: Plan = Plan {
    ships: 6..=9,
    ship_lengths: 1..=6,
    shots: 1..=400,
    tactic: Tactic::VARIED,
    ..SMALL
};
/// As many ships as fit, packed tightly, with shots of every kind.
const PACKED: Plan = Plan {
    is_packed: true,
    // This asks for far too many ships, so that the game gets as many as fit.
    ships: 1_000_000..=1_000_000,
    ..MIXED
};

/// Lists the named cases, with the most useful first. The order must not change, because a case's
/// place in the list decides which random numbers it gets.
///
/// An entry has a name, a plan for the game, and a check that the game tests what its name says. A
/// plan gives a range for each size, and a tactic for shooting. The check looks at the `facts`,
/// which are measurements of the generated game.
#[rustfmt::skip]
#[expect(clippy::too_many_lines, reason = "it is one flat table")]
pub fn case_makers() -> Vec<CaseMaker<Game>> {
    vec![
        planned(
            "only-misses",
            Plan { shots: 6..=10, tactic: Tactic { attack_percent: 0, ..Tactic::PLAIN }, ..SMALL },
            |facts| facts.ships > 0 && facts.misses == facts.shots,
        ),
        planned(
            "hits-without-sinking",
            Plan {
                ship_lengths: 3..=6,
                tactic: Tactic { sink_percent: 0, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.hits > 1 && facts.ships_sunk == 0,
        ),
        planned(
            "one-cell-ships",
            Plan { ship_lengths: 1..=1, ..SMALL },
            |facts| facts.longest_ship == 1 && facts.ships_sunk > 0,
        ),
        planned(
            "rehit-then-sink",
            Plan {
                ship_lengths: 3..=5,
                tactic: Tactic { rehit_percent: 50, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.rehits > 1 && facts.ships_sunk > 0,
        ),
        planned(
            "shots-at-wrecks",
            Plan { tactic: Tactic { wreck_shot_percent: 70, ..Tactic::PLAIN }, ..SMALL },
            |facts| facts.wreck_shots > 1,
        ),
        planned(
            "ships-one-cell-apart",
            Plan { rows: 7..=9, ship_lengths: 2..=4, ships: 7..=9, ..PACKED },
            |facts| facts.has_one_cell_gap && facts.ships_sunk > 1 && facts.ships_sunk < facts.ships,
        ),
        planned(
            "two-digit-columns",
            Plan { columns: 24..=40, ..MIXED },
            |facts| facts.max_shot_column > 9 && facts.ships_sunk > 0,
        ),
        planned(
            "all-26-rows",
            Plan {
                rows: 26..=26,
                ship_lengths: 2..=4,
                ships: 20..=20,
                tactic: Tactic { starts_with_border_shots: true, ..Tactic::VARIED },
                ..PACKED
            },
            |facts| facts.rows == 26,
        ),
        planned(
            "long-ships",
            Plan { columns: 60..=90, ship_lengths: 12..=40, ..MIXED },
            |facts| facts.longest_ship > 11 && facts.ships_sunk > 0,
        ),
        planned(
            "no-ships",
            Plan { ships: 0..=0, shots: 4..=8, ..SMALL },
            |facts| facts.ships == 0,
        ),
        planned(
            "four-digit-columns",
            Plan { rows: 5..=6, columns: 1500..=2000, ships: 110..=130, shots: 1..=900, ..MIXED },
            |facts| facts.max_shot_column > 999,
        ),
        planned(
            "many-shots",
            Plan {
                rows: 26..=26,
                columns: 110..=130,
                ships: 160..=200,
                shots: 1500..=2000,
                ..MIXED
            },
            |facts| facts.shots > 1200,
        ),
        CaseMaker::with_sizes("wide-grid-one-digit-shots", small_game_on_wide_grid),
        planned(
            "sink-left-to-right",
            sinking_in_order(HitOrder::LeftToRight),
            |facts| facts.ships_sunk > 0 && facts.longest_ship > 1,
        ),
        planned(
            "sink-right-to-left",
            sinking_in_order(HitOrder::RightToLeft),
            |facts| facts.ships_sunk > 0 && facts.longest_ship > 1,
        ),
        planned(
            "sink-at-the-middle",
            sinking_in_order(HitOrder::OutsideIn),
            |facts| facts.ships_sunk > 0 && facts.longest_ship > 2,
        ),
        planned(
            "sink-from-the-middle",
            sinking_in_order(HitOrder::InsideOut),
            |facts| facts.ships_sunk > 0 && facts.longest_ship > 2,
        ),
        planned(
            "smallest-grid",
            Plan {
                rows: 3..=3,
                columns: 3..=3,
                shots: 3..=5,
                tactic: Tactic { wreck_shot_percent: 70, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.rows == 3 && facts.columns == 3 && facts.ships_sunk == 1,
        ),
        planned(
            "single-shot",
            Plan { shots: 1..=1, ..SMALL },
            |facts| facts.shots == 1,
        ),
        planned(
            "corners-and-borders",
            Plan {
                tactic: Tactic { attack_percent: 0, starts_with_border_shots: true, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.corners_shot == 4,
        ),
        planned(
            "ships-beside-every-border",
            Plan {
                ships: 5..=6,
                ship_lengths: 2..=3,
                tactic: Tactic { sink_percent: 60, ..Tactic::PLAIN },
                ..PACKED
            },
            |facts| facts.has_ship_beside_each_border && facts.ships_sunk > 0,
        ),
        planned(
            "ship-from-side-to-side",
            // The border is water, so a ship of 8 cells spans a grid of 10 columns.
            Plan {
                ship_lengths: 8..=8,
                tactic: Tactic { sink_percent: 70, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.has_full_width_ship() && facts.ships_sunk > 0,
        ),
        planned(
            "densest-fleet",
            Plan { ship_lengths: 1..=1, ..PACKED },
            Facts::is_densest,
        ),
        planned(
            "shots-after-the-last-ship",
            Plan {
                shots: 25..=40,
                tactic: Tactic { wreck_shot_percent: 50, miss_percent: 20, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.sinks_whole_fleet() && facts.misses > 2,
        ),
        planned(
            "several-ships-under-attack",
            Plan {
                ships: 5..=7,
                tactic: Tactic { sink_percent: 60, mixes_attacks: true, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.ships_sunk > 0 && facts.ships_sunk < facts.ships,
        ),
        planned(
            "rehits-without-sinking",
            Plan {
                tactic: Tactic { sink_percent: 0, rehit_percent: 65, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.rehits > 3 && facts.ships_sunk == 0,
        ),
        CaseMaker::with_sizes("tall-grid-shots-at-the-top", small_game_on_tall_grid),
        planned(
            "more-shots-than-cells",
            Plan { shots: 10_100..=10_500, ..MIXED },
            |facts| facts.shots > 10_000,
        ),
        planned(
            "three-columns",
            Plan { rows: 12..=26, columns: 3..=3, ..MIXED },
            |facts| facts.columns == 3 && facts.rows > 3,
        ),
        planned(
            "three-rows",
            Plan { rows: 3..=3, columns: 40..=70, ..MIXED },
            |facts| facts.rows == 3 && facts.ships > 1,
        ),
        planned(
            "square-grid",
            Plan { rows: 10..=10, columns: 10..=10, ..MIXED },
            |facts| facts.rows == facts.columns,
        ),
        planned(
            "three-digit-columns",
            Plan { columns: 320..=400, ships: 15..=25, ..MIXED },
            |facts| facts.max_shot_column > 99,
        ),
        planned(
            "very-long-ships",
            Plan {
                rows: 5..=5,
                columns: 600..=700,
                ships: 2..=2,
                ship_lengths: 300..=500,
                shots: 1..=1500,
                tactic: Tactic { rehit_percent: 30, wreck_shot_percent: 60, ..Tactic::PLAIN },
                ..SMALL
            },
            |facts| facts.longest_ship > 256 && facts.ships_sunk > 0,
        ),
        planned(
            "five-digit-columns",
            Plan { rows: 3..=3, columns: 66_000..=67_000, ships: 8..=12, shots: 1..=60, ..PACKED },
            // A larger column does not fit in 16 bits.
            |facts| facts.max_shot_column > 65_535,
        ),
        planned(
            "everything-at-once",
            Plan {
                rows: 26..=26,
                columns: 1200..=1300,
                ships: 1100..=1200,
                ship_lengths: 1..=12,
                shots: 1300..=1500,
                ..MIXED
            },
            |facts| facts.ships_sunk > 0 && facts.rehits > 0 && facts.wreck_shots > 0,
        ),
    ]
}

/// Makes games from a plan, and keeps only those that pass `fits_name`. An unlucky draw or the
/// teacher's size flags can give a game that does not test what the name says.
fn planned(name: &'static str, plan: Plan, fits_name: fn(&Facts) -> bool) -> CaseMaker<Game> {
    CaseMaker::with_sizes(name, move |flags, rng| {
        let game = plan.make_game(flags, rng)?;
        let facts = Facts::measure(&game);
        if fits_name(&facts) { Some(game) } else { None }
    })
}

/// A plan that sinks every ship by hitting its cells in this order.
fn sinking_in_order(order: HitOrder) -> Plan {
    Plan {
        ship_lengths: 3..=5,
        tactic: Tactic {
            order,
            ..Tactic::PLAIN
        },
        ..SMALL
    }
}

fn small_game_on_wide_grid(flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
    let game = small_game(flags, rng)?;
    let columns = game.columns() + rng.between(1200..=1300);
    move_to_larger_grid(&game, game.rows(), columns)
}

fn small_game_on_tall_grid(flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
    let game = small_game(flags, rng)?;
    // The rows are named `a` to `z`.
    let max_rows = 26;
    move_to_larger_grid(&game, max_rows, game.columns())
}

fn small_game(flags: &SizeBounds, rng: &mut Rng) -> Option<Game> {
    let tactic = Tactic {
        sink_percent: 50,
        ..Tactic::PLAIN
    };
    let plan = Plan { tactic, ..SMALL };
    plan.make_game(flags, rng)
}

/// Puts a small game in the top left corner of a large grid, and adds a ship in the far corner.
///
/// The shots stay near the top left, so their columns have one digit. The case then catches a
/// program whose array is too small for the grid, but not a program that misreads long numbers.
fn move_to_larger_grid(game: &Game, rows: usize, columns: usize) -> Option<Game> {
    // The border of the grid must stay water, so the ship ends just before it.
    let far_ship_length = 2;
    let last_row_inside_border = rows - 2;
    let right_border_column = columns - 1;
    let far_ship = Ship::horizontal(
        last_row_inside_border,
        right_border_column - far_ship_length,
        far_ship_length,
    );
    let mut ships = game.fleet().ships();
    ships.push(far_ship);

    let fleet = Fleet::from_ships(rows, columns, &ships)?;
    let shots: Vec<_> = game.shots().collect();
    Game::new(game.ship_letter, fleet, &shots)
}
