//! A breadth-first search that uses each letter once, and can be given faults.

use std::collections::VecDeque;

use crate::builtin::common::fleet::{Cell, Grid};
use crate::builtin::common::rules::find_fault;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoTeleports,
    Ignores(u8),
    FreeTeleports,
    Unreachable(i64),
    Diagonals,
    Short,
    Rescans,
}

pub struct Found {
    pub steps: i64,
    /// The cells that a search would look at if it went through a letter's list at every visit.
    pub rescanned: u64,
}

pub fn search(town: &Grid<u8>, faults: &[Fault]) -> Found {
    let has = |fault| faults.contains(&fault);
    let mut with_mark: Vec<Vec<u32>> = vec![Vec::new(); 256];
    for (index, &mark) in town
        .cells
        .iter()
        .enumerate()
        .filter(|(_, mark)| mark.is_ascii_alphabetic())
    {
        with_mark[usize::from(mark)].push(index as u32);
    }
    let counts: Vec<u64> = with_mark.iter().map(|cells| cells.len() as u64).collect();
    let start = town.cell_at(with_mark[usize::from(b'S')][0] as usize);
    let mut steps = Grid::new(town.rows, town.columns, u32::MAX);
    steps[start] = 0;
    let (mut queue, mut rescanned) = (VecDeque::from([start]), 0);
    while let Some(cell) = queue.pop_front() {
        let (mark, so_far) = (town[cell], steps[cell]);
        if mark == b'G' {
            return Found {
                steps: if has(Fault::Short) {
                    i64::from(so_far as i16)
                } else {
                    so_far.into()
                },
                rescanned,
            };
        }
        let mut reach = |next: Cell, cost: u32| {
            if town[next] != b'#' && so_far + cost < steps[next] {
                steps[next] = so_far + cost;
                if cost == 0 {
                    queue.push_front(next)
                } else {
                    queue.push_back(next)
                }
            }
        };
        town.beside(cell).for_each(|next| reach(next, 1));
        if has(Fault::Diagonals) {
            let above_and_below = town.beside(cell).filter(|next| next.row != cell.row);
            let corners = above_and_below.flat_map(|next| {
                town.beside(next)
                    .filter(move |corner| corner.row == next.row)
            });
            corners.for_each(|next| reach(next, 1));
        }
        if mark.is_ascii_lowercase() && !has(Fault::NoTeleports) && !has(Fault::Ignores(mark)) {
            rescanned += counts[usize::from(mark)];
            for index in std::mem::take(&mut with_mark[usize::from(mark)]) {
                reach(
                    town.cell_at(index as usize),
                    u32::from(!has(Fault::FreeTeleports)),
                );
            }
        }
    }
    let printed = find_fault!(faults, Fault::Unreachable(value) => value);
    Found {
        steps: printed.unwrap_or(-1),
        rescanned,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::Rng;

    /// Grows the set of reached cells one step at a time, looking at every pair of cells.
    fn by_every_pair(town: &Grid<u8>) -> i64 {
        let is_step = |from: Cell, to: Cell| {
            let walks = from.row.abs_diff(to.row) + from.column.abs_diff(to.column) <= 1
                && town[to] != b'#';
            walks || (town[from].is_ascii_lowercase() && town[from] == town[to])
        };
        let mut reached: Vec<Cell> = town
            .all_cells()
            .filter(|&cell| town[cell] == b'S')
            .collect();
        for steps in 0..=town.cells.len() {
            if reached.iter().any(|&cell| town[cell] == b'G') {
                return steps as i64;
            }
            reached = town
                .all_cells()
                .filter(|&to| reached.iter().any(|&from| is_step(from, to)))
                .collect();
        }
        -1
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_search_agrees_with_looking_at_every_pair(seed: u64, size in 1..=30u32) {
            let town = super::super::towns::random(size, &mut Rng::new(seed, 0)).0;
            prop_assert_eq!(search(&town, &[]).steps, by_every_pair(&town));
        }
    }
}
