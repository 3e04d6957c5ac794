//! What bears on a mark besides the cases: the teacher's rules about the source, and the reasons to doubt it.
//!
//! `assessor.rs` checks one program against the rules. `doubt_reasons.rs` finds the doubts of one run, and
//! `review.rs` those that show only once the whole class has its marks.

mod assessor;
mod disputes;
mod doubt_reasons;
mod remedies;
mod review;
mod rules;
mod shared_code;

pub use assessor::{Assessment, Assessor, RunChecks};
pub use doubt_reasons::{DoubtReason, doubt_reasons, lack};
pub use remedies::{doubt_of, lack_text};
pub use review::review;
pub use rules::{CONSTRUCTS, MEMORY_CONSTRUCTS, Rule};
