//! Uses a problem's generator outside a case set: to make a single input, and to check that the
//! generator obeys its seed.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::cases::spec::{FIRST_ATTEMPT, Purpose, SetSpec};
use crate::problem::{CaseKind, Generator, Invocation, Problem, Rng, SizeBounds};

/// A generator is asked for a size from 1, which is tiny, to this, which is large.
pub const MAX_SIZE: u32 = 100;
pub const MEDIUM_SIZE: u32 = 50;

const MAX_ATTEMPTS: usize = 100;
/// A seed has many independent streams of random numbers. Checking a generator needs only one.
const FIRST_STREAM: u64 = 0;
/// In `generate_single_input`, a random input's size is at most this plus the input's index.
const FIRST_SIZE_LIMIT: usize = 10;
/// In `generate_single_input`, every fourth input is a named case, such as `all-negative`.
const NAMED_CASE_INTERVAL: usize = 4;

pub fn require_generator(problem: &Problem) -> Result<&dyn Generator> {
    problem.generator.as_deref().context(
        "this problem has no generator; describe its `input` or `arguments`, or name a \
         `generator`, in its fleetgrade.toml",
    )
}

/// Generates one input outside any case set. `spec` gives the seed and the teacher's size flags.
///
/// A caller that wants many inputs counts `index` up from 0. The first input is of medium size.
/// Later inputs start small and grow, and the generator's named cases take turns among them.
pub fn generate_single_input(
    generator: &dyn Generator,
    spec: &SetSpec,
    index: usize,
) -> Result<Invocation> {
    let named_case_count = generator.named_cases().len();
    let is_turn_of_named_case =
        named_case_count > 0 && (index + 1).is_multiple_of(NAMED_CASE_INTERVAL);

    for attempt in FIRST_ATTEMPT..MAX_ATTEMPTS {
        let mut rng = spec.rng(Purpose::InputOutsideSet, index, attempt);
        let kind = if index == 0 {
            CaseKind::Random { size: MEDIUM_SIZE }
        } else if is_turn_of_named_case && attempt == FIRST_ATTEMPT {
            // If the named case gives no input, the later attempts ask for a random case.
            let earlier_turns = index / NAMED_CASE_INTERVAL;
            CaseKind::Named(earlier_turns % named_case_count)
        } else {
            let size_limit = (FIRST_SIZE_LIMIT + index).min(MAX_SIZE as usize);
            let size = rng.between(1..=size_limit) as u32;
            CaseKind::Random { size }
        };

        if let Some(input) = generator.generate(kind, &spec.sizes, &mut rng)? {
            return Ok(input);
        }
    }
    bail!("no input could be found within these sizes; widen a size flag")
}

/// Returns a warning if a teacher's generator gives different inputs for one seed, or the same
/// input for different seeds.
pub fn generator_warning(generator: &dyn Generator) -> Result<Option<&'static str>> {
    if generator.is_known_to_be_seeded() {
        return Ok(None);
    }
    let input_for_seed = |seed| {
        let kind = CaseKind::Random { size: MEDIUM_SIZE };
        generator.generate(
            kind,
            &SizeBounds::default(),
            &mut Rng::new(seed, FIRST_STREAM),
        )
    };

    let first_input = input_for_seed(1)?;
    let time_of_first = Instant::now();
    let ignores_seed = input_for_seed(2)? == first_input && input_for_seed(3)? == first_input;

    // A generator that wrongly seeds itself from the clock gives the same input for up to a second.
    // To catch it, seed 1 is tried again only when a full second has passed.
    std::thread::sleep(Duration::from_secs(1).saturating_sub(time_of_first.elapsed()));
    let is_repeatable = input_for_seed(1)? == first_input;

    if !is_repeatable {
        return Ok(Some(
            "the generator gives different inputs for one seed, so this set cannot be made again; \
             it should take all its randomness from its first argument, and none from the clock",
        ));
    }
    if ignores_seed {
        return Ok(Some(
            "the generator ignores its seed: different seeds give the same input; it should use \
             its first argument",
        ));
    }
    Ok(None)
}
