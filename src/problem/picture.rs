//! Boards as data, for the terminal and the HTML report to draw.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub caption: String,
    pub boards: Vec<Board>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub title: String,
    pub column_labels: Vec<String>,
    pub row_labels: Vec<String>,
    /// One ASCII character for each cell.
    pub rows: Vec<String>,
    /// The row and column of the cell in question.
    pub mark: Option<(usize, usize)>,
}
