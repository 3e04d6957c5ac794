//! Plays one game of BattleSalvo between a player, whose every reply is checked, and the computer.
//!
//! In each round, both sides fire a salvo of shots at once. The player passes the case if it keeps
//! the rules to the end, whether it wins or loses.

use super::checks::{check_damage_report, check_salvo, place_fleet};
use super::computer::Computer;
use super::player::{Exchange, Foul, Highlights, Player, land_salvo};
use super::setup::Setup;
use crate::builtin::common::drawing::{Labels, draw_board, number_from_zero};
use crate::builtin::common::fleet::PlayerBoard;
use crate::problem::{GameResult, GameSummary, Picture, Ruling};
use crate::verdict::Verdict;

/// In a picture of a board, the rows and the columns are both numbered from 0.
const LABELS: Labels = Labels {
    row: number_from_zero,
    column: number_from_zero,
};

/// Whether a picture is drawn of each round.
#[derive(Clone, Copy, PartialEq)]
pub enum Replay {
    Record,
    Skip,
}

/// Plays a game to its end, or until the player breaks a rule, which is called a breach. The ruling
/// holds the verdict, the game's result and any pictures.
pub fn play_game(setup: &Setup, player: &mut dyn Player, replay: Replay) -> Ruling {
    let mut state = GameState {
        setup,
        // The board has no ships until the player places them.
        player_board: PlayerBoard::new(setup.height, setup.width, Vec::new()),
        opponent: Computer::opponent(setup),
        round: 0,
        replay,
        pictures: Vec::new(),
    };

    let ending: Result<GameResult, Foul> = state.play_to_end(player);
    let mut ruling = match &ending {
        Ok(_) => {
            let no_message = "";
            Ruling::new(Verdict::Ac, no_message)
        }
        Err(breach) => state.rule_on_breach(breach, &player.last_exchange()),
    };

    // A player who breaks a rule loses the game.
    let result = ending.unwrap_or(GameResult::Lose);
    ruling.game = Some(GameSummary {
        opponent: setup.opponent_strategy.name().to_owned(),
        result,
    });
    ruling.replay = state.pictures;
    ruling
}

/// Plays a game, and returns whether `player` breaks a rule. Here `player` is a computer player
/// that imitates the bugs of a student's program.
pub fn breaks_a_rule(setup: &Setup, mut player: Computer) -> bool {
    let ruling = play_game(setup, &mut player, Replay::Skip);
    ruling.verdict != Verdict::Ac
}

struct GameState<'a> {
    setup: &'a Setup,
    /// The referee's record of the player's ships, and of the shots that were fired at them.
    player_board: PlayerBoard,
    opponent: Computer<'a>,
    /// The current round, counted from 1. It is 0 while the ships are being placed.
    round: usize,
    replay: Replay,
    pictures: Vec<Picture>,
}

impl GameState<'_> {
    fn play_to_end(&mut self, player: &mut dyn Player) -> Result<GameResult, Foul> {
        let placements = player.place_ships(self.setup)?;
        place_fleet(self.setup, &placements, &mut self.player_board)?;
        loop {
            if let Some(result) = self.result_for_player() {
                return Ok(result);
            }
            self.play_round(player)?;
        }
    }

    /// Returns `None` while both sides have a ship afloat.
    fn result_for_player(&self) -> Option<GameResult> {
        let player_ships = self.player_board.afloat_count();
        let opponent_ships = self.opponent.board.afloat_count();
        match (player_ships, opponent_ships) {
            (0, 0) => Some(GameResult::Draw),
            (0, _) => Some(GameResult::Lose),
            (_, 0) => Some(GameResult::Win),
            _ => None,
        }
    }

    fn play_round(&mut self, player: &mut dyn Player) -> Result<(), Foul> {
        self.round += 1;

        // Both sides choose their salvos before either salvo lands.
        let shots = player.take_shots()?;
        let ships_afloat = self.player_board.afloat_count();
        let player_salvo = check_salvo(self.setup, &shots, ships_afloat, &self.opponent.board)?;
        let opponent_salvo = self.opponent.choose_salvo();

        let player_hits = land_salvo(&mut self.opponent.board, &player_salvo);
        let opponent_hits = land_salvo(&mut self.player_board, &opponent_salvo);
        self.opponent.record_hits(&opponent_hits);

        // The player must say which of the opponent's shots hit, and is then told which of its own
        // shots hit.
        let reported_hits = player.report_damage(&opponent_salvo)?;
        check_damage_report(self.setup, &reported_hits, &opponent_hits)?;
        player.learn_hits(&player_hits)?;

        let player_tally = format!("{} of {}", player_hits.len(), player_salvo.len());
        let opponent_tally = format!("{} of {}", opponent_hits.len(), opponent_salvo.len());
        let caption = format!(
            "Round {}: the player hit {player_tally}, the opponent {opponent_tally}",
            self.round
        );
        self.record_picture(&caption, Highlights::default());
        Ok(())
    }

    /// Records a last picture, and makes a ruling that says when and how the player broke a rule.
    /// `exchange` is the last request to the player, with the player's reply.
    fn rule_on_breach(&mut self, breach: &Foul, exchange: &Exchange) -> Ruling {
        let moment = if self.round == 0 {
            "before round 1".to_owned()
        } else {
            format!("round {}", self.round)
        };
        self.record_picture(
            &format!("When the game stopped ({moment})"),
            breach.highlights,
        );

        let mut message = format!("{moment}, {}: {}", exchange.method, breach.message);
        if !exchange.reply.is_empty() {
            message += &format!("; the reply was {}", exchange.reply);
        }
        Ruling::new(breach.verdict, message)
    }

    fn record_picture(&mut self, caption: &str, highlights: Highlights) {
        if self.replay == Replay::Skip {
            return;
        }

        let player_side = draw_board(
            "The player's ships",
            &self.player_board.symbols(),
            highlights.on_player_board,
            LABELS,
        );
        let opponent_side = draw_board(
            "The opponent's ships",
            &self.opponent.board.symbols(),
            highlights.on_opponent_board,
            LABELS,
        );
        self.pictures.push(Picture {
            caption: format!("{caption} (X hit, o miss)"),
            boards: vec![player_side, opponent_side],
        });
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::builtin::battlesalvo::setup::Strategy;
    use crate::problem::Rng;

    /// Plays the density strategy against an opponent, on a random board with a random fleet. That
    /// strategy fires at the cells that are most likely to hold a ship.
    fn does_density_win(opponent_strategy: Strategy, seed: u64) -> bool {
        // Sizes are on a scale from 1 to 100. The top of the scale allows every legal board.
        let largest_size = 100;
        let random_stream = 0;
        let mut setup = Setup::random(largest_size, &mut Rng::new(seed, random_stream));
        setup.opponent_strategy = opponent_strategy;
        let no_faults = &[];
        let mut player = Computer::student(&setup, Strategy::Density, no_faults, seed);

        let ruling = play_game(&setup, &mut player, Replay::Skip);

        assert_eq!(ruling.verdict, Verdict::Ac, "{}", ruling.message);
        ruling.game.unwrap().result == GameResult::Win
    }

    fn count_density_wins_in_1000_games(opponent_strategy: Strategy) -> usize {
        let seeds = (0..1000).into_par_iter();
        let win_count = seeds
            .filter(|&seed| does_density_win(opponent_strategy, seed))
            .count();
        println!(
            "density won {win_count} of 1000 against {}",
            opponent_strategy.name()
        );
        win_count
    }

    #[test]
    fn density_beats_random_in_95_percent_of_games() {
        assert!(count_density_wins_in_1000_games(Strategy::Random) >= 950);
    }

    #[test]
    fn density_beats_hunt_in_most_games() {
        // The hunt strategy fires beside its earlier hits.
        assert!(count_density_wins_in_1000_games(Strategy::Hunt) > 500);
    }
}
