//! Looks into a failing program while it is still built.

use anyhow::Result;

use super::naming::Namer;
use super::shrink::{Counterexample, Shrinking, Shrunk, smallest_failure};
use crate::grade::{Outcome, Runs, Tester};

#[derive(Clone, Default)]
pub struct Diagnosis {
    /// Each set of mistakes that would do just what the program did.
    pub explanations: Vec<Vec<String>>,
    pub nondeterministic: bool,
    pub smallest: Option<Counterexample>,
}

pub struct Explainer {
    namer: Namer,
    shrinking: Shrinking,
}

impl Explainer {
    pub fn new(shrinking: Shrinking) -> Self {
        Self { namer: Namer::default(), shrinking }
    }

    pub fn explain(&self, tester: &Tester, runs: &Runs) -> Result<Diagnosis> {
        if !runs.outcomes.iter().any(Outcome::has_failed) {
            return Ok(Diagnosis::default());
        }
        let Shrunk { smallest, is_erratic } = smallest_failure(tester, runs, self.shrinking)?;
        let explanations = if is_erratic { Vec::new() } else { self.namer.name(runs)? };
        Ok(Diagnosis { explanations, nondeterministic: is_erratic, smallest })
    }
}
