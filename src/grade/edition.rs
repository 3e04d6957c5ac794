//! Finds the edition of a problem that a program was written for.
//!
//! The editions of a problem pose the same task with different formats of input or output. A
//! program for one edition can do anything on the inputs of another, so the only way to tell is to
//! run it on the cases of each. A suite is one edition's problem with its cases.

use super::runs::Runs;
use super::suite::Suite;
use super::tester::Tester;
use crate::sandbox::interrupt::Interrupted;
use crate::verdict::Verdict;

/// Before another edition's whole suite is run, this many of the smallest failed cases are tried in
/// that edition. If none of them passes there, the edition is skipped.
const FAILURES_TO_TRY: usize = 5;
/// How many more cases a program must pass in another edition. Fewer could be chance.
const CONVINCING_GAIN: usize = 3;

/// Which edition's runs count for the mark.
#[derive(Clone, Copy, PartialEq)]
pub enum EditionChoice {
    /// The edition that the teacher set counts.
    Assigned,
    /// The edition in which the program passes the most cases counts.
    Best {
        /// The share of a pass that a case earns if only its spacing is wrong.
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
    if is_all_right(&runs) {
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
        if !mends_a_failure(&edition.suite, &runs, tester)? {
            continue;
        }

        let other_runs = tester.run_suite(&edition.suite)?;
        let right_count = count_right(&other_runs);
        if is_plainly_better(&other_runs, &runs) && right_count > best_right_count {
            best_right_count = right_count;
            runs.intended_edition = Some((Box::new(other_runs), edition));
        }
    }
    Ok(runs)
}

/// Runs the program in every published edition, and returns its best runs. An edition that is not
/// published is a mixture of others, and never earns a mark.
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
    weighted_passes: f64,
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

fn is_all_right(runs: &Runs) -> bool {
    count_right(runs) == runs.outcomes.len()
}

/// Whether one of the smallest cases that failed in `runs` comes out right in another edition.
fn mends_a_failure(edition: &Suite, runs: &Runs, tester: &Tester) -> Result<bool, Interrupted> {
    let failed_indices = runs
        .suite
        .indices_by_size
        .iter()
        .filter(|&&index| matches!(runs.outcomes[index].verdict, Verdict::Wa | Verdict::Re));
    for &index in failed_indices.take(FAILURES_TO_TRY) {
        let outcome = tester.outcome_on(&edition.judged_cases[index])?;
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
    is_all_right(other_runs) || count_right(other_runs) >= count_right(runs) + CONVINCING_GAIN
}
