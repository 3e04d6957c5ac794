//! Tries one program on cases. It is built only if a case has no outcome in the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::judge::judge;
use super::outcome::{Cause, Hint, Outcome};
use super::runs::Runs;
use super::suite::{JudgedCase, Suite};
use super::warm::{self, WarmRun};
use crate::cache::{Cache, Key};
use crate::execute::{Executable, MissingLibrary};
use crate::languages::Concession;
use crate::problem::{ProblemLimits, TimeLimit};
use crate::sandbox::Limits;
use crate::sandbox::interrupt::{self, Interrupted};
use crate::switches::trace;
use crate::verdict::Verdict;

/// A program that times out on this many of the smallest inputs is not run on the rest.
const TIMEOUTS_TO_GIVE_UP: usize = 5;

/// What the cache keeps of one program.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    concession: Option<Concession>,
    /// By the key of their case.
    outcomes: BTreeMap<Key, Outcome>,
    taken_warm: BTreeSet<Key>,
}

pub struct Tester {
    pub executable: Executable,
    /// Changes with the program, its tools, the confinement and the limits.
    pub key: Key,
    limits: ProblemLimits,
    /// Whether every case is run, even after timeouts on the smallest.
    runs_all: bool,
    record: Mutex<Record>,
    has_news: AtomicBool,
    /// Only the first suite is tried warm, so that a disagreement comes before any use of its passes.
    has_tried_warm: AtomicBool,
}

impl Tester {
    pub fn new(executable: Executable, limits: ProblemLimits, runs_all: bool) -> Result<Self> {
        let key = executable.key()?.then(("outcomes", limits));
        let record = Mutex::new(
            executable
                .executor
                .machine
                .cache
                .get_value(&key)
                .unwrap_or_default(),
        );
        let (has_news, has_tried_warm) = Default::default();
        Ok(Self {
            executable,
            key,
            limits,
            runs_all,
            record,
            has_news,
            has_tried_warm,
        })
    }

    pub fn cache(&self) -> &Cache {
        &self.executable.executor.machine.cache
    }

    /// The compiler's message, if the program does not compile.
    pub fn rejection(&self) -> Result<Option<&str>> {
        // Only a program that compiled has outcomes.
        if !self.record().outcomes.is_empty() {
            return Ok(None);
        }
        let concession = self.executable.concession()?;
        self.record().concession = concession;
        self.executable.rejection()
    }

    pub fn runs_on<'a>(&self, suite: &'a Suite) -> Result<Runs<'a>, Interrupted> {
        self.settle_warm(suite)?;
        let mut outcomes = vec![Outcome::skipped(); suite.judged.len()];
        let (smallest, rest) = suite
            .by_size
            .split_at(TIMEOUTS_TO_GIVE_UP.min(suite.judged.len()));
        for stage in [smallest, rest] {
            let run = |&at: &usize| Ok((at, self.outcome(&suite.judged[at])?));
            for (at, outcome) in stage
                .par_iter()
                .with_max_len(1)
                .map(run)
                .collect::<Result<Vec<_>, _>>()?
            {
                outcomes[at] = outcome;
            }
            if !self.runs_all
                && smallest
                    .iter()
                    .all(|&at| outcomes[at].verdict == Verdict::Tle)
            {
                break;
            }
        }
        Ok(Runs {
            suite,
            outcomes,
            concession: self.record().concession,
            elsewhere: None,
        })
    }

    /// Keeps the passes of a warm process, if cold runs bear it out.
    fn settle_warm(&self, suite: &Suite) -> Result<(), Interrupted> {
        // A time limit must come from cold runs.
        if matches!(self.limits.time, TimeLimit::FromSolutions { .. })
            || self.has_tried_warm.swap(true, Ordering::Relaxed)
        {
            return Ok(());
        }
        let cases = suite.by_size.iter().map(|&at| &suite.judged[at]);
        let untried = cases.filter(|judged| !self.record().outcomes.contains_key(&judged.key));
        let untried: Vec<_> = untried
            .map(|judged| (judged, self.limits_for(judged)))
            .collect();
        let (checked, passes): (Vec<_>, Vec<_>) = warm::runs(&self.executable, &untried)
            .into_iter()
            .partition(|run| run.is_checked);
        let agrees = |run: &WarmRun| Ok(run.agrees_with(&self.outcome(run.judged)?));
        if checked
            .par_iter()
            .with_max_len(1)
            .map(agrees)
            .collect::<Result<Vec<_>, _>>()?
            .contains(&false)
        {
            trace("warm-refuted");
            let Record {
                outcomes,
                taken_warm,
                ..
            } = &mut *self.record();
            outcomes.retain(|key, _| !taken_warm.remove(key));
            return Ok(());
        }
        for WarmRun {
            judged, outcome, ..
        } in passes
        {
            trace("warm");
            self.keep(judged, outcome);
            self.record().taken_warm.insert(judged.key.clone());
        }
        Ok(())
    }

    fn keep(&self, judged: &JudgedCase, outcome: Outcome) -> Outcome {
        self.has_news.store(true, Ordering::Relaxed);
        self.record()
            .outcomes
            .entry(judged.key.clone())
            .or_insert(outcome)
            .clone()
    }

    /// A fault of ours or of the machine's becomes `JE`, which is never kept.
    pub fn outcome(&self, judged: &JudgedCase) -> Result<Outcome, Interrupted> {
        if let Some(known) = self.record().outcomes.get(&judged.key) {
            return Ok(known.clone());
        }
        let fresh = self.run(judged);
        interrupt::check()?;
        Ok(match fresh {
            // What a guard refused depends on the machine.
            Ok((outcome, _)) if outcome.hint == Some(Hint::Refused) => outcome,
            Ok((outcome, _)) => self.keep(judged, outcome),
            Err(error) => {
                let cause = Some(Box::new(Cause::Fault(format!("{error:#}"))));
                let hint = error.is::<MissingLibrary>().then_some(Hint::MissingLibrary);
                Outcome {
                    verdict: Verdict::Je,
                    cause,
                    hint,
                    ..Outcome::default()
                }
            }
        })
    }

    /// Runs the case afresh, and returns the program's output too.
    pub fn run(&self, judged: &JudgedCase) -> Result<(Outcome, Vec<u8>)> {
        let (outcome, run) = judge(&self.executable, judged, self.limits_for(judged))?;
        if outcome.verdict == Verdict::Re {
            self.executable.prove_language()?;
        }
        Ok((outcome, run.stdout))
    }

    pub fn limits_for(&self, judged: &JudgedCase) -> Limits {
        let multiplier = self.executable.program.language.commands.time_multiplier;
        self.limits.for_run(multiplier, judged.case.expected.size())
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Tester {
    /// Also after an interrupt, which is how grading resumes.
    fn drop(&mut self) {
        if *self.has_news.get_mut() {
            self.cache().put_value(&self.key, &*self.record());
        }
    }
}
