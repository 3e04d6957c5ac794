//! Shots that play the game. Uniform ones would almost never sink a ship.

use std::ops::RangeInclusive;

use super::model::Fleet;
use crate::builtin::common::fleet::{Cell, Ship};
use crate::problem::Rng;

/// The order in which a ship's cells are hit.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    LeftToRight,
    RightToLeft,
    OutsideIn,
    InsideOut,
    Shuffled,
    /// One of the others, chosen for each ship.
    Any,
}

/// The numbers are percentages.
#[derive(Clone, Copy)]
pub struct Tactic {
    /// Of the ships, how many are attacked.
    pub attacked: usize,
    /// Of those, how many are sunk.
    pub finished: usize,
    /// How often a hit is followed by one on a cell already hit.
    pub rehits: usize,
    /// How often a wreck is shot at again.
    pub wrecks: usize,
    /// How often a shot is preceded by a miss.
    pub misses: usize,
    pub order: Order,
    /// Whether several ships are under attack at once.
    pub interleaves: bool,
    /// Whether the corners and the middle of each border are shot at too.
    pub sweeps_border: bool,
}

impl Tactic {
    /// Sinks every ship and does nothing else.
    pub const PLAIN: Self = Self {
        attacked: 100,
        finished: 100,
        rehits: 0,
        wrecks: 0,
        misses: 0,
        order: Order::Any,
        interleaves: false,
        sweeps_border: false,
    };
    pub const EVERYTHING: Self = Self {
        attacked: 90,
        finished: 65,
        rehits: 25,
        wrecks: 50,
        misses: 20,
        interleaves: true,
        ..Self::PLAIN
    };

    pub fn random(rng: &mut Rng) -> Self {
        Self {
            attacked: rng.pick(&[60, 90, 100]),
            finished: rng.pick(&[40, 70, 100]),
            rehits: rng.pick(&[0, 15, 40]),
            wrecks: rng.pick(&[0, 30, 70]),
            misses: rng.pick(&[5, 20, 40]),
            interleaves: rng.percent(60),
            ..Self::PLAIN
        }
    }

    pub fn fire_at(&self, fleet: &Fleet, count: RangeInclusive<usize>, rng: &mut Rng) -> Vec<Cell> {
        let mut ships = fleet.ships();
        rng.shuffle(&mut ships);
        let mut planned = 0;
        let mut attacks: Vec<Vec<Cell>> = Vec::new();
        for &ship in &ships {
            // Attacks that the count would cut short sink nothing, so there are no more than fit.
            if planned + planned * self.misses / 100 < *count.end() && rng.percent(self.attacked) {
                let attack = self.attack(ship, rng);
                planned += attack.len();
                attacks.push(attack);
            }
        }
        let mut turns: Vec<usize> = attacks
            .iter()
            .enumerate()
            .flat_map(|(at, shots)| vec![at; shots.len()])
            .collect();
        if self.interleaves {
            turns
                .chunks_mut(60)
                .for_each(|stretch| rng.shuffle(stretch));
        }
        let mut attacks: Vec<_> = attacks.into_iter().map(Vec::into_iter).collect();
        let mut shots = if self.sweeps_border {
            border(fleet)
        } else {
            Vec::new()
        };
        for turn in turns {
            if rng.percent(self.misses) {
                shots.push(miss(fleet, &ships, rng));
            }
            shots.extend(attacks[turn].next());
        }
        while shots.len() < *count.start()
            || (shots.len() < *count.end() && rng.percent(self.misses))
        {
            let repeats = self.rehits > 0 && !shots.is_empty() && rng.percent(50);
            shots.push(if repeats {
                rng.pick(&shots)
            } else {
                miss(fleet, &ships, rng)
            });
        }
        shots.truncate(*count.end());
        shots
    }

    fn attack(&self, ship: Ship, rng: &mut Rng) -> Vec<Cell> {
        use Order::*;
        let mut steps: Vec<usize> = (0..ship.length).collect();
        let order = if self.order == Any {
            rng.pick(&[
                LeftToRight,
                RightToLeft,
                OutsideIn,
                InsideOut,
                Shuffled,
                Shuffled,
            ])
        } else {
            self.order
        };
        match order {
            OutsideIn | InsideOut => steps.sort_by_key(|&step| step.min(ship.length - 1 - step)),
            Shuffled => rng.shuffle(&mut steps),
            _ => {}
        }
        if matches!(order, RightToLeft | InsideOut) {
            steps.reverse();
        }
        let sinks = rng.percent(self.finished);
        if !sinks {
            // Stopping one cell short tests the most.
            let spared = if rng.percent(60) {
                1
            } else {
                rng.between(1..=ship.length.max(2) - 1)
            };
            steps.truncate(ship.length - spared);
        }
        let mut shots = Vec::new();
        for (done, &step) in steps.iter().enumerate() {
            shots.push(ship.cell(step));
            while done + 1 < ship.length && rng.percent(self.rehits) {
                shots.push(ship.cell(rng.pick(&steps[..=done])));
            }
        }
        while sinks && rng.percent(self.wrecks) {
            shots.push(ship.cell(rng.pick(&[
                0,
                ship.length - 1,
                steps[ship.length - 1],
                steps[0],
            ])));
        }
        shots
    }
}

/// A shot at water, often right beside a ship, where an index that is off by one would hit.
fn miss(fleet: &Fleet, ships: &[Ship], rng: &mut Rng) -> Cell {
    let grid = fleet.grid();
    loop {
        let cell = if !ships.is_empty() && rng.percent(50) {
            let ship = rng.pick(ships);
            let beside: Vec<Cell> = grid
                .beside(ship.cell(rng.pick(&[0, ship.length - 1])))
                .collect();
            rng.pick(&beside)
        } else {
            grid.cell_at(rng.below(grid.cells.len()))
        };
        if !grid[cell] {
            return cell;
        }
    }
}

fn border(fleet: &Fleet) -> Vec<Cell> {
    let (bottom, right) = (fleet.grid().rows - 1, fleet.grid().columns - 1);
    let places = [
        (0, 0),
        (bottom, right),
        (0, right),
        (bottom, 0),
        (0, right / 2),
        (bottom / 2, right),
        (bottom / 2, 0),
    ];
    places.map(|(row, column)| Cell { row, column }).into()
}
