//! Says which case set to generate, and gives each case its own random numbers.

use crate::problem::{Rng, SizeBounds};

/// How many cases a set has unless the teacher asks for another number.
pub const DEFAULT_COUNT: usize = 50;
/// Generating a case can take several attempts. This is the number of the first attempt.
pub(super) const FIRST_ATTEMPT: usize = 0;
/// A set counts as huge if the lower bound of a size flag is above this, as in `--rows 3000..4000`.
const MAX_ORDINARY_SIZE: usize = 2000;

/// Everything that decides which cases are generated for a problem.
pub struct SetSpec {
    pub seed: u64,
    /// How many cases to generate.
    pub count: usize,
    /// The ranges that the teacher gave with size flags, such as `--rows 3..10`.
    pub sizes: SizeBounds,
    /// Whether cases are added on which mutants fail. A mutant is a copy of the solution with one
    /// small change, which stands in for a student's bug.
    pub catches_mutants: bool,
}

/// What a stream of random numbers is used for. The number of each variant selects the stream, so
/// changing it would change the cases that a seed gives.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// A case that tests one thing on purpose, such as `all-negative`.
    NamedCase = 0,
    RandomCase = 1,
    /// A case that may be swapped into the set to catch a known mistake.
    CatchingMistakes = 2,
    /// An input that is generated on its own, and belongs to no case set.
    InputOutsideSet = 3,
    /// A small case that may be swapped into the set to make the set more varied.
    Variety = 4,
}

impl Default for SetSpec {
    /// The set that is used when the teacher names no folder of cases.
    fn default() -> Self {
        Self {
            seed: 1,
            count: DEFAULT_COUNT,
            sizes: SizeBounds::default(),
            catches_mutants: false,
        }
    }
}

impl SetSpec {
    /// The random numbers for one attempt at one case. They depend only on the seed and on these
    /// arguments, so cases can be generated in any order.
    pub(super) fn rng(&self, purpose: Purpose, case_index: usize, attempt: usize) -> Rng {
        // One seed gives many independent streams of random numbers, each chosen by a 64-bit
        // number. In that number, the purpose takes the top 8 bits, the index the next 32, and the
        // attempt the last 24.
        let stream = ((purpose as u64) << 56) | ((case_index as u64) << 24) | attempt as u64;
        Rng::new(self.seed, stream)
    }

    /// Whether the cases are so large that discarding a case and generating another would be too
    /// slow.
    pub(super) fn is_huge(&self) -> bool {
        let SizeBounds(ranges) = &self.sizes;
        ranges.values().any(|range| range.min > MAX_ORDINARY_SIZE)
    }
}
