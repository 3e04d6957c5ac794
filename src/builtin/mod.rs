//! The problems that come with fleetgrade. Each folder but `common` defines one problem or family.
//!
//! A problem implements the `Rules` trait of `common/rules.rs`, and is listed in `registry.rs`.
//! Start with that trait, and then read `abc184/a`, which is the smallest problem.

mod abc184;
mod battlesalvo;
mod battleship;
mod common;
mod registry;
mod ships;

pub use battlesalvo::Transport;
pub use registry::{all_problems, default_problem, problem_named};
