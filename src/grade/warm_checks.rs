//! Chooses the warm runs that are repeated cold, and compares each pair.
//!
//! Such a repeat is a *cold check*. A program's other warm runs count only if all its checks agree.

use std::collections::BTreeSet;
use std::time::Duration;

use super::outcome::Outcome;
use super::suite::Suite;
use super::warm::WarmRun;
use crate::cache::Key;
use crate::problem::Judging;

/// A warm run is slow if it takes more than an eighth of the time limit. A quicker one cannot come
/// near the limit when it is run cold.
const SLOW_RUN_DIVISOR: u32 = 8;
/// A cold check must take at most half of the time limit. Otherwise the cases that were not checked
/// might have been too slow when run cold.
const COLD_CHECK_DIVISOR: u32 = 2;

/// The keys of the cases that must be run cold. `runs` are in the order in which they were made.
pub fn choose<'a>(runs: &[WarmRun<'a>], suite: &Suite) -> BTreeSet<&'a Key> {
    let (standing, mut chosen): (Vec<&WarmRun>, Vec<&WarmRun>) =
        runs.iter().partition(|run| run.can_stand);

    // The last run of a server may have been helped or harmed by what earlier cases left in it.
    let in_server = || standing.iter().filter(|run| !run.was_in_batch);
    chosen.extend(in_server().next_back());
    chosen.extend(in_server().rfind(|run| !run.outcome.has_failed()));
    let slow_runs =
        in_server().filter(|run| cpu_time(&run.outcome) > run.time_limit / SLOW_RUN_DIVISOR);
    chosen.extend(slow_runs.max_by_key(|run| run.outcome.cpu_ms));

    let mut failures = standing.clone();
    failures.retain(|run| run.outcome.has_failed());
    let mut failure_kinds = Vec::new();
    for &failure in &failures {
        let kind = failure.outcome.failure_kind();
        if !failure_kinds.contains(&kind) {
            failure_kinds.push(kind);
            chosen.push(failure);
        }
    }
    // The first failure in the suite's order gives the verdict, and is the one that is shown.
    chosen.extend(suite.judged_cases.iter().find_map(|judged_case| {
        let mut runs_of_case = failures.iter();
        runs_of_case.find(|run| run.judged_case.key == judged_case.key)
    }));

    chosen.into_iter().map(|run| &run.judged_case.key).collect()
}

/// Whether a cold run had the same result, and stayed well within the time limit.
pub fn agree(warm_run: &WarmRun, cold: &Outcome) -> bool {
    let warm = &warm_run.outcome;
    // A fingerprint is a hash of the output. A test's message may quote the address of an object.
    let is_test = matches!(warm_run.judged_case.judging, Judging::Test(_));
    let has_same_output = is_test || cold.fingerprint == warm.fingerprint;
    cold.verdict == warm.verdict
        && cold.score == warm.score
        && has_same_output
        && cpu_time(cold) <= warm_run.time_limit / COLD_CHECK_DIVISOR
}

fn cpu_time(outcome: &Outcome) -> Duration {
    Duration::from_millis(outcome.cpu_ms)
}
