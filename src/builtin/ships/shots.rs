//! Generates the shots of a game of ships.
//!
//! Uniformly random shots would almost never sink a ship. So the generator plans an attack on each
//! chosen ship, which is a list of shots at that ship, and then mixes the attacks with misses.

use std::collections::VecDeque;
use std::iter::repeat_n;
use std::ops::RangeInclusive;

use super::model::Fleet;
use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::Cell;
use crate::problem::Rng;

/// To mix the attacks, the shots are shuffled in groups of this many. Shuffling in groups keeps
/// only a few ships under attack at a time.
const MIXING_GROUP_SIZE: usize = 60;

/// A style of shooting.
#[derive(Clone, Copy)]
pub struct Tactic {
    /// The chance that a ship is attacked.
    pub attack_percent: usize,
    /// The chance that an attack sinks its ship.
    pub sink_percent: usize,
    /// The chance that a hit is followed by a rehit, which is a shot at a cell already hit.
    pub rehit_percent: usize,
    /// The chance of another shot at a wreck, which is a ship that has sunk.
    pub wreck_shot_percent: usize,
    /// The chance that a miss comes before a shot.
    pub miss_percent: usize,
    pub order: HitOrder,
    /// Whether several ships are under attack at once.
    pub mixes_attacks: bool,
    /// Whether the game opens with shots at the corners and along the border.
    pub starts_with_border_shots: bool,
}

/// The order in which a ship's cells are hit.
#[derive(Clone, Copy, PartialEq)]
pub enum HitOrder {
    LeftToRight,
    RightToLeft,
    OutsideIn,
    InsideOut,
    Shuffled,
    /// One of the other orders is chosen for each ship.
    Any,
}

impl Tactic {
    /// This tactic sinks every ship and does nothing else.
    pub const PLAIN: Self = Self {
        attack_percent: 100,
        sink_percent: 100,
        rehit_percent: 0,
        wreck_shot_percent: 0,
        miss_percent: 0,
        order: HitOrder::Any,
        mixes_attacks: false,
        starts_with_border_shots: false,
    };
    /// This tactic fires some shots of every kind.
    pub const VARIED: Self = Self {
        attack_percent: 90,
        sink_percent: 65,
        rehit_percent: 25,
        wreck_shot_percent: 50,
        miss_percent: 20,
        mixes_attacks: true,
        ..Self::PLAIN
    };

    pub fn random(rng: &mut Rng) -> Self {
        Self {
            attack_percent: rng.pick(&[60, 90, 100]),
            sink_percent: rng.pick(&[40, 70, 100]),
            rehit_percent: rng.pick(&[0, 15, 40]),
            wreck_shot_percent: rng.pick(&[0, 30, 70]),
            miss_percent: rng.pick(&[5, 20, 40]),
            mixes_attacks: rng.percent_chance(60),
            ..Self::PLAIN
        }
    }

    /// Generates the shots of a whole game. Their number is within `shot_count`.
    pub fn make_shots(
        &self,
        fleet: &Fleet,
        shot_count: RangeInclusive<usize>,
        rng: &mut Rng,
    ) -> Vec<Cell> {
        let (min_shots, max_shots) = shot_count.into_inner();
        let mut ships = fleet.ships();
        rng.shuffle(&mut ships);
        let mut attacks = self.plan_attacks(&ships, max_shots, rng);

        let mut shots = Vec::new();
        if self.starts_with_border_shots {
            shots = border_shots(fleet);
        }
        for attack_index in self.firing_order(&attacks, rng) {
            if rng.percent_chance(self.miss_percent) {
                shots.push(random_miss(fleet, &ships, rng));
            }
            if let Some(shot) = attacks[attack_index].pop_front() {
                shots.push(shot);
            }
        }

        // The game is padded with misses and repeated shots until it has `min_shots`. Beyond that,
        // each further shot has the same chance as a miss, so a tactic without misses adds none.
        while shots.len() < max_shots {
            let adds_shot = shots.len() < min_shots || rng.percent_chance(self.miss_percent);
            if !adds_shot {
                break;
            }
            let can_repeat = self.rehit_percent > 0 && !shots.is_empty();
            let shot = if can_repeat && rng.percent_chance(50) {
                rng.pick(&shots)
            } else {
                random_miss(fleet, &ships, rng)
            };
            shots.push(shot);
        }
        shots.truncate(max_shots);
        shots
    }

    /// Chooses the ships to attack, and plans the shots at each of them.
    fn plan_attacks(&self, ships: &[Ship], max_shots: usize, rng: &mut Rng) -> Vec<VecDeque<Cell>> {
        let mut attacks = Vec::new();
        let mut planned_shots = 0;
        for &ship in ships {
            // Shots beyond `max_shots` are dropped, and an attack that loses its last shots sinks
            // nothing. So plan no more attacks than there is room for.
            let expected_misses = planned_shots * self.miss_percent / 100;
            if planned_shots + expected_misses >= max_shots {
                break;
            }
            if rng.percent_chance(self.attack_percent) {
                let attack = self.plan_attack(ship, rng);
                planned_shots += attack.len();
                attacks.push(VecDeque::from(attack));
            }
        }
        attacks
    }

    /// Decides which attack fires each shot. For example, `[0, 1, 0]` means the first shot of
    /// attack 0, then the first shot of attack 1, and then the second shot of attack 0.
    fn firing_order(&self, attacks: &[VecDeque<Cell>], rng: &mut Rng) -> Vec<usize> {
        let mut attack_indices = Vec::new();
        for (attack_index, attack) in attacks.iter().enumerate() {
            attack_indices.extend(repeat_n(attack_index, attack.len()));
        }
        if self.mixes_attacks {
            for group in attack_indices.chunks_mut(MIXING_GROUP_SIZE) {
                rng.shuffle(group);
            }
        }
        attack_indices
    }

    /// Plans all the shots at one ship.
    fn plan_attack(&self, ship: Ship, rng: &mut Rng) -> Vec<Cell> {
        let mut targets = self.order.arrange_cells(ship, rng);
        let sinks_ship = rng.percent_chance(self.sink_percent);
        if !sinks_ship {
            targets.truncate(ship.length - spared_cell_count(ship, rng));
        }

        let mut shots = Vec::new();
        for (index, &target) in targets.iter().enumerate() {
            shots.push(target);
            let cells_hit = &targets[..=index];
            let is_afloat = cells_hit.len() < ship.length;
            while is_afloat && rng.percent_chance(self.rehit_percent) {
                shots.push(rng.pick(cells_hit));
            }
        }

        if sinks_ship {
            // A program must turn a sunk ship's cells into water. Shots at the wreck go to the
            // cells that a program is most likely to forget.
            let first_hit = targets[0];
            let sinking_hit = targets[ship.length - 1];
            let wreck_targets = [ship.start, ship.last_cell(), sinking_hit, first_hit];
            while rng.percent_chance(self.wreck_shot_percent) {
                shots.push(rng.pick(&wreck_targets));
            }
        }
        shots
    }
}

impl HitOrder {
    /// Lists a ship's cells in this order.
    fn arrange_cells(self, ship: Ship, rng: &mut Rng) -> Vec<Cell> {
        let mut offsets: Vec<usize> = (0..ship.length).collect();
        let distance_to_nearer_end = |&offset: &usize| offset.min(ship.length - 1 - offset);
        match self {
            Self::LeftToRight => {}
            Self::RightToLeft => offsets.reverse(),
            Self::OutsideIn => offsets.sort_by_key(distance_to_nearer_end),
            Self::InsideOut => {
                offsets.sort_by_key(distance_to_nearer_end);
                offsets.reverse();
            }
            Self::Shuffled => rng.shuffle(&mut offsets),
            Self::Any => return Self::random(rng).arrange_cells(ship, rng),
        }
        offsets
            .into_iter()
            .map(|offset| ship.cell(offset))
            .collect()
    }

    /// Chooses an order. A shuffle is twice as likely as each of the others.
    fn random(rng: &mut Rng) -> Self {
        rng.pick(&[
            Self::LeftToRight,
            Self::RightToLeft,
            Self::OutsideIn,
            Self::InsideOut,
            Self::Shuffled,
            Self::Shuffled,
        ])
    }
}

/// Chooses how many cells stay intact in a ship that is attacked but not sunk.
fn spared_cell_count(ship: Ship, rng: &mut Rng) -> usize {
    // Stopping one cell short of sinking catches the most mistakes.
    if rng.percent_chance(60) {
        return 1;
    }
    // At least one cell is hit, unless the ship has only one cell.
    let max_spared = (ship.length - 1).max(1);
    rng.between(1..=max_spared)
}

/// Chooses a cell of water. It is often beside a ship, to catch an index that is off by one.
fn random_miss(fleet: &Fleet, ships: &[Ship], rng: &mut Rng) -> Cell {
    let grid = fleet.grid();
    // Cells are drawn until one of them is water.
    loop {
        let cell = if !ships.is_empty() && rng.percent_chance(50) {
            let ship = rng.pick(ships);
            let ship_end = rng.pick(&[ship.start, ship.last_cell()]);
            let neighbours: Vec<Cell> = grid.neighbours(ship_end).collect();
            rng.pick(&neighbours)
        } else {
            grid.cell_at(rng.below(grid.cells.len()))
        };

        let has_ship = grid[cell];
        if !has_ship {
            return cell;
        }
    }
}

/// The four corners, and then the middles of the top, right and left borders.
fn border_shots(fleet: &Fleet) -> Vec<Cell> {
    let last_row = fleet.grid().rows - 1;
    let last_column = fleet.grid().columns - 1;
    vec![
        Cell::new(0, 0),
        Cell::new(last_row, last_column),
        Cell::new(0, last_column),
        Cell::new(last_row, 0),
        Cell::new(0, last_column / 2),
        Cell::new(last_row / 2, last_column),
        Cell::new(last_row / 2, 0),
    ]
}
