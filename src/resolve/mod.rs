//! Settings, flags and packages to an `Assignment`. It is the only reader of `fleetgrade.toml`, and runs nothing.
//!
//! Start with `assignment.rs` for the result, and with `exercise.rs` for how one problem is found.

mod assignment;
mod exercise;
mod judging;
mod lab;
mod layers;
mod overrides;
mod own_parts;
mod recipe;
mod scheme;
mod settings;
mod source;
mod stored_cases;
mod values;

pub use assignment::{AssignedProblem, Assignment, Cases, Overall};
pub use exercise::{Exercise, Request};
pub use lab::Lab;
pub use overrides::read_overrides;
pub use scheme::weighting;
pub use settings::late_terms;
pub use values::{Fraction, MaxScore, Mebibytes, Mode, Percent, Seconds};
