//! A journey of a game piece from one cell of a huge grid to another.

use std::fmt;

/// Rows and columns are numbered from 1 to this number.
pub const MAX_COORDINATE: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Journey {
    pub start_row: i64,
    pub start_column: i64,
    pub goal_row: i64,
    pub goal_column: i64,
}

/// How far the goal is from the start. A negative number means up, or left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offset {
    pub down: i64,
    pub right: i64,
}

impl Journey {
    pub fn with_offset(start_row: i64, start_column: i64, offset: Offset) -> Self {
        Self {
            start_row,
            start_column,
            goal_row: start_row + offset.down,
            goal_column: start_column + offset.right,
        }
    }

    pub fn from_coordinates(coordinates: [i64; 4]) -> Self {
        let [start_row, start_column, goal_row, goal_column] = coordinates;
        Self {
            start_row,
            start_column,
            goal_row,
            goal_column,
        }
    }

    /// The four numbers, in the order in which an input has them.
    pub fn coordinates(self) -> [i64; 4] {
        [
            self.start_row,
            self.start_column,
            self.goal_row,
            self.goal_column,
        ]
    }

    pub fn offset(self) -> Offset {
        Offset {
            down: self.goal_row - self.start_row,
            right: self.goal_column - self.start_column,
        }
    }
}

impl fmt::Display for Journey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.start_row, self.start_column)?;
        writeln!(formatter, "{} {}", self.goal_row, self.goal_column)
    }
}
