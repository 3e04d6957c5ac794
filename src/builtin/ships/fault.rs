//! The bugs that can be injected into a beginner's solution to the ships problem.
//!
//! A correct program marks a cell that it hits with `T`. It then checks the ship for intact cells.
//! If there are none, the ship sinks, and the program clears its cells to water.
//!
//! A rehit is a shot at a cell that was already hit, and a wreck is a ship that has sunk.

use super::model::{ShotResult, Words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// One exact way in which a program is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The inner fault, in a program that checks for sinking after a rehit too. That habit is
    /// harmless alone, but it changes how some faults show.
    Rechecking(&'static Fault),

    // Faults in handling a rehit.
    /// A ship sinks once it has taken as many shots as it has cells, even if some were rehits.
    RehitCounts,
    RehitIsWater,
    /// A rehit is reported as water, and turns its cell into water.
    RehitClearsCell,
    RehitSinks,
    /// A rehit prints the shot and this text, but no word. With `None`, it prints nothing.
    RehitSays(Option<&'static str>),

    // Faults in checking whether a ship sinks.
    /// The check looks to only one side of the shot.
    ChecksOnly(Side),
    /// The check looks only this many cells to each side of the shot.
    ChecksWithin(usize),
    /// Both the check and the clearing go only this many cells to each side of the shot.
    ReachesOnly(usize),
    /// The check looks only at the two cells beside the shot, and the clearing removes the unbroken
    /// run of hits around the shot.
    ChecksNeighboursClearsHits,
    ChecksWholeRow,
    ChecksAndClearsWholeRow,
    ChecksWholeGrid,
    /// The check runs on into another ship that is one cell away.
    ChecksAcrossOneCellGaps,
    /// Both the check and the clearing skip the column beside the border on this side.
    SkipsEdgeColumn(Side),
    NeverSinks,
    FirstHitSinks,
    /// A ship sinks while it still has one intact cell.
    SinksOneEarly,
    /// The first shot at a ship of one cell is only a hit.
    OneCellShipSurvives,

    // Faults in clearing a wreck.
    /// A wreck is never cleared, and a shot at it has this result.
    WreckStays(ShotResult),
    /// The clearing goes to only one side of the shot.
    ClearsOnly(Side),
    /// The clearing goes only this many cells to each side of the shot.
    ClearsWithin(usize),
    LeavesEndCell(Side),
    LeavesShotCell,
    ClearsRow,
    ClearsHitsInRow,
    ClearsHitsInGrid,

    // Faults in recording a shot.
    HitBecomesWater,
    HitIsNotMarked,
    /// A miss is marked with `T`, so later shots take its cell for part of a ship.
    MissIsMarked,
    /// The final grid shows each miss with this symbol.
    MissIsShown(u8),
    /// The program knows ships by another edition's letter. A shot at a ship prints nothing if
    /// `is_silent` is set, and is otherwise reported as water.
    OtherLetter {
        is_silent: bool,
    },

    // Faults in reading the input.
    /// Only the first `count` digits of a column are read. The shot is printed as it was typed if
    /// `echoes_typed` is set, and otherwise as it was read.
    ReadsFirstDigits {
        count: u32,
        echoes_typed: bool,
    },
    ReadsLastDigitOnly,
    /// A shot's row and column are swapped, and a shot outside the grid crashes the program.
    ShotSwapped,
    /// A shot's row and column are swapped, and a shot outside the grid counts as water.
    ShotSwappedWithinBounds,
    /// The numbers of rows and of columns are swapped.
    HeaderSwapped,
    /// This number is added to each shot's column.
    ColumnShift(isize),
    /// This number is added to each shot's row.
    RowShift(isize),
    RepeatsLastShot,
    DropsLastShot,
    DropsFirstShot,
    /// Reading stops after this many shots.
    ReadsShots(usize),
    StopsWhenFleetIsSunk,

    // Faults in printing a shot's line.
    /// The shot that sinks a ship gets two lines.
    SaysHitThenSunk,
    /// Each line follows this template. `{letter}`, `{LETTER}` and `{row}` stand for the row as a
    /// letter, a capital and a number. `{column}` and `{word}` stand for the column and the word.
    LineFormat(&'static str),
    UsesWords(Words),
    /// The words are those of the edition in the other language.
    OtherWords,
    /// Each word is printed in capitals, either whole or in its first letter only.
    Capitals {
        whole_word: bool,
    },

    // Faults in printing the grid.
    /// This many empty lines come before the grid, instead of one.
    EmptyLines(usize),
    /// The whole output starts with an empty line.
    EmptyLineFirst,
    PrintsStartingGrid,
    /// Cells that were hit are printed as intact.
    HidesHits,
    /// Cells that were hit are printed with this symbol, instead of `T`.
    HitSymbol(u8),
    NoGrid,
    GridAfterEachShot,
    GridSpacing {
        after_cell: &'static str,
        after_row: &'static str,
    },
    GridLacksLastRow,
    GridLacksLastColumn,

    // Limits that the program assumes, as with an array of a fixed size.
    MaxColumns(usize),
    MaxRows(usize),
    MaxShots(usize),
    MaxShips(usize),
    /// The program crashes if the grid has no ship.
    NeedsShips,
}
