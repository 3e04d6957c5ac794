//! The built-in problems. Each folder gives a `Problem`.

mod abc184;
mod battlesalvo;
mod battleship;
mod common;
mod registry;
mod ships;

pub use battlesalvo::Transport;
pub use registry::{all, default_problem, named};
