//! What a game asks of a player, ours or a student's.

use super::setup::Setup;
use crate::builtin::common::fleet::{Cell, Waters};
use crate::verdict::Verdict;

/// A cell as a player names it, which may be anywhere.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub start: Point,
    pub length: i64,
    pub is_vertical: bool,
}

/// A broken rule, or a silence.
pub struct Breach {
    pub verdict: Verdict,
    pub rule: String,
    /// Where it happened, on the player's board and on the opponent's.
    pub spots: [Option<Cell>; 2],
}

pub trait Player {
    fn place(&mut self, setup: &Setup) -> Result<Vec<Placement>, Breach>;
    fn take_shots(&mut self) -> Result<Vec<Point>, Breach>;
    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Breach>;
    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Breach>;
    /// The name of the last request, and the reply to it.
    fn last_exchange(&self) -> (&str, &str);
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self {
            x: cell.column as i64,
            y: cell.row as i64,
        }
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "(x {}, y {})", self.x, self.y)
    }
}

impl Breach {
    pub fn of(rule: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Wa,
            rule: rule.into(),
            spots: [None; 2],
        }
    }
}

/// Marks the shots and returns those that hit.
pub fn land(waters: &mut Waters, salvo: &[Cell]) -> Vec<Cell> {
    salvo.iter().for_each(|&cell| waters.shot_at[cell] = true);
    salvo
        .iter()
        .copied()
        .filter(|&cell| waters.ship_at(cell).is_some())
        .collect()
}
