//! Makes a game from a plan and the teacher's size flags. Fleets are valid by construction.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use super::model::{Fleet, Game};
use super::shots::Tactic;
use crate::builtin::common::fleet::{Placing, Ship, scatter};
use crate::problem::Rng;
use crate::problem::{Parameter, Sizes};
use crate::text;

// The rules bound only the rows. The other bounds keep a case within the size of a file that we read.
const ROWS: Parameter = Parameter {
    name: "rows",
    help: "Rows of the grid",
    allowed: 3..=26,
};
const COLUMNS: Parameter = Parameter {
    name: "cols",
    help: "Columns of the grid",
    allowed: 3..=10_000_000,
};
const SHIPS: Parameter = Parameter {
    name: "ships",
    help: "Ships in the fleet",
    allowed: 0..=20_000_000,
};
const LENGTH: Parameter = Parameter {
    name: "ship-len",
    help: "Cells of each ship",
    allowed: 1..=9_999_998,
};
const SHOTS: Parameter = Parameter {
    name: "shots",
    help: "Shots fired",
    allowed: 1..=20_000_000,
};
pub const PARAMETERS: &[Parameter] = &[ROWS, COLUMNS, SHIPS, LENGTH, SHOTS];

/// What a case would like to be. The teacher's flags overrule it.
#[derive(Clone)]
pub struct Plan {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
    /// The grid's capacity caps this.
    pub ships: RangeInclusive<usize>,
    pub lengths: RangeInclusive<usize>,
    pub shots: RangeInclusive<usize>,
    /// Whether ships lie in tight rows from border to border, or anywhere.
    pub is_packed: bool,
    pub tactic: Tactic,
}

/// The most ships of one length that fit: each takes its cells and the water to its right and below.
pub fn capacity(rows: usize, columns: usize, length: usize) -> usize {
    (rows - 1) / 2 * ((columns - 1) / (length + 1))
}

/// A length with no count asks for ships too.
fn fewest_ships(sizes: &Sizes) -> usize {
    if sizes.is_given(&SHIPS) {
        *sizes.of(&SHIPS).start()
    } else {
        usize::from(sizes.is_given(&LENGTH))
    }
}

pub fn check_sizes(sizes: &Sizes) -> Result<()> {
    let (rows, columns) = (*sizes.of(&ROWS).end(), *sizes.of(&COLUMNS).end());
    let (ships, length) = (fewest_ships(sizes), *sizes.of(&LENGTH).start());
    let room = capacity(rows, columns, length);
    if ships > room {
        let needed = ships.div_ceil((rows - 1) / 2) * (length + 1) + 1;
        bail!(
            "{} of length {length} cannot fit on {rows} x {columns}, which holds at most {room}; ask for fewer or \
             shorter ships, or for --cols {needed}",
            text::count(ships, "ship")
        );
    }
    Ok(())
}

pub fn obeys(game: &Game, sizes: &Sizes) -> bool {
    let ships = game.fleet().ships();
    [
        (ROWS, game.rows()),
        (COLUMNS, game.columns()),
        (SHIPS, ships.len()),
        (SHOTS, game.shot_count()),
    ]
    .iter()
    .all(|(parameter, value)| sizes.of(parameter).contains(value))
        && ships
            .iter()
            .all(|ship| sizes.of(&LENGTH).contains(&ship.length))
}

impl Plan {
    pub fn random(size: u32, sizes: &Sizes, rng: &mut Rng) -> Self {
        let mut scaled = |parameter: &Parameter, usual| {
            rng.scaled(
                if sizes.is_given(parameter) {
                    sizes.of(parameter)
                } else {
                    usual
                },
                size,
            )
        };
        let (rows, columns) = (scaled(&ROWS, 3..=26), scaled(&COLUMNS, 4..=200));
        let (ships, shots) = (scaled(&SHIPS, 1..=120), scaled(&SHOTS, 4..=800));
        let longest = rng.pick(&[2, 4, 4, 6, 6, 12, 40]);
        Self {
            rows: rows..=rows,
            columns: columns..=columns,
            ships: if sizes.is_given(&SHIPS) {
                ships..=ships
            } else {
                ships..=ships.max(columns / 2)
            },
            lengths: if sizes.is_given(&LENGTH) {
                sizes.of(&LENGTH)
            } else {
                1..=longest
            },
            shots: if sizes.is_given(&SHOTS) {
                shots..=shots
            } else {
                1..=shots
            },
            is_packed: rng.percent(25),
            tactic: Tactic::random(rng),
        }
    }

    pub fn make(&self, sizes: &Sizes, rng: &mut Rng) -> Option<Game> {
        let mut rows = rng.between(sizes.within(&ROWS, self.rows.clone()));
        let mut columns = rng.between(sizes.within(&COLUMNS, self.columns.clone()));
        let (fewest, shortest_allowed) = (fewest_ships(sizes), *sizes.of(&LENGTH).start());
        while capacity(rows, columns, shortest_allowed) < fewest {
            let grown = (
                (rows + 2).min(*sizes.of(&ROWS).end()),
                (columns * 3 / 2).min(*sizes.of(&COLUMNS).end()),
            );
            (rows, columns) = Some(grown).filter(|&grown| grown != (rows, columns))?;
        }
        let lengths = sizes.within(&LENGTH, self.lengths.clone());
        let shortest = (*lengths.start()).min(columns - 2).max(shortest_allowed);
        let shortest = if capacity(rows, columns, shortest) < fewest {
            shortest_allowed
        } else {
            shortest
        };
        let longest = (*lengths.end()).min(columns - 2).max(shortest);
        // A fleet that fills the grid leaves every ship at its shortest.
        let typical = if self.is_packed || sizes.is_given(&SHIPS) {
            shortest
        } else {
            shortest.midpoint(longest)
        };
        let wanted = rng.between(sizes.within(&SHIPS, self.ships.clone()));
        let count = wanted.min(capacity(rows, columns, typical)).max(fewest);
        let lengths: Vec<usize> = (0..count)
            .map(|_| rng.between(shortest..=longest))
            .collect();

        let scattered = (!self.is_packed)
            .then(|| scatter(rows, columns, &lengths, Placing::Apart, rng))
            .flatten();
        let ships =
            scattered.unwrap_or_else(|| self.in_lanes(rows, columns, &lengths, shortest, rng));
        let fleet = Fleet::of_ships(rows, columns, &ships)?;
        let shots = self
            .tactic
            .fire_at(&fleet, sizes.within(&SHOTS, self.shots.clone()), rng);
        Game::new(b'S', fleet, shots)
    }

    /// Deals the ships to every other row, shortening those that do not fit. This reaches the grid's capacity.
    fn in_lanes(
        &self,
        rows: usize,
        columns: usize,
        lengths: &[usize],
        shortest: usize,
        rng: &mut Rng,
    ) -> Vec<Ship> {
        let lanes = (rows - 1) / 2;
        // With an even number of rows, one gap between lanes is two rows deep.
        let deep_gap = if rows.is_multiple_of(2) {
            rng.between(lanes.min(2) - 1..=lanes.max(2) - 1)
        } else {
            lanes
        };
        let mut ships = Vec::new();
        for lane in 0..lanes {
            let mut own: Vec<usize> = lengths.iter().copied().skip(lane).step_by(lanes).collect();
            let mut spare = columns - 1 - own.len() * (shortest + 1);
            for length in &mut own {
                *length = (*length).min(shortest + spare);
                spare -= *length - shortest;
            }
            rng.shuffle(&mut own);
            let mut shifts: Vec<usize> = own
                .iter()
                .map(|_| {
                    if self.is_packed {
                        rng.pick(&[0, spare])
                    } else {
                        rng.between(0..=spare)
                    }
                })
                .collect();
            shifts.sort_unstable();
            let mut column = 1;
            for (length, shift) in own.into_iter().zip(shifts) {
                ships.push(Ship::horizontal(
                    1 + 2 * lane + usize::from(lane >= deep_gap),
                    column + shift,
                    length,
                ));
                column += length + 1;
            }
        }
        ships
    }
}
