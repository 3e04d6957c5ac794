//! Checks a law of fleetgrade: no sequence of commands loses a mark, or anything that the teacher
//! wrote.
//!
//! A simulated teacher (`teacher.rs`) plays a random sequence of steps (`steps.rs`) on the files of
//! a small course (`course.rs`). After each command, the results folder (`folder.rs`) must agree
//! with a model (`model.rs`), which is a simple implementation of what the manual promises. Start
//! reading at `Teacher::play`.
//!
//! Two tests of this law share this folder. `src/pipeline/third_law.rs` plays thousands of
//! sequences without starting a process, and `tests/it/third_law.rs` plays a few through the real
//! binary.

mod course;
mod folder;
mod kept;
mod model;
mod steps;
mod teacher;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

pub use course::Platform;
use course::{AssignmentKind, Course};
pub use steps::Mishap;
use teacher::Teacher;

/// Checks the law on random sequences of steps, and panics with a shrunk sequence if it fails.
///
/// `platform` is where the submissions are downloaded from, such as Canvas.
///
/// The check plays `default_sequence_count` sequences on a single problem, and as many on a lab,
/// which is an assignment of several problems. `FLEETGRADE_LAW_SEQUENCES` gives another count. The
/// seed is fixed, unless `PROPTEST_RNG_SEED` gives one.
pub fn assert_holds(tool: &impl Tool, platform: Platform, default_sequence_count: u32) {
    let sequence_count = match std::env::var("FLEETGRADE_LAW_SEQUENCES") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => default_sequence_count,
    };
    let mut config = Config {
        cases: sequence_count,
        failure_persistence: None,
        max_shrink_iters: 400,
        ..Config::default()
    };
    if config.rng_seed == RngSeed::Random {
        // Each platform gets a different fixed seed.
        config.rng_seed = RngSeed::Fixed(platform as u64);
    }

    let mut failures = Vec::new();
    for kind in [AssignmentKind::SingleProblem, AssignmentKind::Lab] {
        let result = TestRunner::new(config.clone()).run(&steps::sequence(), |sequence| {
            let root = tempfile::tempdir().unwrap();
            let mut teacher = Teacher::new(tool, root.path(), Course::new(platform, kind));
            teacher.play(&sequence).map_err(TestCaseError::fail)
        });
        if let Err(failure) = result {
            failures.push(format!("{platform:?}, {kind:?}: {failure}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// A way to run fleetgrade's commands on the files in a folder `root`. A method returns an error if
/// the command did not do its job.
pub trait Tool {
    /// Whether this tool can interrupt a grading so that exactly the students in
    /// `Command::unfinished_ids` are left ungraded. If the tool cannot, the test makes every
    /// student's program hang, so that the interrupt comes before any student is graded.
    const CAN_CHOOSE_UNFINISHED: bool;

    /// Whether this tool can kill a command, or fill its disk.
    const CAN_HAVE_MISHAPS: bool;

    /// Grades the command's source on the assignment in `course/`, into `out/`.
    fn grade(&self, root: &Path, command: &Command) -> Result<(), String>;

    /// Writes the reports in `out/` again, without grading.
    fn report(&self, root: &Path, command: &Command) -> Result<(), String>;
}

/// What a `grade` command is given.
#[derive(Clone, Debug, Default)]
pub enum Source {
    /// The folder `download/`, with `--cases course`.
    #[default]
    Download,
    /// Only the results folder.
    Kept,
    /// The folder `mail/`, as the hand-in of this id.
    Added(String),
}

/// The options of one `grade` or `report` command.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub source: Source,
    /// What stops the command. The tool then returns no error, however the command ends.
    pub mishap: Option<Mishap>,
    /// Whether to pass `--roster roster.csv`.
    pub has_roster: bool,
    /// Whether to pass `--overrides overrides.csv`.
    pub has_overrides: bool,
    /// The id to pass to `--only`.
    pub only: Option<String>,
    /// Whether to pass `--reveal`, which lets the feedback quote hidden cases.
    pub reveals: bool,
    /// Whether to pass `--force`, which overwrites a report that the teacher has edited.
    pub forces: bool,
    /// If the command is to be interrupted, the ids that are not yet graded at that moment.
    pub unfinished_ids: Option<Vec<String>>,
}
