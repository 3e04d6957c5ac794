//! Settings, flags and packages to an `Assignment`, once, which is then handed to the grader. The only reader of `fleetgrade.toml`.

mod assignment;
mod blank_results;
mod confinement;
mod coursework;
mod exercise;
mod grading;
mod judging;
mod kit;
mod lab;
mod layers;
mod overrides;
mod own_parts;
mod recipe;
mod scheme;
mod settings;
mod solution;
mod source;
mod stored_cases;
mod suite;
mod values;

pub use assignment::{Assignment, Cases};
pub use confinement::confined_executor;
pub use coursework::Coursework;
pub use exercise::{Exercise, Request};
pub use kit::Kit;
pub use lab::Lab;
pub use overrides::read_overrides;
pub use settings::late_terms;
pub use values::{Fraction, MaxScore, Mebibytes, Mode, Percent, Seconds};
