//! What a grading knows: its `Terms`, a `Row` of facts for each submission, and the teacher's overrides.
//!
//! Start with `record.rs`. `marked.rs` adds the marks, as a view. The file format is apart, in `store/format/`.

mod case_info;
mod doubt;
#[cfg(test)]
pub mod examples;
mod failure;
mod finding;
mod marked;
mod omission;
mod record;
mod row;
mod terms;

pub use case_info::{CaseExcerpt, CaseInfo};
pub use doubt::{Doubt, DoubtKind};
pub use failure::{Failure, Smallest, SourceText};
pub use finding::{FindingKind, WordedFinding};
pub use marked::{Marked, MarkedProblem, MarkedRow};
pub use omission::is_default;
pub use record::{Results, owner_on_platform};
pub use row::{Explanation, GradedProgram, Notes, ProblemResult, Row};
pub use terms::{Basis, Conditions, ProblemTerms, Terms, Title};
