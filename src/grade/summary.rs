//! Sums up how a candidate did, in the few facts that are needed to choose among candidates. A
//! candidate is one of several programs that a student's files could make.

use super::outcome::{Hint, Outcome};
use super::runs::ProgramStatus;
use crate::verdict::Verdict;

/// Two shares that are closer than this differ only by floating-point rounding.
const ROUNDING_ERROR: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct CandidateSummary {
    pub verdict: Verdict,
    /// How many cases have an outcome. This is 0 for a program that was not run.
    pub case_count: usize,
    /// How many outputs were right. Wrong spacing counts as right, since it may yet be forgiven.
    pub pass_count: usize,
    /// How many failures are of a kind that the teacher can forgive with a setting.
    pub forgivable_failures: usize,
    /// Whether the program appears to read stdin.
    pub reads_input: bool,
    /// Whether the program fails several cases, and prints the same output on all of them.
    pub has_one_wrong_answer: bool,
    /// The share of the mark that the program would get, after weights, a checker's scores and
    /// penalties.
    pub share: f64,
}

impl CandidateSummary {
    /// Sums up a program. `share` is `None` if one of the teacher's rules cannot be checked, so
    /// that the program could get no mark.
    pub fn new(status: &ProgramStatus, share: Option<f64>) -> Self {
        let outcomes = status.outcomes();
        let verdict = if share.is_some() {
            status.verdict()
        } else {
            Verdict::Je
        };
        let passes = outcomes
            .iter()
            .filter(|outcome| outcome.verdict.has_right_content())
            .count();
        let forgivable_failures = outcomes
            .iter()
            .filter(|outcome| is_forgivable(outcome))
            .count();

        Self {
            verdict,
            case_count: outcomes.len(),
            pass_count: passes,
            forgivable_failures,
            reads_input: reads_input(outcomes),
            has_one_wrong_answer: has_one_wrong_answer(outcomes),
            share: share.unwrap_or_default(),
        }
    }

    pub(super) fn was_run(&self) -> bool {
        self.case_count > 0
    }

    pub(super) fn passes_all(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    pub(super) fn has_full_marks(&self) -> bool {
        self.passes_all() && self.share > 1.0 - ROUNDING_ERROR
    }

    /// Whether the program passes a case, or gets partial credit for a case from a checker.
    pub(super) fn passes_something(&self) -> bool {
        self.pass_count > 0 || self.share > 0.0
    }

    pub(super) fn passes_most(&self) -> bool {
        2 * self.pass_count > self.case_count
    }

    /// Whether most cases fail in a way that a setting can forgive.
    pub(super) fn is_nearly_right(&self) -> bool {
        2 * self.forgivable_failures > self.case_count
    }

    /// Whether the program reads stdin, or passes everything without it. A program needs no stdin
    /// when the cases have only command-line arguments.
    pub(super) fn heeds_its_input(&self) -> bool {
        self.reads_input || self.passes_all()
    }

    pub(super) fn earns_more_than(&self, rival: &Self) -> bool {
        self.share > rival.share + ROUNDING_ERROR
    }

    /// Whether the two programs earn the same share, or both get no mark because of a judge error.
    pub(super) fn gets_the_same_mark_as(&self, rival: &Self) -> bool {
        match (self.verdict, rival.verdict) {
            (Verdict::Je, Verdict::Je) => true,
            (Verdict::Je, _) | (_, Verdict::Je) => false,
            _ => !self.earns_more_than(rival) && !rival.earns_more_than(self),
        }
    }
}

fn is_forgivable(outcome: &Outcome) -> bool {
    match outcome.hint {
        Some(Hint::OnlyExitCode | Hint::NearLimit | Hint::AnswerInside(_)) => true,
        Some(Hint::Refused | Hint::MissingLibrary) | None => false,
    }
}

/// Whether the program was seen to read stdin, or printed different things on different cases. The
/// second test catches a program that opens `/dev/stdin` itself, whose reads cannot be seen.
fn reads_input(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| outcome.read_input) || has_varying_output(outcomes)
}

fn has_varying_output(outcomes: &[Outcome]) -> bool {
    // A fingerprint is a hash of the output. It is 0 where none was taken.
    let mut fingerprints = outcomes
        .iter()
        .map(|outcome| outcome.fingerprint)
        .filter(|&fingerprint| fingerprint != 0);
    let Some(first) = fingerprints.next() else {
        return false;
    };
    fingerprints.any(|fingerprint| fingerprint != first)
}

fn has_one_wrong_answer(outcomes: &[Outcome]) -> bool {
    let failures: Vec<&Outcome> = outcomes
        .iter()
        .filter(|outcome| outcome.verdict != Verdict::Ac)
        .collect();
    if failures.len() < 2 {
        return false;
    }

    let first_fingerprint = failures[0].fingerprint;
    failures
        .iter()
        .all(|failure| failure.verdict == Verdict::Wa && failure.fingerprint == first_fingerprint)
}

/// Summaries for the tests of this folder.
#[cfg(test)]
pub(super) mod examples {
    use super::CandidateSummary;
    use crate::verdict::Verdict;

    const CASE_COUNT: usize = 4;

    /// A program that reads its input and passes this many of the four cases.
    pub fn passing(passes: usize) -> CandidateSummary {
        let verdict = if passes == CASE_COUNT {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        CandidateSummary {
            verdict,
            case_count: CASE_COUNT,
            pass_count: passes,
            reads_input: true,
            share: passes as f64 / CASE_COUNT as f64,
            ..CandidateSummary::default()
        }
    }

    /// A starter file that ignores its input, and passes this many cases by chance.
    pub fn template_passing(passes: usize) -> CandidateSummary {
        CandidateSummary {
            reads_input: false,
            ..passing(passes)
        }
    }

    /// A program that passes every case, and loses half of its mark to a penalty.
    pub fn penalised() -> CandidateSummary {
        CandidateSummary {
            share: 0.5,
            ..passing(CASE_COUNT)
        }
    }

    pub fn not_run(verdict: Verdict) -> CandidateSummary {
        CandidateSummary {
            verdict,
            ..CandidateSummary::default()
        }
    }
}
