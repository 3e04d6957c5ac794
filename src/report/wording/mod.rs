//! Turns the facts that a grading finds, which are enums and structs, into messages. Only people
//! read these messages: no code decides anything by their words.
//!
//! `outcome.rs` says why a program failed, and `defects.rs` what is wrong at a line of its source.
//! `selection.rs` says why a submission has no program to run. `notes.rs` says what the grader did
//! on a student's behalf. `shapes.rs` and `wrong_output.rs` explain a plain wrong answer.

mod defects;
mod notes;
mod outcome;
mod selection;
mod shapes;
mod wrong_output;

pub use defects::describe_finding;
pub use notes::{choice_text, concession_text, note_text, replacement_text};
pub use outcome::{cause_text, status_text};
pub use selection::selection_failure_text;
pub use shapes::{as_sentence, shape_cause, shape_text};
