//! Turns the facts that a grading finds, which are enums and structs, into messages. Only people
//! read these messages: no code decides anything by their words.
//!
//! `outcome.rs` says why a program failed, and `defects.rs` what is wrong at a line of its source.
//! `selection.rs` says why a submission has no program to run. `notes.rs` says what the grader did
//! on a student's behalf.

mod defects;
mod notes;
mod outcome;
mod selection;

pub use defects::describe_finding;
pub use notes::{choice_text, concession_text, note_text, replacement_text};
pub use outcome::{cause_text, status_text};
pub use selection::selection_failure_text;
