//! The set-up of one game of BattleSalvo: the board, the fleet, and the computer opponent.
//!
//! BattleSalvo is a Battleship game that the student's program plays against a computer. A set-up
//! is the input of a case. Only the referee reads it, and the student's program never does.

use std::fmt;

use crate::builtin::common::reader::Reader;
use crate::problem::{Flaw, Rng};

/// The bounds on the board's width and on its height.
pub const MIN_SIDE: usize = 6;
pub const MAX_SIDE: usize = 15;

pub struct ShipKind {
    pub name: &'static str,
    pub length: usize,
}

pub const SHIP_KINDS: [ShipKind; 4] = [
    ShipKind {
        name: "CARRIER",
        length: 6,
    },
    ShipKind {
        name: "BATTLESHIP",
        length: 5,
    },
    ShipKind {
        name: "DESTROYER",
        length: 4,
    },
    ShipKind {
        name: "SUBMARINE",
        length: 3,
    },
];
/// The number of ships of each kind in the smallest fleet. Every fleet has a ship of each kind.
pub const SMALLEST_FLEET: [usize; 4] = [1; 4];
pub const MIN_SHIPS: usize = 4;
/// The largest board takes 15 ships, of which at least 3 are of the other kinds.
const MAX_SHIPS_OF_ONE_KIND: usize = 12;

/// The longest side that the board of a tiny case can have.
const MAX_TINY_SIDE: usize = 7;

/// Generated seeds have at most nine digits.
const SEED_BOUND: usize = 1_000_000_000;

/// How a computer player chooses its shots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Random,
    /// The player fires beside its hits, and otherwise in a chessboard pattern.
    Hunt,
    /// The player fires at the cells that are most likely to hold a ship.
    Density,
}

impl Strategy {
    const ALL: [Self; 3] = [Self::Random, Self::Hunt, Self::Density];
    /// The name of each strategy, in the order of the variants.
    pub const NAMES: &[&str] = &["random", "hunt", "density"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The size of a game's board and of its fleet.
#[derive(Clone, Copy)]
pub struct GameSize {
    pub width: usize,
    pub height: usize,
    pub ships: usize,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub width: usize,
    pub height: usize,
    /// How many ships of each kind each player has, in the order of `SHIP_KINDS`.
    pub ship_counts: [usize; 4],
    pub opponent_strategy: Strategy,
    /// The seed from which the opponent places its ships and chooses its shots.
    pub seed: u64,
}

impl Setup {
    /// Makes a set-up of a given size, with random kinds of ships and a random seed.
    pub fn with_size(size: GameSize, opponent_strategy: Strategy, rng: &mut Rng) -> Self {
        let mut ship_counts = SMALLEST_FLEET;
        let extra_ships = size.ships - MIN_SHIPS;
        for _ in 0..extra_ships {
            let kind_index = rng.below(SHIP_KINDS.len());
            ship_counts[kind_index] += 1;
        }
        Self {
            width: size.width,
            height: size.height,
            ship_counts,
            opponent_strategy,
            seed: rng.below(SEED_BOUND) as u64,
        }
    }

    /// Makes a random set-up, whose `size` goes from 1 (tiny) to 100 (large).
    pub fn random(size: u32, rng: &mut Rng) -> Self {
        // Each 10 of `size` allows sides that are one cell longer.
        let max_side = MAX_SIDE.min(MAX_TINY_SIDE + size as usize / 10);
        let width = rng.between(MIN_SIDE..=max_side);
        let height = rng.between(MIN_SIDE..=max_side);
        let ships = rng.between(MIN_SHIPS..=max_ships(width, height));
        let strategy = rng.pick(&Strategy::ALL);
        let game_size = GameSize {
            width,
            height,
            ships,
        };
        Self::with_size(game_size, strategy, rng)
    }

    /// Parses the three lines that `Display` writes, such as `8 6`, `1 2 1 1` and `hunt 42`. A
    /// `Flaw` says where and why the input is invalid.
    pub fn parse(reader: &mut Reader) -> Result<Self, Flaw> {
        let width = reader.read_integer("the width", MIN_SIDE..=MAX_SIDE)?;
        let height = reader.read_integer("the height", MIN_SIDE..=MAX_SIDE)?;

        let mut ship_counts = [0; 4];
        for (index, kind) in SHIP_KINDS.iter().enumerate() {
            let value_name = format!("the number of {} ships", kind.name);
            ship_counts[index] = reader.read_integer(value_name, 1..=MAX_SHIPS_OF_ONE_KIND)?;
        }
        let ship_total: usize = ship_counts.iter().sum();
        let ship_limit = max_ships(width, height);
        if ship_total > ship_limit {
            let message = format!("a {width} x {height} board takes at most {ship_limit} ships");
            return Err(reader.flaw_at_token(message));
        }

        let strategy_index = reader.read_word_index("the opponent", Strategy::NAMES)?;
        let seed = reader.read_integer("the seed", 0..=u64::MAX)?;
        Ok(Self {
            width,
            height,
            ship_counts,
            opponent_strategy: Strategy::ALL[strategy_index],
            seed,
        })
    }

    /// The length of every ship in a fleet, with the longest first.
    pub fn ship_lengths(&self) -> Vec<usize> {
        let mut lengths = Vec::new();
        for (kind, count) in SHIP_KINDS.iter().zip(self.ship_counts) {
            lengths.extend(std::iter::repeat_n(kind.length, count));
        }
        lengths
    }
}

/// The most ships that the rules allow on a board of this size.
fn max_ships(width: usize, height: usize) -> usize {
    width.min(height)
}

impl fmt::Display for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [carriers, battleships, destroyers, submarines] = self.ship_counts;
        writeln!(formatter, "{} {}", self.width, self.height)?;
        writeln!(
            formatter,
            "{carriers} {battleships} {destroyers} {submarines}"
        )?;
        writeln!(formatter, "{} {}", self.opponent_strategy.name(), self.seed)
    }
}
