//! Draws both boards of a game of Battleship, at the moment where a student's output goes wrong.

use super::engine::GameState;
use super::model::{Game, cell_name, column_name, opponent_of, player_number};
use crate::builtin::common::drawing::{Labels, draw_board, number_from_one};
use crate::builtin::common::grid::Cell;
use crate::problem::Picture;

const NO_SHOT_TO_HIGHLIGHT: Option<Cell> = None;
/// These functions give the headings of a board's rows and columns.
const LABELS: Labels = Labels {
    row: number_from_one,
    column: column_name,
};

/// Draws the boards just before the shot that `answer_line` reports.
///
/// The right answer has one line for each shot, counted from 1, and then a line that says who won.
/// If `answer_line` is `None`, the boards are drawn as they are at the start.
pub fn draw_game(game: &Game, answer_line: Option<usize>) -> Picture {
    let mut state = GameState::new(&game.fleets);
    let Some(line) = answer_line else {
        return draw_state(&state, "before the first shot", NO_SHOT_TO_HIGHLIGHT);
    };

    let shot_index = line - 1;
    for &earlier_shot in game.shots.iter().take(shot_index) {
        state.fire(earlier_shot);
    }
    let Some(&shot) = game.shots.get(shot_index) else {
        return draw_state(&state, "after the last shot", NO_SHOT_TO_HIGHLIGHT);
    };

    let shooter = player_number(state.next_player);
    let moment = format!(
        "before shot {line}, player {shooter} at {}",
        cell_name(shot)
    );
    draw_state(&state, &moment, Some(shot))
}

/// Draws both boards, and highlights the next shot on the board that it is aimed at.
fn draw_state(state: &GameState, moment: &str, next_shot: Option<Cell>) -> Picture {
    let target_player = opponent_of(state.next_player);
    let mut boards = Vec::new();
    for (player, board) in state.boards.iter().enumerate() {
        let title = format!("Player {}'s ships", player_number(player));
        let highlight = if player == target_player {
            next_shot
        } else {
            None
        };
        boards.push(draw_board(&title, &board.symbols(), highlight, LABELS));
    }
    Picture {
        caption: format!("The boards {moment} (X hit, o miss)"),
        boards,
    }
}
