//! The named cases. Most test one skill on a grid of at most ten columns, so that one mistake does
//! not cost every case; the others go to the boundaries.

use super::facts::Facts;
use super::generate::Plan;
use super::model::{Fleet, Game};
use super::shots::{Order, Tactic};
use crate::builtin::common::fleet::Ship;
use crate::builtin::common::rules::Recipe;
use crate::problem::Rng;

const ANY: usize = 1_000_000;
const SMALL: Plan = Plan {
    rows: 5..=9,
    columns: 8..=10,
    ships: 2..=4,
    lengths: 2..=4,
    shots: 1..=60,
    is_packed: false,
    tactic: Tactic::PLAIN,
};
const MIXED: Plan = Plan {
    ships: 6..=9,
    lengths: 1..=6,
    shots: 1..=400,
    tactic: Tactic::EVERYTHING,
    ..SMALL
};

/// `earns_name` rejects a throw of the rng, or a set of size flags, that misses the point.
fn recipe(name: &'static str, plan: Plan, earns_name: fn(&Facts) -> bool) -> Recipe<Game> {
    Recipe::sized(name, move |sizes, rng| {
        plan.make(sizes, rng)
            .filter(|game| earns_name(&Facts::of(game)))
    })
}

/// A small game on a large grid. It tells a program that cannot hold the grid from one that misreads far shots.
fn with_near_shots(
    name: &'static str,
    enlarge: fn(&Game, &mut Rng) -> (usize, usize),
) -> Recipe<Game> {
    Recipe::sized(name, move |sizes, rng| {
        let small = Plan {
            tactic: Tactic {
                finished: 50,
                ..Tactic::PLAIN
            },
            ..SMALL
        }
        .make(sizes, rng)?;
        let (rows, columns) = enlarge(&small, rng);
        let ships = [
            small.fleet().ships(),
            vec![Ship::horizontal(rows - 2, columns - 3, 2)],
        ]
        .concat();
        Game::new(
            small.letter,
            Fleet::of_ships(rows, columns, &ships)?,
            small.shots(),
        )
    })
}

#[rustfmt::skip]
pub fn all() -> Vec<Recipe<Game>> {
    let plain = Tactic::PLAIN;
    let sinking = |order| Plan { lengths: 3..=5, tactic: Tactic { order, ..plain }, ..SMALL };
    let packed = Plan { is_packed: true, ships: ANY..=ANY, ..MIXED };
    vec![
        recipe("only-misses", Plan { shots: 6..=10, tactic: Tactic { attacked: 0, ..plain }, ..SMALL },
            |facts| facts.ships > 0 && facts.misses == facts.shots),
        recipe("hits-without-sinking", Plan { lengths: 3..=6, tactic: Tactic { finished: 0, ..plain }, ..SMALL },
            |facts| facts.hits > 1 && facts.sunk == 0),
        recipe("one-cell-ships", Plan { lengths: 1..=1, ..SMALL }, |facts| facts.longest == 1 && facts.sunk > 0),
        recipe("rehit-then-sink", Plan { lengths: 3..=5, tactic: Tactic { rehits: 50, ..plain }, ..SMALL },
            |facts| facts.rehits > 1 && facts.sunk > 0),
        recipe("shots-at-wrecks", Plan { tactic: Tactic { wrecks: 70, ..plain }, ..SMALL }, |facts| facts.wreck_shots > 1),
        recipe("ships-one-cell-apart", Plan { rows: 7..=9, lengths: 2..=4, ships: 7..=9, ..packed.clone() },
            |facts| facts.has_one_cell_gap && facts.sunk > 1 && facts.sunk < facts.ships),
        recipe("two-digit-columns", Plan { columns: 24..=40, ..MIXED }, |facts| facts.furthest_column > 9 && facts.sunk > 0),
        recipe("all-26-rows", Plan { rows: 26..=26, lengths: 2..=4, ships: 20..=20, tactic: Tactic { sweeps_border: true, ..MIXED.tactic }, ..packed.clone() },
            |facts| facts.rows == 26),
        recipe("long-ships", Plan { columns: 60..=90, lengths: 12..=40, ..MIXED }, |facts| facts.longest > 11 && facts.sunk > 0),
        recipe("no-ships", Plan { ships: 0..=0, shots: 4..=8, ..SMALL }, |facts| facts.ships == 0),
        recipe("four-digit-columns", Plan { rows: 5..=6, columns: 1500..=2000, ships: 110..=130, shots: 1..=900, ..MIXED },
            |facts| facts.furthest_column > 999),
        recipe("many-shots", Plan { rows: 26..=26, columns: 110..=130, ships: 160..=200, shots: 1500..=2000, ..MIXED },
            |facts| facts.shots > 1200),
        with_near_shots("wide-grid-one-digit-shots", |small, rng| (small.rows(), small.columns() + rng.between(1200..=1300))),
        recipe("sink-left-to-right", sinking(Order::LeftToRight), |facts| facts.sunk > 0 && facts.longest > 1),
        recipe("sink-right-to-left", sinking(Order::RightToLeft), |facts| facts.sunk > 0 && facts.longest > 1),
        recipe("sink-at-the-middle", sinking(Order::OutsideIn), |facts| facts.sunk > 0 && facts.longest > 2),
        recipe("sink-from-the-middle", sinking(Order::InsideOut), |facts| facts.sunk > 0 && facts.longest > 2),
        recipe("smallest-grid", Plan { rows: 3..=3, columns: 3..=3, shots: 3..=5, tactic: Tactic { wrecks: 70, ..plain }, ..SMALL },
            |facts| (facts.rows, facts.columns, facts.sunk) == (3, 3, 1)),
        recipe("single-shot", Plan { shots: 1..=1, ..SMALL }, |facts| facts.shots == 1),
        recipe("corners-and-borders", Plan { tactic: Tactic { attacked: 0, sweeps_border: true, ..plain }, ..SMALL },
            |facts| facts.corners_shot == 4),
        recipe("ships-beside-every-border", Plan { ships: 5..=6, lengths: 2..=3, tactic: Tactic { finished: 60, ..plain }, ..packed.clone() },
            |facts| facts.has_ship_at_each_edge && facts.sunk > 0),
        recipe("ship-from-side-to-side", Plan { lengths: 8..=8, tactic: Tactic { finished: 70, ..plain }, ..SMALL },
            |facts| facts.longest > 1 && facts.longest == facts.columns - 2 && facts.sunk > 0),
        recipe("densest-fleet", Plan { lengths: 1..=1, ..packed.clone() }, Facts::is_densest),
        recipe("shots-after-the-last-ship", Plan { shots: 25..=40, tactic: Tactic { wrecks: 50, misses: 20, ..plain }, ..SMALL },
            |facts| facts.ships > 0 && facts.sunk == facts.ships && facts.misses > 2),
        recipe("several-ships-under-attack", Plan { ships: 5..=7, tactic: Tactic { finished: 60, interleaves: true, ..plain }, ..SMALL },
            |facts| facts.sunk > 0 && facts.sunk < facts.ships),
        recipe("rehits-without-sinking", Plan { tactic: Tactic { finished: 0, rehits: 65, ..plain }, ..SMALL },
            |facts| facts.rehits > 3 && facts.sunk == 0),
        with_near_shots("tall-grid-shots-at-the-top", |small, _| (26, small.columns())),
        recipe("more-shots-than-cells", Plan { shots: 10_100..=10_500, ..MIXED }, |facts| facts.shots > 10_000),
        recipe("three-columns", Plan { rows: 12..=26, columns: 3..=3, ..MIXED }, |facts| facts.columns == 3 && facts.rows > 3),
        recipe("three-rows", Plan { rows: 3..=3, columns: 40..=70, ..MIXED }, |facts| facts.rows == 3 && facts.ships > 1),
        recipe("square-grid", Plan { rows: 10..=10, columns: 10..=10, ..MIXED }, |facts| facts.rows == facts.columns),
        recipe("three-digit-columns", Plan { columns: 320..=400, ships: 15..=25, ..MIXED }, |facts| facts.furthest_column > 99),
        recipe("very-long-ships", Plan { rows: 5..=5, columns: 600..=700, ships: 2..=2, lengths: 300..=500, shots: 1..=1500, tactic: Tactic { rehits: 30, wrecks: 60, ..plain }, ..SMALL },
            |facts| facts.longest > 256 && facts.sunk > 0),
        recipe("five-digit-columns", Plan { rows: 3..=3, columns: 66_000..=67_000, ships: 8..=12, shots: 1..=60, ..packed.clone() },
            |facts| facts.furthest_column > 65_535),
        recipe("everything-at-once", Plan { rows: 26..=26, columns: 1200..=1300, ships: 1100..=1200, lengths: 1..=12, shots: 1300..=1500, ..MIXED },
            |facts| facts.sunk > 0 && facts.rehits > 0 && facts.wreck_shots > 0),
    ]
}
