//! Collects the inputs of a case set from a problem's generator, and leaves out duplicates.
//!
//! A named case is one that the generator makes on purpose, such as `all-negative`. A random case
//! is asked for only by its size, on a scale from 1 to 100.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::generator::{MAX_SIZE, MEDIUM_SIZE};
use crate::cases::spec::{FIRST_ATTEMPT, Purpose, SetSpec};
use crate::problem::{CaseKind, Generator, Invocation, Sample};
use crate::text;

/// A generator may fail to find a valid input for a named case, and is then asked again.
const ATTEMPTS_PER_NAMED_CASE: usize = 60;
/// How often one of fleetgrade's generators is asked for an input that the set does not have yet.
const ATTEMPTS_FOR_NEW_INPUT: usize = 2000;
/// A teacher's generator is asked less often, since each attempt starts a process.
const ATTEMPTS_WITH_TEACHERS_GENERATOR: usize = 4;

/// `add_small_inputs` stops after this many draws.
const MAX_SMALL_INPUTS: usize = 300;
/// `add_small_inputs` also stops once its inputs together have more bytes than this.
const MAX_SMALL_INPUT_BYTES: usize = 4 * 1024 * 1024;
/// The largest size that counts as small.
const MAX_SMALL_SIZE: u32 = 30;

pub struct NamedInput {
    pub name: String,
    pub input: Invocation,
}

pub struct InputCollector<'a> {
    generator: &'a dyn Generator,
    /// What the teacher asked for: the number of cases, the seed, and the size flags. A size flag,
    /// such as `--rows 5..10`, bounds one number in the inputs.
    spec: &'a SetSpec,
    inputs: Vec<NamedInput>,
    /// The hash of every input so far, including the inputs that `take_inputs` has taken away.
    seen_hashes: HashSet<String>,
}

/// What one attempt at a random input gave.
enum Draw {
    New(Invocation),
    Duplicate(Invocation),
    /// The generator found no valid input.
    Nothing,
}

/// One of the places in the set that random inputs fill.
#[derive(Clone, Copy)]
struct RandomSlot {
    /// The slot's index among the random inputs.
    index: usize,
    /// The case's number in the whole set, from 1.
    case_number: usize,
    size: u32,
}

impl<'a> InputCollector<'a> {
    pub fn new(generator: &'a dyn Generator, spec: &'a SetSpec) -> Self {
        Self {
            generator,
            spec,
            inputs: Vec::new(),
            seen_hashes: HashSet::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    pub fn take_inputs(&mut self) -> Vec<NamedInput> {
        std::mem::take(&mut self.inputs)
    }

    /// Adds the problem's sample inputs that fit the requested sizes, up to half of the set.
    pub fn add_samples(&mut self, samples: &[Sample]) {
        for sample in samples {
            let has_room = self.count() < self.spec.count / 2;
            if has_room && self.generator.fits_sizes(&sample.input, &self.spec.sizes) {
                self.add_if_new(&sample.name, sample.input.clone());
            }
        }
    }

    /// Adds the generator's named cases in turn, up to three quarters of the set's free places.
    pub fn add_named_inputs(&mut self) -> Result<()> {
        let free_places = self.spec.count - self.count();
        let max_count = self.count() + free_places * 3 / 4;
        let case_names = self.generator.named_cases();

        // Each round draws, in parallel, as many named cases as there are places left. A named case
        // that gives no new input leaves its place to the next round.
        let mut round_start = 0;
        while self.count() < max_count && round_start < case_names.len() {
            let places_left = max_count - self.count();
            let round_end = (round_start + places_left).min(case_names.len());

            let drawn_inputs: Vec<Option<Invocation>> = (round_start..round_end)
                .into_par_iter()
                .map(|case_index| self.draw_named_case(case_index))
                .collect::<Result<_>>()?;
            for (name, drawn_input) in case_names[round_start..round_end].iter().zip(drawn_inputs) {
                if let Some(input) = drawn_input {
                    self.add_if_new(name, input);
                }
            }
            round_start = round_end;
        }
        Ok(())
    }

    /// Returns `None` if no attempt gives a valid input for this named case.
    fn draw_named_case(&self, case_index: usize) -> Result<Option<Invocation>> {
        // An attempt at a huge input is slow, so it is not repeated.
        let max_attempts = if self.spec.is_huge() {
            1
        } else {
            ATTEMPTS_PER_NAMED_CASE
        };
        let kind = CaseKind::Named(case_index);
        for attempt in FIRST_ATTEMPT..max_attempts {
            let mut rng = self.spec.rng(Purpose::NamedCase, case_index, attempt);
            if let Some(input) = self.generator.generate(kind, &self.spec.sizes, &mut rng)? {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// Fills the rest of the set with random inputs, from tiny to large.
    pub fn add_random_inputs(&mut self) -> Result<()> {
        let slots = self.random_slots();
        // The first attempt at each slot mostly succeeds, so those attempts are made in parallel.
        // Each attempt gives an input, or `None` if the generator found none, or an error.
        let first_attempts: Vec<Result<Option<Invocation>>> = slots
            .as_slice()
            .into_par_iter()
            .map(|&slot| self.draw_random(slot, FIRST_ATTEMPT))
            .collect();

        for (slot, first_attempt) in slots.into_iter().zip(first_attempts) {
            let name = random_case_name(slot.size);
            let first_input = first_attempt?;
            match self.retry_until_new(slot, first_input)? {
                Draw::New(input) => self.add(name, input),
                // A teacher's generator that repeats itself still gives a full set. The teacher
                // is warned about that generator elsewhere.
                Draw::Duplicate(input) if self.is_teachers_generator() => self.add(name, input),
                // No new input was found, so the set already has nearly every possible input.
                Draw::Duplicate(_) | Draw::Nothing => return self.accept_smaller_set(),
            }
        }
        Ok(())
    }

    /// Settles for fewer cases than were asked for. That is an error if there are none at all, or
    /// if the teacher could get more by widening a size flag.
    fn accept_smaller_set(&self) -> Result<()> {
        let offers_size_flags = !self.generator.parameters().is_empty();
        if offers_size_flags || self.count() == 0 {
            bail!(
                "only {} could be found within these sizes; ask for --count {}, or widen a size \
                 flag",
                text::count(self.count(), "different case"),
                self.count()
            );
        }
        Ok(())
    }

    /// Whether the generator is a program that the teacher wrote. Only fleetgrade's own generators
    /// are known to take all their randomness from the seed.
    fn is_teachers_generator(&self) -> bool {
        !self.generator.is_known_to_be_seeded()
    }

    /// The free places of the set, with sizes that rise evenly from 1 to `MAX_SIZE`.
    fn random_slots(&self) -> Vec<RandomSlot> {
        let slot_count = self.spec.count - self.count();
        let mut slots = Vec::new();
        for index in 0..slot_count {
            let size = if slot_count == 1 {
                MEDIUM_SIZE
            } else {
                let rise = (MAX_SIZE as usize - 1) * index / (slot_count - 1);
                1 + rise as u32
            };
            slots.push(RandomSlot {
                index,
                case_number: self.count() + index + 1,
                size,
            });
        }
        slots
    }

    /// Draws again until an input is new or the attempts run out, and returns the last draw.
    fn retry_until_new(
        &mut self,
        slot: RandomSlot,
        first_input: Option<Invocation>,
    ) -> Result<Draw> {
        let max_attempts = if self.is_teachers_generator() {
            ATTEMPTS_WITH_TEACHERS_GENERATOR
        } else {
            ATTEMPTS_FOR_NEW_INPUT
        };

        let mut draw = self.register_draw(first_input);
        for attempt in FIRST_ATTEMPT + 1..max_attempts {
            if matches!(draw, Draw::New(_)) {
                break;
            }
            let input = self.draw_random(slot, attempt)?;
            draw = self.register_draw(input);
        }
        Ok(draw)
    }

    fn draw_random(&self, slot: RandomSlot, attempt: usize) -> Result<Option<Invocation>> {
        // A small size allows few different inputs, so each retry asks for a larger size.
        let size = (slot.size + attempt as u32).min(MAX_SIZE);
        let mut rng = self.spec.rng(Purpose::RandomCase, slot.index, attempt);
        let seed = self.spec.seed;
        self.generator
            .generate(CaseKind::Random { size }, &self.spec.sizes, &mut rng)
            .with_context(|| format!("cannot make case {} of seed {seed}", slot.case_number))
    }

    /// Adds up to `count` small random inputs. The caller later keeps the most varied of them.
    pub fn add_small_inputs(&mut self, count: usize) -> Result<()> {
        let mut total_bytes = 0;
        for index in 0..count.min(MAX_SMALL_INPUTS) {
            // The sizes go from 1 to `MAX_SMALL_SIZE`, and then start again.
            let size = 1 + index as u32 % MAX_SMALL_SIZE;
            let kind = CaseKind::Random { size };
            let mut rng = self.spec.rng(Purpose::Variety, index, FIRST_ATTEMPT);
            if let Some(input) = self.generator.generate(kind, &self.spec.sizes, &mut rng)? {
                total_bytes += input.size();
                self.add_if_new("random-varied", input);
            }
            if total_bytes > MAX_SMALL_INPUT_BYTES {
                break;
            }
        }
        Ok(())
    }

    /// Records a drawn input as seen, and returns whether the input is new or a duplicate.
    fn register_draw(&mut self, drawn_input: Option<Invocation>) -> Draw {
        let Some(input) = drawn_input else {
            return Draw::Nothing;
        };
        let is_new = self.seen_hashes.insert(input.hash());
        if is_new {
            Draw::New(input)
        } else {
            Draw::Duplicate(input)
        }
    }

    fn add_if_new(&mut self, name: &str, input: Invocation) {
        if let Draw::New(new_input) = self.register_draw(Some(input)) {
            self.add(name, new_input);
        }
    }

    fn add(&mut self, name: &str, input: Invocation) {
        let name = name.to_owned();
        self.inputs.push(NamedInput { name, input });
    }
}

fn random_case_name(size: u32) -> &'static str {
    match size {
        ..=25 => "random-tiny",
        26..=50 => "random-small",
        51..=75 => "random-medium",
        76.. => "random-large",
    }
}
