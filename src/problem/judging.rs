//! How a problem decides whether a program passes a case.
//!
//! A *checker* is a program that judges a finished output. A *referee* talks with the running
//! program, as in a game. What either of them decides about a case is its *ruling*.
//!
//! To add a way of judging:
//!
//! - One that compares two outputs is a variant of `Comparison`. It is named in `CompareMode` and in
//!   `COMPARE_MODES`, and `resolve/judging.rs` maps that name.
//! - One that rules on an output, or talks with the program, implements `Checker` or `Referee`. Follow the
//!   key `checker` through `resolve/` and `kit/packer.rs`.
//! - Any other is a variant of `Judging`, which `grade/judge.rs` runs. The compiler shows only some of
//!   the other places, so search for `Judging::` and `.referee()`.
//!
//! The cache knows a way of judging by its `key`, which must change whenever a verdict could.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case::{Case, Expected, NamedBytes};
use super::mistakes::Imitation;
use super::picture::Picture;
use super::points::CaseScore;
use super::unit_test::UnitTest;
use crate::cache::Key;
use crate::compare::{Comparison, Rejection};
use crate::sandbox::{FinishedRun, Job, Runner};
use crate::text;
use crate::verdict::Verdict;

/// The four ways of deciding a case.
#[derive(Clone)]
pub enum Judging {
    /// The program's output is compared with the stored answer.
    Compare(Comparison),
    /// A checker reads the program's output and rules on it.
    Check(Arc<dyn Checker>),
    /// A referee talks with the running program and rules on the conversation.
    Play(Arc<dyn Referee>),
    /// The case is a unit test, which passes or fails by itself.
    Test(UnitTest),
}

impl Default for Judging {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

impl Judging {
    /// A cache key that changes whenever this way of judging could give a different verdict.
    pub fn key(&self) -> Result<Key> {
        match self {
            Self::Compare(comparison) => Ok(Key::new("comparison", comparison)),
            Self::Check(checker) => checker.key(),
            Self::Play(referee) => referee.key(),
            Self::Test(test) => Ok(Key::new("unit test", test)),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Compare(comparison) => comparison.describe(),
            Self::Check(_) => "checker".to_owned(),
            Self::Play(_) => "referee".to_owned(),
            Self::Test(_) => "unit tests".to_owned(),
        }
    }

    /// Whether a program that prints `output` fails the case.
    pub fn rejects_output(&self, case: &Case, output: &[u8]) -> Result<bool> {
        if case.expected.ignores_stdout {
            return Ok(false);
        }
        match self {
            Self::Compare(comparison) => {
                let mismatch =
                    comparison.check_with_input(&case.input.stdin, &case.expected.stdout, output);
                Ok(mismatch.is_some())
            }
            Self::Check(checker) => {
                let ruling = checker.check(case, output)?;
                Ok(ruling.verdict != Verdict::Ac)
            }
            // An output alone cannot decide a game or a test.
            Self::Play(_) | Self::Test(_) => Ok(false),
        }
    }

    /// Whether a run fails the case by its exit code, its files or what it printed. `run` holds
    /// what the program really produced. It has the type `Expected` only because that type has the
    /// same parts. Its standard error counts only if it is known.
    pub fn rejects_run(&self, case: &Case, run: &Expected) -> Result<bool> {
        // An exit code of `None` stands for the usual code, 0.
        let exit_code = run.exit_code.unwrap_or(0);
        let expected_exit_code = case.expected.exit_code.unwrap_or(0);
        let has_wrong_exit_code = exit_code != expected_exit_code;
        if has_wrong_exit_code || self.find_wrong_file(case, &run.files).is_some() {
            return Ok(true);
        }
        if let Some(stderr) = &run.stderr
            && self.find_wrong_stderr(case, stderr).is_some()
        {
            return Ok(true);
        }
        self.rejects_output(case, &run.stdout)
    }

    /// Compares a program's standard error with what the case expects there, if it expects anything.
    pub fn find_wrong_stderr(&self, case: &Case, stderr: &[u8]) -> Option<Rejection> {
        let expected = case.expected.stderr.as_ref()?;
        let comparison = match self {
            Self::Compare(comparison) => comparison.for_stderr(expected),
            Self::Check(_) | Self::Play(_) | Self::Test(_) => Comparison::LINES,
        };
        comparison.rejection(&case.input.stdin_and_arguments(), expected, stderr)
    }

    /// This way of judging, but with no regard for the answers to other cases under `contains`.
    pub fn without_rivals(&self) -> Self {
        match self {
            Self::Compare(comparison) => Self::Compare(comparison.without_rivals()),
            Self::Check(_) | Self::Play(_) | Self::Test(_) => self.clone(),
        }
    }

    /// Finds the first expected file that the program did not write, or wrote wrongly.
    pub fn find_wrong_file(&self, case: &Case, written_files: &[NamedBytes]) -> Option<WrongFile> {
        for expected in &case.expected.files {
            let Some(actual) = written_files.iter().find(|file| file.name == expected.name) else {
                return Some(WrongFile {
                    name: expected.name.clone(),
                    rejection: None,
                });
            };

            let comparison = self.comparison_for_file(&expected.bytes);
            // Some comparisons of standard output look at the case's input. A file needs none.
            let no_input = b"";
            let rejection = comparison.rejection(no_input, &expected.bytes, &actual.bytes);
            if rejection.is_some() {
                return Some(WrongFile {
                    name: expected.name.clone(),
                    rejection,
                });
            }
        }
        None
    }

    /// Chooses how a written file is compared. A binary file must match exactly. A checker or a
    /// referee does not judge files, so with those a text file is compared line by line.
    fn comparison_for_file(&self, expected_content: &[u8]) -> Comparison {
        if !text::is_text(expected_content) {
            return Comparison::Exact;
        }
        match self {
            Self::Compare(comparison) => comparison.for_file(expected_content),
            Self::Check(_) | Self::Play(_) | Self::Test(_) => Comparison::LINES,
        }
    }

    /// Whether a program with a known mistake would surely fail the case. `behaviour` is what such
    /// a program is predicted to do on the case.
    pub fn catches(&self, case: &Case, behaviour: &Imitation) -> Result<bool> {
        match behaviour {
            Imitation::Prints(output) if case.expected.is_stdout_only() => {
                self.rejects_output(case, output)
            }
            // The case also expects files or an exit code, which a program that only prints lacks.
            Imitation::Prints(output) => self.rejects_run(case, &Expected::from(output.clone())),
            Imitation::PrintsWithFilesOrExitCode(run) => self.rejects_run(case, run),
            Imitation::FailsUnpredictably | Imitation::TooSlow => Ok(true),
            Imitation::Unknown => Ok(false),
        }
    }
}

/// An expected file that is missing or wrong.
pub struct WrongFile {
    pub name: String,
    /// How the file differs from the expected content, or `None` if it was not written at all.
    pub rejection: Option<Rejection>,
}

/// Which exit codes count as a normal end, and not as a crash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an exit code from 0 to 255, or \"any\"")]
pub enum ExitCode {
    Is(u8),
    Any(AnyCode),
}

/// The word "any" in the settings. An untagged enum needs a separate type to read a fixed word.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnyCode {
    #[serde(rename = "any", alias = "Any", alias = "ANY")]
    Any,
}

impl Default for ExitCode {
    fn default() -> Self {
        Self::Is(0)
    }
}

impl ExitCode {
    pub fn allows(self, code: i32) -> bool {
        match self {
            Self::Is(expected) => code == i32::from(expected),
            Self::Any(_) => true,
        }
    }
}

/// Rules on a program's output, for problems that have more than one right answer.
///
/// An `Err` means that the checker itself failed, so it must never count against a student.
pub trait Checker: Send + Sync {
    /// A cache key that changes whenever a ruling could change.
    fn key(&self) -> Result<Key>;

    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling>;
}

/// Talks with a running program, called the player, and rules on how it behaved.
///
/// An `Err` means that the referee itself failed, so it must never count against a student.
pub trait Referee: Send + Sync {
    /// A cache key that changes whenever a ruling could change.
    fn key(&self) -> Result<Key>;

    /// Does the slow work, such as a build, that must not happen while a player is being timed.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    fn play(&self, case: &Case, runner: &Runner, player: &Job) -> Result<PlayedGame>;

    /// Whether players connect to the referee by TCP.
    fn uses_network(&self) -> bool {
        false
    }

    /// The names of the opponents that a player can earn points by beating.
    fn opponents(&self) -> &'static [&'static str] {
        &[]
    }
}

/// How a player's process ended, and what the referee ruled.
pub struct PlayedGame {
    pub run: FinishedRun,
    pub ruling: Ruling,
    /// If true, a player that crashed or exceeded a limit fails for that reason, whatever the
    /// ruling says.
    pub run_failure_overrides_ruling: bool,
}

/// What a checker or a referee says about one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// What the student is told, if `message` is meant only for the teacher.
    pub for_student: Option<String>,
    /// Partial credit for the case.
    pub score: Option<CaseScore>,
    /// The opponent and the result, if the case was a game against an opponent.
    pub game: Option<GameSummary>,
    /// A picture of each round of the game.
    pub replay: Vec<Picture>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            for_student: None,
            score: None,
            game: None,
            replay: Vec::new(),
        }
    }
}

/// Whom the student's player faced, and how the game ended for the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSummary {
    pub opponent: String,
    pub result: GameResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum GameResult {
    Win,
    Lose,
    Draw,
}
