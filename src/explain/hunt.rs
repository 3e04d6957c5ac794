//! Looks for fresh cases that fail programs which pass the whole set.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::shrink::shrink;
use crate::cases::{self, Case, SetSpec};
use crate::grade::{Assessment, Contestant, Exam, Failure, Smallest, Trial};
use crate::verdict::Verdict;

/// The fresh cases are held in memory; past this, large ones are passed over.
const MOST_BYTES: usize = 256 << 20;

pub struct Hunter {
    trials: Vec<Trial>,
}

impl Hunter {
    pub fn new(exam: &Exam, order: &SetSpec) -> Result<Self> {
        let make = |position| {
            let input = cases::random_input(&*exam.problem, order, position)?;
            let mut trial = exam.trial_of(input, &exam.trials[exam.trials.len() - 1])?;
            trial.case.name = format!("fresh case {position}");
            anyhow::Ok(trial)
        };
        let with_context = |position| {
            make(position)
                .with_context(|| format!("cannot make fresh case {position} of seed {}", order.seed))
        };
        let mut trials = (1..=order.count).into_par_iter().map(with_context).collect::<Result<Vec<_>>>()?;
        trials.sort_by_key(|trial| trial.case.input.len());
        let mut bytes = 0;
        trials.retain(|trial| {
            bytes += trial.case.input.len();
            bytes <= MOST_BYTES && exam.cases().all(|case| case.input != trial.case.input)
        });
        Ok(Self { trials })
    }

    /// Leaves what it finds, shrunk, as the assessment's smallest failing input.
    pub fn hunt(&self, contestant: &Contestant, assessment: &mut Assessment) -> Result<()> {
        if assessment.outcomes.iter().any(|outcome| outcome.verdict != Verdict::Ac) {
            return Ok(());
        }
        let failure = self.trials.par_iter().by_exponential_blocks().find_map_first(|trial| match contestant
            .run(trial)
        {
            Ok((outcome, _)) if outcome.verdict == Verdict::Ac => None,
            other => Some(other.map(|(outcome, output)| (trial, outcome, output))),
        });
        let Some((trial, outcome, output)) = failure.transpose()? else { return Ok(()) };
        // Shrinking a timeout would end at an input on the edge of the limit, which is unfair to keep.
        let shrunk = if outcome.verdict == Verdict::Tle {
            Default::default()
        } else {
            shrink(contestant, assessment.exam, trial, &outcome)?
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let as_found = || Smallest {
            input: text(&trial.case.input),
            expected: text(&trial.case.answer),
            actual: text(&output[..output.len().min(4000)]),
            shareable: false,
            runs: 0,
            failure: Failure::new(&*assessment.exam.problem, &trial.case, &outcome),
        };
        assessment.diagnosis.smallest = Some(shrunk.smallest.unwrap_or_else(as_found));
        assessment.diagnosis.nondeterministic = shrunk.is_erratic;
        Ok(())
    }

    /// The distinct cases among what was found, in the exam's own edition.
    pub fn catch<'a>(exam: &Exam, found: impl Iterator<Item = &'a Smallest>) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> = Vec::new();
        for smallest in found {
            let input = exam.problem.adopt(smallest.input.as_bytes())?;
            if cases.iter().all(|case| case.input != input) {
                cases.push(Case { name: String::new(), answer: exam.problem.answer(&input)?, input });
            }
        }
        Ok(cases)
    }
}
