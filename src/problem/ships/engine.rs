//! The reference engine. A shot takes constant time, however long its ship is.

use std::io::{self, Write};

use super::model::{Fleet, Game, HIT, Outcome, WATER, Words, row_letter};
use crate::problem::kit::fleet::{Cell, Grid};

const BLOCK: usize = 64;

/// Sixty-four cells as bits, so that a grid of millions stays near the processor.
#[derive(Clone, Copy)]
struct Block {
    ships: u64,
    /// The first cell of each ship. Counting these up to a cell gives its ship's number.
    bows: u64,
    hits: u64,
    bows_before: u32,
}

pub struct Sea {
    rows: usize,
    columns: usize,
    blocks: Vec<Block>,
    /// For each ship, how many of its cells have not been hit.
    intact: Vec<u32>,
}

impl Sea {
    pub fn new(fleet: &Fleet) -> Self {
        let grid = fleet.grid();
        let (mut blocks, mut intact) = (Vec::with_capacity(grid.cells.len().div_ceil(BLOCK)), Vec::new());
        let mut carried = 0;
        for cells in grid.cells.chunks(BLOCK) {
            let ships = cells.iter().enumerate().fold(0, |bits, (at, &ship)| bits | u64::from(ship) << at);
            let bows = ships & !(ships << 1 | carried);
            blocks.push(Block { ships, bows, hits: 0, bows_before: intact.len() as u32 });
            if let Some(continued) = intact.last_mut().filter(|_| carried == 1) {
                *continued += ships.trailing_ones();
            }
            let mut left = bows;
            while left != 0 {
                intact.push((ships >> left.trailing_zeros()).trailing_ones());
                left &= left - 1;
            }
            carried = ships >> (BLOCK - 1);
        }
        Self { rows: grid.rows, columns: grid.columns, blocks, intact }
    }

    #[inline]
    pub fn fire(&mut self, shot: Cell) -> Outcome {
        let index = shot.row * self.columns + shot.column;
        let Some(ship) = self.ship_afloat_at(index) else { return Outcome::Water };
        let (hits, bit) = (&mut self.blocks[index / BLOCK].hits, 1 << (index % BLOCK));
        self.intact[ship] -= u32::from(*hits & bit == 0);
        *hits |= bit;
        if self.intact[ship] == 0 { Outcome::Sunk } else { Outcome::Hit }
    }

    #[inline]
    fn ship_afloat_at(&self, index: usize) -> Option<usize> {
        let (block, bit) = (&self.blocks[index / BLOCK], index % BLOCK);
        let ship = || (block.bows_before + (block.bows << (BLOCK - 1 - bit)).count_ones() - 1) as usize;
        (block.ships >> bit & 1 == 1).then(ship).filter(|&ship| self.intact[ship] > 0)
    }

    /// The grid as it stands.
    pub fn grid(&self, letter: u8) -> Grid<u8> {
        let mut grid = Grid::new(self.rows, self.columns, WATER);
        for (number, block) in self.blocks.iter().enumerate() {
            let mut left = block.ships;
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                let index = number * BLOCK + bit;
                if self.ship_afloat_at(index).is_some() {
                    grid.cells[index] = if block.hits >> bit & 1 == 1 { HIT } else { letter };
                }
                left &= left - 1;
            }
        }
        grid
    }
}

pub fn solve(game: &Game, words: Words, answer: &mut dyn Write) -> io::Result<()> {
    const FLUSH_AT: usize = 1 << 16;
    let mut sea = Sea::new(game.fleet());
    // Firing in a loop of its own lets the processor overlap the shots' waits for memory.
    let outcomes: Vec<Outcome> = game.shots().map(|shot| sea.fire(shot)).collect();
    let endings =
        [Outcome::Water, Outcome::Hit, Outcome::Sunk].map(|outcome| format!(": {}\n", words.of(outcome)));
    let (mut lines, mut digits) = (Vec::new(), itoa::Buffer::new());
    for (shot, outcome) in game.shots().zip(outcomes) {
        lines.push(row_letter(shot.row));
        lines.extend_from_slice(digits.format(shot.column as u32).as_bytes());
        lines.extend_from_slice(endings[outcome as usize].as_bytes());
        if lines.len() >= FLUSH_AT {
            answer.write_all(&lines)?;
            lines.clear();
        }
    }
    lines.push(b'\n');
    answer.write_all(&lines)?;
    let grid = sea.grid(game.letter);
    grid.cells
        .chunks(grid.columns)
        .try_for_each(|row| answer.write_all(row).and_then(|()| answer.write_all(b"\n")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::ships::generate::Plan;
    use crate::problem::{Dice, Imitation, Sizes};

    /// The statement, followed word for word on the text of the input.
    fn naive(input: &str) -> String {
        let (head, shots) = input.split_once("\n\n").unwrap();
        let mut grid: Vec<Vec<char>> = head.lines().skip(1).map(|row| row.chars().collect()).collect();
        let mut answer = String::new();
        for shot in shots.lines() {
            let (row, column) =
                (&mut grid[usize::from(shot.as_bytes()[0] - b'a')], shot[1..].parse::<usize>().unwrap());
            let mut word = "aigua";
            if row[column] != '.' {
                (row[column], word) = ('T', "tocat");
                let first = (0..column).rfind(|&at| row[at] == '.').unwrap() + 1;
                let end = (column..).find(|&at| row[at] == '.').unwrap();
                if !row[first..end].contains(&'S') {
                    row[first..end].fill('.');
                    word = "enfonsat";
                }
            }
            answer += &format!("{shot}: {word}\n");
        }
        grid.iter().fold(answer + "\n", |answer, row| answer + &String::from_iter(row) + "\n")
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_engine_and_the_faultless_imitation_agree_with_a_naive_engine(seed: u64, size in 1..=100u32) {
            let (sizes, dice) = (Sizes::default(), &mut Dice::new(seed, 0));
            let game = Plan::random(size, &sizes, dice).make(&sizes, dice).unwrap();
            let (mut answer, expected) = (Vec::new(), naive(&game.to_string()).into_bytes());
            solve(&game, Words::CATALAN, &mut answer).unwrap();
            prop_assert_eq!(&answer, &expected);
            prop_assert_eq!(super::super::faulty::play(&game, Words::CATALAN, &[]), Imitation::Prints(expected));
        }
    }
}
