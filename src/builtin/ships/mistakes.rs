//! The ways in which students get the ships problem wrong.
//!
//! Each mistake has a name, which must never change, and advice, which must not give the solution
//! away. Its faults are the exact forms of the mistake that fleetgrade can imitate. A fault inside
//! `Rechecking` is the same bug in a program that also checks for sinking after a repeated hit.

use super::fault::{Fault, Side};
use super::model::{ShotResult, Words};
use crate::builtin::common::rules::KnownMistake;

pub const OTHER_WORDS: &str = "wrong-edition-words";
pub const OTHER_LETTER: &str = "wrong-edition-letter";

pub const MISTAKES: &[KnownMistake<Fault>] = &[
    // Mistakes in the rules of the game.
    KnownMistake {
        name: "rehit-counts-twice",
        advice: "A second shot at the same cell does the ship no more harm. Check what brings a \
                 ship closer to sinking.",
        faults: &[Fault::RehitCounts],
    },
    KnownMistake {
        name: "rehit-is-water",
        advice: "A cell that was hit is still part of its ship until the ship sinks. Reread \
                 what a shot there says.",
        faults: &[Fault::RehitIsWater, Fault::RehitClearsCell],
    },
    KnownMistake {
        name: "rehit-has-no-answer",
        advice: "A cell can hold three different characters, and every shot needs its word. \
                 Check that you handle all three.",
        faults: &[
            Fault::RehitSays(None),
            Fault::RehitSays(Some(": ")),
            Fault::RehitSays(Some(": \n")),
        ],
    },
    KnownMistake {
        name: "rehit-sinks",
        advice: "Hitting the same cell again cannot sink a ship that has intact cells.",
        faults: &[Fault::RehitSinks],
    },
    KnownMistake {
        name: "sunk-ship-stays",
        advice: "Reread what becomes of a ship's cells when it sinks, and what later shots find \
                 there.",
        faults: &[
            Fault::WreckStays(ShotResult::Hit),
            Fault::WreckStays(ShotResult::Sunk),
            Fault::WreckStays(ShotResult::Water),
        ],
    },
    KnownMistake {
        name: "one-side-checked",
        advice: "A shot can land anywhere along a ship. Think about where its intact cells can \
                 be.",
        faults: &[
            Fault::ChecksOnly(Side::Left),
            Fault::ChecksOnly(Side::Right),
            Fault::Rechecking(&Fault::ChecksOnly(Side::Left)),
            Fault::Rechecking(&Fault::ChecksOnly(Side::Right)),
        ],
    },
    KnownMistake {
        name: "only-neighbours-checked",
        advice: "A ship can be afloat although the cells next to the shot are not intact. Try a \
                 longer ship by hand.",
        faults: &[
            Fault::ChecksWithin(1),
            Fault::ChecksNeighboursClearsHits,
            Fault::ReachesOnly(1),
            Fault::Rechecking(&Fault::ChecksWithin(1)),
            Fault::Rechecking(&Fault::ChecksNeighboursClearsHits),
            Fault::Rechecking(&Fault::ReachesOnly(1)),
        ],
    },
    KnownMistake {
        name: "other-ships-checked",
        advice: "Whether a ship sinks depends on that ship alone. Check where your search \
                 stops.",
        faults: &[
            Fault::ChecksWholeRow,
            Fault::ChecksAndClearsWholeRow,
            Fault::ChecksWholeGrid,
            Fault::ChecksAcrossOneCellGaps,
            Fault::Rechecking(&Fault::ChecksWholeRow),
            Fault::Rechecking(&Fault::ChecksAndClearsWholeRow),
            Fault::Rechecking(&Fault::ChecksWholeGrid),
        ],
    },
    KnownMistake {
        name: "edge-column-skipped",
        advice: "Ships may lie right beside the border. Check the first and last values of your \
                 loops.",
        faults: &[
            Fault::SkipsEdgeColumn(Side::Left),
            Fault::SkipsEdgeColumn(Side::Right),
            Fault::Rechecking(&Fault::SkipsEdgeColumn(Side::Left)),
            Fault::Rechecking(&Fault::SkipsEdgeColumn(Side::Right)),
        ],
    },
    KnownMistake {
        name: "wreck-partly-cleared",
        advice: "When a ship sinks, all of its cells change. Check which ones you leave behind.",
        faults: &[
            Fault::ClearsWithin(0),
            Fault::ClearsWithin(1),
            Fault::ClearsOnly(Side::Left),
            Fault::ClearsOnly(Side::Right),
            Fault::LeavesEndCell(Side::Left),
            Fault::LeavesEndCell(Side::Right),
            Fault::LeavesShotCell,
            Fault::Rechecking(&Fault::ClearsWithin(0)),
            Fault::Rechecking(&Fault::ClearsWithin(1)),
            Fault::Rechecking(&Fault::ClearsOnly(Side::Left)),
            Fault::Rechecking(&Fault::ClearsOnly(Side::Right)),
            Fault::Rechecking(&Fault::LeavesEndCell(Side::Left)),
            Fault::Rechecking(&Fault::LeavesEndCell(Side::Right)),
            Fault::Rechecking(&Fault::LeavesShotCell),
        ],
    },
    KnownMistake {
        name: "sinking-clears-other-ships",
        advice: "Sinking one ship must leave the others as they were, hits included.",
        faults: &[
            Fault::ClearsRow,
            Fault::ClearsHitsInRow,
            Fault::ClearsHitsInGrid,
        ],
    },
    KnownMistake {
        name: "never-sinks",
        advice: "No ship ever sinks in your program. Check the condition for sinking, and when \
                 you test it.",
        faults: &[Fault::NeverSinks],
    },
    KnownMistake {
        name: "sinks-too-early",
        advice: "A ship sinks only when no cell of it is intact.",
        faults: &[Fault::FirstHitSinks, Fault::SinksOneEarly],
    },
    KnownMistake {
        name: "one-cell-ship-survives",
        advice: "Think about the first shot at the shortest possible ship.",
        faults: &[
            Fault::OneCellShipSurvives,
            Fault::Rechecking(&Fault::OneCellShipSurvives),
        ],
    },
    KnownMistake {
        name: "hit-and-sunk-both-printed",
        advice: "Each shot gets exactly one line, even the shot that sinks a ship.",
        faults: &[Fault::SaysHitThenSunk],
    },
    KnownMistake {
        name: "hit-not-recorded",
        advice: "Reread what a cell becomes when it is hit and its ship stays afloat.",
        faults: &[Fault::HitBecomesWater, Fault::HitIsNotMarked],
    },
    KnownMistake {
        name: "miss-is-marked",
        advice: "A shot that lands on water changes nothing.",
        faults: &[
            Fault::MissIsMarked,
            Fault::Rechecking(&Fault::MissIsMarked),
            Fault::MissIsShown(b'O'),
            Fault::MissIsShown(b'o'),
            Fault::MissIsShown(b'X'),
            Fault::MissIsShown(b'A'),
            Fault::MissIsShown(b'*'),
        ],
    },
    KnownMistake {
        name: "stops-when-fleet-is-sunk",
        advice: "The shots can go on after the last ship has sunk, and each still needs its \
                 line.",
        faults: &[Fault::StopsWhenFleetIsSunk],
    },
    // Mistakes in reading the input.
    KnownMistake {
        name: "one-digit-columns",
        advice: "A column is a number, and it can have more than one digit.",
        faults: &[
            Fault::ReadsFirstDigits {
                count: 1,
                echoes_typed: true,
            },
            Fault::ReadsFirstDigits {
                count: 1,
                echoes_typed: false,
            },
            Fault::ReadsLastDigitOnly,
        ],
    },
    KnownMistake {
        name: "few-digit-columns",
        advice: "The statement puts no limit on the columns, so none on the digits of a \
                 column's number.",
        faults: &[
            Fault::ReadsFirstDigits {
                count: 2,
                echoes_typed: true,
            },
            Fault::ReadsFirstDigits {
                count: 2,
                echoes_typed: false,
            },
            Fault::ReadsFirstDigits {
                count: 3,
                echoes_typed: true,
            },
        ],
    },
    KnownMistake {
        name: "rows-and-columns-swapped",
        advice: "Check which number counts the rows, and which part of a shot names the row. \
                 Try a grid that is not square.",
        faults: &[
            Fault::ShotSwapped,
            Fault::ShotSwappedWithinBounds,
            Fault::HeaderSwapped,
        ],
    },
    KnownMistake {
        name: "column-off-by-one",
        advice: "Check the number of the leftmost column.",
        faults: &[Fault::ColumnShift(-1), Fault::ColumnShift(1)],
    },
    KnownMistake {
        name: "row-off-by-one",
        advice: "Check which row the letter a stands for.",
        faults: &[Fault::RowShift(-1), Fault::RowShift(1)],
    },
    KnownMistake {
        name: "last-shot-repeated",
        advice: "Your loop runs once more after the input has ended. Check when you find out \
                 that a read failed.",
        faults: &[Fault::RepeatsLastShot],
    },
    KnownMistake {
        name: "shots-skipped",
        advice: "Some shots get no line. Check where your reading of the shots starts and \
                 stops; an empty line comes first.",
        faults: &[
            Fault::DropsLastShot,
            Fault::DropsFirstShot,
            Fault::ReadsShots(0),
            Fault::ReadsShots(1),
        ],
    },
    // Mistakes in printing the answer.
    KnownMistake {
        name: "missing-empty-line",
        advice: "Compare what stands between the last shot and the grid with the samples.",
        faults: &[Fault::EmptyLines(0)],
    },
    KnownMistake {
        name: "extra-empty-line",
        advice: "Your output has empty lines that the samples do not.",
        faults: &[
            Fault::EmptyLines(2),
            Fault::EmptyLineFirst,
            Fault::LineFormat("{letter}{column}: {word}\n\n"),
        ],
    },
    KnownMistake {
        name: "stale-final-grid",
        advice: "The grid at the end must show what the shots did. Check that you print the one \
                 that you changed.",
        faults: &[Fault::PrintsStartingGrid, Fault::HidesHits],
    },
    KnownMistake {
        name: "missing-final-grid",
        advice: "The output does not end with the last shot.",
        faults: &[Fault::NoGrid],
    },
    KnownMistake {
        name: "grid-after-every-shot",
        advice: "The grid is printed only once.",
        faults: &[Fault::GridAfterEachShot],
    },
    KnownMistake {
        name: "grid-layout",
        advice: "Print the grid in the shape in which it was read: every row and column, and \
                 nothing between the cells.",
        faults: &[
            Fault::GridSpacing {
                after_cell: " ",
                after_row: "\n",
            },
            Fault::GridSpacing {
                after_cell: "",
                after_row: "",
            },
            Fault::GridLacksLastRow,
            Fault::GridLacksLastColumn,
        ],
    },
    KnownMistake {
        name: "wrong-hit-mark",
        advice: "Check which character marks a cell that was hit.",
        faults: &[
            Fault::HitSymbol(b'X'),
            Fault::HitSymbol(b't'),
            Fault::HitSymbol(b'H'),
        ],
    },
    KnownMistake {
        name: "shot-line-format",
        advice: "Compare a line of yours with the samples, character by character, from the \
                 shot to the word.",
        faults: &[
            Fault::LineFormat("{letter}{column}:{word}\n"),
            Fault::LineFormat("{letter}{column} {word}\n"),
            Fault::LineFormat("{letter}{column} : {word}\n"),
            Fault::LineFormat("{letter} {column}: {word}\n"),
            Fault::LineFormat("{word}\n"),
            Fault::LineFormat("{row}{column}: {word}\n"),
            Fault::LineFormat("{LETTER}{column}: {word}\n"),
        ],
    },
    KnownMistake {
        name: "misspelt-words",
        advice: "The three words must be spelt exactly as in the samples, in lower case.",
        faults: &[
            Fault::Capitals { whole_word: false },
            Fault::Capitals { whole_word: true },
            Fault::UsesWords(Words {
                water: "agua",
                ..Words::CATALAN
            }),
            Fault::UsesWords(Words {
                water: "agua",
                hit: "tocado",
                sunk: "hundido",
            }),
            Fault::UsesWords(Words {
                water: "miss",
                ..Words::ENGLISH
            }),
        ],
    },
    // Assumptions about sizes that the statement does not promise.
    KnownMistake {
        name: "assumes-few-columns",
        advice: "Your program fails on wide grids. The statement puts no limit on the columns.",
        faults: &[
            Fault::MaxColumns(10),
            Fault::MaxColumns(20),
            Fault::MaxColumns(26),
            Fault::MaxColumns(30),
            Fault::MaxColumns(50),
            Fault::MaxColumns(100),
            Fault::MaxColumns(256),
            Fault::MaxColumns(1000),
        ],
    },
    KnownMistake {
        name: "assumes-few-rows",
        advice: "Your program fails on tall grids. Count the rows that the statement allows.",
        faults: &[Fault::MaxRows(10), Fault::MaxRows(20), Fault::MaxRows(25)],
    },
    KnownMistake {
        name: "assumes-short-ships",
        advice: "The statement puts no limit on the length of a ship.",
        faults: &[
            Fault::ReachesOnly(2),
            Fault::ReachesOnly(3),
            Fault::ReachesOnly(4),
            Fault::ReachesOnly(5),
            Fault::ReachesOnly(10),
            Fault::ChecksWithin(2),
            Fault::ChecksWithin(3),
            Fault::ChecksWithin(4),
            Fault::ChecksWithin(5),
            Fault::Rechecking(&Fault::ReachesOnly(3)),
            Fault::Rechecking(&Fault::ReachesOnly(4)),
            Fault::Rechecking(&Fault::ReachesOnly(5)),
            Fault::Rechecking(&Fault::ChecksWithin(3)),
            Fault::Rechecking(&Fault::ChecksWithin(4)),
            Fault::Rechecking(&Fault::ChecksWithin(5)),
        ],
    },
    KnownMistake {
        name: "assumes-few-shots",
        advice: "Your program fails on long games. The statement puts no limit on the shots.",
        faults: &[
            Fault::ReadsShots(100),
            Fault::ReadsShots(1000),
            Fault::MaxShots(100),
            Fault::MaxShots(1000),
        ],
    },
    KnownMistake {
        name: "assumes-few-ships",
        advice: "Your program fails on large fleets. The statement puts no limit on the ships.",
        faults: &[Fault::MaxShips(10), Fault::MaxShips(100)],
    },
    KnownMistake {
        name: "assumes-a-ship",
        advice: "A grid may have no ships at all.",
        faults: &[Fault::NeedsShips],
    },
    // Solving another edition of the problem.
    KnownMistake {
        name: OTHER_WORDS,
        advice: "Your three words come from another edition of the problem. Use those of the \
                 statement that you were given.",
        faults: &[Fault::OtherWords],
    },
    KnownMistake {
        name: OTHER_LETTER,
        advice: "Your program looks for the ship letter of another edition. Use the one in the \
                 statement that you were given.",
        faults: &[
            Fault::OtherLetter { is_silent: false },
            Fault::OtherLetter { is_silent: true },
        ],
    },
];
