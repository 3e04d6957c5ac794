//! Makes a set of cases. The problem's generator makes the inputs, and the teacher's solution
//! computes their answers.
//!
//! Start reading at `set.rs`, which has the steps in their order. `inputs.rs` generates the inputs.
//! `variety.rs` and `strengthen.rs` then swap some random cases for better ones. `generator.rs`
//! makes single inputs outside any set, and checks that the same seed gives the same input.

mod generator;
mod inputs;
mod set;
mod strengthen;
mod variety;

pub use generator::{generate_single_input, generator_warning, require_generator};
pub use set::{SolutionFailed, compose_set};
