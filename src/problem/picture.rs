//! Pictures of game boards, as data that both the terminal and the HTML report can draw.

use serde::{Deserialize, Serialize};

/// One or more boards with a shared caption.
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
    /// A string for each row, with one ASCII character for each cell.
    pub rows: Vec<String>,
    /// The row and the column of a cell to highlight.
    #[serde(rename = "mark")]
    pub highlighted_cell: Option<(usize, usize)>,
}
