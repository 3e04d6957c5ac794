//! Which set to generate.

use crate::problem::{Rng, Sizes};

pub const DEFAULT_COUNT: usize = 50;

pub struct SetSpec {
    pub seed: u64,
    pub count: usize,
    pub sizes: Sizes,
    pub catches_mutants: bool,
}

impl Default for SetSpec {
    /// The set that is used when no folder of cases is named.
    fn default() -> Self {
        Self {
            seed: 1,
            count: DEFAULT_COUNT,
            sizes: Sizes::default(),
            catches_mutants: false,
        }
    }
}

impl SetSpec {
    /// The random numbers for one attempt at one case. They depend on nothing else, so neither does the case.
    pub(super) fn rng(&self, purpose: u64, position: usize, attempt: usize) -> Rng {
        Rng::new(
            self.seed,
            purpose << 56 | (position as u64) << 24 | attempt as u64,
        )
    }

    /// Huge cases are too slow to throw away and try again.
    pub(super) fn is_huge(&self) -> bool {
        self.sizes.0.values().any(|span| span.least > 2000)
    }
}
