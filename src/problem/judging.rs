//! How a problem decides a case.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case::{Case, Expected, NamedBytes};
use super::mistakes::Imitation;
use super::picture::Picture;
use super::points::CaseScore;
use crate::cache::Key;
use crate::compare::{Comparison, Difference};
use crate::sandbox::{Finished, Job, Runner};
use crate::text;
use crate::verdict::Verdict;

#[derive(Clone)]
pub enum Judging {
    Compare(Comparison),
    Check(Arc<dyn Checker>),
    Play(Arc<dyn Referee>),
}

impl Default for Judging {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

impl Judging {
    /// Changes with anything here that could change a verdict.
    pub fn key(&self) -> Result<Key> {
        match self {
            Self::Compare(comparison) => Ok(Key::of("comparison", comparison)),
            Self::Check(checker) => checker.key(),
            Self::Play(referee) => referee.key(),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Compare(comparison) => comparison.describe(),
            Self::Check(_) => "checker".to_owned(),
            Self::Play(_) => "referee".to_owned(),
        }
    }

    /// Whether this output fails the case. A game is not decided by an output.
    pub fn rejects(&self, case: &Case, output: &[u8]) -> Result<bool> {
        Ok(match self {
            Self::Compare(comparison) => comparison
                .check_on(&case.input.stdin, &case.expected.stdout, output)
                .is_some(),
            Self::Check(checker) => checker.check(case, output)?.verdict != Verdict::Ac,
            Self::Play(_) => false,
        })
    }

    /// The same for a run's exit code and files too.
    pub fn rejects_run(&self, case: &Case, run: &Expected) -> Result<bool> {
        Ok(run.exit.unwrap_or(0) != case.expected.exit.unwrap_or(0)
            || self.file_fault(case, &run.files).is_some()
            || self.rejects(case, &run.stdout)?)
    }

    /// The first of the expected files that is missing or differs.
    pub fn file_fault(&self, case: &Case, written: &[NamedBytes]) -> Option<FileFault> {
        case.expected.files.iter().find_map(|expected| {
            let name = expected.name.clone();
            let Some(actual) = written.iter().find(|file| file.name == name) else {
                return Some(FileFault {
                    name,
                    difference: None,
                });
            };
            let comparison = match self {
                _ if !text::is_text(&expected.bytes) => Comparison::Exact,
                Self::Compare(comparison) => comparison.for_file(&expected.bytes),
                _ => Comparison::LINES,
            };
            Some(FileFault {
                name,
                difference: Some(comparison.difference(b"", &expected.bytes, &actual.bytes)?),
            })
        })
    }

    /// Whether a program that behaves so is sure to fail the case.
    pub fn catches(&self, case: &Case, behaviour: &Imitation) -> Result<bool> {
        match behaviour {
            Imitation::Prints(output) if case.expected.is_plain() => self.rejects(case, output),
            Imitation::Prints(output) => self.rejects_run(case, &output.clone().into()),
            Imitation::Does(run) => self.rejects_run(case, run),
            Imitation::Breaks | Imitation::TooSlow => Ok(true),
            Imitation::Unknown => Ok(false),
        }
    }
}

pub struct FileFault {
    pub name: String,
    /// `None` if the file was not written.
    pub difference: Option<(Verdict, Difference)>,
}

/// The exit codes that are no crash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an exit code from 0 to 255, or \"any\"")]
pub enum ExitCode {
    Is(u8),
    Any(AnyCode),
}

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

/// An error from a checker or a referee is its own fault, and so never a student's verdict.
pub trait Checker: Send + Sync {
    fn key(&self) -> Result<Key>;
    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling>;
}

pub trait Referee: Send + Sync {
    fn key(&self) -> Result<Key>;

    /// Does the slow work, such as a build, that must not happen while a player is being timed.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    fn play(&self, case: &Case, runner: &Runner, player: &Job) -> Result<Played>;

    /// Whether players reach it by TCP.
    fn uses_network(&self) -> bool {
        false
    }

    /// Those whom a player can earn marks by beating.
    fn opponents(&self) -> &'static [&'static str] {
        &[]
    }
}

pub struct Played {
    pub run: Finished,
    pub ruling: Ruling,
    /// Whether a crash or a passed limit of the player's comes before the ruling.
    pub run_decides_first: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// What the student is told, where the message is for the teacher alone.
    pub for_student: Option<String>,
    pub score: Option<CaseScore>,
    pub game: Option<Game>,
    /// The game, round by round.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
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
