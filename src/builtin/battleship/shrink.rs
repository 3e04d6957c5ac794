//! Simplifies a game of Battleship, to find a short game on which a student's program still fails.
//!
//! The players take turns, so a shot's position in the list decides who fires it. Every change here
//! leaves each remaining shot with the player who fired it.

use std::ops::Range;

use super::model::Game;
use crate::builtin::common::grid::Cell;
use crate::problem::shrinking::{ranges_to_remove, without_range};

/// Only this many shots, from the start of the game, are tried for removal one at a time.
const MAX_SINGLE_REMOVALS: usize = 60;

/// One way to shorten the list of shots.
enum Change {
    /// Removes the shots at these indices. So that no later shot changes player, the range has an
    /// even length, or else it runs to the end of the game.
    RemoveRange(Range<usize>),
    /// Removes the shot at this index, and the other player's last shot to keep the turns even.
    RemoveOne(usize),
}

/// Lists games with fewer shots, starting with the biggest simplifications.
pub fn simpler_games(game: Game) -> impl Iterator<Item = Game> {
    changes_to_try(game.shots.len())
        .into_iter()
        .map(move |change| {
            let shots = match change {
                Change::RemoveRange(indices) => without_range(&game.shots, indices),
                Change::RemoveOne(index) => without_one_shot(&game.shots, index),
            };
            Game {
                fleets: game.fleets.clone(),
                shots,
            }
        })
}

fn changes_to_try(shot_count: usize) -> Vec<Change> {
    let second_half = shot_count / 2..shot_count;
    let last_shot = shot_count - 1..shot_count;
    let mut changes = vec![
        Change::RemoveRange(second_half),
        Change::RemoveRange(last_shot),
    ];

    // A round is one shot by each player. A round may start with either player, so the shots are
    // paired first as (0, 1), (2, 3) and so on, and then as (1, 2), (3, 4) and so on.
    for first_index in [0, 1] {
        let round_count = (shot_count - first_index) / 2;
        for rounds in ranges_to_remove(round_count) {
            let start = first_index + 2 * rounds.start;
            let end = first_index + 2 * rounds.end;
            changes.push(Change::RemoveRange(start..end));
        }
    }

    // The last two shots are not tried singly. Removing either would just drop the last round, and
    // that change is in the list already.
    let removable_count = shot_count.saturating_sub(2).min(MAX_SINGLE_REMOVALS);
    changes.extend((0..removable_count).map(Change::RemoveOne));
    changes
}

/// Removes one shot, and moves each later shot of the same player one turn earlier. The other
/// player loses their last shot, so that the turns still alternate. The game is two shots shorter.
///
/// For example, if player A fires a1, a2 and a3, and player B fires b1, b2 and b3, then removing a1
/// turns `a1 b1 a2 b2 a3 b3` into `a2 b1 a3 b2`.
fn without_one_shot(shots: &[Cell], removed_index: usize) -> Vec<Cell> {
    let new_count = shots.len() - 2;
    let mut new_shots = shots[..new_count].to_vec();
    for index in (removed_index..new_count).step_by(2) {
        let same_players_next_shot = shots[index + 2];
        new_shots[index] = same_players_next_shot;
    }
    new_shots
}
