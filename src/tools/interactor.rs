//! Referees an interactive problem from an ICPC package.
//!
//! The package's *validator* talks with the student's program, the *player*, through two pipes.
//! When the validator ends, it gives its ruling as a Kattis checker does.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::checker_files::{CheckerFiles, KATTIS_ARGUMENTS};
use super::rulings::{Scores, kattis_ruling};
use super::tool::{TOOL_LIMITS, Tool};
use crate::cache::Key;
use crate::problem::{Case, PlayedGame, Referee};
use crate::sandbox::{Ending, Job, Limits, Runner, wait_for_first_readable};
use crate::verdict::Verdict;

/// The validator may wait for the player almost for ever. If each waits for the other, the player's
/// limits end the deadlock.
const VALIDATOR_LIMITS: Limits = Limits {
    idle: Duration::from_secs(24 * 60 * 60),
    ..TOOL_LIMITS
};

/// It may take this long for us to hear that the validator has ended.
const NOTIFICATION_DELAY: Duration = Duration::from_millis(100);

pub struct Interactor {
    /// The package's validator.
    pub tool: Arc<Tool>,
    /// More arguments for the validator, which follow the paths of its files.
    pub arguments: Vec<String>,
    pub scores: Scores,
}

impl Referee for Interactor {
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

        // We keep a copy of both reading ends, so that neither side dies of a broken pipe. We also
        // keep the player's writing end, so that we see the player end before the validator does.
        // The validator's writing end is not kept, since the player must see it close.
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
        let first_ended_index =
            wait_for_first_readable(&[player.as_fd(), validator.as_fd()], None)?;
        let validator_ended_first = first_ended_index == Some(1);
        if validator_ended_first {
            let ruling = kattis_ruling(&self.tool, &validator.wait()?, &files, self.scores)?;
            // A player that is accepted must still end properly. A rejected player is stopped.
            let is_accepted = ruling.verdict == Verdict::Ac;
            let player_run = if is_accepted {
                player.wait()?
            } else {
                player.stop(Duration::ZERO)?
            };
            return Ok(PlayedGame {
                run: player_run,
                ruling,
                run_failure_overrides_ruling: is_accepted,
            });
        }

        // The player may have crashed only because the validator had just rejected it and ended.
        let player_run = player.wait()?;
        let validator_may_have_caused_crash = player_run.ending != Ending::SUCCESS
            && wait_for_first_readable(&[validator.as_fd()], Some(NOTIFICATION_DELAY))?.is_some();

        // The validator now sees the end of its input. Whatever it still writes is thrown away.
        drop(player_stdout);
        std::thread::spawn(move || io::copy(&mut &player_stdin, &mut io::sink()));
        let validator_run = validator.stop(TOOL_LIMITS.idle)?;

        let ruling = kattis_ruling(&self.tool, &validator_run, &files, self.scores)?;
        Ok(PlayedGame {
            run_failure_overrides_ruling: !validator_may_have_caused_crash
                || ruling.verdict == Verdict::Ac,
            run: player_run,
            ruling,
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
        job.arguments.extend(files.paths(KATTIS_ARGUMENTS));
        job.arguments.extend_from_slice(&self.arguments);
        Ok((runner, job))
    }
}
