//! What one program does on each case, and which of a student's programs counts. It gives no marks.
//!
//! Start with `tester.rs`, which tries a program on a `Suite`, and `judge.rs`, which decides one verdict.

mod choice;
mod edition;
mod ending;
mod judge;
mod outcome;
mod runs;
mod suite;
mod summary;
mod tester;
mod warm;

pub use choice::{Choice, Contest, Risk};
pub use edition::{EditionChoice, runs_in_its_edition};
pub use judge::judge;
pub use outcome::{Cause, Hint, Outcome, fingerprint};
pub use runs::{ProgramStatus, Runs};
pub use suite::{JudgedCase, Suite};
pub use summary::CandidateSummary;
pub use tester::Tester;
