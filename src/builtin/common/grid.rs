//! A rectangular grid of values, and the coordinates of its cells.

use std::ops::{Index, IndexMut};

/// A position in a grid. The top left cell is row 0, column 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

impl Cell {
    pub const TOP_LEFT: Self = Self::new(0, 0);

    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// This cell with its row and its column swapped.
    pub fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    /// The four cells that share a side with this cell. Some may be outside the grid. Above row 0
    /// or left of column 0, a coordinate wraps round to `usize::MAX`, which no grid contains.
    #[inline(always)]
    pub fn cells_at_sides(self) -> [Self; 4] {
        let Self { row, column } = self;
        let above = Self::new(row.wrapping_sub(1), column);
        let left = Self::new(row, column.wrapping_sub(1));
        let right = Self::new(row, column + 1);
        let below = Self::new(row + 1, column);
        [above, left, right, below]
    }

    /// The four cells that share only a corner with this cell. Some may be outside the grid.
    pub fn cells_at_corners(self) -> [Self; 4] {
        let [above, left, right, below] = self.cells_at_sides();
        [
            Self::new(above.row, left.column),
            Self::new(above.row, right.column),
            Self::new(below.row, left.column),
            Self::new(below.row, right.column),
        ]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    pub rows: usize,
    pub columns: usize,
    /// The value of every cell, row by row.
    pub cells: Vec<T>,
}

impl<T: Clone> Grid<T> {
    pub fn new(rows: usize, columns: usize, fill: T) -> Self {
        Self {
            rows,
            columns,
            cells: vec![fill; rows * columns],
        }
    }
}

impl<T> Grid<T> {
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    pub fn row(&self, row: usize) -> &[T] {
        let start = row * self.columns;
        &self.cells[start..start + self.columns]
    }

    /// Converts coordinates to an index into `cells`.
    pub fn index_of(&self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    /// Converts an index into `cells` to coordinates.
    pub fn cell_at(&self, index: usize) -> Cell {
        Cell {
            row: index / self.columns,
            column: index % self.columns,
        }
    }

    /// The coordinates of every cell, row by row.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.cells.len()).map(|index| self.cell_at(index))
    }

    /// The cells of the grid that share a side with the given cell.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        cell.cells_at_sides()
            .into_iter()
            .filter(|&neighbour| self.contains(neighbour))
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.cells[self.index_of(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.index_of(cell);
        &mut self.cells[index]
    }
}
