//! The referee of BattleSalvo, a game like Battleship. It starts a student's program, connects to
//! it, and plays one game against it. The referee's verdict on the game is called a *ruling*.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::game::{Replay, play_game};
use super::remote::{JOIN_TIME, RemotePlayer};
use super::setup::{Setup, Strategy};
use crate::builtin::common::reader::Reader;
use crate::cache::Key;
use crate::problem::{Case, GameResult, GameSummary, PlayedGame, Referee, Ruling};
use crate::sandbox::{Connection, Ending, FinishedRun, Job, Runner};
use crate::verdict::Verdict;

/// A program that has closed its connection gets this long to end by itself. It may be in the
/// middle of crashing, and the crash would explain the failure better.
const TIME_TO_CRASH: Duration = Duration::from_secs(1);

/// How a student's program talks to the referee.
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
    /// Identifies this referee in the cache of results.
    fn key(&self) -> Result<Key> {
        Ok(Key::new("battlesalvo", &self.transport))
    }

    fn uses_network(&self) -> bool {
        self.transport == Transport::Tcp
    }

    fn opponents(&self) -> &'static [&'static str] {
        Strategy::NAMES
    }

    /// Plays the game that the case's input describes. `job` is the command of the student's
    /// program, and `runner` starts that command in the sandbox.
    fn play(&self, case: &Case, runner: &Runner, job: &Job) -> Result<PlayedGame> {
        let setup = Setup::parse(&mut Reader::new(&case.input.stdin))?;
        // The program must connect and answer the first request, `join`, by this time.
        let join_deadline = Instant::now() + JOIN_TIME;

        // The connection is `None` if the program never connects, which can only happen with TCP.
        let (process, connection) = match self.transport {
            Transport::Tcp => Connection::start_with_tcp(runner, job, join_deadline)?,
            Transport::Stdio => {
                let (process, pipes) = Connection::start_with_pipes(runner, job)?;
                (process, Some(pipes))
            }
        };
        let Some(connection) = connection else {
            let grace_period = Duration::ZERO;
            let run = process.stop(grace_period)?;
            return Ok(PlayedGame {
                ruling: ruling_for_no_connection(&setup, &run),
                run,
                // If the program crashed, the crash explains more than the missing connection.
                run_failure_overrides_ruling: true,
            });
        };

        let mut player = RemotePlayer::new(connection, join_deadline);
        let ruling = play_game(&setup, &mut player, Replay::Record);
        // This is true if the program closed its connection before the game was over.
        let has_left_early = player.has_left_early;
        player.end_game(&ruling);

        let grace_period = if has_left_early {
            TIME_TO_CRASH
        } else {
            Duration::ZERO
        };
        let run = process.stop(grace_period)?;
        Ok(PlayedGame {
            run,
            ruling,
            // How the program ends matters only if it left before the game was over.
            run_failure_overrides_ruling: has_left_early,
        })
    }
}

/// Rules on a program that never connected to the referee. The game counts as lost.
fn ruling_for_no_connection(setup: &Setup, run: &FinishedRun) -> Ruling {
    // `Stopped` means that the referee had to stop the program. In the messages, HOST and PORT are
    // the two command-line arguments that tell the program where to connect.
    let was_still_running = matches!(run.ending, Ending::Stopped);
    let mut ruling = if was_still_running {
        let seconds = JOIN_TIME.as_secs();
        Ruling::new(
            Verdict::Tle,
            format!("did not connect to HOST PORT within {seconds} s"),
        )
    } else {
        let message = "ended without connecting to HOST PORT; if it uses standard input, grade \
                       with --transport stdio";
        Ruling::new(Verdict::Wa, message)
    };
    ruling.game = Some(GameSummary {
        opponent: setup.opponent_strategy.name().to_owned(),
        result: GameResult::Lose,
    });
    ruling
}
