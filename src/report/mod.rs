//! Puts facts into words: the results, a table, JSON, CSV, HTML, feedback and gradebooks. Nothing here
//! runs a program.

mod audit;
mod board;
mod breaches;
mod data;
mod declared;
mod disputes;
mod doubts;
mod failure;
mod feedback;
mod feedback_zip;
mod findings;
mod folder;
mod gradebook;
mod gradescope;
mod history;
mod html;
mod inheritance;
mod ledger;
mod mutants;
mod remarks;
mod rows;
mod sources;
pub mod style;
mod table;
mod whole_case;
mod wording;

pub use audit::{audit_csv, audit_text, audit_warnings};
pub use data::{csv_of, grades_csv, json};
pub use declared::declared;
pub use doubts::renew_doubts;
pub use failure::{diagnosis_text, difference_text, smallest_text};
pub use feedback_zip::{feedback_zip, holds_something_else};
pub use findings::worded;
pub use folder::{Edits, RESULTS, ReportFolder};
pub use gradebook::Gradebook;
pub use gradescope::gradescope;
pub use inheritance::Inheritance;
pub use mutants::mutant_audit;
pub use remarks::{changed_marks, edited_scores, roster_warnings, warnings};
pub use rows::{Replay, add_rows, smallest, standing_text};
pub use sources::{check_sources_folder, write_sources};
pub use table::{columns, marks_table};
pub use whole_case::WholeCase;
pub use wording::{note_text, why_unselected};
