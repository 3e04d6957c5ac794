//! Checks a case set before anybody is marked on it.
//!
//! Start reading at `stored_cases`, which validates each input. `stale_answers` finds answers that
//! were left behind when an input was edited. `comparison` checks that the chosen way of comparing
//! outputs can tell the cases' answers apart. `solution` checks the teacher's solution against the
//! checker (the program that judges outputs) and against the sample cases.

mod comparison;
mod solution;
mod stale_answers;
mod stored_cases;

pub use comparison::vet_comparison;
pub use solution::{checker_warning, sample_warnings};
pub use stale_answers::refuse_stale_answers;
pub use stored_cases::vet_and_tidy_stored_cases;
