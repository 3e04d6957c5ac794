//! Keeps results on disk from one command to the next, without losing a mark or a teacher's edit.
//! No other module writes or removes anything in a results folder.
//!
//! - `folder.rs` reads and writes the results folder, and backs up files before overwriting them.
//! - `regrade.rs` decides what a new grading takes over from the last one.
//! - `kept/` keeps the hand-ins, and `memory.rs` the flags, so that the folder can be graded again.
//! - `marking/` keeps the marks that are given by hand.
//! - `format/` is the format of `results.json`.
//!
//! Start reading with `folder.rs`, and then `regrade.rs`.

mod amend;
mod changed_marks;
mod changed_terms;
mod contents;
mod earlier_overrides;
mod enrolment;
mod file_stems;
mod folder;
pub mod format;
mod history;
mod kept;
mod ledger;
mod lock;
mod losses;
mod marking;
mod memory;
mod naming;
mod override_rows;
mod predecessor;
mod problem_map;
mod regrade;
mod results_builder;
mod same_assignment;
mod sources;

pub use amend::Amendment;
pub use changed_marks::{describe_changed_marks, later_row_indices, warnings_about_edited_scores};
pub use changed_terms::warnings_about_changed_terms;
pub use contents::{RESULTS_FILE, Reports, holds_only_results};
pub use folder::{EarlierGrading, ResultsFolder, read_results};
pub use kept::{KEPT_FOLDER, Keeper, Receipt, add_absent_owners, owners_to_grade};
pub use ledger::EditPolicy;
pub use lock::lock_folder;
pub use marking::{
    Journal, RESERVED_HEADINGS, Request, Wording, carry_out, is_marks_sheet, scale_hash,
};
pub use memory::{Recollection, flags_to_remember, is_results_folder, results_folder_named};
pub use naming::{list_ids, printable_id};
pub use override_rows::OverrideRow;
pub use regrade::{Regrade, RegradeOptions};
pub use sources::{SourcesFolder, StudentSources};
