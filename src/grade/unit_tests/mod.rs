//! Decides a case that is one of the teacher's unit tests.
//!
//! `alone.rs` runs one test of a framework that fleetgrade knows. `in_report.rs` looks a test up in
//! the report of the teacher's own command, which `junit_xml.rs` or `tap.rs` reads.

mod alone;
mod in_report;
mod junit_xml;
mod report;
mod tap;

use anyhow::Result;

pub use alone::ask_runner;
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
    let (mut outcome, run) = match test {
        UnitTest::Alone(lone_test) => alone::run(executable, lone_test, case, limits)?,
        UnitTest::InReport(reported_test) => in_report::look_up(executable, reported_test, limits)?,
    };
    // What was read is fleetgrade's request, and no input of the student's program.
    outcome.read_input = false;
    if outcome.has_failed() {
        outcome.fingerprint = crate::compare::fingerprint(outcome.test_message.as_bytes());
    }
    Ok((outcome, run))
}
