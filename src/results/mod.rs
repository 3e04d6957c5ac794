//! The results of grading a class, as they are held in memory.
//!
//! `Results` has three parts:
//!
//! - The `Terms` say what was graded and how it is marked.
//! - A `Row` for each submission holds the facts about it, such as its verdicts.
//! - The overrides are the marks and comments that the teacher gave by hand.
//!
//! The computed marks are not among them. `MarkedResults` derives those from the three parts
//! whenever they are needed.
//!
//! Start reading with `class_results.rs`. The format of the file on disk is in `store/format/`.

mod by_hand;
mod case_info;
mod cells;
mod class_results;
mod doubt;
#[cfg(test)]
pub mod examples;
mod failure;
mod finding;
mod grading_flags;
mod marked;
mod omit_defaults;
mod row;
mod terms;

pub use by_hand::GivenComment;
pub use case_info::{CaseExcerpt, CaseInfo, TestProof};
pub use cells::{Column, DECISION_COLUMNS, Subject};
pub use class_results::{Results, owner_with_origin};
pub use doubt::{Doubt, DoubtKind};
pub use failure::{FailsWhen, Failure, SmallestFailure, SourceText};
pub use finding::{FindingKind, WordedFinding};
pub use grading_flags::GradingFlags;
pub use marked::{MarkedProblem, MarkedResults, MarkedRow};
pub use omit_defaults::is_default;
pub use row::{Explanation, GradedProgram, Notes, ProblemResult, Row};
pub use terms::{Basis, Conditions, ProblemTerms, Terms, Title};
