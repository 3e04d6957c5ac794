//! Saves time by running many cases in one start of an interpreter. Such a run is *warm*. An ordinary
//! run, which starts a new process, is *cold*.
//!
//! `warm_checks.rs` says which warm runs must then be repeated cold.

use std::time::Duration;

use super::judge::{complete_failure, judge_warm};
use super::outcome::{Hint, Outcome};
use super::suite::JudgedCase;
use super::unit_tests::{Fate, limits_with_start_up, run_batch};
use crate::execute::{Executable, Launch, WarmExecutable};
use crate::problem::{Judging, LoneTest, UnitTest};
use crate::program::Program;
use crate::sandbox::{Ending, FinishedRun, Limits};
use crate::switches::trace;
use crate::verdict::Verdict;

/// With fewer cases than this, the cold checks and the interpreter's start cost more time than warm
/// runs save.
const MIN_CASES: usize = 4;
/// If this many of the smallest cases must all be repeated cold, warm runs will gain little.
const REPEATS_TO_GIVE_UP: usize = 8;

/// A case, with the limits of its cold run.
pub type LimitedCase<'a> = (&'a JudgedCase, Limits);

pub struct WarmRun<'a> {
    pub judged_case: &'a JudgedCase,
    pub outcome: Outcome,
    /// The CPU time that a cold run of the case may take.
    pub time_limit: Duration,
    /// Whether the outcome has all that a cold run would give it.
    pub can_stand: bool,
    /// Whether the run was forked from a process that had done just what a cold run does.
    pub was_in_batch: bool,
}

#[derive(Default)]
pub struct WarmRuns<'a> {
    pub runs: Vec<WarmRun<'a>>,
    /// The interpreter, if it can take more cases.
    pub interpreter: Option<WarmExecutable>,
}

/// Runs as many of the cases warm as it can. They must be given from the smallest up.
pub fn run_cases<'a>(executable: &Executable, cases: &[LimitedCase<'a>]) -> WarmRuns<'a> {
    let needs_cold_run = |(judged_case, _): &LimitedCase| {
        matches!(
            judged_case.judging,
            Judging::Play(_) | Judging::Test(UnitTest::InReport(_))
        )
    };
    if cases.len() < MIN_CASES || cases.iter().any(needs_cold_run) {
        return WarmRuns::default();
    }
    if !executable.program.runs_unit_tests() {
        return run_in_interpreter(executable, cases);
    }

    let mut runs = Vec::new();
    for (tested, tests) in group_by_copy_of_tests(executable, cases) {
        if tested.takes_tests_in_batches() {
            runs.extend(run_in_batches(&tested, tests));
        } else {
            runs.extend(run_in_interpreter(&tested, &tests).runs);
        }
    }
    WarmRuns {
        runs,
        interpreter: None,
    }
}

/// Public tests run in a copy that lacks the hidden ones, so the two never share a process.
fn group_by_copy_of_tests<'a>(
    executable: &Executable,
    cases: &[LimitedCase<'a>],
) -> Vec<(Executable, Vec<LimitedCase<'a>>)> {
    let whole_copy = executable.with_launch(Launch::default());
    let Some(public_copy) = executable.without_hidden_tests() else {
        return vec![(whole_copy, cases.to_vec())];
    };
    let (public_tests, hidden_tests) = cases
        .iter()
        .partition(|(judged_case, _)| lone_test(judged_case).is_some_and(|test| test.is_public));
    vec![(public_copy, public_tests), (whole_copy, hidden_tests)]
}

/// Stops at the first case that only a cold run can judge.
fn run_in_interpreter<'a>(executable: &Executable, cases: &[LimitedCase<'a>]) -> WarmRuns<'a> {
    // A single case would be checked cold anyway.
    let [(_, first_limits), _, ..] = cases else {
        return WarmRuns::default();
    };
    let Ok(mut interpreter) = WarmExecutable::start(executable, *first_limits) else {
        return WarmRuns::default();
    };

    let mut runs: Vec<WarmRun> = Vec::new();
    for &(judged_case, limits) in cases {
        let Ok((outcome, run)) = judge_warm(&mut interpreter, judged_case, limits) else {
            // This lets a test see that the warm runs stopped early.
            trace("warm-stopped");
            return WarmRuns {
                runs,
                interpreter: None,
            };
        };
        runs.push(WarmRun::new(
            executable,
            (judged_case, limits),
            outcome,
            &run,
        ));
        if runs.len() == REPEATS_TO_GIVE_UP && !runs.iter().any(|earlier| earlier.can_stand) {
            break;
        }
    }
    WarmRuns {
        runs,
        interpreter: Some(interpreter),
    }
}

/// A batch may end early, so the tests that it did not come to go into another.
fn run_in_batches<'a>(executable: &Executable, cases: Vec<LimitedCase<'a>>) -> Vec<WarmRun<'a>> {
    let mut waiting: Vec<(LimitedCase, &LoneTest)> = cases
        .into_iter()
        .filter_map(|case| Some((case, lone_test(case.0)?)))
        .collect();
    let mut runs = Vec::new();
    while let Some(&((_, limits), first_test)) = waiting.first() {
        let selectors: Vec<&str> = waiting.iter().map(|(_, test)| &*test.selector).collect();
        let wider_limits = limits_with_start_up(first_test, limits);
        let Ok(batch) = run_batch(executable, &selectors, wider_limits) else {
            trace("warm-stopped");
            break;
        };

        for ((case, test), fate) in std::mem::take(&mut waiting).into_iter().zip(batch.fates) {
            let run = match fate {
                Fate::Ran(run) => run,
                Fate::NeedsOwnProcess => continue,
                Fate::NotReached => {
                    waiting.push((case, test));
                    continue;
                }
            };
            let program = &executable.program;
            if let Ok(outcome) = batch
                .request
                .judge(&run, program, test, &case.0.case, limits)
            {
                runs.push(WarmRun {
                    was_in_batch: true,
                    ..WarmRun::new(executable, case, outcome, &run)
                });
            }
        }
    }
    runs
}

fn is_plain_failure(program: &Program, verdict: Verdict, run: &FinishedRun) -> bool {
    // A server words a crash differently. A test that raises is no crash, as its runner exits normally.
    let has_crashed = run.ending != Ending::SUCCESS;
    // An error that never passed through the student's code may come from the warm start itself.
    let stderr = String::from_utf8_lossy(&run.stderr);
    let is_foreign_error =
        verdict == Verdict::Re && program.student_files().places_in(&stderr).is_empty();
    // A program that was loaded without its trials is owed a run with them.
    !has_crashed && !is_foreign_error && !program.was_loaded_altered(run)
}

fn lone_test(judged_case: &JudgedCase) -> Option<&LoneTest> {
    match &judged_case.judging {
        Judging::Test(UnitTest::Alone(test)) => Some(test),
        _ => None,
    }
}

impl<'a> WarmRun<'a> {
    fn new(
        executable: &Executable,
        (judged_case, limits): LimitedCase<'a>,
        mut outcome: Outcome,
        run: &FinishedRun,
    ) -> Self {
        let can_stand = match outcome.verdict {
            // A score from the teacher's checker may be partial.
            Verdict::Ac => outcome.score.is_none(),
            Verdict::Wa | Verdict::Pe | Verdict::Re => {
                is_plain_failure(&executable.program, outcome.verdict, run)
                    && complete_failure(executable, judged_case, limits, run, &mut outcome).is_ok()
                    && outcome.hint != Some(Hint::Refused)
            }
            _ => false,
        };
        let start_up_time = lone_test(judged_case).map(|test| test.start_up_time);
        Self {
            judged_case,
            outcome,
            time_limit: limits.cpu + start_up_time.unwrap_or_default(),
            can_stand,
            was_in_batch: false,
        }
    }
}
