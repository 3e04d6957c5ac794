//! Tries small changes to the reference solution on a set, and hunts for inputs that tell the survivors from it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::hunt::Hunter;
use super::shrink::Counterexample;
use crate::cases::SetSpec;
use crate::execute::{Executable, Executor};
use crate::grade::{Cause, Suite, Tester};
use crate::languages::{Change, Mutation, mutations};
use crate::program::Program;
use crate::verdict::Verdict;

const MOST_MUTANTS: usize = 120;
/// How many fresh inputs each survivor is tried on.
const SEARCHED: usize = 200;

#[derive(Default)]
pub struct Mutants {
    pub possible: usize,
    /// Those that compile.
    pub tried: usize,
    /// `None` if the problem has no generator.
    pub searched: Option<usize>,
    pub survivors: Vec<Survivor>,
}

pub struct Survivor {
    pub program: Arc<Program>,
    pub line: usize,
    /// That line, as the teacher wrote it.
    pub source: String,
    pub change: Change,
    pub told_apart_by: Option<Counterexample>,
}

enum Fate {
    DoesNotCompile,
    Caught,
    Survives(Box<Survivor>),
}

impl Mutants {
    pub fn of(
        reference: &Arc<Program>,
        executor: &Arc<Executor>,
        suite: &Suite,
        seed: u64,
    ) -> Result<Self> {
        let tester = |program| {
            Tester::new(
                Executable::new(program, executor),
                suite.problem.limits,
                false,
            )
        };
        if let Some(case) = first_failure(&tester(reference.clone())?, suite)? {
            bail!(
                "the solution itself fails {case} when it is graded, so its mutants would prove nothing; see why with \
                 `fleetgrade diff`"
            );
        }
        let dialect = reference.language.support.dialect();
        let dialect =
            dialect.context("--mutants needs a solution in C, C++, Python, Java or Rust")?;
        let text = reference.main_source()?;
        let (mutations, possible) = mutations(dialect, &text, MOST_MUTANTS);
        let programs: Vec<Arc<Program>> = mutations
            .iter()
            .map(|own| Arc::new(reference.with_main_source(own.text.clone())))
            .collect();
        executor.plan_headers(&programs.iter().map(Arc::as_ref).collect::<Vec<_>>());
        let spec = SetSpec {
            seed,
            count: SEARCHED,
            ..SetSpec::default()
        };
        let hunter = suite
            .problem
            .generator
            .as_ref()
            .map(|_| Hunter::new(suite, &spec))
            .transpose()?;

        let try_one = |(mutation, program): (Mutation, Arc<Program>)| {
            let tester = tester(program.clone())?;
            if tester.rejection()?.is_some() {
                return Ok(Fate::DoesNotCompile);
            }
            if first_failure(&tester, suite)?.is_some() {
                return Ok(Fate::Caught);
            }
            let told_apart_by = hunter
                .as_ref()
                .map(|own| own.search(&tester, suite))
                .transpose()?
                .flatten();
            let source = text
                .lines()
                .nth(mutation.line - 1)
                .unwrap_or_default()
                .trim()
                .to_owned();
            anyhow::Ok(Fate::Survives(Box::new(Survivor {
                program,
                line: mutation.line,
                source,
                change: mutation.change,
                told_apart_by,
            })))
        };
        let fates = mutations
            .into_par_iter()
            .zip(programs)
            .with_max_len(1)
            .map(try_one)
            .collect::<Result<Vec<_>>>()?;
        let tried = fates
            .iter()
            .filter(|fate| !matches!(fate, Fate::DoesNotCompile))
            .count();
        let survivors = fates.into_iter().filter_map(|fate| {
            if let Fate::Survives(own) = fate {
                Some(*own)
            } else {
                None
            }
        });
        Ok(Self {
            possible,
            tried,
            searched: hunter.map(|_| SEARCHED),
            survivors: survivors.collect(),
        })
    }

    /// Each survivor that an input tells from the reference, with that input.
    pub fn exposed(&self) -> Vec<(&Arc<Program>, &Counterexample)> {
        self.survivors
            .iter()
            .filter_map(|own| Some((&own.program, own.told_apart_by.as_ref()?)))
            .collect()
    }
}

/// The smallest case that the program fails. Larger ones are not run.
fn first_failure<'a>(tester: &Tester, suite: &'a Suite) -> Result<Option<&'a str>> {
    for judged in suite.by_size.iter().map(|&at| &suite.judged[at]) {
        let outcome = tester.outcome(judged)?;
        if let Some(Cause::Fault(error)) = outcome.cause.as_deref() {
            bail!("{error}");
        }
        if outcome.verdict != Verdict::Ac {
            return Ok(Some(&judged.case.name));
        }
    }
    Ok(None)
}
