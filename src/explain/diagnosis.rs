//! Looks into a program while it is still built.

use std::collections::BTreeMap;

use anyhow::Result;

use super::findings::{Finding, Findings, MEMORY_CONSTRUCTS, findings, memory_breach};
use super::naming::Namer;
use super::rules::Rule;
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
    /// For each construct that a rule forbids and only checked runs show: the breach, or why we cannot tell.
    pub checked_rules: BTreeMap<&'static str, Result<Option<Finding>, String>>,
}

/// How far a command looks into failures.
#[derive(Clone, Copy)]
pub struct Effort {
    pub shrinking: Shrinking,
    pub seeks_findings: bool,
}

pub struct Explainer<'a> {
    namer: Namer,
    effort: Effort,
    rules: &'a [Rule],
}

impl<'a> Explainer<'a> {
    pub fn new(effort: Effort, rules: &'a [Rule]) -> Self {
        Self { namer: Namer::default(), effort, rules }
    }

    pub fn explain(&self, tester: &Tester, runs: &Runs) -> Result<Diagnosis> {
        let is_forbidden =
            |construct: &&str| self.rules.iter().any(|rule| rule.forbid.iter().any(|own| own == construct));
        let check = |construct| {
            (construct, memory_breach(construct, tester, runs).map_err(|error| format!("{error:#}")))
        };
        let checked_rules = MEMORY_CONSTRUCTS.into_iter().filter(is_forbidden).map(check).collect();
        if !runs.outcomes.iter().any(Outcome::has_failed) {
            return Ok(Diagnosis { checked_rules, ..Diagnosis::default() });
        }
        let Shrunk { smallest, is_erratic } = smallest_failure(tester, runs, self.effort.shrinking)?;
        let explanations = if is_erratic { Vec::new() } else { self.namer.name(tester, runs)? };
        let found = self.effort.seeks_findings.then(|| findings(tester, runs, smallest.as_ref()));
        interrupt::check()?;
        let findings = found.and_then(Result::ok).unwrap_or_default();
        Ok(Diagnosis { explanations, nondeterministic: is_erratic, smallest, findings, checked_rules })
    }
}
