//! An interactive ICPC package's validator as the referee.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::checker::{CheckerFiles, Scores};
use super::tool::{LIMITS, Tool};
use crate::cache::Key;
use crate::problem::{Case, Played, Referee};
use crate::sandbox::{Ending, Job, Limits, Runner, is_readable_within};
use crate::verdict::Verdict;

/// The validator may wait as long as the player may run; the player's limits end a deadlock.
const WAITING_LIMITS: Limits = Limits {
    idle: Duration::from_secs(86_400),
    ..LIMITS
};
const LAG: Duration = Duration::from_millis(100);

pub struct Interactor {
    pub tool: Arc<Tool>,
    pub arguments: Vec<String>,
    pub scores: Scores,
}

impl Referee for Interactor {
    fn key(&self) -> Result<Key> {
        Ok(self.tool.key()?.then((&self.arguments, self.scores)))
    }

    fn prepare(&self) -> Result<()> {
        self.tool.build()
    }

    fn play(&self, case: &Case, runner: &Runner, player: &Job) -> Result<Played> {
        let tool = &self.tool;
        let checker_files = CheckerFiles::lay_out(
            tool,
            &[
                ("input", &case.input.stdin),
                ("answer", &case.expected.stdout),
            ],
        )?;
        let (own_runner, mut job) = tool.executable.job(WAITING_LIMITS)?;
        job.arguments
            .extend(checker_files.arguments(["input", "answer", "feedback/"], &self.arguments));
        // We keep the reading ends open, so that neither side dies of a closed pipe. The validator sees the
        // player's end only after we do. The player must see the validator close its output.
        let ((from_validator, to_player), (from_player, to_validator)) = (io::pipe()?, io::pipe()?);
        let validator = own_runner.start(
            &job,
            from_player.try_clone()?.into(),
            Some(to_player.into()),
        )?;
        let player = runner.start(
            player,
            from_validator.try_clone()?.into(),
            Some(to_validator.try_clone()?.into()),
        )?;
        let ruling = |finished| checker_files.kattis_ruling(tool, &finished, self.scores);

        if is_readable_within(&[player.as_fd(), validator.as_fd()], None)? == Some(1) {
            let ruling = ruling(validator.wait()?)?;
            let is_accepted = ruling.verdict == Verdict::Ac;
            let run = if is_accepted {
                player.wait()?
            } else {
                player.stop(Duration::ZERO)?
            };
            return Ok(Played {
                run,
                ruling,
                run_decides_first: is_accepted,
            });
        }
        let run = player.wait()?;
        // A player may crash on the validator's end before we hear of that.
        let had_ended = run.ending != Ending::SUCCESS
            && is_readable_within(&[validator.as_fd()], Some(LAG))?.is_some();
        drop(to_validator);
        // Nobody else will read what the validator still has to say.
        std::thread::spawn(move || io::copy(&mut &from_validator, &mut io::sink()));
        let ruling = ruling(validator.stop(LIMITS.idle)?)?;
        Ok(Played {
            run_decides_first: !had_ended || ruling.verdict == Verdict::Ac,
            run,
            ruling,
        })
    }
}
