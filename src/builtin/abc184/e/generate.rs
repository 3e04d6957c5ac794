//! Generates towns, which are grids with a start, a goal, walls and teleporters. A teleporter is a
//! lower-case letter, and leads to every other cell with that letter.

use super::town::{GOAL, MAX_SIDE, OPEN_GROUND, START, Town, WALL};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::grid::{Cell, Grid};
use crate::problem::{Rng, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("two-cells", "The smallest town"),
    ("no-way", "The goal cannot be reached"),
    ("walls-only", "A town with walls and no teleporters"),
    ("only-the-letter-z", "The teleporters have the last letter of the alphabet"),
    ("largest-one-letter-no-way", "The largest town, full of one letter, with no way to the goal"),
    ("longest-way", "A winding way through the largest town"),
    ("one-row", "The town is a single row"),
    ("one-column", "The town is a single column"),
    ("goal-far-behind-one-letter", "The goal lies far behind many teleporters of one letter"),
    ("largest-all-letters-no-way", "The largest town, full of teleporters, with no way to the goal"),
    ("long-way", "A long winding way"),
    ("longer-way", "A very long winding way"),
    ("start-walled-in", "The start is walled in"),
    ("teleport-to-the-first-cell", "The way leads through a teleporter to the first cell"),
    ("teleport-to-the-last-cell", "The way leads through a teleporter to the last cell"),
];

const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

/// A description of a town whose walls and teleporters are scattered at random.
#[derive(Clone, Copy)]
struct Plan {
    rows: usize,
    columns: usize,
    /// The chance that a cell is a wall.
    wall_percent: usize,
    /// The chance that a cell is a teleporter.
    teleporter_percent: usize,
    /// The letters that the teleporters are chosen from.
    letters: &'static [u8],
}

impl Plan {
    /// A plan with no walls and no teleporters.
    fn empty(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            wall_percent: 0,
            teleporter_percent: 0,
            letters: ALPHABET,
        }
    }

    /// Makes a town with the start in the first cell, and the goal in the last cell.
    fn make_town(self, rng: &mut Rng) -> Town {
        let cell_count = self.rows * self.columns;
        let mut cells = Vec::with_capacity(cell_count);
        for _ in 0..cell_count {
            cells.push(self.random_symbol(rng));
        }
        cells[0] = START;
        cells[cell_count - 1] = GOAL;

        let grid = Grid {
            rows: self.rows,
            columns: self.columns,
            cells,
        };
        Town { grid }
    }

    /// Makes a town whose goal is walled in. Even a search that stops at the goal must then visit
    /// every cell that it can reach.
    fn make_town_with_walled_in_goal(self, rng: &mut Rng) -> Town {
        let mut town = self.make_town(rng);
        let goal = Cell::new(self.rows - 1, self.columns - 1);
        let beside_goal: Vec<Cell> = town.grid.neighbours(goal).collect();
        for cell in beside_goal {
            town.grid[cell] = WALL;
        }
        town
    }

    fn random_symbol(self, rng: &mut Rng) -> u8 {
        // With 10% walls and 5% teleporters, a roll of 0 to 9 is a wall, and 10 to 14 a teleporter.
        let roll = rng.below(100);
        if roll < self.wall_percent {
            WALL
        } else if roll < self.wall_percent + self.teleporter_percent {
            rng.pick(self.letters)
        } else {
            OPEN_GROUND
        }
    }
}

/// Makes a random town, whose `size` goes from 1 (tiny) to 100 (large).
pub fn random_town(size: u32, rng: &mut Rng) -> Town {
    let rows = rng.scaled_to_size(2..=500, size);
    let columns = rng.scaled_to_size(3..=500, size);
    // The letters always include `z`, which a program with an off-by-one error would ignore.
    let letter_count = rng.pick(&[1, 3, 26]);
    let last_letters_of_alphabet = &ALPHABET[ALPHABET.len() - letter_count..];
    let plan = Plan {
        rows,
        columns,
        wall_percent: rng.pick(&[5, 20, 35]),
        teleporter_percent: rng.pick(&[1, 5, 20]),
        letters: last_letters_of_alphabet,
    };
    let mut town = plan.make_town(rng);

    // The start and the goal each leave their corner half of the time.
    let cell_count = rows * columns;
    for corner_index in [0, cell_count - 1] {
        if rng.percent_chance(50) {
            let new_index = rng.below(cell_count);
            town.grid.cells.swap(corner_index, new_index);
        }
    }
    town
}

/// The named cases, each of which tests one thing on purpose. This list is version 1, and is kept
/// unchanged so that old case sets can be made again.
///
/// The two numbers in `Plan::empty` are the rows and the columns.
#[rustfmt::skip]
pub fn version_1_cases() -> Vec<CaseMaker<Town>> {
    let largest = Plan::empty(MAX_SIDE, MAX_SIDE);
    vec![
        case_from_plan("two-cells", Plan::empty(1, 2)),
        case_with_walled_in_goal(
            "no-way",
            Plan { wall_percent: 10, teleporter_percent: 10, letters: b"ab", ..Plan::empty(6, 7) },
        ),
        case_from_plan("walls-only", Plan { wall_percent: 15, ..Plan::empty(12, 15) }),
        case_from_plan(
            "only-the-letter-z",
            Plan { wall_percent: 10, teleporter_percent: 10, letters: b"z", ..Plan::empty(9, 14) },
        ),
        case_with_walled_in_goal(
            "largest-one-letter-no-way",
            Plan { teleporter_percent: 100, letters: b"a", ..largest },
        ),
        CaseMaker::new("longest-way", |rng| winding_corridor(MAX_SIDE, rng)),
        case_from_plan(
            "one-row",
            Plan { wall_percent: 1, teleporter_percent: 2, ..Plan::empty(1, MAX_SIDE) },
        ),
        case_from_plan("one-column", Plan { teleporter_percent: 1, ..Plan::empty(MAX_SIDE, 1) }),
        CaseMaker::new("goal-far-behind-one-letter", goal_far_behind_one_letter),
        case_with_walled_in_goal(
            "largest-all-letters-no-way",
            Plan { wall_percent: 5, teleporter_percent: 90, ..largest },
        ),
        CaseMaker::new("long-way", |rng| winding_corridor(rng.between(300..=400), rng)),
        CaseMaker::new("longer-way", |rng| winding_corridor(rng.between(500..=600), rng)),
    ]
}

/// The named cases of generator version 2. It adds what version 1 lacks: a start that is walled
/// in, and teleporters in the first and the last cell.
pub fn version_2_cases() -> Vec<CaseMaker<Town>> {
    let mut makers = version_1_cases();
    makers.extend([
        CaseMaker::new("start-walled-in", start_walled_in),
        CaseMaker::new("teleport-to-the-first-cell", |rng| {
            halves_joined_by_teleporters(GOAL, START, rng)
        }),
        CaseMaker::new("teleport-to-the-last-cell", |rng| {
            halves_joined_by_teleporters(START, GOAL, rng)
        }),
    ]);
    makers
}

fn case_from_plan(name: &'static str, plan: Plan) -> CaseMaker<Town> {
    CaseMaker::new(name, move |rng| plan.make_town(rng))
}

fn case_with_walled_in_goal(name: &'static str, plan: Plan) -> CaseMaker<Town> {
    CaseMaker::new(name, move |rng| plan.make_town_with_walled_in_goal(rng))
}

/// Makes a square town whose only way winds from side to side. Every other row is a wall, with a
/// gap at its right end and at its left end in turn.
fn winding_corridor(side: usize, rng: &mut Rng) -> Town {
    let mut town = Plan::empty(side, side).make_town(rng);
    let wall_rows = (1..side - 1).step_by(2);
    for (wall_index, row) in wall_rows.enumerate() {
        let gap_column = if wall_index % 2 == 0 { side - 1 } else { 0 };
        for column in 0..side {
            if column != gap_column {
                town.grid[Cell { row, column }] = WALL;
            }
        }
    }
    town
}

/// Makes a town that is full of one letter, except that its last rows are open ground. A search
/// must visit every teleporter before it reaches the goal.
fn goal_far_behind_one_letter(rng: &mut Rng) -> Town {
    let side = 1000;
    let open_rows = 10;
    let plan = Plan {
        teleporter_percent: 100,
        letters: b"q",
        ..Plan::empty(side, side)
    };
    let mut town = plan.make_town(rng);

    let first_open_index = (side - open_rows) * side;
    let goal_index = side * side - 1;
    town.grid.cells[first_open_index..goal_index].fill(OPEN_GROUND);
    town
}

fn start_walled_in(rng: &mut Rng) -> Town {
    let rows = rng.between(3..=6);
    let columns = rng.between(3..=6);
    let mut town = Plan::empty(rows, columns).make_town_with_walled_in_goal(rng);

    // The town was made with its goal walled in. Swapping the two leaves the start walled in.
    let start_index = 0;
    let goal_index = rows * columns - 1;
    town.grid.cells.swap(start_index, goal_index);
    town
}

/// Makes a town that a wall splits into a left and a right half. The only way across is a pair of
/// teleporters in the first and the last cell.
///
/// The two symbols are `START` and `GOAL`, in either order. Each is placed in its half.
fn halves_joined_by_teleporters(left_symbol: u8, right_symbol: u8, rng: &mut Rng) -> Town {
    let rows = rng.between(3..=6);
    let half_width = rng.between(2..=5);
    let wall_column = half_width;
    let columns = 2 * half_width + 1;

    // This puts a start and a goal into the corners, where the teleporters will overwrite them.
    let mut town = Plan::empty(rows, columns).make_town(rng);
    for row in 0..rows {
        town.grid[Cell::new(row, wall_column)] = WALL;
    }

    let letter = rng.pick(ALPHABET);
    town.grid[Cell::TOP_LEFT] = letter;
    town.grid[Cell::new(rows - 1, columns - 1)] = letter;

    // The start and the goal avoid the top and the bottom row, which hold the teleporters.
    for (symbol, first_column) in [(left_symbol, 0), (right_symbol, wall_column + 1)] {
        let row = rng.between(1..=rows - 2);
        let column = first_column + rng.below(half_width);
        town.grid[Cell { row, column }] = symbol;
    }
    town
}
