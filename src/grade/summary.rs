//! Sums up how a candidate did, in the few facts that are needed to choose among candidates. A
//! candidate is one of several programs that a student's files could make.
//!
//! The verdict `Ac` means accepted, `Wa` a wrong answer, and `Je` a judge error.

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
    /// How many outputs were right. Wrong spacing counts as right, since the teacher might choose
    /// to forgive it.
    pub pass_count: usize,
    /// How many failures are of a kind that the teacher can forgive with a setting.
    pub forgivable_failure_count: usize,
    /// Whether the program appears to read stdin.
    pub reads_input: bool,
    /// Whether the program fails several cases, and prints the same output on all of them.
    pub repeats_one_wrong_answer: bool,
    /// The share of the mark that the program would get, after weights, a checker's scores and
    /// penalties.
    pub share: f64,
}

impl CandidateSummary {
    /// Sums up a program. `share` is the share of the mark that the program earns. It is `None` if
    /// no mark can be worked out, which counts as a judge error (`Je`).
    pub fn new(status: &ProgramStatus, share: Option<f64>) -> Self {
        let outcomes = status.outcomes();
        let verdict = if share.is_some() {
            status.verdict()
        } else {
            Verdict::Je
        };
        let pass_count = outcomes
            .iter()
            .filter(|outcome| outcome.verdict.has_right_content())
            .count();
        let forgivable_failure_count = outcomes
            .iter()
            .filter(|outcome| is_forgivable(outcome))
            .count();

        Self {
            verdict,
            case_count: outcomes.len(),
            pass_count,
            forgivable_failure_count,
            reads_input: reads_input(outcomes),
            repeats_one_wrong_answer: repeats_one_wrong_answer(outcomes),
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

    /// Whether most cases fail in a way that a setting can forgive, such as a wrong exit code.
    pub(super) fn is_nearly_right(&self) -> bool {
        2 * self.forgivable_failure_count > self.case_count
    }

    /// Whether the program responds to its input. A program that passes every case counts even if
    /// it reads no stdin, since its input might be in its command-line arguments.
    pub(super) fn uses_its_input(&self) -> bool {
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

/// Whether a setting could turn this failure into a pass. An outcome's hint is a sign that the
/// failure is not what it seems, as when only the exit code is wrong.
fn is_forgivable(outcome: &Outcome) -> bool {
    let has_forgivable_hint = matches!(outcome.hint, Some(Hint::OnlyExitCode | Hint::NearLimit));
    let has_failed_by_joiner = outcome.depends_on_joiner && outcome.has_failed();
    has_forgivable_hint || has_failed_by_joiner || outcome.answer_inside.is_some()
}

/// Whether the program reads its input. Usually the sandbox sees the reads. It does not see them if
/// the program opens `/dev/stdin` itself, so output that varies from case to case counts too.
fn reads_input(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| outcome.read_input) || has_varying_output(outcomes)
}

fn has_varying_output(outcomes: &[Outcome]) -> bool {
    // A fingerprint is a hash of the output. It is not taken for every outcome.
    const NO_FINGERPRINT: u64 = 0;
    let mut fingerprints = outcomes
        .iter()
        .map(|outcome| outcome.fingerprint)
        .filter(|&fingerprint| fingerprint != NO_FINGERPRINT);
    let Some(first) = fingerprints.next() else {
        return false;
    };
    fingerprints.any(|fingerprint| fingerprint != first)
}

fn repeats_one_wrong_answer(outcomes: &[Outcome]) -> bool {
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
    pub fn passing(pass_count: usize) -> CandidateSummary {
        let verdict = if pass_count == CASE_COUNT {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        CandidateSummary {
            verdict,
            case_count: CASE_COUNT,
            pass_count,
            reads_input: true,
            share: pass_count as f64 / CASE_COUNT as f64,
            ..CandidateSummary::default()
        }
    }

    /// A starter file that ignores its input, and passes this many cases by chance.
    pub fn template_passing(pass_count: usize) -> CandidateSummary {
        CandidateSummary {
            reads_input: false,
            ..passing(pass_count)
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
