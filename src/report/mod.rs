//! `Results` as a table, JSON, CSV, HTML, feedback and gradebooks. Nothing here runs a program.

mod audit;
mod board;
mod data;
mod failure;
mod feedback;
mod folder;
mod gradebook;
mod gradescope;
mod html;
mod remarks;
pub mod style;
mod table;

pub use audit::{audit_csv, audit_text};
pub use data::{csv_of, grades_csv, json};
pub use failure::{diagnosis_text, difference_text, smallest_text};
pub use folder::ReportFolder;
pub use gradebook::fill_gradebook;
pub use gradescope::gradescope;
pub use remarks::{changes, warnings};
pub use table::{columns, marks_table};
