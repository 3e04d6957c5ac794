//! The solution to the ships problem: it fires each shot, and says whether the shot missed, hit or
//! sank a ship. A sunk ship turns into water.
//!
//! It is built for millions of cells and shots. A shot takes constant time, however long its ship.

use std::hint::black_box;
use std::io::{self, Write};

use super::model::{Fleet, Game, HIT, ShotResult, WATER, Words, row_letter};
use crate::builtin::common::grid::{Cell, Grid};

const CELLS_PER_BLOCK: usize = 64;
/// This many shots are fired, and their lines written, at a time.
const SHOTS_PER_BATCH: usize = 2048;

/// Writes the answer: a line for each shot, an empty line, and the final grid.
pub fn solve(game: &Game, words: Words, answer: &mut dyn Write) -> io::Result<()> {
    let mut sea = Sea::new(game.fleet());
    write_shot_lines(game, &mut sea, words, answer)?;
    answer.write_all(b"\n")?;

    let grid = sea.draw(game.ship_letter);
    for row in grid.cells.chunks(grid.columns) {
        answer.write_all(row)?;
        answer.write_all(b"\n")?;
    }
    Ok(())
}

/// Fires every shot, and writes a line such as `b3: hit` for each.
fn write_shot_lines(
    game: &Game,
    sea: &mut Sea,
    words: Words,
    answer: &mut dyn Write,
) -> io::Result<()> {
    // The endings are in the order of `ShotResult`'s variants, so a result can serve as an index.
    // That is faster than a `match`, whose branch the processor could not predict.
    let line_endings = [ShotResult::Water, ShotResult::Hit, ShotResult::Sunk]
        .map(|result| format!(": {}\n", words.word_for(result)));

    let mut shots = game.shots();
    let mut batch = Vec::new();
    let mut lines = Vec::new();
    let mut number_buffer = itoa::Buffer::new();

    for _ in 0..game.shot_count().div_ceil(SHOTS_PER_BATCH) {
        batch.extend(shots.by_ref().take(SHOTS_PER_BATCH));
        sea.prefetch(&batch);

        for shot in batch.drain(..) {
            lines.push(row_letter(shot.row));
            let column = number_buffer.format(shot.column as u32);
            lines.extend_from_slice(column.as_bytes());
            let result = sea.fire(shot);
            lines.extend_from_slice(line_endings[result as usize].as_bytes());
        }
        answer.write_all(&lines)?;
        lines.clear();
    }
    Ok(())
}

/// The state of the grid during a game. Cells and ships are both numbered row by row.
pub struct Sea {
    rows: usize,
    columns: usize,
    blocks: Vec<Block>,
    /// For each ship, the number of its cells that have not been hit.
    intact_counts: Vec<u32>,
}

/// Sixty-four consecutive cells, with one bit for each cell and the first cell in the lowest bit.
/// Bits keep a grid of millions of cells small enough for the processor's cache.
#[derive(Clone, Copy)]
// A block takes 32 bytes. With this alignment it never straddles two of the cache's lines.
#[repr(align(32))]
struct Block {
    /// The bit is set for each cell that held a ship when the game began.
    ship_bits: u64,
    /// The bit is set for the first cell of each ship. Counting these bits tells which ship a shot
    /// has hit: if 5 are set up to the shot's cell, it is the fifth ship.
    ship_start_bits: u64,
    /// The bit is set for each cell of a ship that has been hit.
    hit_bits: u64,
    /// The number of ships that start in earlier blocks.
    earlier_ship_count: u32,
}

impl Sea {
    pub fn new(fleet: &Fleet) -> Self {
        let grid = fleet.grid();
        let mut blocks = Vec::with_capacity(grid.cells.len().div_ceil(CELLS_PER_BLOCK));
        let mut ship_lengths: Vec<u32> = Vec::new();

        // This is 1 if the previous block's last cell belongs to a ship, and otherwise 0.
        let mut previous_last_bit = 0;
        for cells in grid.cells.chunks(CELLS_PER_BLOCK) {
            let ship_bits = pack_bits(cells);
            // Ships are horizontal, and touch neither each other nor the border. So a ship starts
            // at each ship cell that does not directly follow another ship cell.
            let follows_ship_bits = (ship_bits << 1) | previous_last_bit;
            let ship_start_bits = ship_bits & !follows_ship_bits;
            blocks.push(Block {
                ship_bits,
                ship_start_bits,
                hit_bits: 0,
                earlier_ship_count: ship_lengths.len() as u32,
            });

            // The previous block's last ship may continue into this block's lowest bits.
            if previous_last_bit == 1
                && let Some(last_length) = ship_lengths.last_mut()
            {
                *last_length += ship_bits.trailing_ones();
            }
            for start in set_bit_positions(ship_start_bits) {
                // The ship is the unbroken run of set bits that begins at its start.
                let length_in_block = (ship_bits >> start).trailing_ones();
                ship_lengths.push(length_in_block);
            }
            previous_last_bit = ship_bits >> (CELLS_PER_BLOCK - 1);
        }

        Self {
            rows: grid.rows,
            columns: grid.columns,
            blocks,
            // Before the first shot, every cell of a ship is intact.
            intact_counts: ship_lengths,
        }
    }

    #[inline(always)]
    pub fn fire(&mut self, shot: Cell) -> ShotResult {
        let cell_index = self.index_of(shot);
        let Some(ship_index) = self.ship_afloat_at(cell_index) else {
            return ShotResult::Water;
        };

        let block = &mut self.blocks[cell_index / CELLS_PER_BLOCK];
        let cell_bit = 1 << (cell_index % CELLS_PER_BLOCK);
        let was_intact = block.hit_bits & cell_bit == 0;
        block.hit_bits |= cell_bit;

        // Subtracting 0 for a cell that was already hit is faster than skipping the subtraction,
        // because the processor could not predict that branch.
        let damage = if was_intact { 1 } else { 0 };
        self.intact_counts[ship_index] -= damage;
        if self.intact_counts[ship_index] == 0 {
            ShotResult::Sunk
        } else {
            ShotResult::Hit
        }
    }

    /// Draws the grid as it stands now.
    pub fn draw(&self, ship_letter: u8) -> Grid<u8> {
        let mut grid = Grid::new(self.rows, self.columns, WATER);
        for (block_index, block) in self.blocks.iter().enumerate() {
            for position in set_bit_positions(block.ship_bits) {
                let cell_index = block_index * CELLS_PER_BLOCK + position;
                if self.ship_afloat_at(cell_index).is_some() {
                    let is_hit = is_bit_set(block.hit_bits, position);
                    grid.cells[cell_index] = if is_hit { HIT } else { ship_letter };
                }
            }
        }
        grid
    }

    /// Loads the memory that these shots will need into the processor's cache.
    ///
    /// The loops only read the memory. No read depends on the read before it, so the processor can
    /// wait for many at once. The checksums mean nothing, but the compiler would remove reads whose
    /// values were never used.
    fn prefetch(&self, shots: &[Cell]) {
        let mut block_checksum = 0;
        for &shot in shots {
            block_checksum ^= self.blocks[self.index_of(shot) / CELLS_PER_BLOCK].hit_bits;
        }
        black_box(block_checksum);

        let mut ship_checksum = 0;
        for &shot in shots {
            // The ship that the shot may hit is at `next_ship_index - 1`, which could be below 0.
            // Loading its neighbour in memory needs no such check, and usually loads both.
            let next_ship_index = self.count_ship_starts_up_to(self.index_of(shot));
            if let Some(intact_count) = self.intact_counts.get(next_ship_index) {
                ship_checksum ^= intact_count;
            }
        }
        black_box(ship_checksum);
    }

    #[inline(always)]
    fn index_of(&self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    /// The index of the ship at this cell, or `None` if the cell is water or its ship has sunk.
    #[inline(always)]
    fn ship_afloat_at(&self, cell_index: usize) -> Option<usize> {
        let block = &self.blocks[cell_index / CELLS_PER_BLOCK];
        if !is_bit_set(block.ship_bits, cell_index % CELLS_PER_BLOCK) {
            return None;
        }
        // The cell belongs to the last ship that starts at or before it.
        let ship_index = self.count_ship_starts_up_to(cell_index) - 1;
        let is_afloat = self.intact_counts[ship_index] > 0;
        is_afloat.then_some(ship_index)
    }

    /// Counts the ships that start at or before this cell.
    #[inline(always)]
    fn count_ship_starts_up_to(&self, cell_index: usize) -> usize {
        let block = &self.blocks[cell_index / CELLS_PER_BLOCK];
        // Shifting left discards the bits of the block's later cells.
        let later_cell_count = CELLS_PER_BLOCK - 1 - cell_index % CELLS_PER_BLOCK;
        let starts_in_block = (block.ship_start_bits << later_cell_count).count_ones();
        (block.earlier_ship_count + starts_in_block) as usize
    }
}

/// Packs up to 64 booleans into a word, with the first boolean in the lowest bit.
#[inline(always)]
fn pack_bits(booleans: &[bool]) -> u64 {
    let mut bits = 0;
    for (position, &is_set) in booleans.iter().enumerate() {
        bits |= u64::from(is_set) << position;
    }
    bits
}

#[inline(always)]
fn is_bit_set(bits: u64, position: usize) -> bool {
    (bits >> position) & 1 == 1
}

/// Lists the positions of the bits that are set, from the lowest.
#[inline(always)]
fn set_bit_positions(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let position = bits.trailing_zeros() as usize;
        // This clears the lowest bit that is set.
        bits &= bits - 1;
        Some(position)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::ships::faulty;
    use crate::builtin::ships::generate::Plan;
    use crate::problem::{Imitation, Rng, SizeBounds};

    fn random_game(seed: u64, size: u32) -> Game {
        let size_bounds = SizeBounds::default();
        // One seed gives several independent streams of random numbers, and any of them will do.
        let stream = 0;
        let mut rng = Rng::new(seed, stream);
        let plan = Plan::random(size, &size_bounds, &mut rng);
        plan.make_game(&size_bounds, &mut rng).unwrap()
    }

    /// Follows the statement word for word, working on the text of the input.
    fn naive_answer(input: &str) -> Vec<u8> {
        let (header_and_grid, shots) = input.split_once("\n\n").unwrap();
        let grid_lines = header_and_grid.lines().skip(1);
        let mut grid: Vec<Vec<char>> = grid_lines.map(|line| line.chars().collect()).collect();

        let mut answer = String::new();
        for shot in shots.lines() {
            let row = usize::from(shot.as_bytes()[0] - b'a');
            let column: usize = shot[1..].parse().unwrap();
            let word = naive_fire(&mut grid[row], column);
            answer += &format!("{shot}: {word}\n");
        }

        answer.push('\n');
        for row in grid {
            answer.extend(row);
            answer.push('\n');
        }
        answer.into_bytes()
    }

    /// Fires at a row in which `.` is water, `S` is an intact cell and `T` is a cell that was hit.
    fn naive_fire(row: &mut [char], column: usize) -> &'static str {
        if row[column] == '.' {
            return Words::CATALAN.water;
        }
        row[column] = 'T';

        let water_before = (0..column).rfind(|&index| row[index] == '.').unwrap();
        let water_after = (column..row.len())
            .find(|&index| row[index] == '.')
            .unwrap();
        let ship = &mut row[water_before + 1..water_after];
        if ship.contains(&'S') {
            return Words::CATALAN.hit;
        }
        ship.fill('.');
        Words::CATALAN.sunk
    }

    #[test]
    fn the_catalan_words_are_those_of_the_statement() {
        let Words { water, hit, sunk } = Words::CATALAN;
        assert_eq!([water, hit, sunk], ["aigua", "tocat", "enfonsat"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_engine_agrees_with_a_naive_engine(seed: u64, size in 1..=100u32) {
            let game = random_game(seed, size);

            let mut answer = Vec::new();
            solve(&game, Words::CATALAN, &mut answer).unwrap();

            prop_assert_eq!(answer, naive_answer(&game.to_string()));
        }

        #[test]
        fn an_imitation_with_no_faults_agrees_with_a_naive_engine(seed: u64, size in 1..=100u32) {
            let game = random_game(seed, size);

            // `imitate` gives what a student's program with the listed bugs would print.
            let no_faults = &[];
            let imitation = faulty::imitate(&game, Words::CATALAN, no_faults);

            prop_assert_eq!(imitation, Imitation::Prints(naive_answer(&game.to_string())));
        }
    }
}
