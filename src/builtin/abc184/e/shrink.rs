//! Simplifies a town, to find a small input on which a student's program still fails. A town is
//! this problem's input: a grid with a start, a goal, walls, open ground and teleporters.

use std::ops::Range;

use super::town::{GOAL, OPEN_GROUND, START, Town};
use crate::builtin::common::grid::Grid;
use crate::problem::shrinking::{ranges_to_remove, without_range};

/// One way to simplify a town. The ranges hold indices of rows, columns or cells.
enum Change {
    RemoveRows(Range<usize>),
    RemoveColumns(Range<usize>),
    ClearCells(Range<usize>),
}

/// Lists simpler towns, starting with the biggest simplifications. Some towns will have lost their
/// start or their goal, and so be invalid.
pub fn simpler_towns(town: Town) -> impl Iterator<Item = Town> {
    let original = town.grid;
    // `ranges_to_remove` gives the halves of a list, then its quarters, and so on.
    let row_removals = ranges_to_remove(original.rows).map(Change::RemoveRows);
    let column_removals = ranges_to_remove(original.columns).map(Change::RemoveColumns);
    let cell_clearings = ranges_to_remove(original.cells.len()).map(Change::ClearCells);

    let changes = row_removals.chain(column_removals).chain(cell_clearings);
    changes
        .map(move |change| match change {
            Change::RemoveRows(rows) => without_rows(&original, rows),
            Change::RemoveColumns(columns) => without_columns(&original, columns),
            Change::ClearCells(indices) => with_cells_cleared(&original, indices),
        })
        .filter(|grid| !grid.cells.is_empty())
        .map(|grid| Town { grid })
}

fn without_rows(grid: &Grid<u8>, removed_rows: Range<usize>) -> Grid<u8> {
    let removed_cells = removed_rows.start * grid.columns..removed_rows.end * grid.columns;
    Grid {
        rows: grid.rows - removed_rows.len(),
        columns: grid.columns,
        cells: without_range(&grid.cells, removed_cells),
    }
}

fn without_columns(grid: &Grid<u8>, removed_columns: Range<usize>) -> Grid<u8> {
    let mut cells = Vec::new();
    for row in 0..grid.rows {
        cells.extend(without_range(grid.row(row), removed_columns.clone()));
    }
    Grid {
        rows: grid.rows,
        columns: grid.columns - removed_columns.len(),
        cells,
    }
}

/// Turns the cells at these indices into open ground, except for the start and the goal.
fn with_cells_cleared(grid: &Grid<u8>, indices: Range<usize>) -> Grid<u8> {
    let mut cleared_grid = grid.clone();
    for symbol in &mut cleared_grid.cells[indices] {
        if *symbol != START && *symbol != GOAL {
            *symbol = OPEN_GROUND;
        }
    }
    cleared_grid
}
