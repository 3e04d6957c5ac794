//! Checks two things that affect a mark besides the test cases: rules and doubts.
//!
//! The teacher's rules forbid or require things in the source code, such as loops. Start reading
//! with `rules.rs`, and then `assessor.rs`, which checks one program against the rules.
//!
//! A doubt is a reason for the teacher to look at a mark before publishing it. `doubt_reasons.rs`
//! finds the doubts about one program, and `review.rs` finds the doubts that show only once the
//! whole class has its marks.

mod added_languages;
mod assessor;
mod broken_cases;
mod call_graph;
mod disputes;
mod doubt_reasons;
mod lacks;
mod named_files;
mod other_text;
mod own_wording;
mod prompts;
mod remedies;
mod review;
mod rules;
mod source_check;
mod typos;
mod unpassed_tests;

pub use added_languages::find_command_error;
pub use assessor::{Assessment, Assessor, MemoryChecks};
pub use doubt_reasons::{DoubtReason, find_doubt_reasons};
pub use lacks::{describe_missing_dependency, find_missing_dependency};
pub use remedies::describe_doubt;
pub use review::mark_with_doubts;
pub use rules::{MEMORY_CONSTRUCTS, Rule, SOURCE_CONSTRUCTS};
