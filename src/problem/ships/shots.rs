//! Shots that play the game. Uniform ones would almost never sink a ship.

use std::ops::RangeInclusive;

use super::model::Fleet;
use crate::problem::kit::dice::Dice;
use crate::problem::kit::fleet::{Cell, Ship};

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

    pub fn random(dice: &mut Dice) -> Self {
        Self {
            attacked: dice.pick(&[60, 90, 100]),
            finished: dice.pick(&[40, 70, 100]),
            rehits: dice.pick(&[0, 15, 40]),
            wrecks: dice.pick(&[0, 30, 70]),
            misses: dice.pick(&[5, 20, 40]),
            interleaves: dice.percent(60),
            ..Self::PLAIN
        }
    }

    pub fn fire_at(&self, fleet: &Fleet, count: RangeInclusive<usize>, dice: &mut Dice) -> Vec<Cell> {
        let mut ships = fleet.ships();
        dice.shuffle(&mut ships);
        let mut planned = 0;
        let mut attacks: Vec<Vec<Cell>> = Vec::new();
        for &ship in &ships {
            // Attacks that the count would cut short sink nothing, so there are no more than fit.
            if planned + planned * self.misses / 100 < *count.end() && dice.percent(self.attacked) {
                let attack = self.attack(ship, dice);
                planned += attack.len();
                attacks.push(attack);
            }
        }
        let mut turns: Vec<usize> =
            attacks.iter().enumerate().flat_map(|(at, shots)| vec![at; shots.len()]).collect();
        if self.interleaves {
            turns.chunks_mut(60).for_each(|stretch| dice.shuffle(stretch));
        }
        let mut attacks: Vec<_> = attacks.into_iter().map(Vec::into_iter).collect();
        let mut shots = if self.sweeps_border { border(fleet) } else { Vec::new() };
        for turn in turns {
            if dice.percent(self.misses) {
                shots.push(miss(fleet, &ships, dice));
            }
            shots.extend(attacks[turn].next());
        }
        while shots.len() < *count.start() || (shots.len() < *count.end() && dice.percent(self.misses)) {
            let repeats = self.rehits > 0 && !shots.is_empty() && dice.percent(50);
            shots.push(if repeats { dice.pick(&shots) } else { miss(fleet, &ships, dice) });
        }
        shots.truncate(*count.end());
        shots
    }

    fn attack(&self, ship: Ship, dice: &mut Dice) -> Vec<Cell> {
        use Order::*;
        let mut steps: Vec<usize> = (0..ship.length).collect();
        let order = if self.order == Any {
            dice.pick(&[LeftToRight, RightToLeft, OutsideIn, InsideOut, Shuffled, Shuffled])
        } else {
            self.order
        };
        match order {
            OutsideIn | InsideOut => steps.sort_by_key(|&step| step.min(ship.length - 1 - step)),
            Shuffled => dice.shuffle(&mut steps),
            _ => {}
        }
        if matches!(order, RightToLeft | InsideOut) {
            steps.reverse();
        }
        let sinks = dice.percent(self.finished);
        if !sinks {
            // Stopping one cell short tests the most.
            let spared = if dice.percent(60) { 1 } else { dice.between(1..=ship.length.max(2) - 1) };
            steps.truncate(ship.length - spared);
        }
        let mut shots = Vec::new();
        for (done, &step) in steps.iter().enumerate() {
            shots.push(ship.cell(step));
            while done + 1 < ship.length && dice.percent(self.rehits) {
                shots.push(ship.cell(dice.pick(&steps[..=done])));
            }
        }
        while sinks && dice.percent(self.wrecks) {
            shots.push(ship.cell(dice.pick(&[0, ship.length - 1, steps[ship.length - 1], steps[0]])));
        }
        shots
    }
}

/// A shot at water, often right beside a ship, where an index that is off by one would hit.
fn miss(fleet: &Fleet, ships: &[Ship], dice: &mut Dice) -> Cell {
    let grid = fleet.grid();
    loop {
        let cell = if !ships.is_empty() && dice.percent(50) {
            let ship = dice.pick(ships);
            let beside: Vec<Cell> = grid.beside(ship.cell(dice.pick(&[0, ship.length - 1]))).collect();
            dice.pick(&beside)
        } else {
            grid.cell_at(dice.below(grid.cells.len()))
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
