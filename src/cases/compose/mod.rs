//! Generates a case set from a problem's generator, and answers it with the teacher's solution.
//!
//! Start reading at `set`, which has the steps in their order. `inputs` generates the inputs.
//! `variety` and `strengthen` then swap some random cases for better ones. `generator` makes single
//! inputs outside any set, and checks that a generator obeys its seed.

mod generator;
mod inputs;
mod set;
mod strengthen;
mod variety;

pub use generator::{generate_single_input, generator_warning, require_generator};
pub use set::{SolutionFailed, compose_set};
