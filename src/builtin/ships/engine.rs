//! The reference engine. A shot takes constant time, however long its ship is.

use std::hint::black_box;
use std::io::{self, Write};

use super::model::{Fleet, Game, HIT, Outcome, WATER, Words, row_letter};
use crate::builtin::common::fleet::{Cell, Grid};

const BLOCK: usize = 64;

/// Sixty-four cells as bits, so that a grid of millions stays near the processor.
#[derive(Clone, Copy)]
#[repr(align(32))]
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
        let (mut blocks, mut intact) = (
            Vec::with_capacity(grid.cells.len().div_ceil(BLOCK)),
            Vec::new(),
        );
        let mut carried = 0;
        for cells in grid.cells.chunks(BLOCK) {
            let ships = cells
                .iter()
                .enumerate()
                .fold(0, |bits, (at, &ship)| bits | u64::from(ship) << at);
            let bows = ships & !(ships << 1 | carried);
            blocks.push(Block {
                ships,
                bows,
                hits: 0,
                bows_before: intact.len() as u32,
            });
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
        Self {
            rows: grid.rows,
            columns: grid.columns,
            blocks,
            intact,
        }
    }

    #[inline(always)]
    pub fn fire(&mut self, shot: Cell) -> Outcome {
        let index = shot.row * self.columns + shot.column;
        let Some(ship) = self.ship_afloat_at(index) else {
            return Outcome::Water;
        };
        let (hits, bit) = (&mut self.blocks[index / BLOCK].hits, 1 << (index % BLOCK));
        self.intact[ship] -= u32::from(*hits & bit == 0);
        *hits |= bit;
        if self.intact[ship] == 0 {
            Outcome::Sunk
        } else {
            Outcome::Hit
        }
    }

    /// Reads what these shots will need. With no branch on the data, the waits for memory overlap.
    fn fetch(&self, shots: &[Cell]) {
        let indices = || {
            shots
                .iter()
                .map(|shot| shot.row * self.columns + shot.column)
        };
        black_box(indices().fold(0, |sum, index| sum ^ self.blocks[index / BLOCK].hits));
        black_box(
            indices()
                .filter_map(|index| self.intact.get(self.bows_up_to(index)))
                .fold(0, |sum, count| sum ^ count),
        );
    }

    #[inline(always)]
    fn bows_up_to(&self, index: usize) -> usize {
        let block = &self.blocks[index / BLOCK];
        (block.bows_before + (block.bows << (BLOCK - 1 - index % BLOCK)).count_ones()) as usize
    }

    #[inline(always)]
    fn ship_afloat_at(&self, index: usize) -> Option<usize> {
        let is_ship = self.blocks[index / BLOCK].ships >> (index % BLOCK) & 1 == 1;
        is_ship
            .then(|| self.bows_up_to(index) - 1)
            .filter(|&ship| self.intact[ship] > 0)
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
                    grid.cells[index] = if block.hits >> bit & 1 == 1 {
                        HIT
                    } else {
                        letter
                    };
                }
                left &= left - 1;
            }
        }
        grid
    }
}

pub fn solve(game: &Game, words: Words, answer: &mut dyn Write) -> io::Result<()> {
    const SALVO: usize = 2048;
    let mut sea = Sea::new(game.fleet());
    let endings = [Outcome::Water, Outcome::Hit, Outcome::Sunk]
        .map(|outcome| format!(": {}\n", words.of(outcome)));
    let (mut lines, mut digits) = (Vec::new(), itoa::Buffer::new());
    let (mut shots, mut salvo) = (game.shots(), Vec::new());
    for _ in 0..game.shot_count().div_ceil(SALVO) {
        salvo.extend(shots.by_ref().take(SALVO));
        sea.fetch(&salvo);
        for shot in salvo.drain(..) {
            lines.push(row_letter(shot.row));
            lines.extend_from_slice(digits.format(shot.column as u32).as_bytes());
            lines.extend_from_slice(endings[sea.fire(shot) as usize].as_bytes());
        }
        answer.write_all(&lines)?;
        lines.clear();
    }
    answer.write_all(b"\n")?;
    let grid = sea.grid(game.letter);
    grid.cells
        .chunks(grid.columns)
        .try_for_each(|row| answer.write_all(row).and_then(|()| answer.write_all(b"\n")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::ships::generate::Plan;
    use crate::problem::{Imitation, Rng, Sizes};

    /// The statement, followed word for word on the text of the input.
    fn naive(input: &str) -> String {
        let (head, shots) = input.split_once("\n\n").unwrap();
        let mut grid: Vec<Vec<char>> = head
            .lines()
            .skip(1)
            .map(|row| row.chars().collect())
            .collect();
        let mut answer = String::new();
        for shot in shots.lines() {
            let (row, column) = (
                &mut grid[usize::from(shot.as_bytes()[0] - b'a')],
                shot[1..].parse::<usize>().unwrap(),
            );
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
        grid.iter().fold(answer + "\n", |answer, row| {
            answer + &String::from_iter(row) + "\n"
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_engine_and_the_faultless_imitation_agree_with_a_naive_engine(seed: u64, size in 1..=100u32) {
            let (sizes, rng) = (Sizes::default(), &mut Rng::new(seed, 0));
            let game = Plan::random(size, &sizes, rng).make(&sizes, rng).unwrap();
            let (mut answer, expected) = (Vec::new(), naive(&game.to_string()).into_bytes());
            solve(&game, Words::CATALAN, &mut answer).unwrap();
            prop_assert_eq!(&answer, &expected);
            prop_assert_eq!(super::super::faulty::play(&game, Words::CATALAN, &[]), Imitation::Prints(expected));
        }
    }
}
