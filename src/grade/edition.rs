//! Finds the edition of a problem that a program was written for.
//!
//! The editions of a problem pose the same task with different formats of input or output. A
//! program's failures on one edition do not show which edition it was written for. So the program
//! is run on the cases of each edition.
//!
//! A suite is one edition's problem with its cases. The suites of all editions have the same cases
//! in the same order, each in its own format.

use super::runs::Runs;
use super::suite::Suite;
use super::tester::Tester;
use crate::sandbox::interrupt::Interrupted;
use crate::verdict::Verdict;

/// Before another edition's whole suite is run, this many of the smallest failed cases are tried in
/// that edition. If none of them passes there, the edition is skipped.
const FAILURES_TO_TRY: usize = 5;
/// A program that passes this many more cases in another edition was written for that edition. A
/// smaller gain could be chance.
const CONVINCING_GAIN: usize = 3;

/// Which edition's runs count for the mark.
#[derive(Clone, Copy, PartialEq)]
pub enum EditionChoice {
    /// The edition that the teacher set counts.
    Assigned,
    /// The edition in which the program passes the most cases counts.
    Best {
        /// How much a case counts if only its spacing is wrong: from 0 (a failure) to 1 (a pass).
        misspaced_share: f64,
    },
}

/// Runs a program on the suite and, if it fails there, on the suite's other editions. Returns the
/// runs that count.
pub fn run_in_fitting_edition<'a>(
    tester: &Tester,
    suite: &'a Suite,
    choice: EditionChoice,
) -> Result<Runs<'a>, Interrupted> {
    let runs = tester.run_suite(suite)?;
    if is_every_case_right(&runs) {
        return Ok(runs);
    }

    match choice {
        EditionChoice::Assigned => note_intended_edition(tester, runs),
        EditionChoice::Best { misspaced_share } => pick_best_edition(tester, runs, misspaced_share),
    }
}

/// If the program was plainly written for another edition, records that in `runs.intended_edition`.
fn note_intended_edition<'a>(tester: &Tester, mut runs: Runs<'a>) -> Result<Runs<'a>, Interrupted> {
    let case_count = runs.outcomes.len();
    let mut best_right_count = 0;
    for edition in runs.suite.other_editions() {
        // No edition can fit better than one in which every case is right.
        if best_right_count >= case_count {
            break;
        }
        if !passes_a_failed_case(&edition.suite, &runs, tester)? {
            continue;
        }

        let other_runs = tester.glance_at_suite(&edition.suite)?;
        let right_count = count_right(&other_runs);
        if is_plainly_better(&other_runs, &runs) && right_count > best_right_count {
            best_right_count = right_count;
            runs.intended_edition = Some((Box::new(other_runs), edition));
        }
    }
    Ok(runs)
}

/// Runs the program in every published edition, and returns its best runs.
///
/// A published edition is one that students could really have been given. The other editions mix
/// the formats of published editions. They can explain a failure, but never earn a mark.
fn pick_best_edition<'a>(
    tester: &Tester,
    runs: Runs<'a>,
    misspaced_share: f64,
) -> Result<Runs<'a>, Interrupted> {
    let editions = runs.suite.other_editions();
    let mut best_runs = runs;
    for edition in editions.iter().filter(|edition| edition.is_published) {
        let other_runs = tester.run_suite(&edition.suite)?;
        if Merit::new(&other_runs, misspaced_share) > Merit::new(&best_runs, misspaced_share) {
            best_runs = other_runs;
        }
    }
    Ok(best_runs)
}

/// How well a program did in one edition. The first field decides, and the second breaks a tie.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    /// The number of passed cases, plus partial credit for the cases in `misspaced_count`.
    weighted_passes: f64,
    /// The number of cases that are right apart from their spacing.
    misspaced_count: usize,
}

impl Merit {
    fn new(runs: &Runs, misspaced_share: f64) -> Self {
        let pass_count = runs.count_verdict(Verdict::Ac);
        let misspaced_count = runs.count_verdict(Verdict::Pe);
        Self {
            weighted_passes: pass_count as f64 + misspaced_share * misspaced_count as f64,
            misspaced_count,
        }
    }
}

/// How many outputs are right (`Ac`), or right apart from their spacing (`Pe`).
fn count_right(runs: &Runs) -> usize {
    runs.count_verdict(Verdict::Ac) + runs.count_verdict(Verdict::Pe)
}

fn is_every_case_right(runs: &Runs) -> bool {
    count_right(runs) == runs.outcomes.len()
}

/// Whether one of the smallest cases that failed in `runs` comes out right in another edition.
fn passes_a_failed_case(
    edition: &Suite,
    runs: &Runs,
    tester: &Tester,
) -> Result<bool, Interrupted> {
    // Only wrong answers (`Wa`) and crashes (`Re`) are tried, since a wrong format causes those.
    let failed_indices = runs
        .suite
        .indices_by_size
        .iter()
        .filter(|&&index| matches!(runs.outcomes[index].verdict, Verdict::Wa | Verdict::Re));
    for &index in failed_indices.take(FAILURES_TO_TRY) {
        let outcome = tester.glance_at(&edition.judged_cases[index])?;
        if outcome.verdict.has_right_content() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `other_runs` are clearly better than `runs`. They must lose no case that was right. They
/// must also get every case right, or gain more cases than chance would explain.
fn is_plainly_better(other_runs: &Runs, runs: &Runs) -> bool {
    for (outcome, other_outcome) in runs.outcomes.iter().zip(&other_runs.outcomes) {
        let was_right = outcome.verdict.has_right_content();
        let is_still_right = other_outcome.verdict.has_right_content();
        if was_right && !is_still_right {
            return false;
        }
    }
    let has_convincing_gain = count_right(other_runs) >= count_right(runs) + CONVINCING_GAIN;
    is_every_case_right(other_runs) || has_convincing_gain
}
