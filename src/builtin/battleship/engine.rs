//! The referee, and the faults that it can be given. With none, it is the reference.

use super::model::{Game, NAMES, SIDE, cell_name};
use crate::builtin::common::fleet::{Cell, Ship, Waters};
use crate::builtin::common::rules::find_fault;
use Fault::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    RepeatedMissIsMiss,
    RepeatedHitIsHit,
    RepeatedHitIsMiss,
    /// Never says `repeat`. At a ship it says this, or else what the state of the ship suggests.
    NoRepeats(Option<&'static str>),
    RepeatsAreShared,
    SharedRepeatsDoNoHarm,
    HitEarnsTurn,
    RepeatKeepsTurn,
    FiresAtOwnFleet,
    OneDigitRows,
    OneDigitRowsInShipsToo,
    ShotTransposed,
    DirectionsSwapped,
    TouchingShipsJoin,
    ShipsByLength,
    NeverSinks,
    NoShipName,
    WinnerSwapped,
    NeverUnfinished,
    NoLastLine,
}

#[rustfmt::skip]
pub const MISTAKES: &[(&str, &str, &[Fault])] = &[
    ("repeat-not-noticed", "Any cell that a player has fired at before is a repeat, whatever was there.",
     &[RepeatedMissIsMiss, RepeatedHitIsHit, RepeatedHitIsMiss, NoRepeats(None), NoRepeats(Some("hit")), NoRepeats(Some("miss"))]),
    ("players-share-shots", "Each player fires at a grid of their own. Check whose shots you remember where.",
     &[RepeatsAreShared, SharedRepeatsDoNoHarm]),
    ("turns-not-alternating", "The players take turns, whatever a shot does.", &[HitEarnsTurn, RepeatKeepsTurn]),
    ("fires-at-own-fleet", "Check whose ships each shot is aimed at.", &[FiresAtOwnFleet]),
    ("one-digit-rows", "One row has a number of two digits.", &[OneDigitRows, OneDigitRowsInShipsToo]),
    ("rows-and-columns-swapped", "Here the letter is the column. Check the shots, and which way H and V run.",
     &[ShotTransposed, DirectionsSwapped]),
    ("touching-ships-joined", "Ships may touch, so a neighbouring cell can belong to another ship.", &[TouchingShipsJoin]),
    ("ships-told-apart-by-length", "Two of the ships have the same length.", &[ShipsByLength]),
    ("sinking-not-reported", "Reread what is printed for a shot that sinks a ship.", &[NeverSinks, NoShipName]),
    ("wrong-last-line", "Check all three ways in which the output can end.", &[WinnerSwapped, NeverUnfinished, NoLastLine]),
];

pub struct Table<'a> {
    /// By their owner.
    pub waters: [Waters; 2],
    pub turn: usize,
    faults: &'a [Fault],
}

impl<'a> Table<'a> {
    pub fn new(game: &Game, faults: &'a [Fault]) -> Self {
        let mut fleets = game.fleets.clone();
        if faults.contains(&OneDigitRowsInShipsToo) {
            fleets
                .iter_mut()
                .flatten()
                .for_each(|ship| ship.start = with_one_digit(ship.start));
        }
        Self {
            waters: fleets.map(|ships| Waters::new(SIDE, SIDE, ships)),
            turn: 0,
            faults,
        }
    }

    fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub fn winner(&self) -> Option<usize> {
        (0..2).find(|&player| self.waters[1 - player].afloat() == 0)
    }

    /// Plays the next shot and returns its line.
    pub fn fire(&mut self, typed: Cell) -> String {
        let player = self.turn;
        let is_cut = self.has(OneDigitRows) || self.has(OneDigitRowsInShipsToo);
        let mut cell = if is_cut { with_one_digit(typed) } else { typed };
        if self.has(ShotTransposed) {
            cell = Cell {
                row: cell.column,
                column: cell.row,
            };
        }
        let result = self.land(
            cell,
            if self.has(FiresAtOwnFleet) {
                player
            } else {
                1 - player
            },
        );
        let goes_again = if result == "repeat" {
            self.has(RepeatKeepsTurn)
        } else {
            result != "miss" && self.has(HitEarnsTurn)
        };
        self.turn = if goes_again { player } else { 1 - player };
        format!("{} {} {result}\n", player + 1, cell_name(typed))
    }

    fn land(&mut self, cell: Cell, owner: usize) -> String {
        if self.has(SharedRepeatsDoNoHarm) && self.waters[1 - owner].shot_at[cell] {
            return "repeat".to_owned();
        }
        let is_repeat = std::mem::replace(&mut self.waters[owner].shot_at[cell], true)
            || (self.has(RepeatsAreShared) && self.waters[1 - owner].shot_at[cell]);
        let waters = &self.waters[owner];
        let turned = |ship: &Ship| {
            Ship {
                is_vertical: !ship.is_vertical,
                ..*ship
            }
            .covers(cell)
        };
        let struck = if self.has(DirectionsSwapped) {
            waters.ships.iter().position(turned)
        } else {
            waters.ship_at(cell)
        };
        let unnoticed = find_fault!(self.faults, NoRepeats(word) => word);
        if let Some(word) = unnoticed
            .flatten()
            .filter(|_| is_repeat && struck.is_some())
        {
            return word.to_owned();
        }
        let is_repeat = is_repeat && unnoticed.is_none();
        let word = match struck {
            None if !is_repeat || self.has(RepeatedMissIsMiss) => "miss",
            Some(_) if is_repeat && self.has(RepeatedHitIsHit) => "hit",
            Some(_) if is_repeat && self.has(RepeatedHitIsMiss) => "miss",
            Some(ship) if !is_repeat && self.sinks(waters, ship) && !self.has(NoShipName) => {
                return format!(
                    "sunk {}",
                    NAMES[if self.has(ShipsByLength) && ship == 3 {
                        2
                    } else {
                        ship
                    }]
                );
            }
            Some(ship) if !is_repeat && self.sinks(waters, ship) => "sunk",
            Some(_) if !is_repeat => "hit",
            _ => "repeat",
        };
        word.to_owned()
    }

    fn sinks(&self, waters: &Waters, ship: usize) -> bool {
        let mut around = waters.ships[ship]
            .cells()
            .flat_map(|cell| waters.shot_at.beside(cell));
        let is_joined = self.has(TouchingShipsJoin)
            && around.any(|cell| waters.ship_at(cell).is_some() && !waters.shot_at[cell]);
        waters.is_sunk(ship) && !self.has(NeverSinks) && !is_joined
    }
}

/// Row 10 read as row 1.
fn with_one_digit(cell: Cell) -> Cell {
    Cell {
        row: cell.row % 9,
        ..cell
    }
}

pub fn transcript(game: &Game, faults: &[Fault]) -> String {
    let mut table = Table::new(game, faults);
    let lines: String = game.shots.iter().map(|&shot| table.fire(shot)).collect();
    let last = match table.winner() {
        Some(player) if table.has(WinnerSwapped) => format!("winner {}\n", 2 - player),
        Some(player) => format!("winner {}\n", player + 1),
        None if table.has(NeverUnfinished) => "winner 2\n".to_owned(),
        None if table.has(NoLastLine) => String::new(),
        None => "unfinished\n".to_owned(),
    };
    lines + &last
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::Rng;

    /// The statement, followed on the text of the input with sets of cell names.
    fn naive(input: &str) -> String {
        let lines: Vec<&str> = input.lines().collect();
        let cells = |(line, length): (&&str, u8)| -> Vec<String> {
            let [_, start, direction] = line.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let (letter, row, down) = (
                start.as_bytes()[0],
                start[1..].parse::<u8>().unwrap(),
                u8::from(direction == "V"),
            );
            (0..length)
                .map(|step| {
                    format!(
                        "{}{}",
                        char::from(letter + step * (1 - down)),
                        row + step * down
                    )
                })
                .collect()
        };
        let mut intact = [&lines[5..10], &lines[..5]].map(|fleet| {
            fleet
                .iter()
                .zip([5, 4, 3, 3, 2])
                .map(cells)
                .collect::<Vec<_>>()
        });
        let mut answer = String::new();
        for (at, shot) in lines[11..].iter().enumerate() {
            let ship = intact[at % 2]
                .iter()
                .position(|ship| ship.iter().any(|cell| cell == shot));
            intact[at % 2]
                .iter_mut()
                .for_each(|ship| ship.retain(|cell| cell != shot));
            let result = match ship {
                _ if lines[11..11 + at]
                    .iter()
                    .skip(at % 2)
                    .step_by(2)
                    .any(|earlier| earlier == shot) =>
                {
                    "repeat".to_owned()
                }
                Some(ship) if intact[at % 2][ship].is_empty() => format!("sunk {}", NAMES[ship]),
                Some(_) => "hit".to_owned(),
                None => "miss".to_owned(),
            };
            answer += &format!("{} {shot} {result}\n", at % 2 + 1);
        }
        let winner = intact.iter().position(|fleet| fleet.concat().is_empty());
        answer
            + &winner.map_or("unfinished\n".to_owned(), |player| {
                format!("winner {}\n", player + 1)
            })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_referee_agrees_with_a_naive_one(seed: u64, size in 1..=100u32) {
            let game = super::super::generate::random(size, &mut Rng::new(seed, 0));
            prop_assert_eq!(transcript(&game, &[]), naive(&game.to_string()));
        }
    }
}
