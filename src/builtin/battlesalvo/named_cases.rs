//! The named cases of BattleSalvo, each of which tests one thing on purpose.
//!
//! BattleSalvo is a kind of Battleship that the student's program plays against the computer. In
//! each turn a player fires a salvo, which is one shot for each of its ships that is still afloat.
//! A case is the set-up of one game.
//!
//! Some cases are long games. In a long game, a player ends up with fewer cells left to fire at
//! than it has ships, and so must fire a shorter salvo. Many students forget that rule.

use super::computer::{Computer, Fault, TidyHabits};
use super::game::breaks_a_rule;
use super::setup::{GameSize, Setup, Strategy};
use crate::builtin::common::case_maker::CaseMaker;
use crate::problem::{Rng, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("smallest-board-fullest-fleet", "The smallest board, with as many ships as are allowed"),
    ("wide-board", "A wide board"),
    ("tall-board", "A tall board"),
    ("largest-board-smallest-fleet", "The largest board, with the fewest ships"),
    ("largest-board-fullest-fleet", "The largest board, with as many ships as are allowed"),
    ("smallest-board-smallest-fleet", "The smallest board, with the fewest ships"),
    ("down-to-the-last-cells", "A crowded board, on which the cells to shoot at may run out"),
];

/// A long game is chosen as the best of this many random set-ups.
const CANDIDATE_COUNT: usize = 100;
/// Each candidate set-up is tried against this many players.
const TRIAL_COUNT: u64 = 16;

/// A way in which a student's program may play.
#[derive(Clone, Copy)]
enum Style {
    Random,
    /// The player fires beside its hits.
    Hunt,
    /// The player lines its ships up in a corner, and fires along diagonals.
    Tidy(TidyHabits),
}

/// Whether a game becomes long depends on how the student plays, so each long game is chosen for
/// one style of play. `Random` and `Hunt` are listed twice, to give them more games.
#[rustfmt::skip]
const STYLES: [Style; 8] = [
    Style::Random,
    Style::Hunt,
    Style::Tidy(TidyHabits { has_vertical_ships: false, diagonal_spacing: 2 }),
    Style::Tidy(TidyHabits { has_vertical_ships: true, diagonal_spacing: 2 }),
    Style::Random,
    Style::Hunt,
    Style::Tidy(TidyHabits { has_vertical_ships: false, diagonal_spacing: 3 }),
    Style::Tidy(TidyHabits { has_vertical_ships: true, diagonal_spacing: 3 }),
];

/// Small boards with many ships, on which a player is most likely to run out of cells.
#[rustfmt::skip]
const CROWDED_SIZES: [GameSize; 5] = [
    GameSize { width: 6, height: 6, ships: 5 },
    GameSize { width: 6, height: 6, ships: 6 },
    GameSize { width: 7, height: 6, ships: 5 },
    GameSize { width: 6, height: 7, ships: 6 },
    GameSize { width: 7, height: 7, ships: 6 },
];

pub fn case_makers() -> Vec<CaseMaker<Setup>> {
    let mut makers = extreme_sizes();
    let games_per_style = 2;
    for style in STYLES.repeat(games_per_style) {
        makers.push(CaseMaker::new("down-to-the-last-cells", move |rng| {
            long_game(style, rng)
        }));
    }
    makers
}

#[rustfmt::skip]
fn extreme_sizes() -> Vec<CaseMaker<Setup>> {
    vec![
        case_of_size("smallest-board-fullest-fleet", GameSize { width: 6, height: 6, ships: 6 }, Strategy::Random),
        case_of_size("wide-board", GameSize { width: 15, height: 6, ships: 5 }, Strategy::Hunt),
        case_of_size("tall-board", GameSize { width: 6, height: 15, ships: 5 }, Strategy::Density),
        case_of_size("largest-board-smallest-fleet", GameSize { width: 15, height: 15, ships: 4 }, Strategy::Random),
        case_of_size("largest-board-fullest-fleet", GameSize { width: 15, height: 15, ships: 15 }, Strategy::Density),
        case_of_size("smallest-board-smallest-fleet", GameSize { width: 6, height: 6, ships: 4 }, Strategy::Hunt),
    ]
}

fn case_of_size(
    name: &'static str,
    size: GameSize,
    opponent_strategy: Strategy,
) -> CaseMaker<Setup> {
    CaseMaker::new(name, move |rng| {
        Setup::with_size(size, opponent_strategy, rng)
    })
}

/// Draws many crowded set-ups, and chooses the set-up that gives players of this style the fewest
/// short games.
fn long_game(style: Style, rng: &mut Rng) -> Setup {
    let mut candidates = Vec::new();
    for _ in 0..CANDIDATE_COUNT {
        let size = rng.pick(&CROWDED_SIZES);
        candidates.push(Setup::with_size(size, Strategy::Random, rng));
    }
    candidates
        .into_iter()
        .min_by_key(|setup| count_short_games(setup, style))
        .expect("there is at least one candidate")
}

/// Counts the trial games that end before the player runs out of cells.
fn count_short_games(setup: &Setup, style: Style) -> usize {
    // A player with this fault always fires a full salvo. It therefore breaks a rule if it runs out
    // of cells, and a game in which it breaks no rule was short.
    let faults = &[Fault::IgnoresCellsLeft];

    let mut short_games = 0;
    for seed in 0..TRIAL_COUNT {
        let player = match style {
            Style::Random => Computer::student(setup, Strategy::Random, faults, seed),
            Style::Hunt => Computer::student(setup, Strategy::Hunt, faults, seed),
            Style::Tidy(habits) => {
                Computer::student(setup, Strategy::Random, faults, seed).with_habits(habits)
            }
        };
        if !breaks_a_rule(setup, player) {
            short_games += 1;
        }
    }
    short_games
}
