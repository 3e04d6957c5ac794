//! Finds the fewest steps from the start to the goal of a town, by a breadth-first search. A step
//! goes to a neighbouring cell, or teleports between two cells with the same lower-case letter.
//!
//! Students' bugs, called faults, can be injected. With no faults, the result is right.

use std::collections::VecDeque;

use super::town::{GOAL, START, WALL};
use crate::builtin::common::grid::{Cell, Grid};
use crate::builtin::common::rules::find_fault;

/// The answer when the goal cannot be reached.
const NO_WAY: i64 = -1;
/// A table that is indexed by a byte has this many entries.
const BYTE_VALUE_COUNT: usize = 256;

/// One exact way in which a student's program is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoTeleports,
    IgnoresLetter(u8),
    /// A teleport does not count as a step.
    FreeTeleports,
    /// This number is printed when the goal cannot be reached.
    PrintsForNoWay(i64),
    DiagonalSteps,
    SixteenBitAnswer,
    /// At every teleporter, the program goes through all the cells of that letter again.
    RescansTeleporters,
}

pub struct SearchResult {
    /// The number that the program prints.
    pub answer: i64,
    /// How many cells a program with `Fault::RescansTeleporters` would go through. That fault only
    /// makes a program slow, so the caller uses this count to predict a timeout.
    pub rescanned_cells: u64,
}

pub fn search(grid: &Grid<u8>, faults: &[Fault]) -> SearchResult {
    let mut cells_by_letter = index_letters(grid);
    let letter_counts: Vec<usize> = cells_by_letter.iter().map(Vec::len).collect();
    // The start is the letter `S`, so it has a list too, with a single cell.
    let start_index = cells_by_letter[usize::from(START)][0];

    let walks_diagonally = faults.contains(&Fault::DiagonalSteps);
    let mut frontier = Frontier::new(grid, grid.cell_at(start_index as usize));
    let mut rescanned_cells = 0;

    while let Some(cell) = frontier.queue.pop_front() {
        let symbol = grid[cell];
        let distance = frontier.distances[cell];
        if symbol == GOAL {
            let answer = printed_distance(distance, faults);
            return SearchResult {
                answer,
                rescanned_cells,
            };
        }

        for neighbour in cell.cells_at_sides() {
            frontier.push_back_if_shorter(neighbour, distance + 1);
        }
        if walks_diagonally {
            for neighbour in cell.cells_at_corners() {
                frontier.push_back_if_shorter(neighbour, distance + 1);
            }
        }

        if is_teleporter(symbol, faults) {
            rescanned_cells += letter_counts[usize::from(symbol)] as u64;
            // The first visit to a letter reaches all its cells by the shortest way. Taking the
            // list empties it, so that later visits do not go through those cells again.
            let destinations = std::mem::take(&mut cells_by_letter[usize::from(symbol)]);
            for destination_index in destinations {
                let destination = grid.cell_at(destination_index as usize);
                if faults.contains(&Fault::FreeTeleports) {
                    // The queue must stay sorted by distance, so a free step goes to the front.
                    frontier.push_front_if_shorter(destination, distance);
                } else {
                    frontier.push_back_if_shorter(destination, distance + 1);
                }
            }
        }
    }

    let faulty_answer = find_fault!(faults, Fault::PrintsForNoWay(number) => number);
    SearchResult {
        answer: faulty_answer.unwrap_or(NO_WAY),
        rescanned_cells,
    }
}

/// Lists the indices of the cells that hold each letter. The lists are indexed by the letter's
/// byte.
fn index_letters(grid: &Grid<u8>) -> Vec<Vec<u32>> {
    let mut cells_by_letter = vec![Vec::new(); BYTE_VALUE_COUNT];
    for (index, &symbol) in grid.cells.iter().enumerate() {
        if symbol.is_ascii_alphabetic() {
            cells_by_letter[usize::from(symbol)].push(index as u32);
        }
    }
    cells_by_letter
}

/// The cells that the search has reached, and the order in which it will go on from them.
struct Frontier<'a> {
    grid: &'a Grid<u8>,
    /// The fewest steps found so far to each cell, or `u32::MAX` for a cell not yet reached.
    distances: Grid<u32>,
    queue: VecDeque<Cell>,
}

impl<'a> Frontier<'a> {
    fn new(grid: &'a Grid<u8>, start: Cell) -> Self {
        let mut distances = Grid::new(grid.rows, grid.columns, u32::MAX);
        distances[start] = 0;
        Self {
            grid,
            distances,
            queue: VecDeque::from([start]),
        }
    }

    /// Puts a cell at the back of the queue, if this is the shortest way to it so far.
    #[inline(always)]
    fn push_back_if_shorter(&mut self, cell: Cell, distance: u32) {
        if self.is_shorter_way(cell, distance) {
            self.distances[cell] = distance;
            self.queue.push_back(cell);
        }
    }

    /// Puts a cell at the front of the queue, if this is the shortest way to it so far.
    fn push_front_if_shorter(&mut self, cell: Cell, distance: u32) {
        if self.is_shorter_way(cell, distance) {
            self.distances[cell] = distance;
            self.queue.push_front(cell);
        }
    }

    /// Whether the cell can be entered, and `distance` beats the best way to it so far.
    #[inline(always)]
    fn is_shorter_way(&self, cell: Cell, distance: u32) -> bool {
        self.grid.contains(cell) && self.grid[cell] != WALL && distance < self.distances[cell]
    }
}

#[inline(always)]
fn is_teleporter(symbol: u8, faults: &[Fault]) -> bool {
    symbol.is_ascii_lowercase()
        && !faults.contains(&Fault::NoTeleports)
        && !faults.contains(&Fault::IgnoresLetter(symbol))
}

fn printed_distance(distance: u32, faults: &[Fault]) -> i64 {
    if faults.contains(&Fault::SixteenBitAnswer) {
        i64::from(distance as i16)
    } else {
        i64::from(distance)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::abc184::e::generate::random_town;
    use crate::problem::Rng;

    fn is_within_one_step(grid: &Grid<u8>, from: Cell, to: Cell) -> bool {
        let walking_distance = from.row.abs_diff(to.row) + from.column.abs_diff(to.column);
        let can_walk = walking_distance <= 1 && grid[to] != b'#';
        let can_teleport = grid[from].is_ascii_lowercase() && grid[from] == grid[to];
        can_walk || can_teleport
    }

    /// Grows the set of reached cells one step at a time, looking at every pair of cells.
    fn naive_answer(grid: &Grid<u8>) -> i64 {
        let mut reached_cells: Vec<Cell> = grid
            .all_cells()
            .filter(|&cell| grid[cell] == b'S')
            .collect();

        for steps in 0..=grid.cells.len() {
            if reached_cells.iter().any(|&cell| grid[cell] == b'G') {
                return steps as i64;
            }

            let mut next_cells = Vec::new();
            for to in grid.all_cells() {
                if reached_cells
                    .iter()
                    .any(|&from| is_within_one_step(grid, from, to))
                {
                    next_cells.push(to);
                }
            }
            reached_cells = next_cells;
        }
        -1
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_search_agrees_with_looking_at_every_pair(seed: u64, size in 1..=30u32) {
            // A seed gives many independent streams of random numbers, and any of them will do.
            let stream = 0;
            let town = random_town(size, &mut Rng::new(seed, stream));
            let no_faults = &[];

            let result = search(&town.grid, no_faults);

            prop_assert_eq!(result.answer, naive_answer(&town.grid));
        }
    }
}
