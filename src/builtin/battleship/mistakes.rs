//! The mistakes that students make in the Battleship problem. Their task is to write a referee,
//! which reads two players' fleets and shots, and prints the result of each shot and the winner.
//!
//! A repeat is a shot at a cell that the same player has fired at before. A correct referee says
//! `repeat` for such a shot, whatever the cell holds.

use crate::builtin::common::rules::KnownMistake;

/// One exact way in which a student's program is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    RepeatedMissIsMiss,
    RepeatedHitIsHit,
    RepeatedHitIsMiss,
    /// The program never says `repeat`. It reports a repeat at water as a miss. `RepeatAtShip` says
    /// how it reports a repeat at a ship.
    NeverSaysRepeat(RepeatAtShip),
    /// A shot at a cell that the opponent has fired at is called a repeat, but still does damage.
    RepeatsAreShared,
    /// A shot at a cell that the opponent has fired at is called a repeat, and does no damage.
    SharedRepeatsDoNoHarm,
    HitEarnsTurn,
    RepeatKeepsTurn,
    FiresAtOwnFleet,
    /// Row 10 is read as row 1 in the shots.
    OneDigitRows,
    /// Row 10 is read as row 1 in the shots, and in the positions of the ships.
    OneDigitRowsInShipsToo,
    /// A shot's row and column are swapped.
    ShotTransposed,
    /// Horizontal ships are taken for vertical, and vertical ships for horizontal.
    DirectionsSwapped,
    /// A ship does not sink while it touches an intact cell of another ship.
    TouchingShipsJoin,
    /// A ship's name is looked up by its length. The submarine is as long as the destroyer, and so
    /// is called a destroyer.
    NamesShipsByLength,
    NeverSinks,
    /// The word `sunk` is printed without the ship's name.
    NoShipName,
    WinnerSwapped,
    /// An unfinished game is reported as a win for player 2.
    NeverUnfinished,
    /// An unfinished game gets no last line.
    NoLastLine,
}

/// What a program that never says `repeat` makes of a second shot at a cell of a ship.
#[derive(Clone, Copy, PartialEq)]
pub enum RepeatAtShip {
    /// The program says `sunk` if the ship has no intact cell, and otherwise `hit`.
    LikeFirstShot,
    Hit,
    Miss,
}

/// Each mistake has advice for the student, and lists the faults that count as that mistake.
pub const MISTAKES: &[KnownMistake<Fault>] = &[
    KnownMistake {
        name: "repeat-not-noticed",
        advice: "Any cell that a player has fired at before is a repeat, whatever was there.",
        faults: &[
            Fault::RepeatedMissIsMiss,
            Fault::RepeatedHitIsHit,
            Fault::RepeatedHitIsMiss,
            Fault::NeverSaysRepeat(RepeatAtShip::LikeFirstShot),
            Fault::NeverSaysRepeat(RepeatAtShip::Hit),
            Fault::NeverSaysRepeat(RepeatAtShip::Miss),
        ],
    },
    KnownMistake {
        name: "players-share-shots",
        advice: "Each player fires at a grid of their own. Check whose shots you remember where.",
        faults: &[Fault::RepeatsAreShared, Fault::SharedRepeatsDoNoHarm],
    },
    KnownMistake {
        name: "turns-not-alternating",
        advice: "The players take turns, whatever a shot does.",
        faults: &[Fault::HitEarnsTurn, Fault::RepeatKeepsTurn],
    },
    KnownMistake {
        name: "fires-at-own-fleet",
        advice: "Check whose ships each shot is aimed at.",
        faults: &[Fault::FiresAtOwnFleet],
    },
    KnownMistake {
        name: "one-digit-rows",
        advice: "One row has a number of two digits.",
        faults: &[Fault::OneDigitRows, Fault::OneDigitRowsInShipsToo],
    },
    KnownMistake {
        name: "rows-and-columns-swapped",
        advice: "Here the letter is the column. Check the shots, and which way H and V run.",
        faults: &[Fault::ShotTransposed, Fault::DirectionsSwapped],
    },
    KnownMistake {
        name: "touching-ships-joined",
        advice: "Ships may touch, so a neighbouring cell can belong to another ship.",
        faults: &[Fault::TouchingShipsJoin],
    },
    KnownMistake {
        name: "ships-told-apart-by-length",
        advice: "Two of the ships have the same length.",
        faults: &[Fault::NamesShipsByLength],
    },
    KnownMistake {
        name: "sinking-not-reported",
        advice: "Reread what is printed for a shot that sinks a ship.",
        faults: &[Fault::NeverSinks, Fault::NoShipName],
    },
    KnownMistake {
        name: "wrong-last-line",
        advice: "Check all three ways in which the output can end.",
        faults: &[
            Fault::WinnerSwapped,
            Fault::NeverUnfinished,
            Fault::NoLastLine,
        ],
    },
];
