//! The one value that every report is made from. It is also `results.json`, so fields are only ever added.

mod document;
mod doubt;
#[cfg(test)]
pub mod examples;
mod finding;
mod lab;
mod lineage;
mod marking;
mod regrade;
mod row;
mod terms;

pub use document::{CaseExcerpt, CaseInfo, LabPart, Results};
pub use doubt::{Doubt, DoubtKind};
pub use finding::{Finding, FindingKind};
pub use lineage::is_same_problem;
pub use regrade::{Loss, TermChange, changed_terms, keep_other_rows, loss};
pub use row::{Failure, Row, Smallest, SourceText};
pub use terms::{Conditions, Terms};
