//! Decides a case that is one of the teacher's unit tests.
//!
//! `alone.rs` runs one test of a framework that fleetgrade knows, and `batch.rs` runs many.
//! `in_report.rs` looks a test up in the report of the teacher's own command, which
//! `junit_xml.rs` or `tap.rs` reads.

mod alone;
mod batch;
mod in_report;
mod junit_xml;
mod report;
mod tap;

use anyhow::Result;

pub use alone::{Request, ask_runner, limits_with_start_up};
pub use batch::{Fate, run_batch};
pub use in_report::{compiler_errors, read_report};
pub use report::EntryStatus;

use super::outcome::Outcome;
use crate::execute::Executable;
use crate::problem::{Case, UnitTest};
use crate::sandbox::{FinishedRun, Limits};

pub fn run_test(
    executable: &Executable,
    test: &UnitTest,
    case: &Case,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    match test {
        UnitTest::Alone(lone_test) => alone::run(executable, lone_test, case, limits),
        UnitTest::InReport(reported_test) => {
            let (outcome, run) = in_report::look_up(executable, reported_test, limits)?;
            Ok((outcome.into_outcome_of_test(), run))
        }
    }
}

impl Outcome {
    fn into_outcome_of_test(mut self) -> Self {
        // What was read is fleetgrade's request, and no input of the student's program.
        self.read_input = false;
        if self.has_failed() {
            self.fingerprint = crate::compare::fingerprint(self.test_message.as_bytes());
        }
        self
    }
}
