//! Finds out what a program does on each case. If a submission has several programs, this folder
//! also decides which of them is graded. Marks are not worked out here.
//!
//! Start with `tester.rs`, which runs a program on a `Suite` (a problem with its cases), and
//! `judge.rs`, which decides the verdict of one case. `contest.rs` picks among several programs,
//! by the preferences in `choice.rs`.

mod choice;
mod contest;
mod edition;
mod ending;
mod judge;
mod outcome;
mod output;
mod prompts;
mod rivals;
mod runs;
mod suite;
mod summary;
mod tester;
mod unit_tests;
mod warm;
mod warm_checks;

pub use contest::{Choice, Contest, Risk};
pub use edition::{EditionChoice, run_in_fitting_edition};
pub use judge::judge;
pub use outcome::{Cause, Hint, OtherText, Outcome, fingerprint};
pub use runs::{ProgramStatus, Runs};
pub use suite::{JudgedCase, Suite};
pub use summary::CandidateSummary;
pub use tester::Tester;
pub use unit_tests::{EntryStatus, ask_runner, compiler_errors, read_report};
