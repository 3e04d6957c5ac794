//! Chooses the failures on which a program is run again, and the tools that suit its language.
//!
//! A probe is a failed case on which the program is run again under a debugging tool. A finding is
//! a line at which the program goes wrong.

use anyhow::Result;

use super::finding::Findings;
use super::probe::Probe;
use super::{managed, native, valgrind};
use crate::cache::Key;
use crate::explain::counterexample::Counterexample;
use crate::grade::{JudgedCase, Runs, Suite, Tester};
use crate::verdict::Verdict;

/// Only this many cases are investigated, since each costs several slow runs.
const MAX_CHOSEN_CASES: usize = 4;
/// Only this many findings are kept, since a longer list would hide the likeliest cause.
const MAX_FINDINGS: usize = 3;

/// Investigates one case for each kind of failure. `smallest` is a failing input that has been
/// shrunk, which means made as small as possible. If it is given, it is investigated first.
pub fn find_faulty_lines(
    tester: &Tester,
    runs: &Runs,
    smallest: Option<&Counterexample>,
) -> Result<Findings> {
    // `Tle` means that the time limit was exceeded, and `Skip` means that the case was not run.
    let finishes_some_case = runs
        .outcomes
        .iter()
        .any(|outcome| !matches!(outcome.verdict, Verdict::Tle | Verdict::Skip));
    let search = Search {
        tester,
        runs,
        case_indices: choose_cases(runs),
        smallest_failure: smallest.filter(|failure| may_show_a_defect(failure.outcome.verdict)),
        finishes_some_case,
    };
    tester
        .cache()
        .remember(&search.cache_key(), || search.run())
}

struct Search<'a> {
    tester: &'a Tester,
    runs: &'a Runs<'a>,
    /// The indices of the suite's cases that are investigated.
    case_indices: Vec<usize>,
    /// The smallest failing input that was found.
    smallest_failure: Option<&'a Counterexample>,
    /// This is false if the program timed out on every case that was run.
    finishes_some_case: bool,
}

impl Search<'_> {
    /// The key covers everything that affects the findings. That includes whether each case may be
    /// shown to the student, and whether Valgrind is installed.
    fn cache_key(&self) -> Key {
        let mut cases = Vec::new();
        for &case_index in &self.case_indices {
            let judged_case = &self.runs.suite.judged_cases[case_index];
            cases.push((&judged_case.key, judged_case.case.is_public()));
        }
        let shrunk_case = self
            .smallest_failure
            .map(|counterexample| (counterexample.case.hash(), counterexample.is_shareable));
        self.tester.key.extended_with((
            "findings",
            cases,
            shrunk_case,
            self.finishes_some_case,
            valgrind::installed_path(),
        ))
    }

    fn run(&self) -> Result<Findings> {
        let suite = self.runs.suite;
        let shrunk_case = self
            .smallest_failure
            .and_then(|counterexample| case_from_shrunk_input(counterexample, suite));

        let mut probes = Vec::new();
        if let Some(counterexample) = self.smallest_failure
            && let Some(judged_case) = &shrunk_case
        {
            probes.push(Probe {
                judged_case,
                graded_outcome: &counterexample.outcome,
                limits: self.tester.limits_for(judged_case),
                is_public: counterexample.is_shareable,
            });
        }
        for &case_index in &self.case_indices {
            let judged_case = &suite.judged_cases[case_index];
            probes.push(Probe {
                judged_case,
                graded_outcome: &self.runs.outcomes[case_index],
                limits: self.tester.limits_for(judged_case),
                is_public: judged_case.case.is_public(),
            });
        }
        if probes.is_empty() {
            return Ok(Findings::default());
        }

        // C and C++ need tools that find memory errors. The other languages are "managed": their
        // runtimes report such errors themselves.
        let graded_build = &self.tester.executable;
        let mut findings = if graded_build.program.manages_own_memory() {
            native::investigate(graded_build, &probes, self.finishes_some_case)?
        } else {
            managed::investigate(graded_build, &probes, self.finishes_some_case)?
        };
        findings.list.truncate(MAX_FINDINGS);
        Ok(findings)
    }
}

/// Chooses one case for each kind of failure, and returns the indices of those cases.
fn choose_cases(runs: &Runs) -> Vec<usize> {
    let outcomes = &runs.outcomes;

    // The cases are taken from the smallest to the largest, but public cases go first, since their
    // values can be shown to the student. A public case that timed out does not go first, since the
    // smallest input shows best whether a loop is endless.
    let mut preferred_cases = Vec::new();
    let mut other_cases = Vec::new();
    for &case_index in &runs.suite.indices_by_size {
        let verdict = outcomes[case_index].verdict;
        if !may_show_a_defect(verdict) {
            continue;
        }
        if runs.suite.judged_cases[case_index].case.is_public() && verdict != Verdict::Tle {
            preferred_cases.push(case_index);
        } else {
            other_cases.push(case_index);
        }
    }

    let mut chosen_cases = Vec::new();
    let mut failure_kinds = Vec::new();
    for case_index in preferred_cases.into_iter().chain(other_cases) {
        let failure_kind = outcomes[case_index].failure_kind();
        if chosen_cases.len() < MAX_CHOSEN_CASES && !failure_kinds.contains(&failure_kind) {
            failure_kinds.push(failure_kind);
            chosen_cases.push(case_index);
        }
    }

    // Wrong answers are moved to the end, since `false` sorts before `true`. A crash or an endless
    // loop is likelier to lead to the faulty line.
    chosen_cases.sort_by_key(|&case_index| outcomes[case_index].verdict == Verdict::Wa);
    chosen_cases
}

/// A pass, a spacing error, a skipped case and an error of the grader point to no faulty line.
fn may_show_a_defect(verdict: Verdict) -> bool {
    !matches!(
        verdict,
        Verdict::Ac | Verdict::Pe | Verdict::Skip | Verdict::Je
    )
}

/// Turns a shrunk input into a case that can be run. Returns `None` if the input is still the
/// original input, since the suite already has a case for that.
fn case_from_shrunk_input(smallest_failure: &Counterexample, suite: &Suite) -> Option<JudgedCase> {
    // A shrunk case keeps the name of the case that it was made from.
    let original = suite
        .judged_cases
        .iter()
        .find(|judged_case| judged_case.case.name == smallest_failure.case.name)?;
    if original.case.input == smallest_failure.case.input {
        return None;
    }
    suite
        .make_case_judged_like(original, smallest_failure.case.input.clone())
        .ok()
}
