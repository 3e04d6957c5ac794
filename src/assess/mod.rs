//! Looks at what bears on a mark besides the cases.
//!
//! The teacher's rules forbid or require things in the source code, such as loops. Start reading
//! with `rules.rs`, and then `assessor.rs`, which checks one program against the rules.
//!
//! A doubt is a reason for the teacher to look at a mark before publishing it. `doubt_reasons.rs`
//! finds the doubts about one program, and `review.rs` finds the doubts that show only once the
//! whole class has its marks.

mod assessor;
mod call_graph;
mod disputes;
mod doubt_reasons;
mod lacks;
mod remedies;
mod review;
mod rules;
mod shared_code;
mod source_check;
mod symbols;

pub use assessor::{Assessment, Assessor, RunChecks};
pub use doubt_reasons::{DoubtReason, doubt_reasons};
pub use lacks::{lack, lack_text};
pub use remedies::doubt_of;
pub use review::review;
pub use rules::{CONSTRUCTS, MEMORY_CONSTRUCTS, Rule};
