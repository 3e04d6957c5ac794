//! Runs one program on cases, and caches the outcomes. The program is built only if some case has
//! no outcome in the cache. An outcome is what the program did on one case, with its verdict. A
//! suite is a problem with its cases, and a `JudgedCase` is a case with its way of being judged.
//!
//! A cold run starts a new process for its case. A warm run reuses an interpreter that is already
//! running, which is quicker but must be checked against some cold runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::judge::{judge, judge_warm};
use super::outcome::{Cause, Hint, Outcome};
use super::runs::Runs;
use super::suite::{JudgedCase, Suite};
use super::warm::{self, LimitedCase, WarmRun, WarmRuns};
use super::warm_checks;
use crate::cache::{Cache, Key};
use crate::execute::{Executable, MissingLibrary, WarmExecutable};
use crate::languages::{Concession, Renaming};
use crate::problem::{ProblemLimits, TimeLimit};
use crate::sandbox::Limits;
use crate::sandbox::interrupt::{self, Interrupted};
use crate::switches::trace;
use crate::verdict::Verdict;

/// A program that times out on this many of the smallest inputs is not run on the rest.
const TIMEOUTS_TO_GIVE_UP: usize = 5;
/// Threads take one case at a time, so that a slow case holds up no other case.
const CASES_PER_TASK: usize = 1;

type RunCase<'a> = dyn Fn(&JudgedCase) -> Result<Outcome, Interrupted> + Sync + 'a;

pub struct Tester {
    pub executable: Executable,
    /// A cache key that changes with the program, its tools, the confinement and the limits.
    pub key: Key,
    limits: ProblemLimits,
    /// Whether every case is run, even after timeouts on the smallest.
    runs_every_case: bool,
    cached: Mutex<CachedOutcomes>,
    has_unsaved_outcomes: AtomicBool,
    /// Whether warm runs have been tried. A tester may be given several suites, and tries warm runs
    /// only on the first. If a later suite showed warm runs to be unreliable, it would be too late
    /// to take back the outcomes that the first suite had reported.
    has_tried_warm: AtomicBool,
    /// The interpreter of a failing program whose warm runs have agreed with their checks.
    interpreter: Mutex<Option<WarmExecutable>>,
}

/// What the cache keeps about one program.
#[derive(Default, Serialize, Deserialize)]
struct CachedOutcomes {
    /// A concession is a departure from the usual build command, such as another C++ standard. This
    /// is the concession that the program needed in order to compile, if any.
    concession: Option<Concession>,
    /// The student's names that the build changed on a guess.
    renamings: Vec<Renaming>,
    /// Each outcome, under the key of its case.
    outcomes: BTreeMap<Key, Outcome>,
    /// The keys of the cases whose outcome came from a warm run.
    taken_warm: BTreeSet<Key>,
}

impl Tester {
    pub fn new(
        executable: Executable,
        limits: ProblemLimits,
        runs_every_case: bool,
    ) -> Result<Self> {
        let key = executable.key()?.extended_with(("outcomes", limits));
        let cache = &executable.executor.machine.cache;
        let cached = cache.get_value(&key).unwrap_or_default();
        Ok(Self {
            executable,
            key,
            limits,
            runs_every_case,
            cached: Mutex::new(cached),
            has_unsaved_outcomes: AtomicBool::new(false),
            has_tried_warm: AtomicBool::new(false),
            interpreter: Mutex::new(None),
        })
    }

    /// Runs the program on the suite's cases in parallel. The smallest few go first, and if they
    /// all time out, the others may be skipped.
    pub fn run_suite<'a>(&self, suite: &'a Suite) -> Result<Runs<'a>, Interrupted> {
        self.collect_warm_outcomes(suite)?;
        self.collect_runs(suite, &|judged_case| self.outcome_on(judged_case))
    }

    /// Like `run_suite`, but each outcome comes from `glance_at`, and so may give no mark.
    pub(super) fn glance_at_suite<'a>(&self, suite: &'a Suite) -> Result<Runs<'a>, Interrupted> {
        // The interpreter takes one case at a time, so it gets its turn before the threads do.
        for judged_case in suite.smallest_first() {
            if self.interpreter().is_some() {
                self.glance_at(judged_case)?;
            }
        }
        self.collect_runs(suite, &|judged_case| self.glance_at(judged_case))
    }

    fn collect_runs<'a>(
        &self,
        suite: &'a Suite,
        run_case: &RunCase,
    ) -> Result<Runs<'a>, Interrupted> {
        let case_count = suite.judged_cases.len();
        let mut outcomes = vec![Outcome::skipped(); case_count];
        let first_batch_size = TIMEOUTS_TO_GIVE_UP.min(case_count);
        let (smallest, larger) = suite.indices_by_size.split_at(first_batch_size);

        Self::fill_in_outcomes(suite, run_case, smallest, &mut outcomes)?;
        let all_timed_out = smallest
            .iter()
            .all(|&index| outcomes[index].verdict == Verdict::Tle);
        if self.runs_every_case || !all_timed_out {
            Self::fill_in_outcomes(suite, run_case, larger, &mut outcomes)?;
        }

        let concession = self.cached().concession;
        let renamings = self.cached().renamings.clone();
        Ok(Runs {
            suite,
            outcomes,
            concession,
            renamings,
            // A later step checks whether the program was written for another edition of the
            // problem, which is the same task with another format of input or output.
            intended_edition: None,
        })
    }

    fn fill_in_outcomes(
        suite: &Suite,
        run_case: &RunCase,
        case_indices: &[usize],
        outcomes: &mut [Outcome],
    ) -> Result<(), Interrupted> {
        let new_outcomes: Vec<Outcome> = case_indices
            .par_iter()
            .with_max_len(CASES_PER_TASK)
            .map(|&index| run_case(&suite.judged_cases[index]))
            .collect::<Result<_, _>>()?;
        for (&index, outcome) in case_indices.iter().zip(new_outcomes) {
            outcomes[index] = outcome;
        }
        Ok(())
    }

    /// The program's outcome on one case, from the cache or else from a cold run.
    ///
    /// A fault of the grader or of the machine becomes a judge error (`JE`), which is never cached.
    pub fn outcome_on(&self, judged_case: &JudgedCase) -> Result<Outcome, Interrupted> {
        if let Some(outcome) = self.cached().outcomes.get(&judged_case.key) {
            return Ok(outcome.clone());
        }

        let result = self.run_uncached(judged_case);
        // A run that Ctrl-C cut short says nothing about the program.
        interrupt::check()?;
        Ok(match result {
            Ok((outcome, _stdout)) if self.may_depend_on_machine(&outcome) => outcome,
            Ok((outcome, _stdout)) => self.remember(&judged_case.key, outcome),
            Err(error) => judge_error(&error),
        })
    }

    /// Whether the teacher could mend this failure in a way that no cache key shows, such as by
    /// installing a module for an added language. Such an outcome is not cached.
    fn may_depend_on_machine(&self, outcome: &Outcome) -> bool {
        // The hint `Refused` means that the sandbox seems to have denied the program something.
        let was_refused = outcome.hint == Some(Hint::Refused);
        let is_in_added_language = self.executable.program.language.is_added();
        was_refused || (is_in_added_language && outcome.seems_to_crash())
    }

    /// Runs the case whatever the cache holds. Returns the outcome and the program's stdout.
    pub fn run_uncached(&self, judged_case: &JudgedCase) -> Result<(Outcome, Vec<u8>)> {
        let (outcome, run) = judge(&self.executable, judged_case, self.limits_for(judged_case))?;
        // A runtime error is the student's fault only if the language is known to work here.
        if outcome.verdict == Verdict::Re {
            self.executable.ensure_language_works()?;
        }
        Ok((outcome, run.stdout))
    }

    /// The compiler's message, if the program does not compile.
    pub fn compile_error(&self) -> Result<Option<&str>> {
        // Only a program that compiled has outcomes.
        if !self.cached().outcomes.is_empty() {
            return Ok(None);
        }

        // Asking for the concession builds the program. The concession is cached with the outcomes,
        // because a later grading that finds all its outcomes in the cache will not build the
        // program.
        let concession = self.executable.concession()?;
        self.cached().concession = concession;
        let renamings = self.executable.renamings()?;
        self.cached().renamings = renamings.to_vec();
        self.executable.compile_error()
    }

    pub fn limits_for(&self, judged_case: &JudgedCase) -> Limits {
        // A slow language gets more time, and a case with a long answer may print more.
        let time_multiplier = self.executable.program.language.commands.time_multiplier;
        self.limits
            .sandbox_limits(time_multiplier, judged_case.case.expected.size())
    }

    pub fn cache(&self) -> &Cache {
        &self.executable.executor.machine.cache
    }

    /// Runs the uncached cases warm, and caches the outcomes if cold runs of some cases agree.
    fn collect_warm_outcomes(&self, suite: &Suite) -> Result<(), Interrupted> {
        // `FromSolutions` means that these runs are being timed in order to set a time limit. Warm
        // runs are quicker than real ones, and would make that limit too short.
        if matches!(self.limits.time, TimeLimit::FromSolutions { .. }) {
            return Ok(());
        }
        let had_tried_warm = self.has_tried_warm.swap(true, Ordering::Relaxed);
        if had_tried_warm {
            return Ok(());
        }

        let uncached_cases: Vec<LimitedCase> = suite
            .smallest_first()
            .filter(|judged_case| !self.cached().outcomes.contains_key(&judged_case.key))
            .map(|judged_case| (judged_case, self.limits_for(judged_case)))
            .collect();
        let WarmRuns { runs, interpreter } = warm::run_cases(&self.executable, &uncached_cases);
        let interpreter = interpreter.filter(|_| runs.iter().any(|run| run.outcome.has_failed()));
        let keys_to_check = warm_checks::choose(&runs, suite);
        let (runs_to_check, unchecked_runs): (Vec<WarmRun>, Vec<WarmRun>) = runs
            .into_iter()
            .partition(|run| keys_to_check.contains(&run.judged_case.key));

        if !self.cold_runs_agree_with(&runs_to_check)? {
            // Tests read the trace to see what became of the warm runs.
            trace("warm-refuted");
            // The warm outcomes that an earlier grading cached cannot be trusted either.
            self.cached().forget_warm_outcomes();
            return Ok(());
        }

        for run in unchecked_runs {
            trace("warm");
            self.remember_as_warm(&run.judged_case.key, run.outcome);
        }
        *self.interpreter() = interpreter;
        Ok(())
    }

    /// An outcome that is good enough for a guess, and never for a mark. It may come from a warm run
    /// that has not been checked.
    pub(super) fn glance_at(&self, judged_case: &JudgedCase) -> Result<Outcome, Interrupted> {
        let key = judged_case.key.extended_with("glance");
        if let Some(outcome) = self.cached().outcomes.get(&key) {
            return Ok(outcome.clone());
        }
        let Some(mut interpreter) = self.interpreter().take() else {
            return self.outcome_on(judged_case);
        };
        let limits = self.limits_for(judged_case);
        let Ok((outcome, _run)) = judge_warm(&mut interpreter, judged_case, limits) else {
            return self.outcome_on(judged_case);
        };
        *self.interpreter() = Some(interpreter);
        self.remember_as_warm(&key, outcome.clone());
        Ok(outcome)
    }

    /// Ends the interpreter that `run_suite` has kept for glances, and saves the outcomes so far.
    pub fn stop_interpreter_and_save(&self) {
        self.interpreter().take();
        if self.has_unsaved_outcomes.swap(false, Ordering::Relaxed) {
            self.cache().put_value(&self.key, &*self.cached());
        }
    }

    /// Runs the same cases cold, which also caches their outcomes, and compares each pair of runs.
    fn cold_runs_agree_with(&self, warm_runs: &[WarmRun]) -> Result<bool, Interrupted> {
        let cold_outcomes: Vec<Outcome> = warm_runs
            .par_iter()
            .with_max_len(CASES_PER_TASK)
            .map(|run| self.outcome_on(run.judged_case))
            .collect::<Result<_, _>>()?;
        Ok(warm_runs
            .iter()
            .zip(&cold_outcomes)
            .all(|(warm_run, cold_outcome)| warm_checks::agree(warm_run, cold_outcome)))
    }

    /// Caches an outcome and returns it. If another thread has meanwhile cached an outcome for this
    /// case, that earlier outcome is kept and returned instead.
    fn remember(&self, key: &Key, outcome: Outcome) -> Outcome {
        self.has_unsaved_outcomes.store(true, Ordering::Relaxed);
        self.cached()
            .outcomes
            .entry(key.clone())
            .or_insert(outcome)
            .clone()
    }

    fn remember_as_warm(&self, key: &Key, outcome: Outcome) {
        self.remember(key, outcome);
        self.cached().taken_warm.insert(key.clone());
    }

    fn interpreter(&self) -> MutexGuard<'_, Option<WarmExecutable>> {
        self.interpreter
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn cached(&self) -> MutexGuard<'_, CachedOutcomes> {
        self.cached.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Tester {
    /// Saves the outcomes. This also happens after an interrupt, so that grading can resume.
    fn drop(&mut self) {
        self.stop_interpreter_and_save();
    }
}

impl CachedOutcomes {
    fn forget_warm_outcomes(&mut self) {
        for key in std::mem::take(&mut self.taken_warm) {
            self.outcomes.remove(&key);
        }
    }
}

/// The outcome of a case that could not be judged.
fn judge_error(error: &anyhow::Error) -> Outcome {
    Outcome {
        verdict: Verdict::Je,
        cause: Some(Box::new(Cause::Fault(format!("{error:#}")))),
        hint: error.is::<MissingLibrary>().then_some(Hint::MissingLibrary),
        ..Outcome::default()
    }
}
