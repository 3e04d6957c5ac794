//! The solution to the Battleship problem: a referee that says what each shot does, and who wins.
//!
//! Students' bugs, called faults, can be injected. With no faults, the referee is correct. The
//! players are 0 and 1 in the code, and are printed as 1 and 2. A repeat is a shot at a cell that
//! the same player has fired at before.

use std::fmt;

use super::mistakes::{Fault, RepeatAtShip};
use super::model::{GRID_SIDE, Game, SHIP_NAMES, cell_name, opponent_of, player_number};
use crate::builtin::common::fleet::{PlayerBoard, Ship};
use crate::builtin::common::grid::Cell;
use crate::builtin::common::rules::find_fault;

const NO_FAULTS: &[Fault] = &[];

/// The right answer: a line such as `1 C7 hit` for each shot, and a last line on who won.
pub fn right_answer(game: &Game) -> String {
    answer_with_faults(game, NO_FAULTS)
}

/// What a referee with these faults prints for the game.
pub fn answer_with_faults(game: &Game, faults: &[Fault]) -> String {
    let mut state = GameState::with_faults(&game.fleets, faults);
    let mut answer = String::new();
    for &shot in &game.shots {
        let shooter = player_number(state.next_player);
        let result = state.fire(shot);
        answer += &format!("{shooter} {} {result}\n", cell_name(shot));
    }
    answer += &state.last_line();
    answer
}

/// What the referee says about one shot.
#[derive(Clone, Copy)]
pub enum ShotResult {
    Repeat,
    Miss,
    Hit,
    Sunk { ship_name: &'static str },
    SunkWithoutName,
}

impl fmt::Display for ShotResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Repeat => write!(formatter, "repeat"),
            Self::Miss => write!(formatter, "miss"),
            Self::Hit => write!(formatter, "hit"),
            Self::Sunk { ship_name } => write!(formatter, "sunk {ship_name}"),
            Self::SunkWithoutName => write!(formatter, "sunk"),
        }
    }
}

/// A game in progress.
pub struct GameState<'a> {
    /// Each player's ships, and the shots that have been fired at those ships.
    pub boards: [PlayerBoard; 2],
    /// The player who fires the next shot.
    pub next_player: usize,
    faults: &'a [Fault],
}

impl<'a> GameState<'a> {
    /// Starts a game with a correct referee.
    pub fn new(fleets: &[Vec<Ship>; 2]) -> Self {
        Self::with_faults(fleets, NO_FAULTS)
    }

    fn with_faults(fleets: &[Vec<Ship>; 2], faults: &'a [Fault]) -> Self {
        let mut fleets_as_read = fleets.clone();
        // With this fault, row 10 is misread in the ships' positions as well as in the shots.
        if faults.contains(&Fault::OneDigitRowsInShipsToo) {
            for ship in fleets_as_read.iter_mut().flatten() {
                ship.start = misread_row_ten(ship.start);
            }
        }
        Self {
            boards: fleets_as_read.map(|ships| PlayerBoard::new(GRID_SIDE, GRID_SIDE, ships)),
            next_player: 0,
            faults,
        }
    }

    fn has_fault(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub fn winner(&self) -> Option<usize> {
        (0..2).find(|&player| self.has_lost(opponent_of(player)))
    }

    fn has_lost(&self, player: usize) -> bool {
        self.boards[player].afloat_count() == 0
    }

    fn last_line(&self) -> String {
        let Some(mut winner) = self.winner() else {
            // Such a referee assumes that if the first player has not won, the second has.
            if self.has_fault(Fault::NeverUnfinished) {
                return "winner 2\n".to_owned();
            }
            if self.has_fault(Fault::NoLastLine) {
                return String::new();
            }
            return "unfinished\n".to_owned();
        };

        if self.has_fault(Fault::WinnerSwapped) {
            winner = opponent_of(winner);
        }
        format!("winner {}\n", player_number(winner))
    }

    /// Fires the next player's shot, and passes the turn on.
    pub fn fire(&mut self, shot: Cell) -> ShotResult {
        let shooter = self.next_player;
        let target_player = if self.has_fault(Fault::FiresAtOwnFleet) {
            shooter
        } else {
            opponent_of(shooter)
        };
        let result = self.land_shot(self.shot_as_read(shot), target_player);

        let keeps_turn = match result {
            ShotResult::Repeat => self.has_fault(Fault::RepeatKeepsTurn),
            ShotResult::Miss => false,
            ShotResult::Hit | ShotResult::Sunk { .. } | ShotResult::SunkWithoutName => {
                self.has_fault(Fault::HitEarnsTurn)
            }
        };
        if !keeps_turn {
            self.next_player = opponent_of(shooter);
        }
        result
    }

    /// The cell that the referee reads from the input. A faulty referee may read the wrong cell.
    fn shot_as_read(&self, mut shot: Cell) -> Cell {
        if self.has_fault(Fault::OneDigitRows) || self.has_fault(Fault::OneDigitRowsInShipsToo) {
            shot = misread_row_ten(shot);
        }
        if self.has_fault(Fault::ShotTransposed) {
            shot = shot.transposed();
        }
        shot
    }

    /// Records a shot on the target player's board, and says what the shot did.
    fn land_shot(&mut self, cell: Cell, target_player: usize) -> ShotResult {
        let is_true_repeat = self.boards[target_player].was_shot_at[cell];
        // Two faults keep one record of shots for both players. They also see a repeat if the other
        // player has fired at this cell. With `SharedRepeatsDoNoHarm` that shot is ignored. With
        // `RepeatsAreShared` it still damages a ship.
        let other_player_fired_here = self.boards[opponent_of(target_player)].was_shot_at[cell];
        if other_player_fired_here && self.has_fault(Fault::SharedRepeatsDoNoHarm) {
            return ShotResult::Repeat;
        }
        self.boards[target_player].was_shot_at[cell] = true;

        let board = &self.boards[target_player];
        let is_false_repeat = other_player_fired_here && self.has_fault(Fault::RepeatsAreShared);
        if is_true_repeat || is_false_repeat {
            self.result_of_repeat(board, cell)
        } else {
            self.result_of_first_shot(board, cell)
        }
    }

    fn result_of_first_shot(&self, board: &PlayerBoard, cell: Cell) -> ShotResult {
        let Some(ship_index) = self.ship_index_at(board, cell) else {
            return ShotResult::Miss;
        };
        if !self.is_sunk(board, board.ships[ship_index]) {
            return ShotResult::Hit;
        }
        if self.has_fault(Fault::NoShipName) {
            return ShotResult::SunkWithoutName;
        }

        let mut ship_name = SHIP_NAMES[ship_index];
        // The submarine and the destroyer have the same length.
        if self.has_fault(Fault::NamesShipsByLength) && ship_name == "submarine" {
            ship_name = "destroyer";
        }
        ShotResult::Sunk { ship_name }
    }

    fn result_of_repeat(&self, board: &PlayerBoard, cell: Cell) -> ShotResult {
        let is_at_ship = self.ship_index_at(board, cell).is_some();

        // A referee that never says "repeat" reports water as a miss. Its `reaction` says what it
        // reports for a ship.
        if let Some(reaction) =
            find_fault!(self.faults, Fault::NeverSaysRepeat(reaction) => reaction)
        {
            if !is_at_ship {
                return ShotResult::Miss;
            }
            return match reaction {
                RepeatAtShip::LikeFirstShot => self.result_of_first_shot(board, cell),
                RepeatAtShip::Hit => ShotResult::Hit,
                RepeatAtShip::Miss => ShotResult::Miss,
            };
        }

        if !is_at_ship && self.has_fault(Fault::RepeatedMissIsMiss) {
            return ShotResult::Miss;
        }
        if is_at_ship && self.has_fault(Fault::RepeatedHitIsHit) {
            return ShotResult::Hit;
        }
        if is_at_ship && self.has_fault(Fault::RepeatedHitIsMiss) {
            return ShotResult::Miss;
        }
        ShotResult::Repeat
    }

    /// The index of the ship that the referee thinks is at this cell.
    fn ship_index_at(&self, board: &PlayerBoard, cell: Cell) -> Option<usize> {
        if self.has_fault(Fault::DirectionsSwapped) {
            board
                .ships
                .iter()
                .position(|&ship| with_other_direction(ship).covers(cell))
        } else {
            board.ship_index_at(cell)
        }
    }

    /// Whether the referee thinks that this ship has sunk.
    fn is_sunk(&self, board: &PlayerBoard, ship: Ship) -> bool {
        if self.has_fault(Fault::NeverSinks) {
            return false;
        }
        // Such a referee takes ships that touch for one ship, which is afloat until all of it is
        // hit.
        if self.has_fault(Fault::TouchingShipsJoin) && touches_intact_cell(board, ship) {
            return false;
        }
        board.is_sunk(ship)
    }
}

/// Whether this ship is beside a cell that belongs to any ship and that has not been hit.
fn touches_intact_cell(board: &PlayerBoard, ship: Ship) -> bool {
    let mut neighbours = ship.cells().flat_map(|cell| board.neighbours(cell));
    neighbours.any(|cell| board.has_ship_at(cell) && !board.was_shot_at[cell])
}

fn with_other_direction(ship: Ship) -> Ship {
    Ship {
        is_vertical: !ship.is_vertical,
        ..ship
    }
}

/// Misreads a cell as a program does that reads only one digit: `C10` becomes `C1`.
fn misread_row_ten(cell: Cell) -> Cell {
    let is_in_row_ten = cell.row == GRID_SIDE - 1;
    if is_in_row_ten {
        Cell::new(0, cell.column)
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::battleship::generate::random_game;
    use crate::problem::Rng;

    /// One player in `naive_answer`, which is a second referee that checks the real one. A player
    /// knows cells only by their names, such as `C7`.
    struct NaivePlayer {
        /// For each of the opponent's ships, the cells that have not been hit.
        target_ships: Vec<Vec<String>>,
        earlier_shots: Vec<String>,
    }

    impl NaivePlayer {
        fn new(opponent_ship_lines: &[&str]) -> Self {
            let mut target_ships = Vec::new();
            let ship_lengths = [5, 4, 3, 3, 2];
            for (line, length) in opponent_ship_lines.iter().zip(ship_lengths) {
                target_ships.push(cell_names_of_ship(line, length));
            }
            Self {
                target_ships,
                earlier_shots: Vec::new(),
            }
        }

        fn fire(&mut self, shot: String) -> String {
            if self.earlier_shots.contains(&shot) {
                return "repeat".to_owned();
            }
            self.earlier_shots.push(shot.clone());

            let Some(index) = self
                .target_ships
                .iter()
                .position(|ship| ship.contains(&shot))
            else {
                return "miss".to_owned();
            };
            self.target_ships[index].retain(|cell| *cell != shot);
            if self.target_ships[index].is_empty() {
                format!("sunk {}", SHIP_NAMES[index])
            } else {
                "hit".to_owned()
            }
        }

        fn has_won(&self) -> bool {
            self.target_ships.iter().all(Vec::is_empty)
        }
    }

    /// The line `patrol A1 H` with a length of 2 gives `A1` and `B1`.
    fn cell_names_of_ship(line: &str, length: u8) -> Vec<String> {
        let words: Vec<&str> = line.split(' ').collect();
        let [_name, start, direction] = words[..] else {
            panic!("{line}")
        };
        let mut letter = start.as_bytes()[0];
        let mut row: u8 = start[1..].parse().unwrap();

        let mut names = Vec::new();
        for _ in 0..length {
            names.push(format!("{}{row}", char::from(letter)));
            if direction == "V" {
                row += 1;
            } else {
                letter += 1;
            }
        }
        names
    }

    /// Referees a game by following the problem's statement word for word, on the input's text.
    fn naive_answer(input: &str) -> String {
        let lines: Vec<&str> = input.lines().collect();
        // The input has five ships for each player, then the number of shots, and then the shots.
        let first_fleet = &lines[..5];
        let second_fleet = &lines[5..10];
        let shots = &lines[11..];

        let mut players = [
            NaivePlayer::new(second_fleet),
            NaivePlayer::new(first_fleet),
        ];
        let mut answer = String::new();
        for (shot_index, &shot) in shots.iter().enumerate() {
            let player = shot_index % 2;
            let result = players[player].fire(shot.to_owned());
            answer += &format!("{} {shot} {result}\n", player + 1);
        }

        match players.iter().position(NaivePlayer::has_won) {
            Some(winner) => answer += &format!("winner {}\n", winner + 1),
            None => answer += "unfinished\n",
        }
        answer
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_referee_agrees_with_a_naive_referee(seed: u64, size in 1..=100u32) {
            let stream = 0;
            let game = random_game(size, &mut Rng::new(seed, stream));

            prop_assert_eq!(right_answer(&game), naive_answer(&game.to_string()));
        }
    }
}
