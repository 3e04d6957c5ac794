//! Chooses shots in BattleSalvo by estimating the chance that each cell holds a ship.
//!
//! A placement is a position in which a ship could lie. A cell's coverage is the number of ships
//! that we expect to lie on the cell.
//!
//! The usual method counts the placements that cover each cell. But here a player is not told when
//! a ship sinks, so that method would keep firing beside sunk ships. Instead each cell has a
//! weight, and a placement's likelihood is the product of its cells' weights. The weights are
//! adjusted until each hit has a coverage of about 1, and no other cell has more than that.

use crate::builtin::common::fleet::Ship;
use crate::builtin::common::grid::{Cell, Grid};

const ADJUSTMENT_ROUNDS: usize = 12;
/// This floor prevents a division by zero at a cell that no placement covers.
const MIN_COVERAGE: f64 = 1e-6;
/// A hit's weight may grow large, so that the placements that cover the hit become likely.
const MAX_WEIGHT_OF_HIT: f64 = 1e6;
/// Every cell starts with this weight, and only a hit may go above it.
const NEUTRAL_WEIGHT: f64 = 1.0;
/// Choosing a cell for a salvo lowers its weight, but never below this fraction of what it was.
const MIN_FACTOR_WHEN_CHOSEN: f64 = 0.05;

/// What a player knows about a cell of the opponent's board.
#[derive(Clone, Copy, PartialEq)]
pub enum Knowledge {
    Unknown,
    Miss,
    Hit,
}

/// Chooses a salvo, which is all the shots of one round. `candidates` are the cells that can be
/// fired at, and the `salvo_size` likeliest to hold a ship are taken. A tie goes to the earlier
/// candidate. `ship_lengths` must be sorted.
pub fn likeliest_cells(
    knowledge: &Grid<Knowledge>,
    ship_lengths: &[usize],
    mut candidates: Vec<Cell>,
    salvo_size: usize,
) -> Vec<Cell> {
    let mut groups = Vec::new();
    for equal_lengths in ship_lengths.chunk_by(|left, right| left == right) {
        let length = equal_lengths[0];
        groups.push(ShipGroup {
            ship_count: equal_lengths.len(),
            length,
            placement_cells: possible_placements(knowledge, length),
        });
    }
    let mut weights = fit_weights(knowledge, &groups);

    let mut salvo = Vec::new();
    while salvo.len() < salvo_size && !candidates.is_empty() {
        // At most one ship lies on a cell, so a cell's coverage is its chance of holding a ship.
        let chances = Grid {
            rows: knowledge.rows,
            columns: knowledge.columns,
            cells: expected_coverage(&groups, &weights),
        };
        let best_index = index_of_likeliest(&candidates, &chances);
        let cell = candidates.remove(best_index);
        salvo.push(cell);

        // The next shot must be chosen before this shot's result is known. Multiplying this cell's
        // weight by a factor of at most 1 makes the placements through the cell less likely. That
        // sends the next shot to another part of the board.
        let factor = chances[cell].clamp(MIN_FACTOR_WHEN_CHOSEN, 1.0);
        weights[knowledge.index_of(cell)] *= factor;
    }
    salvo
}

/// All the ships of one length, and the places where such a ship could lie.
struct ShipGroup {
    ship_count: usize,
    length: usize,
    /// The cell indices of every possible placement. Each run of `length` indices is one placement.
    placement_cells: Vec<usize>,
}

/// Lists the cell indices of each placement that lies on the board and covers no miss.
fn possible_placements(knowledge: &Grid<Knowledge>, length: usize) -> Vec<usize> {
    let mut cell_indices = Vec::new();
    for start in knowledge.all_cells() {
        for is_vertical in [false, true] {
            let ship = Ship {
                start,
                length,
                is_vertical,
            };
            let is_possible = ship
                .cells()
                .all(|cell| knowledge.contains(cell) && knowledge[cell] != Knowledge::Miss);
            if is_possible {
                cell_indices.extend(ship.cells().map(|cell| knowledge.index_of(cell)));
            }
        }
    }
    cell_indices
}

/// Finds a weight for each cell. Each round moves every cell's coverage towards 1, as far as the
/// cell's maximum weight allows. In effect the hits gain weight, and a cell with a coverage above 1
/// loses weight.
fn fit_weights(knowledge: &Grid<Knowledge>, groups: &[ShipGroup]) -> Vec<f64> {
    let mut weights = vec![NEUTRAL_WEIGHT; knowledge.cells.len()];
    for _ in 0..ADJUSTMENT_ROUNDS {
        let coverages = expected_coverage(groups, &weights);
        for (index, coverage) in coverages.into_iter().enumerate() {
            // Dividing the weight by the coverage would bring the coverage to about 1. But the
            // neighbouring cells change too, so that would overshoot. The square root is gentler.
            let correction = coverage.max(MIN_COVERAGE).sqrt();
            let max_weight = if knowledge.cells[index] == Knowledge::Hit {
                MAX_WEIGHT_OF_HIT
            } else {
                NEUTRAL_WEIGHT
            };
            weights[index] = (weights[index] / correction).min(max_weight);
        }
    }
    weights
}

/// For each cell, the expected number of ships that cover it.
fn expected_coverage(groups: &[ShipGroup], weights: &[f64]) -> Vec<f64> {
    let mut coverages = vec![0.0; weights.len()];
    for group in groups {
        let placements = group.placement_cells.chunks(group.length);
        let likelihoods: Vec<f64> = placements
            .clone()
            .map(|placement| placement_likelihood(placement, weights))
            .collect();

        // The group's ships are shared out among the placements, in proportion to likelihood.
        let total_likelihood: f64 = likelihoods.iter().sum();
        let ships_per_likelihood = group.ship_count as f64 / total_likelihood;
        for (placement, likelihood) in placements.zip(likelihoods) {
            for &index in placement {
                coverages[index] += ships_per_likelihood * likelihood;
            }
        }
    }
    coverages
}

#[inline(always)]
fn placement_likelihood(cell_indices: &[usize], weights: &[f64]) -> f64 {
    cell_indices.iter().map(|&index| weights[index]).product()
}

fn index_of_likeliest(candidates: &[Cell], chances: &Grid<f64>) -> usize {
    let mut best_index = 0;
    for (index, &cell) in candidates.iter().enumerate() {
        let best_cell = candidates[best_index];
        if chances[cell] > chances[best_cell] {
            best_index = index;
        }
    }
    best_index
}
