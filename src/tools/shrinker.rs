//! Proposes smaller inputs with the help of the teacher's generator and validator.
//!
//! When a student's program fails on a large input, we look for a small input on which it also
//! fails. That search is called *shrinking*. The generator makes inputs, and the validator checks
//! that an input is valid. Both are *tools*, which are programs that the teacher wrote.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::cuts::smaller_guesses;
use super::parts::generate_input;
use super::tool::Tool;
use crate::cache::Key;
use crate::problem::{Invocation, Shrinker, SimplerInput};

/// The sizes that the generator is asked for, in order, on its scale from 1 (tiny) to 100 (large).
const SIZES: [u32; 8] = [1, 2, 3, 5, 8, 15, 30, 60];
const SEEDS_PER_SIZE: usize = 6;

pub struct ToolShrinker {
    generator: Option<Arc<Tool>>,
    validator: Option<Arc<Tool>>,
    /// The inputs that were generated so far. Every student's search asks for the same inputs.
    inputs_by_size: Mutex<HashMap<u32, Vec<Vec<u8>>>>,
}

impl ToolShrinker {
    pub fn new(generator: Option<Arc<Tool>>, validator: Option<Arc<Tool>>) -> Self {
        Self {
            generator,
            validator,
            inputs_by_size: Mutex::default(),
        }
    }

    /// The generator's inputs of one size that have fewer than `byte_limit` bytes.
    fn generated_inputs(&self, size: u32, byte_limit: usize) -> Vec<Vec<u8>> {
        let Some(generator) = &self.generator else {
            return Vec::new();
        };
        let mut inputs_by_size = self
            .inputs_by_size
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let inputs = inputs_by_size
            .entry(size)
            .or_insert_with(|| generate_with_each_seed(generator, size));
        inputs
            .iter()
            .filter(|input| input.len() < byte_limit)
            .cloned()
            .collect()
    }
}

impl Shrinker for ToolShrinker {
    /// Yields newly generated inputs first, and then pieces that are cut from `large_input`. Only
    /// the first kind is "written afresh", which means that it gives away nothing of a hidden case.
    fn simpler_inputs<'a>(
        &'a self,
        large_input: &'a Invocation,
    ) -> Box<dyn Iterator<Item = SimplerInput> + 'a> {
        let byte_limit = large_input.stdin.len();
        let new_inputs = SIZES
            .into_iter()
            .map(move |size| self.generated_inputs(size, byte_limit))
            // Once a size gives nothing short enough, the larger sizes are not tried.
            .take_while(|inputs| !inputs.is_empty())
            .flatten()
            .map(|stdin| SimplerInput::with_new_stdin(large_input, stdin));

        // A piece of an input is often not a valid input. So pieces are proposed only if there is a
        // validator, with which the caller can check them.
        if self.validator.is_none() {
            return Box::new(new_inputs);
        }
        let cut_inputs = smaller_guesses(&large_input.stdin)
            .map(|stdin| SimplerInput::with_cut_stdin(large_input, stdin));
        Box::new(new_inputs.chain(cut_inputs))
    }

    /// A cache key that changes whenever the generator or the validator does.
    fn key(&self) -> Result<Key> {
        let generator_key = key_if_present(self.generator.as_deref())?;
        let validator_key = key_if_present(self.validator.as_deref())?;
        Ok(Key::new("shrinker", &(generator_key, validator_key)))
    }
}

fn key_if_present(tool: Option<&Tool>) -> Result<Option<&Key>> {
    match tool {
        Some(tool) => Ok(Some(tool.key()?)),
        None => Ok(None),
    }
}

/// Generates one input for each seed. A seed on which the generator fails is skipped.
fn generate_with_each_seed(generator: &Tool, size: u32) -> Vec<Vec<u8>> {
    (1..=SEEDS_PER_SIZE)
        .filter_map(|seed| generate_input(generator, seed, size).ok())
        .collect()
}
