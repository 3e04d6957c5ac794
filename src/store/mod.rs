//! The results folder: its files, its lock and its history, and what a regrade keeps of the last grading.
//!
//! Only this folder writes or removes anything there. Start with `regrade.rs` for the rules, and with
//! `folder.rs` for the files. `format/` is the released JSON.

mod amend;
mod changes;
mod counterparts;
mod decisions;
mod enrolment;
mod folder;
pub mod format;
mod handover;
mod history;
mod ledger;
mod lineage;
mod predecessor;
mod register;
mod regrade;
mod sources;

pub use amend::Amendment;
pub use changes::{changed_marks, changed_terms, edited_scores};
pub use decisions::OverrideRow;
pub use folder::{Earlier, Edits, RESULTS, Reports, ResultsFolder, read_results};
pub use regrade::{Regrade, RegradeOptions};
pub use sources::{SourcesFolder, StudentSources};
