//! Finds the unit tests that may be impossible to pass here.
//!
//! A test may be wrong, need a file that it was not given, or rely on what an earlier test left
//! behind. A solution shows that before anybody is marked. Without one, only a program in the class
//! that passes them all can, since a wrong program may pass a broken test by chance.

use std::collections::HashMap;

use crate::marks::CaseResult;
use crate::results::{
    Doubt, DoubtKind, MarkedProblem, ProblemResult, ProblemTerms, Results, TestProof,
};
use crate::text;
use crate::verdict::Verdict;

/// With fewer programs, it is nothing unusual that none of them is right.
const MIN_PROGRAMS: usize = 3;

pub struct UnpassedTests<'a> {
    /// This has each problem that enough programs ran and none passed, with the names of the tests
    /// that all of them failed.
    names_by_problem: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> UnpassedTests<'a> {
    pub fn find(results: &'a Results) -> Self {
        let mut failures_by_problem: HashMap<&str, Vec<Vec<&str>>> = HashMap::new();
        if results
            .terms
            .problems
            .iter()
            .any(ProblemTerms::has_unit_tests)
        {
            let all_results = results.rows.iter().flat_map(|row| &row.problems);
            for result in all_results.filter(|result| !result.cases.is_empty()) {
                let class = failures_by_problem
                    .entry(result.label.as_str())
                    .or_default();
                class.push(failed_tests(result));
            }
        }
        let mut names_by_problem = HashMap::new();
        for (label, class) in failures_by_problem {
            if class.len() >= MIN_PROGRAMS && !class.iter().any(Vec::is_empty) {
                let mut names = class[0].clone();
                names.retain(|name| class.iter().all(|failures| failures.contains(name)));
                names_by_problem.insert(label, names);
            }
        }
        Self { names_by_problem }
    }

    pub fn doubt_about(&self, problem: &MarkedProblem) -> Option<Doubt> {
        let names = self.names_by_problem.get(problem.result.label.as_str())?;
        let first_failure = *failed_tests(problem.result).first()?;
        if problem.terms.case_named(first_failure)?.test != Some(TestProof::Untried) {
            return None;
        }
        let what_happened = if names.is_empty() {
            "failed a test, and nobody passes them all".to_owned()
        } else {
            let printable_names = names.iter().map(text::printable);
            format!(
                "failed {}, which nobody passes",
                text::list(printable_names)
            )
        };
        Some(Doubt {
            kind: DoubtKind::SharedCause,
            message: format!(
                "{what_happened}. Name a `solution`, so that each test is tried before anybody is \
                 marked."
            ),
        })
    }
}

/// The names of the tests on which a program earned nothing.
fn failed_tests(result: &ProblemResult) -> Vec<&str> {
    let earns_nothing = |case: &&CaseResult| case.verdict != Verdict::Ac && case.score.is_none();
    let failures = result.cases.iter().filter(earns_nothing);
    failures.map(|case| case.name.as_str()).collect()
}
