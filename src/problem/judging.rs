//! How a problem decides a case, and how it divides the mark.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Imitation, Picture};
use crate::compare::Comparison;
use crate::sandbox::{Finished, Job, Runner};
use crate::settings::Transport;
use crate::verdict::Verdict;

#[derive(Clone)]
pub enum Judging {
    Compare(Comparison),
    Check(Arc<dyn Checker>),
    Play(Arc<dyn Referee>),
}

impl Judging {
    /// Changes with anything here that could change a verdict.
    pub fn identity(&self) -> String {
        match self {
            Self::Compare(comparison) => format!("{comparison:?}"),
            Self::Check(checker) => checker.identity(),
            Self::Play(referee) => referee.identity(),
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
    pub fn rejects(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<bool> {
        Ok(match self {
            Self::Compare(comparison) => comparison.check(answer, output).is_some(),
            Self::Check(checker) => checker.check(input, answer, output)?.verdict != Verdict::Ac,
            Self::Play(_) => false,
        })
    }

    /// Whether a program that behaves so is sure to fail the case.
    pub fn catches(&self, input: &[u8], answer: &[u8], behaviour: &Imitation) -> Result<bool> {
        match behaviour {
            Imitation::Prints(output) => self.rejects(input, answer, output),
            Imitation::Breaks | Imitation::TooSlow => Ok(true),
            Imitation::Unknown => Ok(false),
        }
    }
}

/// An error from a checker or a referee is its own fault, and so never a student's verdict.
pub trait Checker: Send + Sync {
    fn identity(&self) -> String;
    fn check(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Ruling>;
}

pub trait Referee: Send + Sync {
    fn identity(&self) -> String;
    fn play(&self, game: Match) -> Result<Played>;
}

pub struct Match<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    pub runner: &'a Runner,
    pub player: &'a Job,
    pub transport: Transport,
}

pub struct Played {
    pub run: Finished,
    pub ruling: Ruling,
    /// Whether a crash or a passed limit of the player's comes before the ruling.
    pub run_decides_first: bool,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// What the student is told, where the message is for the teacher alone.
    pub for_student: Option<String>,
    pub game: Option<Game>,
    /// The game, round by round.
    pub replay: Vec<Picture>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), for_student: None, game: None, replay: Vec::new() }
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

/// Points that are paid only if all of some cases pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub points: f64,
    /// By their positions in the set.
    pub cases: Vec<usize>,
}
