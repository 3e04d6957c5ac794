//! Turns flags, settings files and problem packages into an `Assignment`: the problems to grade on.
//!
//! This folder is the only reader of `fleetgrade.toml`, and it runs no programs. Start with
//! `assignment.rs` for the result, and then read `setup.rs` for how one problem is found.
//! `settings.rs` lists the keys, and `layers.rs` merges them.

mod assignment;
mod case_set;
mod case_table;
mod case_tables;
mod chain;
mod judging;
mod lab;
mod layers;
mod naming;
mod overrides;
mod quoted_names;
mod recipe;
mod rubric;
mod rules;
mod scheme;
mod settings;
mod setup;
mod source;
mod teacher_parts;
mod test_data;
mod test_files;
mod test_neighbours;
mod test_settings;
mod toml_errors;
mod values;

pub use assignment::{AssignedProblem, Assignment, AssignmentDetails, CaseSelection};
pub use lab::{Lab, LabProblem};
pub use naming::{move_name_to_its_flag, warning_about_set_as_problem};
pub use overrides::read_overrides;
pub use quoted_names::public_data;
pub use scheme::weighting;
pub use settings::Settings;
pub use setup::{ProblemRequest, ProblemSetup};
pub use test_files::{FoundTests, find_tests};
pub use test_neighbours::subject_of;
pub use test_settings::COMPARING_KEYS;
pub use values::{CompareMode, Fraction, MaxScore, Mebibytes, Minutes, Percent, Points, Seconds};
