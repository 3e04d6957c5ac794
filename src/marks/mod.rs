//! From the verdicts of the cases, a scheme and the teacher's decisions to a mark. Everything here is a pure function.
//!
//! A `Weighting` gives the share that one problem's cases earn. `reckon` in `mark.rs` takes the shares to the mark.

mod division;
mod mark;
mod overrides;
mod rounding;
mod scheme;
mod weighting;
mod wins;

pub use division::{Division, Group};
pub use mark::{Mark, ProblemShare, reckon};
pub use overrides::{Override, Replaced};
pub use rounding::rescaled;
pub use scheme::{LateTerms, Lateness, Scheme};
pub use weighting::{Breach, CaseResult, Earned, PartResult, Weighting, left_after};
pub use wins::{WinShare, Wins};
