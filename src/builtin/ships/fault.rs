//! The faults that the beginner's engine can be given. Each is one form of a mistake in the catalogue.

use super::model::{Outcome, Words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The fault in a program that also tests for sinking after a repeated hit, which alone is harmless.
    Rechecking(&'static Fault),
    RehitCounts,
    RehitIsWater,
    RehitClearsCell,
    RehitSinks,
    /// What stands after the shot's name on a repeated hit; `None` is no line at all.
    RehitSays(Option<&'static str>),
    /// A wreck stays as `T`, and a shot at it has this outcome.
    WreckStays(Outcome),
    ChecksOnly(Side),
    /// Looks this many cells to each side for an intact one.
    ChecksWithin(usize),
    ClearsWithin(usize),
    /// Checks and clears this many cells to each side.
    ReachesOnly(usize),
    ClearsOnlyHits,
    ChecksNeighboursClearsHits,
    ChecksWholeRow,
    ChecksAndClearsWholeRow,
    ChecksWholeGrid,
    ChecksAcrossOneCellGaps,
    SkipsEdgeColumn(Side),
    ClearsOnly(Side),
    LeavesEndCell(Side),
    LeavesShotCell,
    ClearsRow,
    ClearsHitsInGrid,
    NeverSinks,
    FirstHitSinks,
    SinksOneEarly,
    OneCellShipSurvives,
    SaysHitThenSunk,
    HitBecomesWater,
    HitIsNotMarked,
    MissIsMarked,
    /// A miss leaves this mark, which only the final grid shows.
    MissIsShown(u8),
    StopsWhenFleetIsSunk,
    /// Reads this many digits of the column, and echoes the shot as it was typed or as it was read.
    Digits {
        most: u32,
        echoes_typed: bool,
    },
    LastDigitOnly,
    ShotSwapped,
    ShotSwappedWithinBounds,
    HeaderSwapped,
    ColumnShift(isize),
    RowShift(isize),
    RepeatsLastShot,
    DropsLastShot,
    DropsFirstShot,
    ReadsShots(usize),
    EmptyLines(usize),
    EmptyLineFirst,
    PrintsFirstGrid,
    HidesHits,
    NoGrid,
    GridAfterEachShot,
    /// The text between two cells of a row, and after a row.
    GridSpacing(&'static str, &'static str),
    GridLacksLast {
        rows: usize,
        columns: usize,
    },
    HitMark(u8),
    /// A line's pattern, with R the row letter, N its number, U its capital, C the column and W the word.
    Line(&'static str),
    Says(Words),
    Capitals {
        all: bool,
    },
    OtherWords,
    /// Knows ships by the other letter, and says this of a shot at one.
    OtherLetter {
        is_silent: bool,
    },
    MostColumns(usize),
    MostRows(usize),
    MostShots(usize),
    MostShips(usize),
    NeedsShips,
}
