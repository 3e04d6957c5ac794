//! Generates games of Battleship by simulating two players. The players can see each other's ships,
//! so a `Plan` can say how often they hit and how often they miss.

use super::engine::GameState;
use super::model::{GRID_SIDE, Game, MAX_SHOTS, SHIP_LENGTHS, opponent_of};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::fleet::{PlayerBoard, Ship, random_fleet};
use crate::builtin::common::grid::Cell;
use crate::problem::{Rng, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("only-misses", "Every shot misses"),
    ("first-hits", "Each player hits with the first shot"),
    ("player-1-wins", "A whole game in which the first player aims better"),
    ("player-2-wins", "A whole game in which the second player aims better"),
    ("touching-ships", "Some ships touch each other"),
    ("repeated-shots", "Some cells are shot at again"),
    ("same-cells-for-both", "Both players shoot at the same cells"),
    ("quickest-win", "A win in as few shots as possible"),
    ("one-hit-short-of-a-win", "The game stops just before a win"),
    ("single-shot", "The game has a single shot"),
    ("every-cell", "The players shoot at all the water first"),
    ("longest-game", "A very long game"),
];

/// When a plan asks for touching ships, each fleet must have this many contacts. A contact is a
/// pair of cells that share a side but belong to different ships.
const MIN_CONTACTS_WHEN_TOUCHING: usize = 4;
/// The chance that a player who is going to hit picks a ship that is already damaged.
const FOLLOW_UP_PERCENT: usize = 80;

/// A description of a game to simulate.
#[derive(Clone, Copy)]
struct Plan {
    /// The game stops after this many shots, unless a player has won before.
    max_shots: usize,
    /// For each player, the chance that a shot at a new cell hits.
    hit_percents: [usize; 2],
    /// The chance that a player fires at a cell for a second time.
    repeat_percent: usize,
    /// The chance that a player fires at the same coordinates as the other player's last shot.
    copy_percent: usize,
    has_touching_ships: bool,
}

/// A whole game between equal players, with no repeated shots and no touching ships.
const PLAIN: Plan = Plan {
    max_shots: MAX_SHOTS,
    hit_percents: [60, 60],
    repeat_percent: 0,
    copy_percent: 0,
    has_touching_ships: false,
};

/// Lists the named cases, each of which tests one thing on purpose.
#[rustfmt::skip]
pub fn case_makers() -> Vec<CaseMaker<Game>> {
    vec![
        planned("only-misses", Plan { max_shots: 8, hit_percents: [0, 0], ..PLAIN }),
        planned("first-hits", Plan { max_shots: 2, hit_percents: [100, 100], ..PLAIN }),
        planned("player-1-wins", Plan { hit_percents: [80, 30], ..PLAIN }),
        planned("player-2-wins", Plan { hit_percents: [30, 80], ..PLAIN }),
        planned("touching-ships", Plan { has_touching_ships: true, ..PLAIN }),
        planned("repeated-shots", Plan { max_shots: 40, repeat_percent: 40, ..PLAIN }),
        planned("same-cells-for-both", Plan { max_shots: 20, copy_percent: 60, ..PLAIN }),
        planned("quickest-win", Plan { hit_percents: [100, 100], ..PLAIN }),
        // A fleet has 17 cells, and after 32 shots each player has hit 16 of them.
        planned("one-hit-short-of-a-win", Plan { max_shots: 32, hit_percents: [100, 100], ..PLAIN }),
        planned("single-shot", Plan { max_shots: 1, ..PLAIN }),
        // The players miss until no water is left, and only then start to hit.
        planned("every-cell", Plan { hit_percents: [0, 0], ..PLAIN }),
        planned("longest-game", Plan { hit_percents: [5, 5], repeat_percent: 92, ..PLAIN }),
    ]
}

fn planned(name: &'static str, plan: Plan) -> CaseMaker<Game> {
    CaseMaker::new(name, move |rng| plan.make_game(rng))
}

/// Makes a random game, whose `size` goes from 1 (tiny) to 100 (large).
pub fn random_game(size: u32, rng: &mut Rng) -> Game {
    let plan = Plan {
        max_shots: rng.scaled_to_size(2..=250, size),
        hit_percents: [rng.between(30..=90), rng.between(30..=90)],
        // Zero is listed twice, so that half of the games have no deliberate repeats.
        repeat_percent: rng.pick(&[0, 0, 10, 25]),
        copy_percent: rng.pick(&[0, 10]),
        has_touching_ships: rng.percent_chance(40),
    };
    plan.make_game(rng)
}

impl Plan {
    fn make_game(self, rng: &mut Rng) -> Game {
        let fleets = [self.make_fleet(rng), self.make_fleet(rng)];
        let mut state = GameState::new(&fleets);
        let mut shots: Vec<Cell> = Vec::new();
        while shots.len() < self.max_shots && state.winner().is_none() {
            let previous_shot = shots.last().copied();
            let shot = self.choose_shot(&state, previous_shot, rng);
            state.fire(shot);
            shots.push(shot);
        }
        Game { fleets, shots }
    }

    /// Makes random fleets until one fits the plan, which wants the ships either touching or apart.
    fn make_fleet(self, rng: &mut Rng) -> Vec<Ship> {
        loop {
            let fleet = random_fleet(GRID_SIDE, GRID_SIDE, &SHIP_LENGTHS, rng);
            let contacts = count_contacts(&fleet);
            let fits_plan = if self.has_touching_ships {
                contacts >= MIN_CONTACTS_WHEN_TOUCHING
            } else {
                contacts == 0
            };
            if fits_plan {
                return fleet;
            }
        }
    }

    fn choose_shot(self, state: &GameState, previous_shot: Option<Cell>, rng: &mut Rng) -> Cell {
        if let Some(shot) = previous_shot
            && rng.percent_chance(self.copy_percent)
        {
            return shot;
        }

        let shooter = state.next_player;
        let targets = Targets::on_board(&state.boards[opponent_of(shooter)]);
        if !targets.already_shot.is_empty() && rng.percent_chance(self.repeat_percent) {
            return rng.pick(&targets.already_shot);
        }

        let will_hit = targets.water.is_empty() || rng.percent_chance(self.hit_percents[shooter]);
        if !will_hit {
            return rng.pick(&targets.water);
        }
        if !targets.intact_in_damaged_ships.is_empty() && rng.percent_chance(FOLLOW_UP_PERCENT) {
            return rng.pick(&targets.intact_in_damaged_ships);
        }
        rng.pick(&targets.intact)
    }
}

/// The cells of a board, grouped by what a shot at them would do.
#[derive(Default)]
struct Targets {
    already_shot: Vec<Cell>,
    /// The cells of water that have not been shot at.
    water: Vec<Cell>,
    /// The ships' cells that have not been hit.
    intact: Vec<Cell>,
    /// The cells of `intact` whose ship has been hit somewhere else.
    intact_in_damaged_ships: Vec<Cell>,
}

impl Targets {
    fn on_board(board: &PlayerBoard) -> Self {
        let mut targets = Self::default();
        for cell in board.all_cells() {
            if board.was_shot_at[cell] {
                targets.already_shot.push(cell);
                continue;
            }
            let Some(ship_index) = board.ship_index_at(cell) else {
                targets.water.push(cell);
                continue;
            };

            targets.intact.push(cell);
            let ship = board.ships[ship_index];
            let is_damaged = ship.cells().any(|ship_cell| board.was_shot_at[ship_cell]);
            if is_damaged {
                targets.intact_in_damaged_ships.push(cell);
            }
        }
        targets
    }
}

/// Counts the pairs of cells that share a side but belong to different ships.
pub fn count_contacts(fleet: &[Ship]) -> usize {
    let mut contacts = 0;
    for (index, &ship) in fleet.iter().enumerate() {
        for &earlier_ship in &fleet[..index] {
            contacts += count_contacts_between(ship, earlier_ship);
        }
    }
    contacts
}

fn count_contacts_between(first_ship: Ship, second_ship: Ship) -> usize {
    let mut contacts = 0;
    for first_cell in first_ship.cells() {
        for second_cell in second_ship.cells() {
            let rows_apart = first_cell.row.abs_diff(second_cell.row);
            let columns_apart = first_cell.column.abs_diff(second_cell.column);
            if rows_apart + columns_apart == 1 {
                contacts += 1;
            }
        }
    }
    contacts
}
