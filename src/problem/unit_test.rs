//! How a case is decided if it is one of the teacher's unit tests.

use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Serialize)]
pub enum UnitTest {
    /// fleetgrade starts the framework itself, on this test alone.
    Alone(LoneTest),
    /// The teacher's command runs all the tests, and writes a report that has this one.
    InReport(ReportedTest),
}

#[derive(Clone, Serialize)]
pub struct LoneTest {
    /// The words by which the language's runner knows the test.
    pub selector: String,
    /// Whether the test runs against the copy of the tests that lacks the hidden ones.
    pub is_public: bool,
    /// The CPU time that it gets beyond its limit, for the framework to start in.
    pub start_up_time: Duration,
}

#[derive(Clone, Serialize)]
pub struct ReportedTest {
    pub report_file: String,
    /// The test's name in the report.
    pub name: String,
    /// This is set for TAP, where a name may hold a value, and so differ from one program to the next.
    pub position: Option<ReportPosition>,
}

/// Where a test stands in the solution's report.
#[derive(Clone, Copy, Serialize)]
pub struct ReportPosition {
    pub index: usize,
    /// The number of tests in that report.
    pub count: usize,
}
