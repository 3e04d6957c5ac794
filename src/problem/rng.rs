//! Random choices that are the same on every machine.
//!
//! A seed must give the same test cases in every release. So an edit to this file must never change
//! which numbers a method draws.

use std::ops::RangeInclusive;

use rand::rngs::{ChaCha8Rng, SysRng};
use rand::{RngExt, SeedableRng};

/// Fresh seeds have at most twelve digits, so that they are easy to type.
const FRESH_SEED_BOUND: u64 = 1_000_000_000_000;

/// A seeded source of random choices.
///
/// It samples only 64-bit integers, because `usize` and floating-point functions differ between
/// machines.
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// Starts a sequence of random numbers. One seed gives many independent sequences, and `stream`
    /// picks one of them. Each case has its own stream, so cases can be made in any order.
    pub fn new(seed: u64, stream: u64) -> Self {
        // The generator's key is the seed, then the stream, and then zeros.
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Chooses an unpredictable seed, for a teacher who gave none.
    pub fn fresh_seed() -> anyhow::Result<u64> {
        let mut source = ChaCha8Rng::try_from_rng(&mut SysRng)?;
        Ok(source.random_range(0..FRESH_SEED_BOUND))
    }

    /// Draws an unsigned number from the range.
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        let min = *range.start() as u64;
        let max = *range.end() as u64;
        self.0.random_range(min..=max) as usize
    }

    /// Draws a signed number from the range.
    pub fn signed_between(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    /// Draws a number from `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.between(0..=bound - 1)
    }

    /// Returns true `chance` times out of 100.
    pub fn percent_chance(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last_index in (1..values.len()).rev() {
            let other_index = self.between(0..=last_index);
            values.swap(last_index, other_index);
        }
    }

    /// Draws a number about `size` percent of the way through the range, on a logarithmic scale.
    ///
    /// For example, size 50 in `0..=1_000_000` gives a number from 341 to 1023.
    pub fn scaled_to_size(&mut self, range: RangeInclusive<usize>, size: u32) -> usize {
        // This limit keeps the shift below from overflowing.
        const MAX_BITS: u32 = 62;

        // A number's length in bits serves as its logarithm. In the example, the range's width of
        // 1,000,000 has 20 bits, and 50 percent of that is 10 bits.
        let width = (range.end() - range.start()) as u64;
        let width_bits = u64::BITS - width.leading_zeros();
        let percent = size.min(100);
        let scaled_bits = (width_bits * percent).div_ceil(100).min(MAX_BITS);

        // In the example, 10 bits hold the numbers up to 1023. The lowest third of those numbers is
        // skipped, which leaves 341 to 1023.
        let scaled_width: u64 = (1 << scaled_bits) - 1;
        let max_offset = scaled_width.min(width) as usize;
        let min_offset = max_offset / 3;
        range.start() + self.between(min_offset..=max_offset)
    }
}
