//! Reduces a failing input to a small one that is still valid and still fails in the same way.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::grade::{JudgedCase, Outcome, Runs, Suite, Tester};
use crate::problem::shrinking::{stretches, without};
use crate::problem::{Case, Invocation};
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

/// So much of a hidden case tells a student nothing about it.
const HARMLESS_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Shrinking {
    Off,
    /// Every run of a program that times out takes the whole limit.
    ExceptTimeouts,
    Always,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Shrunk {
    pub smallest: Option<Counterexample>,
    pub is_erratic: bool,
}

/// A case that a program fails, and what it did there.
#[derive(Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub case: Case,
    pub outcome: Outcome,
    #[serde(with = "serde_bytes")]
    pub output: Vec<u8>,
    /// False if showing it to a student could give a hidden case away.
    pub shareable: bool,
    /// How many runs it took to find.
    pub runs: usize,
}

/// Shrinks the smallest case that fails as the submission's first failure does.
pub fn smallest_failure(tester: &Tester, runs: &Runs, shrinking: Shrinking) -> Result<Shrunk> {
    let Runs {
        suite, outcomes, ..
    } = runs;
    let is_shrinkable = |outcome: &&Outcome| match outcome.verdict {
        Verdict::Tle => shrinking == Shrinking::Always,
        verdict => outcome.has_failed() && verdict != Verdict::Je && shrinking != Shrinking::Off,
    };
    let Some(first) = outcomes.iter().find(is_shrinkable) else {
        return Ok(Shrunk::default());
    };
    let at = suite
        .by_size
        .iter()
        .copied()
        .find(|&at| outcomes[at].verdict == first.verdict)
        .unwrap_or(0);
    let (start, problem) = (&suite.judged[at], &suite.problem);
    let reference = problem
        .reference
        .as_ref()
        .map(|own| own.key())
        .transpose()?;
    let shrinker = problem.shrinker.as_ref().map(|own| own.key()).transpose()?;
    let key = tester
        .key
        .then(("shrunk", &start.key, &start.case.name, reference, shrinker));
    let mut shrunk = tester
        .cache()
        .remember(&key, || shrink(tester, suite, start, &outcomes[at]))?;
    if let Some(smallest) = &mut shrunk.smallest {
        smallest.shareable &= suite
            .cases()
            .all(|case| case.is_public() || case.input != smallest.case.input);
    }
    Ok(shrunk)
}

pub fn shrink(
    tester: &Tester,
    suite: &Suite,
    start: &JudgedCase,
    first: &Outcome,
) -> Result<Shrunk> {
    let mut search = Search {
        tester,
        suite,
        start,
        spent: 0,
        runs: 0,
        tried: HashSet::new(),
    };
    // A player is free to choose its moves at random.
    let erratic = Shrunk {
        smallest: None,
        is_erratic: suite.problem.referee().is_none(),
    };
    let Some(mut output) = search.repeat(start, first)? else {
        return Ok(erratic);
    };
    let (mut best, mut outcome, mut shareable) =
        (None::<JudgedCase>, first.clone(), start.case.is_public());
    while let Some(step) = search.step(best.as_ref().unwrap_or(start), first.verdict)? {
        (best, outcome, output, shareable) = (
            Some(step.judged),
            step.outcome,
            step.output,
            shareable || step.is_new,
        );
    }
    if let Some(best) = &best
        && search.repeat(best, &outcome)?.is_none()
    {
        return Ok(erratic);
    }
    let case = &best.as_ref().unwrap_or(start).case;
    let is_worth_showing =
        case.input.size() <= MOST_BYTES && (best.is_some() || suite.problem.validator.is_some());
    output.truncate(2 * case.expected.stdout.len() + 2000);
    shareable &= start.case.is_public() || !gives_away(&case.input.stdin, &start.case.input.stdin);
    let runs = search.runs;
    let smallest = is_worth_showing.then(|| Counterexample {
        case: case.clone(),
        outcome,
        output,
        shareable,
        runs,
    });
    Ok(Shrunk {
        smallest,
        is_erratic: false,
    })
}

/// Whether a shrunk input is still most of the hidden one, or has much of its text.
fn gives_away(shrunk: &[u8], hidden: &[u8]) -> bool {
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).collect::<HashSet<_>>();
    let shared: usize = words(shrunk)
        .intersection(&words(hidden))
        .map(|word| word.len())
        .sum();
    shared > HARMLESS_BYTES
        || (shrunk.len() > HARMLESS_BYTES && 4 * shrunk.len() > 3 * hidden.len())
}

struct Search<'a> {
    tester: &'a Tester,
    suite: &'a Suite,
    start: &'a JudgedCase,
    spent: usize,
    runs: usize,
    tried: HashSet<String>,
}

struct Step {
    judged: JudgedCase,
    outcome: Outcome,
    output: Vec<u8>,
    is_new: bool,
}

fn is_slow(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
}

impl Search<'_> {
    fn run(&mut self, judged: &JudgedCase) -> Result<(Outcome, Vec<u8>)> {
        let tried = self.tester.run(judged)?;
        self.runs += 1;
        self.spent += match tried.0.verdict {
            Verdict::Tle => SLOW_RUN_COST,
            verdict if is_slow(verdict) => SLOW_RUN_COST / 8,
            _ => 1,
        };
        Ok(tried)
    }

    /// The program's output, or `None` if it does not do the same again on the same input.
    fn repeat(&mut self, judged: &JudgedCase, earlier: &Outcome) -> Result<Option<Vec<u8>>> {
        let mut output = Vec::new();
        for _ in 0..if is_slow(earlier.verdict) { 0 } else { REPEATS } {
            let again;
            (again, output) = self.run(judged)?;
            if (again.verdict, again.fingerprint) != (earlier.verdict, earlier.fingerprint) {
                return Ok(None);
            }
        }
        Ok(Some(output))
    }

    /// The first simpler input that still gets the verdict.
    fn step(&mut self, current: &JudgedCase, verdict: Verdict) -> Result<Option<Step>> {
        let problem = &self.suite.problem;
        if problem.reference.is_none() {
            return Ok(None);
        }
        let given = &current.case.input;
        self.tried.insert(given.hash());
        let of_stdin = problem
            .shrinker
            .iter()
            .flat_map(|shrinker| shrinker.smaller(&given.stdin));
        let of_stdin = of_stdin.map(|own| {
            (
                Invocation {
                    stdin: own.input,
                    ..given.clone()
                },
                own.is_new,
            )
        });
        // New standard input does not make a hidden case's arguments and files fit to show.
        let of_stdin = of_stdin.map(|(input, is_new)| (input, is_new && given.is_plain()));
        let is_calls = self
            .tester
            .executable
            .program
            .driver
            .as_ref()
            .is_some_and(|own| own.is_calls);
        for (input, is_new) in
            of_stdin.chain(with_fewer_lines(given, is_calls).map(|input| (input, false)))
        {
            interrupt::check()?;
            if self.spent >= BUDGET || self.tried.len() >= MOST_CANDIDATES {
                break;
            }
            if !self.tried.insert(input.hash()) {
                continue;
            }
            // The reference refuses an input that is not valid.
            let Ok(judged) = self.suite.case_like(self.start, input) else {
                continue;
            };
            if judged.exit_code != current.exit_code {
                continue;
            }
            let (outcome, output) = self.run(&judged)?;
            if outcome.verdict == verdict {
                return Ok(Some(Step {
                    judged,
                    outcome,
                    output,
                    is_new,
                }));
            }
        }
        Ok(None)
    }
}

/// The invocation with lines cut from one of its files, or from its input where each line is a call.
fn with_fewer_lines(given: &Invocation, cuts_stdin: bool) -> impl Iterator<Item = Invocation> {
    fn cuttings(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
        let cuts = stretches(if crate::text::is_text(text) {
            lines.len()
        } else {
            0
        });
        cuts.map(move |cut| without(&lines, cut).concat())
            .filter(|rest| !rest.is_empty())
    }
    let of_stdin = cuttings(if cuts_stdin { &given.stdin } else { &[] });
    let of_files = given.files.iter().enumerate().flat_map(move |(at, file)| {
        cuttings(&file.bytes).map(move |bytes| {
            let mut input = given.clone();
            input.files[at].bytes = bytes;
            input
        })
    });
    of_stdin
        .map(|stdin| Invocation {
            stdin,
            ..given.clone()
        })
        .chain(of_files)
}
