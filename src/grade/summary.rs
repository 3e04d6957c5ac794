//! How one of a student's programs did, in the few facts that the choice among them needs.

use super::outcome::{Hint, Outcome};
use super::runs::ProgramStatus;
use crate::verdict::Verdict;

/// Shares that differ by less than this come from the order of a sum alone.
const NEGLIGIBLE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct CandidateSummary {
    pub verdict: Verdict,
    /// How many cases it has an outcome for. It is 0 for a program that was not run.
    pub cases: usize,
    /// Spacing may yet be forgiven, so an output that is only misspaced counts too.
    pub passes: usize,
    /// How many of its failures are of a kind that a setting forgives.
    pub forgivable_failures: usize,
    pub reads_input: bool,
    /// Whether it fails several cases, and gives the same output on all of those.
    pub has_one_wrong_answer: bool,
    /// The part of the mark that it would get, after weights, a checker's scores and penalties.
    pub share: f64,
}

impl CandidateSummary {
    /// `share` is `None` where a rule cannot be checked, so that the program could get no mark.
    pub fn of(status: &ProgramStatus, share: Option<f64>) -> Self {
        let outcomes = status.outcomes();
        let is_forgivable = |outcome: &&Outcome| {
            !matches!(
                outcome.hint,
                None | Some(Hint::Refused | Hint::MissingLibrary)
            )
        };
        Self {
            verdict: if share.is_some() {
                status.verdict()
            } else {
                Verdict::Je
            },
            cases: outcomes.len(),
            passes: outcomes
                .iter()
                .filter(|outcome| outcome.verdict.has_right_content())
                .count(),
            forgivable_failures: outcomes.iter().filter(is_forgivable).count(),
            reads_input: reads_input(outcomes),
            has_one_wrong_answer: has_one_wrong_answer(outcomes),
            share: share.unwrap_or_default(),
        }
    }

    pub(super) fn ran(&self) -> bool {
        self.cases > 0
    }

    pub(super) fn passes_all(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    pub(super) fn has_full_marks(&self) -> bool {
        self.passes_all() && self.share > 1.0 - NEGLIGIBLE
    }

    /// A checker may pay a part of a case that it does not accept.
    pub(super) fn passes_something(&self) -> bool {
        self.passes > 0 || self.share > 0.0
    }

    pub(super) fn passes_most(&self) -> bool {
        2 * self.passes > self.cases
    }

    /// Whether most of its failures are of a kind that a setting forgives.
    pub(super) fn is_nearly_right(&self) -> bool {
        2 * self.forgivable_failures > self.cases
    }

    /// A program that is right needs no input, as when its cases have only arguments.
    pub(super) fn heeds_its_input(&self) -> bool {
        self.reads_input || self.passes_all()
    }

    pub(super) fn earns_more_than(&self, other: &Self) -> bool {
        self.share > other.share + NEGLIGIBLE
    }

    pub(super) fn gets_the_same_mark_as(&self, other: &Self) -> bool {
        match (self.verdict, other.verdict) {
            (Verdict::Je, Verdict::Je) => true,
            (Verdict::Je, _) | (_, Verdict::Je) => false,
            _ => !self.earns_more_than(other) && !other.earns_more_than(self),
        }
    }
}

/// A program that opens `/dev/stdin` anew leaves no trace on ours, but its output varies.
fn reads_input(outcomes: &[Outcome]) -> bool {
    let mut outputs = outcomes
        .iter()
        .map(|outcome| outcome.fingerprint)
        .filter(|&fingerprint| fingerprint != 0);
    let first = outputs.next();
    outcomes.iter().any(|outcome| outcome.read_input) || outputs.any(|other| Some(other) != first)
}

fn has_one_wrong_answer(outcomes: &[Outcome]) -> bool {
    let failures: Vec<&Outcome> = outcomes
        .iter()
        .filter(|outcome| outcome.verdict != Verdict::Ac)
        .collect();
    let is_like_the_first = |failure: &&Outcome| {
        failure.verdict == Verdict::Wa && failure.fingerprint == failures[0].fingerprint
    };
    failures.len() > 1 && failures.iter().all(is_like_the_first)
}
