//! What a game of BattleSalvo asks of a player, who may be a student's program or the computer.
//!
//! In each round, both players fire a salvo. A player's salvo has one shot for each ship that the
//! player still has afloat.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::setup::Setup;
use crate::builtin::common::fleet::PlayerBoard;
use crate::builtin::common::grid::Cell;
use crate::verdict::Verdict;

/// One side of a game. The caller must check a player's replies against the rules. Each method
/// returns a `Foul` if the player gives no usable reply at all.
pub trait Player {
    fn place_ships(&mut self, setup: &Setup) -> Result<Vec<Placement>, Foul>;

    /// Asks for the player's next salvo.
    fn take_shots(&mut self) -> Result<Vec<Point>, Foul>;

    /// Shows the player the opponent's salvo, and asks which of its shots hit.
    fn report_damage(&mut self, salvo: &[Cell]) -> Result<Vec<Point>, Foul>;

    /// Tells the player which shots of its last salvo hit.
    fn learn_hits(&mut self, hits: &[Cell]) -> Result<(), Foul>;

    /// The latest request and its reply, for quoting in a message.
    fn last_exchange(&self) -> Exchange<'_>;
}

/// One request to a player, with its reply.
#[derive(Default)]
pub struct Exchange<'a> {
    /// The name of the request, such as `take-shots`.
    pub method: &'a str,
    /// The player's reply, which is empty if none came.
    pub reply: &'a str,
}

/// A position as a player gives it, which may be off the board. `x` is the column and `y` the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self {
            x: cell.column as i64,
            y: cell.row as i64,
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "(x {}, y {})", self.x, self.y)
    }
}

pub fn to_points(cells: &[Cell]) -> Vec<Point> {
    cells.iter().copied().map(Point::from).collect()
}

/// A ship as a player gives it, which may break the rules.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The ship's top left cell.
    pub start: Point,
    pub length: i64,
    pub is_vertical: bool,
}

/// Something that a player did wrong, which ends the game.
pub struct Foul {
    pub verdict: Verdict,
    pub message: String,
    pub highlights: Highlights,
}

/// The cells to highlight in a picture of the two boards.
#[derive(Clone, Copy, Default)]
pub struct Highlights {
    pub on_player_board: Option<Cell>,
    pub on_opponent_board: Option<Cell>,
}

impl Foul {
    /// Makes a breach that counts as a wrong answer, and that points at no cell.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Wa,
            message: message.into(),
            highlights: Highlights::default(),
        }
    }
}

/// Records a salvo on the board that it is fired at, and returns the shots that hit a ship.
pub fn land_salvo(board: &mut PlayerBoard, salvo: &[Cell]) -> Vec<Cell> {
    let mut hits = Vec::new();
    for &shot in salvo {
        board.was_shot_at[shot] = true;
        if board.has_ship_at(shot) {
            hits.push(shot);
        }
    }
    hits
}
