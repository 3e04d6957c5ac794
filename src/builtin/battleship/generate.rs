//! Games between two players of chosen skill.

use super::engine::Table;
use super::model::{Game, LENGTHS, MOST_SHOTS, SIDE};
use crate::builtin::common::fleet::{Cell, Ship, free_fleet};
use crate::builtin::common::rules::Recipe;
use crate::problem::Rng;

/// The numbers but for `shots` are percentages.
#[derive(Clone, Copy)]
struct Plan {
    shots: usize,
    /// How often each player's fresh shot hits.
    aim: [usize; 2],
    repeats: usize,
    /// How often a player fires at the cell that the other has just named.
    echoes: usize,
    has_touching_ships: bool,
}

const PLAIN: Plan = Plan {
    shots: MOST_SHOTS,
    aim: [60, 60],
    repeats: 0,
    echoes: 0,
    has_touching_ships: false,
};

pub fn recipes() -> Vec<Recipe<Game>> {
    let plans = [
        (
            "only-misses",
            Plan {
                shots: 8,
                aim: [0, 0],
                ..PLAIN
            },
        ),
        (
            "first-hits",
            Plan {
                shots: 2,
                aim: [100, 100],
                ..PLAIN
            },
        ),
        (
            "player-1-wins",
            Plan {
                aim: [80, 30],
                ..PLAIN
            },
        ),
        (
            "player-2-wins",
            Plan {
                aim: [30, 80],
                ..PLAIN
            },
        ),
        (
            "touching-ships",
            Plan {
                has_touching_ships: true,
                ..PLAIN
            },
        ),
        (
            "repeated-shots",
            Plan {
                shots: 40,
                repeats: 40,
                ..PLAIN
            },
        ),
        (
            "same-cells-for-both",
            Plan {
                shots: 20,
                echoes: 60,
                ..PLAIN
            },
        ),
        (
            "quickest-win",
            Plan {
                aim: [100, 100],
                ..PLAIN
            },
        ),
        (
            "one-hit-short-of-a-win",
            Plan {
                shots: 32,
                aim: [100, 100],
                ..PLAIN
            },
        ),
        ("single-shot", Plan { shots: 1, ..PLAIN }),
        (
            "every-cell",
            Plan {
                aim: [0, 0],
                ..PLAIN
            },
        ),
        (
            "longest-game",
            Plan {
                aim: [5, 5],
                repeats: 92,
                ..PLAIN
            },
        ),
    ];
    plans
        .into_iter()
        .map(|(name, plan)| Recipe::new(name, move |rng| plan.play(rng)))
        .collect()
}

pub fn random(size: u32, rng: &mut Rng) -> Game {
    let plan = Plan {
        shots: rng.scaled(2..=250, size),
        aim: [rng.between(30..=90), rng.between(30..=90)],
        repeats: rng.pick(&[0, 0, 10, 25]),
        echoes: rng.pick(&[0, 10]),
        has_touching_ships: rng.percent(40),
    };
    plan.play(rng)
}

/// How many pairs of cells of different ships share a side.
pub fn contacts(fleet: &[Ship]) -> usize {
    let pairs = fleet
        .iter()
        .enumerate()
        .flat_map(|(at, a)| fleet[..at].iter().map(move |b| (a, b)));
    let cell_pairs = pairs.flat_map(|(a, b)| {
        a.cells()
            .flat_map(|one| b.cells().map(move |other| (one, other)))
    });
    cell_pairs
        .filter(|(a, b)| a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1)
        .count()
}

impl Plan {
    fn fleet(self, rng: &mut Rng) -> Vec<Ship> {
        loop {
            let fleet = free_fleet(SIDE, SIDE, &LENGTHS, rng);
            if if self.has_touching_ships {
                contacts(&fleet) >= 4
            } else {
                contacts(&fleet) == 0
            } {
                return fleet;
            }
        }
    }

    fn play(self, rng: &mut Rng) -> Game {
        let mut game = Game {
            fleets: [self.fleet(rng), self.fleet(rng)],
            shots: Vec::new(),
        };
        let mut table = Table::new(&game, &[]);
        while game.shots.len() < self.shots && table.winner().is_none() {
            let waters = &table.waters[1 - table.turn];
            let those = |keep: &dyn Fn(Cell) -> bool| {
                waters
                    .shot_at
                    .all_cells()
                    .filter(|&cell| keep(cell))
                    .collect::<Vec<_>>()
            };
            let (tried, water) = (
                those(&|cell| waters.shot_at[cell]),
                those(&|cell| !waters.shot_at[cell] && waters.ship_at(cell).is_none()),
            );
            let intact = those(&|cell| !waters.shot_at[cell] && waters.ship_at(cell).is_some());
            let is_damaged =
                |ship: usize| waters.ships[ship].cells().any(|cell| waters.shot_at[cell]);
            let in_damaged = those(&|cell| {
                !waters.shot_at[cell] && waters.ship_at(cell).is_some_and(is_damaged)
            });
            let shot = match game.shots.last() {
                Some(&last) if rng.percent(self.echoes) => last,
                _ if !tried.is_empty() && rng.percent(self.repeats) => rng.pick(&tried),
                _ if !water.is_empty() && !rng.percent(self.aim[table.turn]) => rng.pick(&water),
                _ if !in_damaged.is_empty() && rng.percent(80) => rng.pick(&in_damaged),
                _ => rng.pick(&intact),
            };
            table.fire(shot);
            game.shots.push(shot);
        }
        game
    }
}
