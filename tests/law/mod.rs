//! The third law: no sequence of commands loses a mark or a word of the teacher's.
//!
//! A random sequence of `Step`s is played on a `Course`'s files and one results folder. After each
//! command the folder must agree with the `Model`, which is all that the manual promises in a page of code.
//!
//! Two tests share this folder. `src/pipeline/third_law.rs` runs thousands of sequences with no process, and
//! `tests/it/third_law.rs` runs a few through the real binary.

mod course;
mod folder;
mod model;
mod steps;
mod teacher;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

pub use course::Platform;
use teacher::Teacher;

/// A `grade` or `report` command, on files with fixed names in one folder.
#[derive(Debug, Default)]
pub struct Command {
    pub has_roster: bool,
    pub has_overrides: bool,
    pub only: Option<String>,
    pub reveals: bool,
    pub forces: bool,
    /// Present if it is to be interrupted, with the ids that are not finished by then.
    pub unfinished: Option<Vec<String>>,
}

/// fleetgrade, in one form or another. An error is a command that did not do its job.
pub trait Tool {
    /// Whether an interrupt can leave exactly the chosen students unfinished. If not, their programs hang.
    const STOPS_AT_WILL: bool;

    /// Grades `download` on `course` into `out`, with `roster.csv` and `overrides.csv`.
    fn grade(&self, root: &Path, command: &Command) -> Result<(), String>;

    fn report(&self, root: &Path, command: &Command) -> Result<(), String>;
}

/// Plays this many sequences for a single problem and as many for a lab, unless `FLEETGRADE_LAW_SEQUENCES` says otherwise.
///
/// The seed is fixed, unless `PROPTEST_RNG_SEED` gives one. A failing sequence is shrunk before it is shown.
pub fn holds(tool: &impl Tool, platform: Platform, usual_sequences: u32) {
    let asked_for = std::env::var("FLEETGRADE_LAW_SEQUENCES")
        .ok()
        .map(|count| count.parse().unwrap());
    let mut config = Config {
        cases: asked_for.unwrap_or(usual_sequences),
        failure_persistence: None,
        max_shrink_iters: 400,
        ..Config::default()
    };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(platform as u64);
    }
    let mut failures = Vec::new();
    for is_lab in [false, true] {
        let outcome = TestRunner::new(config.clone()).run(&steps::sequence(), |sequence| {
            let root = tempfile::tempdir().unwrap();
            Teacher::new(tool, root.path(), platform, is_lab)
                .play(&sequence)
                .map_err(TestCaseError::fail)
        });
        failures.extend(
            outcome
                .err()
                .map(|failure| format!("{platform:?}, lab: {is_lab}: {failure}")),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
