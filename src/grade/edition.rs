//! Finds the edition of a problem that a program was written for.
//!
//! A program for another edition can do anything on this one's inputs, so only running it there tells.

use super::class::{Assessment, Grader};
use super::contestant::Contestant;
use super::exam::Exam;
use super::outcome::Outcome;
use crate::sandbox::interrupt::Interrupted;
use crate::verdict::Verdict;

/// Another edition gets a full trial if it mends one of this many failures, the smallest.
const PROBES: usize = 5;
/// Fewer cases than this can be mended by chance.
const GAINS: usize = 3;

fn is_right_but_for_spacing(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Ac | Verdict::Pe)
}

impl<'a> Grader<'a> {
    pub(super) fn assess_in_its_edition(
        &self,
        contestant: &Contestant,
    ) -> Result<Assessment<'a>, Interrupted> {
        let mut best = self.assess(contestant, self.exam)?;
        if best.count(is_right_but_for_spacing) == best.outcomes.len() {
            return Ok(best);
        }
        for (exam, mistakes) in self.exam.editions() {
            if self.settings.any_edition {
                let other = self.assess(contestant, exam)?;
                if self.merit(&other) > self.merit(&best) {
                    best = other;
                }
            } else if best.elsewhere.is_none() && best.is_mended_in(exam, contestant)? {
                let other = self.assess(contestant, exam)?;
                if other.is_plainly_better_than(&best) {
                    best.diagnosis.written_for = Some(exam.problem.about().name.clone());
                    best.elsewhere = Some((Box::new(other), mistakes));
                }
            }
        }
        Ok(best)
    }

    /// The cases earned decide, and then those that spacing alone lost.
    fn merit(&self, assessment: &Assessment) -> (f64, usize) {
        let count = |verdict| assessment.count(|outcome| outcome.verdict == verdict);
        (count(Verdict::Ac) as f64 + self.scheme.pe_credit * count(Verdict::Pe) as f64, count(Verdict::Pe))
    }
}

impl Assessment<'_> {
    fn count(&self, counts: impl Fn(&Outcome) -> bool) -> usize {
        self.outcomes.iter().filter(|outcome| counts(outcome)).count()
    }

    fn is_mended_in(&self, other: &Exam, contestant: &Contestant) -> Result<bool, Interrupted> {
        let is_wrong = |at: &&usize| matches!(self.outcomes[**at].verdict, Verdict::Wa | Verdict::Re);
        for &at in self.exam.by_size.iter().filter(is_wrong).take(PROBES) {
            if is_right_but_for_spacing(&contestant.outcome(&other.trials[at])?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// It loses no case, and gains either all the rest or too many for chance.
    fn is_plainly_better_than(&self, own: &Self) -> bool {
        let mut pairs = self.outcomes.iter().zip(&own.outcomes);
        let [passes, own_passes] = [self, own].map(|assessment| assessment.count(is_right_but_for_spacing));
        pairs.all(|(other, own)| is_right_but_for_spacing(other) || !is_right_but_for_spacing(own))
            && (passes == self.outcomes.len() || passes >= own_passes + GAINS)
    }
}
