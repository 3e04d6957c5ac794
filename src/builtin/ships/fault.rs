//! The bugs that can be injected into a beginner's solution to the ships problem.
//!
//! The program reads a grid of horizontal ships, and shots such as `b3` (row b, column 3). For each
//! shot it prints a line such as `b3: hit`, and at the end it prints the grid.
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

/// The text that a program prints after each cell and after each row of the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing {
    pub after_cell: &'static str,
    pub after_row: &'static str,
}

/// One exact way in which a program is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// This wraps another fault, such as `ChecksOneSide`. The program has that fault, and also
    /// checks for sinking after each rehit. A correct check would change nothing then, but the
    /// faulty check might sink the ship.
    AlsoChecksAfterRehit(&'static Fault),

    // Faults in handling a rehit.
    /// A ship sinks once it has taken as many shots as it has cells, even if some were rehits.
    RehitCountsAsDamage,
    RehitIsWater,
    /// A rehit is reported as water, and turns its cell into water.
    RehitClearsCell,
    RehitSinks,
    RehitPrintsNothing,
    /// A rehit prints the shot and then this text, but no word: `b3: ` instead of `b3: hit`.
    RehitPrintsNoWord(&'static str),

    // Faults in checking whether a ship sinks.
    /// The check looks to only one side of the shot.
    ChecksOneSide(Side),
    /// The check looks only this many cells to each side of the shot.
    ChecksWithin(usize),
    /// Both the check and the clearing go only this many cells to each side of the shot.
    ChecksAndClearsWithin(usize),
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
    ClearsOneSide(Side),
    /// The clearing goes only this many cells to each side of the shot.
    ClearsWithin(usize),
    /// The clearing misses the wreck's last cell on this side.
    LeavesEndCell(Side),
    /// The clearing misses the cell that was just shot.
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
    ShowsMissAs(u8),
    /// The program looks for the wrong ship letter, such as `V` in a grid that uses `S`. A shot at
    /// a ship prints nothing if `is_silent` is set, and is otherwise reported as water.
    ExpectsOtherShipLetter {
        is_silent: bool,
    },

    // Faults in reading the input.
    /// Only the first `count` digits of a column are read, so `b12` may be read as `b1`. The shot's
    /// line then starts with `b12` if `prints_all_digits` is set, and otherwise with `b1`.
    ReadsFirstDigits {
        count: u32,
        prints_all_digits: bool,
    },
    ReadsLastDigitOnly,
    /// A shot's row and column are swapped, and a shot outside the grid crashes the program.
    SwapsShotAxesAndCrashes,
    /// A shot's row and column are swapped, and a shot outside the grid counts as water.
    SwapsShotAxes,
    /// The numbers of rows and of columns are swapped.
    SwapsGridSize,
    /// This number is added to each shot's column.
    ColumnShift(isize),
    /// This number is added to each shot's row.
    RowShift(isize),
    RepeatsLastShot,
    DropsLastShot,
    DropsFirstShot,
    /// Reading stops after this many shots.
    StopsAfterShots(usize),
    StopsWhenFleetIsSunk,

    // Faults in printing a shot's line.
    /// The shot that sinks a ship gets two lines.
    SaysHitThenSunk,
    /// Each line follows this template. For the line `b3: hit`, `{letter}` is `b`, `{LETTER}` is
    /// `B`, `{row}` is `1`, `{column}` is `3` and `{word}` is `hit`.
    LineFormat(&'static str),
    /// The program prints these words for water, a hit and a sinking, instead of the right words.
    UsesWords(Words),
    /// The problem exists in English and in Catalan. The program prints the other language's words.
    UsesOtherLanguage,
    /// Each word is printed as `Hit` instead of `hit`.
    FirstLetterCapital,
    /// Each word is printed as `HIT` instead of `hit`.
    WordInCapitals,

    // Faults in printing the grid.
    /// This many empty lines come before the grid, instead of one.
    EmptyLinesBeforeGrid(usize),
    /// The whole output starts with an empty line.
    EmptyLineFirst,
    PrintsStartingGrid,
    /// Cells that were hit are printed as intact.
    HidesHits,
    /// Cells that were hit are printed with this symbol, instead of `T`.
    ShowsHitAs(u8),
    NoGrid,
    GridAfterEachShot,
    GridSpacing(Spacing),
    GridLacksLastRow,
    GridLacksLastColumn,

    // Limits that the program assumes, as with an array of a fixed size.
    AssumesMaxColumns(usize),
    AssumesMaxRows(usize),
    AssumesMaxShots(usize),
    AssumesMaxShips(usize),
    /// The program crashes if the grid has no ship.
    CrashesWithoutShips,
}
