//! The chance that each cell holds a ship, given the hits and misses so far.
//!
//! Nobody is told what sank, so the usual count of placements would keep firing beside finished
//! ships. Here each cell has a weight instead, and a placement is as likely as the product of its
//! cells' weights. The weights are adjusted until every hit is covered once and no cell twice.

use crate::builtin::common::fleet::{Cell, Grid, Ship};

const ADJUSTMENTS: usize = 12;

/// What a player knows of a cell of the other side.
#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Nothing,
    Miss,
    Hit,
}

/// The placements of the ships of one length, as indices into the grid.
struct Group {
    ships: f64,
    length: usize,
    cells: Vec<usize>,
}

/// Takes the `size` likeliest of the `open` cells. Ties go to the earlier one.
pub fn best_cells(
    known: &Grid<Known>,
    lengths: &[usize],
    mut open: Vec<Cell>,
    size: usize,
) -> Vec<Cell> {
    let groups: Vec<Group> = lengths
        .chunk_by(|a, b| a == b)
        .map(|equal| group(known, equal[0], equal.len()))
        .collect();
    let mut weights = vec![1.0; known.cells.len()];
    for _ in 0..ADJUSTMENTS {
        for (at, cover) in coverage(&groups, &weights).into_iter().enumerate() {
            // Neighbours adjust at once, so each goes only part of the way.
            let adjusted = weights[at] / cover.max(1e-6).sqrt();
            weights[at] = if known.cells[at] == Known::Hit {
                adjusted.min(1e6)
            } else {
                adjusted.min(1.0)
            };
        }
    }
    let mut salvo = Vec::new();
    while salvo.len() < size && !open.is_empty() {
        let chances = Grid {
            rows: known.rows,
            columns: known.columns,
            cells: coverage(&groups, &weights),
        };
        let best = (0..open.len()).fold(0, |best, at| {
            if chances[open[at]] > chances[open[best]] {
                at
            } else {
                best
            }
        });
        let cell = open.remove(best);
        // The shots of a salvo land together, so those that only search should search apart.
        weights[cell.row * known.columns + cell.column] *= chances[cell].clamp(0.05, 1.0);
        salvo.push(cell);
    }
    salvo
}

fn group(known: &Grid<Known>, length: usize, ships: usize) -> Group {
    let placements = known.all_cells().flat_map(|start| {
        [false, true].map(|is_vertical| Ship {
            start,
            length,
            is_vertical,
        })
    });
    let possible = placements.filter(|ship| {
        ship.cells()
            .all(|cell| known.contains(cell) && known[cell] != Known::Miss)
    });
    let cells = possible
        .flat_map(Ship::cells)
        .map(|cell| cell.row * known.columns + cell.column)
        .collect();
    Group {
        ships: ships as f64,
        length,
        cells,
    }
}

/// How many ships each cell is expected to hold.
fn coverage(groups: &[Group], weights: &[f64]) -> Vec<f64> {
    let mut cover = vec![0.0; weights.len()];
    for group in groups {
        let placements = || group.cells.chunks(group.length);
        let likelihoods: Vec<f64> = placements()
            .map(|cells| cells.iter().map(|&at| weights[at]).product())
            .collect();
        let share = group.ships / likelihoods.iter().sum::<f64>();
        for (cells, likelihood) in placements().zip(likelihoods) {
            cells.iter().for_each(|&at| cover[at] += share * likelihood);
        }
    }
    cover
}
