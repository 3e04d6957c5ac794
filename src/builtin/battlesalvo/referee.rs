//! Starts a student's player, reaches it by the chosen transport, and plays one game.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::remote::{JOIN_TIME, Remote};
use super::setup::{OPPONENTS, Setup};
use crate::builtin::common::reader::Reader;
use crate::cache::Key;
use crate::problem::{Case, Game, GameResult, Played, Referee, Ruling};
use crate::sandbox::{Ending, Job, Line, Runner};
use crate::verdict::Verdict;

/// A player that has hung up may be in the middle of crashing, and the crash is the better explanation.
const TIME_TO_CRASH: Duration = Duration::from_secs(1);

/// How a player reaches the referee.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    #[default]
    Tcp,
    Stdio,
}

pub struct SalvoReferee {
    pub transport: Transport,
}

impl Referee for SalvoReferee {
    fn key(&self) -> Result<Key> {
        Ok(Key::of("battlesalvo", &self.transport))
    }

    fn uses_network(&self) -> bool {
        self.transport == Transport::Tcp
    }

    fn opponents(&self) -> &'static [&'static str] {
        OPPONENTS
    }

    fn play(&self, case: &Case, runner: &Runner, player: &Job) -> Result<Played> {
        let setup = Setup::parse(&mut Reader::new(&case.input.stdin))?;
        let join_by = Instant::now() + JOIN_TIME;
        let (running, line) = match self.transport {
            Transport::Tcp => Line::by_tcp(runner, player, join_by)?,
            Transport::Stdio => {
                Line::by_pipes(runner, player).map(|(running, line)| (running, Some(line)))?
            }
        };
        let Some(line) = line else {
            let run = running.stop(Duration::ZERO)?;
            let mut ruling = match run.ending {
                Ending::Stopped => Ruling::new(
                    Verdict::Tle,
                    format!(
                        "did not connect to HOST PORT within {} s",
                        JOIN_TIME.as_secs()
                    ),
                ),
                _ => Ruling::new(
                    Verdict::Wa,
                    "ended without connecting to HOST PORT; if it uses standard input, grade with --transport stdio",
                ),
            };
            ruling.game = Some(Game {
                opponent: setup.strategy.name().to_owned(),
                result: GameResult::Lose,
            });
            return Ok(Played {
                run,
                ruling,
                run_decides_first: true,
            });
        };
        let mut player = Remote::new(line, join_by);
        let ruling = super::game::play(&setup, &mut player, true);
        let has_hung_up = player.has_hung_up;
        player.end(&ruling);
        let run = running.stop(if has_hung_up {
            TIME_TO_CRASH
        } else {
            Duration::ZERO
        })?;
        // Once the game is over, how the player leaves does not matter.
        Ok(Played {
            run,
            ruling,
            run_decides_first: has_hung_up,
        })
    }
}
