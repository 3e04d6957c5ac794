//! Looks into a program while it is still built.

use anyhow::Result;

use super::findings::{Findings, findings};
use super::naming::Namer;

use super::shrink::{Counterexample, Shrinking, Shrunk, smallest_failure};
use crate::grade::{Outcome, Runs, Tester};
use crate::sandbox::interrupt;

#[derive(Clone, Default)]
pub struct Diagnosis {
    /// Each set of mistakes that would do just what the program did.
    pub explanations: Vec<Vec<String>>,
    pub nondeterministic: bool,
    pub smallest: Option<Counterexample>,
    pub findings: Findings,
}

/// How far a command looks into failures.
#[derive(Clone, Copy)]
pub struct Effort {
    pub shrinking: Shrinking,
    pub seeks_findings: bool,
}

pub struct Explainer {
    namer: Namer,
    effort: Effort,
}

impl Explainer {
    pub fn new(effort: Effort) -> Self {
        Self {
            namer: Namer::default(),
            effort,
        }
    }

    pub fn explain(&self, tester: &Tester, runs: &Runs) -> Result<Diagnosis> {
        if !runs.outcomes.iter().any(Outcome::has_failed) {
            return Ok(Diagnosis::default());
        }
        let Shrunk {
            smallest,
            is_erratic,
        } = smallest_failure(tester, runs, self.effort.shrinking)?;
        let explanations = if is_erratic {
            Vec::new()
        } else {
            self.namer.name(tester, runs)?
        };
        let found = self
            .effort
            .seeks_findings
            .then(|| findings(tester, runs, smallest.as_ref()));
        interrupt::check()?;
        let findings = found.and_then(Result::ok).unwrap_or_default();
        Ok(Diagnosis {
            explanations,
            nondeterministic: is_erratic,
            smallest,
            findings,
        })
    }
}
