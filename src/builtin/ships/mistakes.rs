//! The ways in which students get the ships problem wrong.
//!
//! Each mistake has a name, which must never change, and advice, which must not give the solution
//! away. Its faults are the exact forms of the mistake that fleetgrade can imitate.
//!
//! A rehit is a shot at a cell that was already hit, and a wreck is a ship that has sunk. After a
//! hit, a program checks whether the ship sinks, and if so clears its cells to water. A number in a
//! fault such as `ChecksWithin(1)` is a distance from the shot, in cells.
//!
//! `AlsoChecksAfterRehit(fault)` is a program that has `fault`, and that checks for sinking after a
//! rehit too. In the output, each shot gets a line with a word, as in `b3: hit`.

use super::fault::{Fault, Side, Spacing};
use super::model::{ShotResult, Words};
use crate::builtin::common::rules::KnownMistake;

// The problem is published in several editions, which differ in their words or their ship letter.
// These are the names of the mistakes of following the wrong edition.
pub const WRONG_EDITION_WORDS: &str = "wrong-edition-words";
pub const WRONG_EDITION_LETTER: &str = "wrong-edition-letter";

pub const MISTAKES: &[KnownMistake<Fault>] = &[
    // Mistakes in the rules of the game.
    KnownMistake {
        name: "rehit-counts-twice",
        advice: "A second shot at the same cell does the ship no more harm. Check what brings a \
                 ship closer to sinking.",
        faults: &[Fault::RehitCountsAsDamage],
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
            Fault::RehitPrintsNothing,
            // The text is what the program prints after the shot, in place of `: hit`.
            Fault::RehitPrintsNoWord(": "),
            Fault::RehitPrintsNoWord(": \n"),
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
            // The result is what the program reports for a later shot at the wreck.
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
            Fault::ChecksOneSide(Side::Left),
            Fault::ChecksOneSide(Side::Right),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksOneSide(Side::Left)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksOneSide(Side::Right)),
        ],
    },
    KnownMistake {
        name: "only-neighbours-checked",
        advice: "A ship can be afloat although the cells next to the shot are not intact. Try a \
                 longer ship by hand.",
        faults: &[
            Fault::ChecksWithin(1),
            Fault::ChecksNeighboursClearsHits,
            Fault::ChecksAndClearsWithin(1),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWithin(1)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksNeighboursClearsHits),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksAndClearsWithin(1)),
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
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWholeRow),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksAndClearsWholeRow),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWholeGrid),
        ],
    },
    KnownMistake {
        name: "edge-column-skipped",
        advice: "Ships may lie right beside the border. Check the first and last values of your \
                 loops.",
        faults: &[
            Fault::SkipsEdgeColumn(Side::Left),
            Fault::SkipsEdgeColumn(Side::Right),
            Fault::AlsoChecksAfterRehit(&Fault::SkipsEdgeColumn(Side::Left)),
            Fault::AlsoChecksAfterRehit(&Fault::SkipsEdgeColumn(Side::Right)),
        ],
    },
    KnownMistake {
        name: "wreck-partly-cleared",
        advice: "When a ship sinks, all of its cells change. Check which ones you leave behind.",
        faults: &[
            Fault::ClearsWithin(0),
            Fault::ClearsWithin(1),
            Fault::ClearsOneSide(Side::Left),
            Fault::ClearsOneSide(Side::Right),
            Fault::LeavesEndCell(Side::Left),
            Fault::LeavesEndCell(Side::Right),
            Fault::LeavesShotCell,
            Fault::AlsoChecksAfterRehit(&Fault::ClearsWithin(0)),
            Fault::AlsoChecksAfterRehit(&Fault::ClearsWithin(1)),
            Fault::AlsoChecksAfterRehit(&Fault::ClearsOneSide(Side::Left)),
            Fault::AlsoChecksAfterRehit(&Fault::ClearsOneSide(Side::Right)),
            Fault::AlsoChecksAfterRehit(&Fault::LeavesEndCell(Side::Left)),
            Fault::AlsoChecksAfterRehit(&Fault::LeavesEndCell(Side::Right)),
            Fault::AlsoChecksAfterRehit(&Fault::LeavesShotCell),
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
            Fault::AlsoChecksAfterRehit(&Fault::OneCellShipSurvives),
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
            Fault::AlsoChecksAfterRehit(&Fault::MissIsMarked),
            Fault::ShowsMissAs(b'O'),
            Fault::ShowsMissAs(b'o'),
            Fault::ShowsMissAs(b'X'),
            Fault::ShowsMissAs(b'A'),
            Fault::ShowsMissAs(b'*'),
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
            // Both programs take `b12` for `b1`. The first prints `b12`, and the second `b1`.
            Fault::ReadsFirstDigits {
                count: 1,
                prints_all_digits: true,
            },
            Fault::ReadsFirstDigits {
                count: 1,
                prints_all_digits: false,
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
                prints_all_digits: true,
            },
            Fault::ReadsFirstDigits {
                count: 2,
                prints_all_digits: false,
            },
            Fault::ReadsFirstDigits {
                count: 3,
                prints_all_digits: true,
            },
        ],
    },
    KnownMistake {
        name: "rows-and-columns-swapped",
        advice: "Check which number counts the rows, and which part of a shot names the row. \
                 Try a grid that is not square.",
        faults: &[
            Fault::SwapsShotAxesAndCrashes,
            Fault::SwapsShotAxes,
            Fault::SwapsGridSize,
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
            Fault::StopsAfterShots(0),
            Fault::StopsAfterShots(1),
        ],
    },
    // Mistakes in printing the answer.
    KnownMistake {
        name: "missing-empty-line",
        advice: "Compare what stands between the last shot and the grid with the samples.",
        faults: &[Fault::EmptyLinesBeforeGrid(0)],
    },
    KnownMistake {
        name: "extra-empty-line",
        advice: "Your output has empty lines that the samples do not.",
        faults: &[
            Fault::EmptyLinesBeforeGrid(2),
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
            Fault::GridSpacing(Spacing {
                after_cell: " ",
                after_row: "\n",
            }),
            Fault::GridSpacing(Spacing {
                after_cell: "",
                after_row: "",
            }),
            Fault::GridLacksLastRow,
            Fault::GridLacksLastColumn,
        ],
    },
    KnownMistake {
        name: "wrong-hit-mark",
        advice: "Check which character marks a cell that was hit.",
        faults: &[
            Fault::ShowsHitAs(b'X'),
            Fault::ShowsHitAs(b't'),
            Fault::ShowsHitAs(b'H'),
        ],
    },
    KnownMistake {
        name: "shot-line-format",
        advice: "Compare a line of yours with the samples, character by character, from the \
                 shot to the word.",
        faults: &[
            // For the shot `b3`, `{letter}` is `b`, `{LETTER}` is `B` and `{row}` is `1`.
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
            Fault::FirstLetterCapital,
            Fault::WordInCapitals,
            // The next two programs use Spanish words in place of Catalan ones.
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
            Fault::AssumesMaxColumns(10),
            Fault::AssumesMaxColumns(20),
            Fault::AssumesMaxColumns(26),
            Fault::AssumesMaxColumns(30),
            Fault::AssumesMaxColumns(50),
            Fault::AssumesMaxColumns(100),
            Fault::AssumesMaxColumns(256),
            Fault::AssumesMaxColumns(1000),
        ],
    },
    KnownMistake {
        name: "assumes-few-rows",
        advice: "Your program fails on tall grids. Count the rows that the statement allows.",
        faults: &[
            Fault::AssumesMaxRows(10),
            Fault::AssumesMaxRows(20),
            Fault::AssumesMaxRows(25),
        ],
    },
    KnownMistake {
        name: "assumes-short-ships",
        advice: "The statement puts no limit on the length of a ship.",
        faults: &[
            Fault::ChecksAndClearsWithin(2),
            Fault::ChecksAndClearsWithin(3),
            Fault::ChecksAndClearsWithin(4),
            Fault::ChecksAndClearsWithin(5),
            Fault::ChecksAndClearsWithin(10),
            Fault::ChecksWithin(2),
            Fault::ChecksWithin(3),
            Fault::ChecksWithin(4),
            Fault::ChecksWithin(5),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksAndClearsWithin(3)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksAndClearsWithin(4)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksAndClearsWithin(5)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWithin(3)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWithin(4)),
            Fault::AlsoChecksAfterRehit(&Fault::ChecksWithin(5)),
        ],
    },
    KnownMistake {
        name: "assumes-few-shots",
        advice: "Your program fails on long games. The statement puts no limit on the shots.",
        faults: &[
            Fault::StopsAfterShots(100),
            Fault::StopsAfterShots(1000),
            Fault::AssumesMaxShots(100),
            Fault::AssumesMaxShots(1000),
        ],
    },
    KnownMistake {
        name: "assumes-few-ships",
        advice: "Your program fails on large fleets. The statement puts no limit on the ships.",
        faults: &[Fault::AssumesMaxShips(10), Fault::AssumesMaxShips(100)],
    },
    KnownMistake {
        name: "assumes-a-ship",
        advice: "A grid may have no ships at all.",
        faults: &[Fault::CrashesWithoutShips],
    },
    // Solving another edition of the problem.
    KnownMistake {
        name: WRONG_EDITION_WORDS,
        advice: "Your three words come from another edition of the problem. Use those of the \
                 statement that you were given.",
        faults: &[Fault::UsesOtherLanguage],
    },
    KnownMistake {
        name: WRONG_EDITION_LETTER,
        advice: "Your program looks for the ship letter of another edition. Use the one in the \
                 statement that you were given.",
        faults: &[
            // For a shot at a ship, a silent program prints nothing, and the other reports water.
            Fault::ExpectsOtherShipLetter { is_silent: false },
            Fault::ExpectsOtherShipLetter { is_silent: true },
        ],
    },
];
