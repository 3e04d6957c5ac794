//! The problems that come with fleetgrade. Each folder defines one problem or one contest's
//! problems, except for `common`, which has the code that they share.
//!
//! A problem implements the `Rules` trait of `common/rules.rs`, and is listed in `registry.rs`.
//! Start with that trait, and then read `abc184/a`, which is the smallest problem. A new
//! problem also gets a line in `tests/fixtures/golden-sets.txt`. Its size parameters become flags of `gen`.
//!
//! What a seed gives never changes. Better cases are a new generator version: a list in the problem's
//! `later_case_makers`, another line in that file and, for ships, a new `cases/ships`.

mod abc184;
mod battlesalvo;
mod battleship;
mod common;
mod registry;
mod ships;

pub use battlesalvo::Transport;
pub use registry::{all_problems, default_problem, has_problem_named, problem_named};
