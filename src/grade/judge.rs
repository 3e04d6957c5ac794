//! Tries one built program on one case, fairly: a doubtful run is repeated alone.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::exam::{Terms, Trial};
use super::outcome::{self, Outcome};
use crate::cache::Cache;
use crate::compare::{self, Difference};
use crate::compile::{Builder, Executable};
use crate::problem::{Judging, Match, Played, Ruling};
use crate::sandbox::{Ending, Finished, Limit, Limits};
use crate::verdict::Verdict;

/// Sharing a core's caches with other runs can cost this much more CPU time, so a run among others
/// may go on for so long, and is repeated alone if it ends between the limit and there.
const LEEWAY: (f64, Duration) = (1.5, Duration::from_millis(100));
/// A run that waited longer than this for a core was on a loaded machine.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);

pub struct Judge {
    pub builder: Builder,
    pub cache: Arc<Cache>,
    /// Every build and run shares this, and a repeat holds it alone.
    machine: RwLock<()>,
}

impl Judge {
    pub fn new(builder: Builder, cache: Arc<Cache>) -> Self {
        Self { builder, cache, machine: RwLock::new(()) }
    }

    /// Does work that must not disturb a repeat.
    pub fn among_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// The outcome and the program's output. An error is never the program's fault.
    pub fn try_case(
        &self,
        executable: &Executable,
        multiplier: f64,
        trial: &Trial,
        terms: &Terms,
    ) -> Result<(Outcome, Vec<u8>)> {
        let limits = terms.limits(multiplier, &trial.case);
        let lenient = Limits { cpu: limits.cpu.mul_f64(LEEWAY.0) + LEEWAY.1, ..limits };
        let mut attempt = self.among_others(|| self.attempt(executable, trial, terms, lenient))?;
        if attempt.is_doubtful(&limits) {
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            attempt = self.attempt(executable, trial, terms, limits)?;
            let usage = attempt.run.usage;
            let was_starved =
                attempt.was_silent() && usage.waited > Duration::from_secs(1) && usage.waited > 4 * usage.cpu;
            ensure!(
                !was_starved,
                "the machine is too busy to time a reply; grade again when it is less busy"
            );
        }
        let Attempt { run, ruling, run_decides_first } = attempt;
        let mut outcome = Outcome {
            cpu_ms: run.usage.cpu.as_millis() as u64,
            memory_kib: run.usage.memory / 1024,
            ..Outcome::unrun(Verdict::Ac, "")
        };
        let failure = if run_decides_first { outcome::of_ending(&run, &limits)? } else { None };
        if let Some(Ruling { verdict, message, for_student, game, mut replay }) = ruling {
            replay.drain(..if terms.keeps_replay { 0 } else { replay.len().saturating_sub(1) });
            outcome = Outcome {
                verdict,
                fingerprint: compare::fingerprint(message.as_bytes()),
                message,
                for_student,
                game,
                replay,
                ..outcome
            };
        }
        match failure {
            Some(failure) => ((outcome.verdict, outcome.message), outcome.for_student) = (failure, None),
            None => check_output(&run.stdout, trial, &mut outcome)?,
        }
        if outcome.has_failed() {
            outcome.stderr = outcome::stderr_excerpt(&executable.tidy(&run.stderr));
        }
        Ok((outcome, run.stdout))
    }

    fn attempt(
        &self,
        executable: &Executable,
        trial: &Trial,
        terms: &Terms,
        limits: Limits,
    ) -> Result<Attempt> {
        let (runner, player, case) = (self.builder.runner(), &executable.job(limits), &trial.case);
        let Judging::Play(referee) = &trial.judging else {
            return Ok(Attempt {
                run: runner.run(player, &case.input)?,
                ruling: None,
                run_decides_first: true,
            });
        };
        let game =
            Match { input: &case.input, answer: &case.answer, runner, player, transport: terms.transport };
        let Played { run, ruling, run_decides_first } = referee.play(game)?;
        Ok(Attempt { run, ruling: Some(ruling), run_decides_first })
    }
}

struct Attempt {
    run: Finished,
    ruling: Option<Ruling>,
    run_decides_first: bool,
}

impl Attempt {
    fn was_silent(&self) -> bool {
        self.ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Tle)
    }

    fn is_doubtful(&self, limits: &Limits) -> bool {
        let was_loaded = self.run.usage.waited > NOTICEABLE_WAIT;
        match self.run.ending {
            // The kill may have been the system's, when the runs together took all its memory.
            Ending::Over(Limit::Starvation) | Ending::Signalled(libc::SIGKILL) => true,
            Ending::Over(limit) => limit == Limit::Idle && was_loaded,
            _ => self.run.usage.cpu > limits.cpu || (self.was_silent() && was_loaded),
        }
    }
}

fn check_output(output: &[u8], trial: &Trial, outcome: &mut Outcome) -> Result<()> {
    let case = &trial.case;
    match &trial.judging {
        Judging::Play(_) => return Ok(()),
        Judging::Check(checker) => {
            let ruling = checker.check(&case.input, &case.answer, output)?;
            (outcome.verdict, outcome.message) = (ruling.verdict, ruling.message);
            outcome.for_student = ruling.for_student;
        }
        Judging::Compare(comparison) => {
            if let Some(mismatch) = comparison.check(&case.answer, output) {
                let difference = Difference::new(&case.answer, output, &mismatch);
                (outcome.verdict, outcome.message) = (mismatch.verdict, difference.headline());
                outcome.difference = Some(difference);
            }
        }
    }
    if outcome.has_failed() {
        outcome.fingerprint = compare::fingerprint(output);
    }
    Ok(())
}
