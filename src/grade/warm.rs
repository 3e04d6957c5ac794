//! Saves time by running many cases in one interpreter that stays running. Such a run is *warm*. An
//! ordinary run, which starts a new process, is *cold*.
//!
//! Warm runs are trusted only after *cold checks*: some of the cases are run again cold, and must
//! give the same result. Every failure is checked so, and a student sees only the cold failure.

use std::time::Duration;

use super::judge::judge_warm;
use super::outcome::Outcome;
use super::suite::JudgedCase;
use crate::execute::{Executable, WarmExecutable};
use crate::problem::Judging;
use crate::sandbox::Limits;
use crate::switches::trace;
use crate::verdict::Verdict;

/// With fewer cases than this, the cold checks and the interpreter's start cost more time than warm
/// runs save.
const MIN_CASES: usize = 4;
/// A program that fails this many of the smallest cases in a row will gain little from warm runs.
const FAILURES_TO_GIVE_UP: usize = 8;
/// A warm pass is slow if it takes more than an eighth of the time limit. A quicker pass cannot
/// come near the limit when it is run cold.
const SLOW_PASS_DIVISOR: u32 = 8;
/// A cold check must take at most half of the time limit. Otherwise the cases that were not checked
/// might have been too slow when run cold.
const COLD_CHECK_DIVISOR: u32 = 2;

pub struct WarmRun<'a> {
    pub judged_case: &'a JudgedCase,
    pub outcome: Outcome,
    time_limit: Duration,
    /// Whether a cold run of the same case must agree with this run.
    pub needs_cold_check: bool,
}

/// Runs the cases warm, in the order given, which must be from the smallest up. It stops at the
/// first case that only a cold run can judge. The caller must run all the remaining cases cold.
pub fn run_cases<'a>(
    executable: &Executable,
    cases: &[(&'a JudgedCase, Limits)],
) -> Vec<WarmRun<'a>> {
    // In a game, the program talks to a referee while it runs. Games are always run cold, and so
    // are unit tests.
    let needs_cold_runs = cases
        .iter()
        .any(|(judged_case, _)| matches!(judged_case.judging, Judging::Play(_) | Judging::Test(_)));
    if cases.len() < MIN_CASES || needs_cold_runs {
        return Vec::new();
    }
    let (_, first_limits) = cases[0];
    let Ok(mut interpreter) = WarmExecutable::start(executable, first_limits) else {
        return Vec::new();
    };

    let mut runs: Vec<WarmRun> = Vec::new();
    for &(judged_case, limits) in cases {
        let Ok(outcome) = judge_warm(&mut interpreter, &executable.program, judged_case, limits)
        else {
            // This lets a test see that the warm runs stopped early.
            trace("warm-stopped");
            break;
        };
        runs.push(WarmRun {
            judged_case,
            needs_cold_check: !is_full_pass(&outcome),
            outcome,
            time_limit: limits.cpu,
        });
        if runs.len() == FAILURES_TO_GIVE_UP && !has_any_pass(&runs) {
            break;
        }
    }

    mark_passes_to_check(&mut runs);
    runs
}

fn has_any_pass(runs: &[WarmRun]) -> bool {
    runs.iter().any(|run| is_full_pass(&run.outcome))
}

/// Asks for a cold check of the two passes that are most in doubt. The last pass may have been
/// helped by state that earlier cases left in the interpreter. The slowest pass may be too slow
/// when cold.
fn mark_passes_to_check(runs: &mut [WarmRun]) {
    if let Some(last_pass) = runs.iter_mut().rfind(|run| is_full_pass(&run.outcome)) {
        last_pass.needs_cold_check = true;
    }

    let slowest_pass = runs
        .iter_mut()
        .filter(|run| is_full_pass(&run.outcome) && run.is_slow())
        .max_by_key(|run| run.outcome.cpu_ms);
    if let Some(slowest_pass) = slowest_pass {
        slowest_pass.needs_cold_check = true;
    }
}

impl WarmRun<'_> {
    /// Whether a cold run had the same result, and stayed well within the time limit.
    pub fn agrees_with(&self, cold: &Outcome) -> bool {
        let warm = &self.outcome;
        // A fingerprint is a hash of the output.
        let has_same_result = cold.verdict == warm.verdict
            && cold.fingerprint == warm.fingerprint
            && cold.score == warm.score;
        has_same_result && cpu_time(cold) <= self.time_limit / COLD_CHECK_DIVISOR
    }

    fn is_slow(&self) -> bool {
        cpu_time(&self.outcome) > self.time_limit / SLOW_PASS_DIVISOR
    }
}

/// Whether the case passed with full credit for certain. A pass that has a score from the teacher's
/// checker does not count, because the score may be partial.
fn is_full_pass(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Ac && outcome.score.is_none()
}

fn cpu_time(outcome: &Outcome) -> Duration {
    Duration::from_millis(outcome.cpu_ms)
}
