//! Tries cases in a warm process, and says which of them must be run cold before its passes can count.
//!
//! Only passes are ever taken from it, so every failure that a student is shown comes from a cold run.

use std::time::Duration;

use super::judge::judge_warm;
use super::outcome::Outcome;
use super::suite::JudgedCase;
use crate::execute::{Executable, Warm};
use crate::problem::Judging;
use crate::sandbox::Limits;
use crate::switches::trace;
use crate::verdict::Verdict;

/// With fewer cases, the start and the check cost what they would save.
const FEWEST_CASES: usize = 4;
/// A program that passes none of this many of the smallest cases will gain little.
const FAILURES_TO_GIVE_UP: usize = 8;
/// A pass that takes a smaller share of the time limit cannot be near it when it is run cold.
const NOTICEABLE_SHARE: u32 = 8;

pub struct WarmRun<'a> {
    pub judged: &'a JudgedCase,
    pub outcome: Outcome,
    time_limit: Duration,
    /// Whether a cold run must agree with it.
    pub is_checked: bool,
}

/// The cases come from the smallest up. The runs end at the first that a warm run cannot vouch for.
pub fn runs<'a>(executable: &Executable, cases: &[(&'a JudgedCase, Limits)]) -> Vec<WarmRun<'a>> {
    let is_game = cases
        .iter()
        .any(|(judged, _)| matches!(judged.judging, Judging::Play(_)));
    let worth_it = cases
        .first()
        .filter(|_| cases.len() >= FEWEST_CASES && !is_game);
    let Some(mut warm) = worth_it.and_then(|(_, limits)| Warm::start(executable, *limits).ok())
    else {
        return Vec::new();
    };
    let mut runs: Vec<WarmRun> = Vec::new();
    for &(judged, limits) in cases {
        let Ok(outcome) = judge_warm(&mut warm, &executable.program, judged, limits) else {
            trace("warm-stopped");
            break;
        };
        runs.push(WarmRun {
            judged,
            is_checked: !is_full_pass(&outcome),
            outcome,
            time_limit: limits.cpu,
        });
        if runs.len() == FAILURES_TO_GIVE_UP && runs.iter().all(|run| run.is_checked) {
            break;
        }
    }
    let passes = || runs.iter().enumerate().filter(|(_, run)| !run.is_checked);
    let slow =
        passes().filter(|(_, run)| time_of(&run.outcome) > run.time_limit / NOTICEABLE_SHARE);
    let slowest = slow.max_by_key(|(_, run)| run.outcome.cpu_ms);
    for at in [passes().next_back(), slowest]
        .map(|found| found.map(|(at, _)| at))
        .into_iter()
        .flatten()
    {
        runs[at].is_checked = true;
    }
    runs
}

impl WarmRun<'_> {
    pub fn agrees_with(&self, cold: &Outcome) -> bool {
        let facts = |own: &Outcome| (own.verdict, own.fingerprint, own.score);
        facts(cold) == facts(&self.outcome) && time_of(cold) <= self.time_limit / 2
    }
}

/// A checker's score may be less than all.
fn is_full_pass(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Ac && outcome.score.is_none()
}

fn time_of(outcome: &Outcome) -> Duration {
    Duration::from_millis(outcome.cpu_ms)
}
