//! Draws the board of a game of ships, at the moment where a student's output goes wrong.
//!
//! The right answer has a line for each shot, then an empty line, and then the final grid.

use super::engine::Sea;
use super::model::{Game, Words, row_name, shot_name};
use crate::builtin::common::drawing::{Labels, draw_board, number_from_zero};
use crate::builtin::common::grid::{Cell, Grid};
use crate::problem::Picture;

const LABELS: Labels = Labels {
    row: row_name,
    column: number_from_zero,
};

/// Draws the board at the moment that a position in the answer describes. The position is a line
/// and a column, both counted from 1. With no position, draws the board at the start.
pub fn draw_game(game: &Game, words: Words, answer_position: Option<(usize, usize)>) -> Picture {
    // The sea is the board as it changes during the game.
    let mut sea = Sea::new(game.fleet());
    let Some((line, column)) = answer_position else {
        let grid = sea.draw(game.ship_letter);
        let no_highlight = None;
        return make_picture("The board before the first shot", &grid, no_highlight);
    };

    // Line N of the answer is about shot N, so the shots before that one are fired first.
    let mut shots = game.shots();
    for earlier_shot in shots.by_ref().take(line - 1) {
        sea.fire(earlier_shot);
    }
    let grid = sea.draw(game.ship_letter);

    let Some(shot) = shots.next() else {
        // The line comes after all the shots' lines.
        let highlight = cell_of_final_grid(game, line, column);
        return make_picture("The board after the last shot", &grid, highlight);
    };

    let result = sea.fire(shot);
    let word = words.word_for(result);
    let caption = format!(
        "The board before shot {line} of {}, {}, which is {word}",
        game.shot_count(),
        shot_name(shot)
    );
    make_picture(&caption, &grid, Some(shot))
}

/// The cell of the final grid that is printed at this line and column of the answer, if any.
fn cell_of_final_grid(game: &Game, line: usize, column: usize) -> Option<Cell> {
    // The shots' lines and one empty line come before the grid.
    let first_grid_line = game.shot_count() + 2;
    let row = line.checked_sub(first_grid_line)?;
    let cell = Cell::new(row, column - 1);
    game.fleet().grid().contains(cell).then_some(cell)
}

fn make_picture(caption: &str, grid: &Grid<u8>, highlight: Option<Cell>) -> Picture {
    let title = "";
    Picture {
        caption: caption.to_owned(),
        boards: vec![draw_board(title, grid, highlight, LABELS)],
    }
}
