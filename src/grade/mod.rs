//! What one program does on each case, and which of a student's programs counts. It gives no marks.
//!
//! Start with `tester.rs`, which tries a program on a `Suite`, and `judge.rs`, which decides one verdict.

mod choice;
mod edition;
mod ending;
mod judge;
mod outcome;
mod runs;
mod showing;
mod suite;
mod tester;
mod warm;

pub use choice::{Choice, Contest, Risk};
pub use edition::{EditionChoice, runs_in_its_edition};
pub use judge::judge;
pub use outcome::{Cause, Hint, Outcome, fingerprint};
pub use runs::{Runs, Standing};
pub use showing::Showing;
pub use suite::{JudgedCase, Suite};
pub use tester::Tester;
