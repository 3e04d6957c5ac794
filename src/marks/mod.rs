//! From the verdicts of the cases to a mark. Everything here is a pure function.

mod division;
mod lateness;
mod mark;
mod overrides;
mod wins;

pub use division::{Division, Group};
pub use lateness::{LateTerms, Lateness};
pub use mark::{Breach, CaseResult, PartResult, Scheme, left_after, rounded};
pub use overrides::{Override, OverrideRow, Replaced, match_overrides};
pub use wins::{WinShare, Wins};
