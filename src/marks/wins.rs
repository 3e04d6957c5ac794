//! The part of a mark that winning games gives.

use serde::{Deserialize, Serialize};

use crate::problem::{Game, GameResult};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WinShare {
    pub opponent: String,
    /// Of the whole mark, paid in proportion to the win rate.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wins {
    pub opponent: String,
    pub won: usize,
    pub played: usize,
    pub rate: f64,
}

#[derive(Default)]
pub struct Winnings {
    pub wins: Vec<Wins>,
    /// The share of the mark that was at stake in games, and the share that was won.
    pub at_stake: f64,
    pub won: f64,
}

/// A case with no game is a loss against every opponent, and an opponent who was never met puts nothing at stake.
pub fn winnings(shares: &[WinShare], games: &[Option<&Game>]) -> Winnings {
    let has_forfeited = games.iter().any(Option::is_none);
    let mut winnings = Winnings::default();
    for WinShare { opponent, share } in shares {
        let met: Vec<&Game> = games
            .iter()
            .flatten()
            .copied()
            .filter(|game| game.opponent == *opponent)
            .collect();
        if !met.is_empty() || has_forfeited {
            winnings.at_stake += share;
        }
        if !met.is_empty() {
            let (won, played) = (
                met.iter()
                    .filter(|game| game.result == GameResult::Win)
                    .count(),
                met.len(),
            );
            let rate = won as f64 / played as f64;
            winnings.won += share * rate;
            winnings.wins.push(Wins {
                opponent: opponent.clone(),
                won,
                played,
                rate,
            });
        }
    }
    winnings
}
