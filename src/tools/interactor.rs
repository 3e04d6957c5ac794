//! Referees an interactive problem from an ICPC package.
//!
//! ICPC packages are the problem format of contest judges such as Kattis. The package's *validator*
//! is a program that talks with the student's program, the *player*, through two pipes. When the
//! validator ends, its exit code and its feedback files give its *ruling* on the player.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::checker_files::{CheckerFiles, KATTIS_ARGUMENTS};
use super::rulings::{ScorePolicy, kattis_ruling};
use super::tool::{TOOL_LIMITS, Tool};
use crate::cache::Key;
use crate::problem::{Case, PlayedGame, Referee};
use crate::sandbox::{Ending, Job, Limits, Runner, wait_for_first_readable};
use crate::verdict::Verdict;

/// The validator is allowed to wait for the player almost for ever. If each waits for the other,
/// the player's limits end the deadlock.
const VALIDATOR_LIMITS: Limits = Limits {
    idle: Duration::from_secs(24 * 60 * 60),
    ..TOOL_LIMITS
};

/// The sandbox reports the end of the validator with a small delay. The grader waits this long for
/// that report.
const NOTIFICATION_DELAY: Duration = Duration::from_millis(100);

pub struct Interactor {
    /// The package's validator.
    pub tool: Arc<Tool>,
    /// More arguments for the validator, which follow the paths of its files.
    pub arguments: Vec<String>,
    /// Whether the validator is allowed, or required, to give a score to each case.
    pub scores: ScorePolicy,
}

impl Referee for Interactor {
    /// A cache key that changes whenever a ruling could change.
    fn key(&self) -> Result<Key> {
        Ok(self
            .tool
            .key()?
            .extended_with((&self.arguments, self.scores)))
    }

    fn prepare(&self) -> Result<()> {
        self.tool.build()
    }

    fn play(&self, case: &Case, player_runner: &Runner, player_job: &Job) -> Result<PlayedGame> {
        let files = self.write_case_files(case)?;
        let (validator_runner, validator_job) = self.validator_job(&files)?;

        // Two pipes have four ends. For three of them, the process gets a clone and the grader
        // keeps the original open:
        // - `player_stdin` and `validator_stdin`, so that neither process dies of a broken pipe.
        // - `player_stdout`, so that the validator does not see its input end when the player
        // exits. The validator then does not exit in response, and the grader can tell which of the
        // two ended first.
        let (player_stdin, validator_stdout) = io::pipe()?;
        let (validator_stdin, player_stdout) = io::pipe()?;
        let validator = validator_runner.start(
            &validator_job,
            validator_stdin.try_clone()?.into(),
            Some(validator_stdout.into()),
        )?;
        let player = player_runner.start(
            player_job,
            player_stdin.try_clone()?.into(),
            Some(player_stdout.try_clone()?.into()),
        )?;

        // A process's descriptor becomes readable when the process ends.
        const VALIDATOR_INDEX: usize = 1;
        let processes = [player.as_fd(), validator.as_fd()];
        let no_timeout = None;
        let first_ended_index = wait_for_first_readable(&processes, no_timeout)?;
        let validator_ended_first = first_ended_index == Some(VALIDATOR_INDEX);
        if validator_ended_first {
            let ruling = kattis_ruling(&self.tool, &validator.wait()?, &files, self.scores)?;
            // A player that is accepted must still end properly. A rejected player is stopped.
            let is_accepted = ruling.verdict == Verdict::Ac;
            let player_run = if is_accepted {
                player.wait()?
            } else {
                let no_grace_period = Duration::ZERO;
                player.stop(no_grace_period)?
            };
            return Ok(PlayedGame {
                run: player_run,
                ruling,
                // A rejected player was stopped by the grader, which must not count as a crash.
                run_failure_overrides_ruling: is_accepted,
            });
        }

        // The player seems to have ended first. But if it crashed, the reason may be that the
        // validator had just rejected it and ended, and that this news is still on its way.
        let player_run = player.wait()?;
        let has_player_crashed = player_run.ending != Ending::SUCCESS;
        let has_crashed_as_validator_ended = has_player_crashed && has_just_ended(&validator)?;

        // The validator now sees the end of its input, and gets some time to give its ruling.
        drop(player_stdout);
        discard_in_background(player_stdin);
        let grace_period = TOOL_LIMITS.idle;
        let validator_run = validator.stop(grace_period)?;

        let ruling = kattis_ruling(&self.tool, &validator_run, &files, self.scores)?;
        let is_rejected = ruling.verdict != Verdict::Ac;
        let is_crash_due_to_rejection = has_crashed_as_validator_ended && is_rejected;
        Ok(PlayedGame {
            run: player_run,
            ruling,
            // A crash normally decides the verdict. If the rejection caused it, the ruling does.
            run_failure_overrides_ruling: !is_crash_due_to_rejection,
        })
    }
}

impl Interactor {
    fn write_case_files(&self, case: &Case) -> Result<CheckerFiles> {
        CheckerFiles::create(
            &self.tool,
            &[
                ("input", &case.input.stdin),
                ("answer", &case.expected.stdout),
            ],
        )
    }

    /// The job that runs the validator on these files, and the runner that must start the job.
    fn validator_job(&self, files: &CheckerFiles) -> Result<(&Runner, Job)> {
        let (runner, mut job) = self.tool.executable.runner_and_job(VALIDATOR_LIMITS)?;
        // A validator expects the paths of its files in the order that Kattis has fixed.
        job.arguments.extend(files.paths(KATTIS_ARGUMENTS));
        job.arguments.extend_from_slice(&self.arguments);
        Ok((runner, job))
    }
}

/// Waits a moment for the news that the validator has ended, and returns whether that news came.
fn has_just_ended(validator: &impl AsFd) -> Result<bool> {
    let ended_index = wait_for_first_readable(&[validator.as_fd()], Some(NOTIFICATION_DELAY))?;
    Ok(ended_index.is_some())
}

/// Reads a pipe to its end in another thread, so that the writer never blocks on a full pipe.
fn discard_in_background(mut pipe: io::PipeReader) {
    std::thread::spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
