//! Random choices that are the same on every machine.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Only 64-bit integers are ever sampled: `usize` and floating-point functions differ between machines.
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// Each `stream` of a seed is independent of the others, so cases can be made in any order.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A seed that is short enough to type, for a teacher who gave none.
    pub fn fresh_seed() -> anyhow::Result<u64> {
        Ok(ChaCha8Rng::try_from_rng(&mut rand::rngs::SysRng)?.random_range(0..1_000_000_000_000))
    }

    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0
            .random_range(*range.start() as u64..=*range.end() as u64) as usize
    }

    pub fn signed(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.between(0..=bound - 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0..=last));
        }
    }

    /// A number about `size` percent of the way through the range, counted in digits and not in value.
    pub fn scaled(&mut self, range: RangeInclusive<usize>, size: u32) -> usize {
        let width = (range.end() - range.start()) as u64;
        let bits = (u64::BITS - width.leading_zeros()) * size.min(100);
        let reach = width.min((1 << bits.div_ceil(100).min(62)) - 1) as usize;
        range.start() + self.between(reach / 3..=reach)
    }
}
