//! Reduces a failing input to a small one that is still valid and still fails in the same way.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Shrinking;
use crate::files;
use crate::grade::{Assessment, Contestant, Exam, Failure, Outcome, Smallest, Trial};
use crate::sandbox::interrupt;
use crate::verdict::Verdict;

/// The budget is counted in runs and not in time, so that the result repeats.
const BUDGET: usize = 400;
/// What a run that takes the whole time limit, or reaches another limit, counts for.
const SLOW_RUN_COST: usize = 80;
/// Candidates that turn out to be invalid cost no run, but the teacher's validator takes time too.
const MOST_CANDIDATES: usize = 1500;
const REPEATS: usize = 3;
/// Larger than this, an input is no help to read.
const MOST_BYTES: usize = 32 * 1024;

#[derive(Default, Serialize, Deserialize)]
pub struct Shrunk {
    pub smallest: Option<Smallest>,
    pub is_erratic: bool,
}

/// Shrinks the smallest case that fails as the submission's first failure does.
pub fn smallest_failure(
    contestant: &Contestant,
    assessment: &mut Assessment,
    shrinking: Shrinking,
) -> Result<()> {
    let Assessment { exam, outcomes, diagnosis, .. } = assessment;
    let about = exam.problem.about();
    let is_shrinkable = |outcome: &&Outcome| match outcome.verdict {
        Verdict::Tle => shrinking == Shrinking::Always,
        verdict => outcome.has_failed() && verdict != Verdict::Je && shrinking != Shrinking::Off,
    };
    let Some(verdict) = outcomes.iter().find(is_shrinkable).map(|outcome| outcome.verdict) else {
        return Ok(());
    };
    let at = exam.by_size.iter().copied().find(|&at| outcomes[at].verdict == verdict).unwrap_or(0);
    let key = format!(
        "shrunk {} {} {}",
        contestant.key,
        exam.trials[at].key,
        files::hash([&about.name, &about.identity, &exam.trials[at].case.name])
    );
    let cache = &contestant.judge.cache;
    let shrunk = cache.get_value(&key).map_or_else(
        || {
            shrink(contestant, exam, &exam.trials[at], &outcomes[at])
                .inspect(|shrunk| cache.put_value(&key, shrunk))
        },
        Ok,
    )?;
    diagnosis.nondeterministic = shrunk.is_erratic;
    diagnosis.smallest = shrunk.smallest;
    if let Some(smallest) = &mut diagnosis.smallest {
        smallest.shareable &=
            exam.cases().all(|case| case.is_public() || case.input != smallest.input.as_bytes());
    }
    Ok(())
}

pub fn shrink(contestant: &Contestant, exam: &Exam, start: &Trial, first: &Outcome) -> Result<Shrunk> {
    let mut shrinker = Shrinker { contestant, exam, start, spent: 0, runs: 0, tried: HashSet::new() };
    // A player is free to choose its moves at random.
    let erratic = Shrunk { smallest: None, is_erratic: !exam.problem.about().is_interactive };
    let Some(mut output) = shrinker.repeat(start, first)? else { return Ok(erratic) };
    let (mut best, mut outcome, mut shareable) = (None::<Trial>, first.clone(), start.case.is_public());
    while let Some(step) = shrinker.step(best.as_ref().unwrap_or(start), first.verdict)? {
        (best, outcome, output, shareable) =
            (Some(step.trial), step.outcome, step.output, shareable || step.is_new);
    }
    if let Some(best) = &best
        && shrinker.repeat(best, &outcome)?.is_none()
    {
        return Ok(erratic);
    }
    let case = &best.as_ref().unwrap_or(start).case;
    let text = |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_BYTES)]).into_owned();
    let is_worth_showing =
        case.input.len() <= MOST_BYTES && (best.is_some() || exam.problem.about().has_validator);
    let smallest = is_worth_showing.then(|| Smallest {
        input: text(&case.input),
        expected: text(&case.answer),
        actual: text(&output[..output.len().min(2 * case.answer.len() + 2000)]),
        shareable,
        runs: shrinker.runs,
        failure: Failure::new(&*exam.problem, case, &outcome),
    });
    Ok(Shrunk { smallest, is_erratic: false })
}

struct Shrinker<'a> {
    contestant: &'a Contestant<'a>,
    exam: &'a Exam,
    start: &'a Trial,
    spent: usize,
    runs: usize,
    tried: HashSet<String>,
}

struct Step {
    trial: Trial,
    outcome: Outcome,
    output: Vec<u8>,
    is_new: bool,
}

fn is_slow(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
}

impl Shrinker<'_> {
    fn run(&mut self, trial: &Trial) -> Result<(Outcome, Vec<u8>)> {
        let tried = self.contestant.run(trial)?;
        self.runs += 1;
        self.spent += match tried.0.verdict {
            Verdict::Tle => SLOW_RUN_COST,
            verdict if is_slow(verdict) => SLOW_RUN_COST / 8,
            _ => 1,
        };
        Ok(tried)
    }

    /// The program's output, or `None` if it does not do the same again on the same input.
    fn repeat(&mut self, trial: &Trial, earlier: &Outcome) -> Result<Option<Vec<u8>>> {
        let mut output = Vec::new();
        for _ in 0..if is_slow(earlier.verdict) { 0 } else { REPEATS } {
            let again;
            (again, output) = self.run(trial)?;
            if (again.verdict, again.fingerprint) != (earlier.verdict, earlier.fingerprint) {
                return Ok(None);
            }
        }
        Ok(Some(output))
    }

    /// The first simpler input that still gets the verdict.
    fn step(&mut self, current: &Trial, verdict: Verdict) -> Result<Option<Step>> {
        let problem = &self.exam.problem;
        if !problem.about().has_reference {
            return Ok(None);
        }
        self.tried.insert(files::hash([&current.case.input]));
        for smaller in problem.smaller(&current.case.input) {
            interrupt::check()?;
            if self.spent >= BUDGET || self.tried.len() >= MOST_CANDIDATES {
                break;
            }
            if !self.tried.insert(files::hash([&smaller.input])) {
                continue;
            }
            // The reference refuses an input that is not valid.
            let Ok(trial) = self.exam.trial_of(smaller.input, self.start) else { continue };
            let (outcome, output) = self.run(&trial)?;
            if outcome.verdict == verdict {
                return Ok(Some(Step { trial, outcome, output, is_new: smaller.is_new }));
            }
        }
        Ok(None)
    }
}
