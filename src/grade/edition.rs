//! Finds the edition of a problem that a program was written for.
//!
//! A program for another edition can do anything on this one's inputs, so only running it there tells.

use super::runs::Runs;
use super::suite::Suite;
use super::tester::Tester;
use crate::sandbox::interrupt::Interrupted;
use crate::verdict::Verdict;

/// Another edition gets a full trial if it mends one of this many failures, the smallest.
const PROBES: usize = 5;
/// Fewer cases than this can be mended by chance.
const GAINS: usize = 3;

/// Which edition's runs count.
#[derive(Clone, Copy, PartialEq)]
pub enum EditionChoice {
    Own,
    /// The one with the most passes, where a case that spacing alone lost counts for this much.
    Best {
        misspaced: f64,
    },
}

pub fn runs_in_its_edition<'a>(
    tester: &Tester,
    suite: &'a Suite,
    choice: EditionChoice,
) -> Result<Runs<'a>, Interrupted> {
    let mut best = tester.runs_on(suite)?;
    if near_passes(&best) == best.outcomes.len() {
        return Ok(best);
    }
    for edition in suite.editions() {
        let to_beat = best
            .elsewhere
            .as_ref()
            .map_or(0, |(other, _)| near_passes(other));
        if let EditionChoice::Best { misspaced } = choice {
            let merit = |runs: &Runs| {
                let [right, nearly] =
                    [Verdict::Ac, Verdict::Pe].map(|verdict| runs.count(verdict) as f64);
                (right + misspaced * nearly, nearly)
            };
            let other = edition
                .is_published
                .then(|| tester.runs_on(&edition.suite))
                .transpose()?;
            best = other
                .filter(|other| merit(other) > merit(&best))
                .unwrap_or(best);
        } else if to_beat < best.outcomes.len() && is_mended_in(&edition.suite, &best, tester)? {
            let other = tester.runs_on(&edition.suite)?;
            if is_plainly_better(&other, &best) && near_passes(&other) > to_beat {
                best.elsewhere = Some((Box::new(other), edition));
            }
        }
    }
    Ok(best)
}

fn near_passes(runs: &Runs) -> usize {
    runs.count(Verdict::Ac) + runs.count(Verdict::Pe)
}

fn is_mended_in(edition: &Suite, own: &Runs, tester: &Tester) -> Result<bool, Interrupted> {
    let is_wrong = |at: &&usize| matches!(own.outcomes[**at].verdict, Verdict::Wa | Verdict::Re);
    for &at in own.suite.by_size.iter().filter(is_wrong).take(PROBES) {
        if tester
            .outcome(&edition.judged[at])?
            .verdict
            .has_right_content()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// It loses no case, and gains either all the rest or too many for chance.
fn is_plainly_better(other: &Runs, own: &Runs) -> bool {
    let mut pairs = other.outcomes.iter().zip(&own.outcomes);
    pairs.all(|(other, own)| other.verdict.has_right_content() || !own.verdict.has_right_content())
        && (near_passes(other) == other.outcomes.len()
            || near_passes(other) >= near_passes(own) + GAINS)
}
