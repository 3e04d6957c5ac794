//! Computes marks from the verdicts of the cases, the marking scheme and the teacher's overrides.
//! Everything here is a pure function.
//!
//! A mark is made in two steps. First `weighting.rs` computes the share, from 0 to 1, that each
//! problem's cases earn. Then `mark.rs` adds up the shares, and applies lateness and overrides.
//! Start reading with `mark.rs`.

mod breach;
mod case_result;
mod division;
mod mark;
mod marking;
mod overrides;
mod rounding;
mod rubric;
mod scheme;
mod weighting;
mod wins;

pub use breach::{Breach, share_left_after_penalties};
pub use case_result::CaseResult;
pub use division::{Division, Group};
pub use mark::{Mark, ProblemShare, compute_marks};
pub use marking::{Action, CellValue, Change, Event, Marking, Place, Remark, Scope, SharedComment};
pub use overrides::{EarlierMark, Override};
pub use rounding::rescale;
pub use rubric::{PartMark, RubricPart};
pub use scheme::{LateTerms, Lateness, Scheme};
pub use weighting::{Earnings, PartResult, Weighting};
pub use wins::{WinRecord, WinShare};
