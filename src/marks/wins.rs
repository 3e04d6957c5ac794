//! Computes what a program earns by winning, in a problem where each case is a game against one of
//! the teacher's opponents. A share is a fraction of the problem's mark, from 0 to 1.

use serde::{Deserialize, Serialize};

use super::case_result::CaseResult;
use crate::problem::{GameResult, GameSummary};

/// The share of the mark that is set aside for games against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WinShare {
    pub opponent: String,
    /// A program that wins half of those games earns half of this share.
    pub share: f64,
}

/// A program's record against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WinRecord {
    pub opponent: String,
    pub won: usize,
    pub played: usize,
    /// The fraction of the games that were won, from 0 to 1.
    pub rate: f64,
}

/// What a program won against all opponents together.
#[derive(Default)]
pub struct Winnings {
    pub wins: Vec<WinRecord>,
    /// The share of the mark that depends on winning, and not on passing the cases.
    pub share_at_stake: f64,
    pub share_won: f64,
}

/// Adds up the shares that were at stake and the shares that were won.
///
/// The share for an opponent is normally at stake only if some case is a game against that
/// opponent. But a program that does not finish a game forfeits it, and the case then records no
/// opponent. The forfeited game could have been against anybody, so every opponent's share is then
/// at stake.
pub fn count_winnings(win_shares: &[WinShare], cases: &[CaseResult]) -> Winnings {
    let has_forfeited = cases.iter().any(|case| case.game.is_none());
    let mut winnings = Winnings::default();
    for WinShare { opponent, share } in win_shares {
        match record_against(opponent, cases) {
            Some(record) => {
                winnings.share_at_stake += share;
                winnings.share_won += share * record.rate;
                winnings.wins.push(record);
            }
            None if has_forfeited => winnings.share_at_stake += share,
            None => {}
        }
    }
    winnings
}

/// Counts the games against an opponent. Returns `None` if there were none.
fn record_against(opponent: &str, cases: &[CaseResult]) -> Option<WinRecord> {
    let games: Vec<&GameSummary> = cases
        .iter()
        .filter_map(|case| case.game.as_ref())
        .filter(|game| game.opponent == opponent)
        .collect();
    if games.is_empty() {
        return None;
    }

    let played = games.len();
    let won = games
        .iter()
        .filter(|game| game.result == GameResult::Win)
        .count();
    Some(WinRecord {
        opponent: opponent.to_owned(),
        won,
        played,
        rate: won as f64 / played as f64,
    })
}
