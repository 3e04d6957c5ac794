//! Keeps results on disk from one command to the next, without losing a mark or a teacher's edit.
//! No other module writes or removes anything in a results folder.
//!
//! - `folder.rs` reads and writes the results folder, and backs up files before overwriting them.
//! - `regrade.rs` decides what a new grading takes over from the last one.
//! - `format/` is the format of `results.json`.
//!
//! Start reading with `folder.rs`, and then `regrade.rs`.

mod amend;
mod changed_marks;
mod changed_terms;
mod earlier_overrides;
mod enrolment;
mod file_stems;
mod folder;
pub mod format;
mod history;
mod ledger;
mod lock;
mod losses;
mod naming;
mod override_rows;
mod predecessor;
mod problem_map;
mod regrade;
mod results_builder;
mod same_assignment;
mod sources;

pub use amend::Amendment;
pub use changed_marks::{describe_changed_marks, warnings_about_edited_scores};
pub use changed_terms::warnings_about_changed_terms;
pub use folder::{EarlierGrading, RESULTS_FILE, Reports, ResultsFolder, read_results};
pub use ledger::EditPolicy;
pub use override_rows::OverrideRow;
pub use regrade::{Regrade, RegradeOptions};
pub use sources::{SourcesFolder, StudentSources};
