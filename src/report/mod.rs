//! Words and pictures: a table, CSV, the page, feedback and gradebooks.
//!
//! Everything here is a function from marked results or typed facts to text. It can change no verdict and
//! write no file. Start with `feedback.rs`.

mod audit;
mod board;
mod breaches;
mod data;
mod failure;
mod feedback;
mod feedback_zip;
mod findings;
mod gradebook;
mod gradescope;
mod html;
mod mark_sentences;
mod mutants;
pub mod style;
mod table;
mod warnings;
mod whole_case;
mod wording;

pub use audit::{audit_csv, audit_text, audit_warnings};
pub use data::{csv_of, grades_csv};
pub use failure::{diagnosis_text, difference_text, smallest_text};
pub use feedback::feedback;
pub use feedback_zip::{FEEDBACK_NAME, feedback_zip};
pub use findings::finding_in_words;
pub use gradebook::Gradebook;
pub use gradescope::gradescope;
pub use html::page;
pub use mutants::mutant_audit;
pub use table::{columns, marks_table};
pub use warnings::warnings;
pub use whole_case::WholeCase;
pub use wording::{
    cause_text, choice_text, concession_text, note_text, status_text, why_unselected,
};
