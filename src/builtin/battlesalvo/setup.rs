//! A case: one seeded game.

use std::fmt;
use std::ops::RangeInclusive;

use crate::builtin::common::reader::Reader;
use crate::problem::{Flaw, Rng};

pub const SIDES: RangeInclusive<usize> = 6..=15;
pub const KINDS: [(&str, usize); 4] = [
    ("CARRIER", 6),
    ("BATTLESHIP", 5),
    ("DESTROYER", 4),
    ("SUBMARINE", 3),
];

pub const OPPONENTS: &[&str] = &["random", "hunt", "density"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Random,
    /// Fires in a pattern that no ship can hide from, and then beside its hits.
    Hunt,
    /// Fires where the most ways to lay out the fleet put a ship.
    Density,
}

impl Strategy {
    pub const ALL: [Self; 3] = [Self::Random, Self::Hunt, Self::Density];

    pub fn name(self) -> &'static str {
        OPPONENTS[self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub width: usize,
    pub height: usize,
    /// In the order of `KINDS`.
    pub counts: [usize; 4],
    pub strategy: Strategy,
    pub seed: u64,
}

impl Setup {
    pub fn new(
        width: usize,
        height: usize,
        ships: usize,
        strategy: Strategy,
        rng: &mut Rng,
    ) -> Self {
        let mut counts = [1; 4];
        (KINDS.len()..ships).for_each(|_| counts[rng.below(KINDS.len())] += 1);
        Self {
            width,
            height,
            counts,
            strategy,
            seed: rng.below(1_000_000_000) as u64,
        }
    }

    pub fn random(size: u32, rng: &mut Rng) -> Self {
        let longest = (*SIDES.end()).min(7 + size as usize / 10);
        let (width, height) = (rng.between(6..=longest), rng.between(6..=longest));
        Self::new(
            width,
            height,
            rng.between(4..=width.min(height)),
            rng.pick(&Strategy::ALL),
            rng,
        )
    }

    pub fn parse(reader: &mut Reader) -> Result<Self, Flaw> {
        let (width, height) = (
            reader.integer("the width", SIDES)?,
            reader.integer("the height", SIDES)?,
        );
        let mut counts = [0; 4];
        for (count, (name, _)) in counts.iter_mut().zip(KINDS) {
            *count = reader.integer(format_args!("the number of {name} ships"), 1..=12)?;
        }
        if counts.iter().sum::<usize>() > width.min(height) {
            return Err(reader.flaw(
                0,
                format!(
                    "a {width} x {height} board takes at most {} ships",
                    width.min(height)
                ),
            ));
        }
        let strategy = Strategy::ALL[reader.choice("the opponent", OPPONENTS)?];
        Ok(Self {
            width,
            height,
            counts,
            strategy,
            seed: reader.integer("the seed", 0..=u64::MAX)?,
        })
    }

    /// Every ship's length, the longest first.
    pub fn lengths(&self) -> Vec<usize> {
        KINDS
            .iter()
            .zip(self.counts)
            .flat_map(|(&(_, length), count)| vec![length; count])
            .collect()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            width,
            height,
            counts: [a, b, c, d],
            strategy,
            seed,
        } = self;
        writeln!(
            formatter,
            "{width} {height}\n{a} {b} {c} {d}\n{} {seed}",
            strategy.name()
        )
    }
}
