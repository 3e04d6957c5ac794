//! Schedules the work and yields facts: what each program did on each case. It gives no marks.

mod choice;
mod class;
mod edition;
mod ending;

mod judge;
mod outcome;
mod runs;
mod sharing_out;
mod suite;
mod tester;
mod timing;
mod warm;

pub use choice::{Choice, Risk};
pub use class::{Graded, Grader};
pub use edition::EditionChoice;

pub use judge::judge;
pub use outcome::{Cause, Hint, Outcome, fingerprint};
pub use runs::{Runs, Standing};
pub use sharing_out::share_out;
pub use suite::{JudgedCase, Suite};
pub use tester::Tester;
pub use timing::time_limit_from_solutions;
