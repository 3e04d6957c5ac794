//! Finds the unit tests that may be impossible to pass here.
//!
//! A test may be wrong, need a file that it was not given, or rely on what an earlier test left
//! behind. A solution shows that before anybody is marked. Without one, only the class can.

use std::collections::{HashMap, HashSet};

use crate::marks::CaseResult;
use crate::results::{Doubt, DoubtKind, MarkedProblem, ProblemTerms, Results, TestProof};
use crate::text;
use crate::verdict::Verdict;

/// With fewer programs, a test that none of them passes is nothing unusual.
const MIN_PROGRAMS: usize = 3;

pub struct UnpassedTests<'a> {
    /// The tests that enough programs ran and none earned anything on, by the names of the problem
    /// and of the case.
    names: HashSet<(&'a str, &'a str)>,
}

impl<'a> UnpassedTests<'a> {
    pub fn find(results: &'a Results) -> Self {
        let mut results_by_test: HashMap<_, Vec<&CaseResult>> = HashMap::new();
        if results
            .terms
            .problems
            .iter()
            .any(ProblemTerms::has_unit_tests)
        {
            for result in results.rows.iter().flat_map(|row| &row.problems) {
                for case in &result.cases {
                    let names = (result.label.as_str(), case.name.as_str());
                    results_by_test.entry(names).or_default().push(case);
                }
            }
        }
        let earns_nothing =
            |case: &&CaseResult| case.verdict != Verdict::Ac && case.score.is_none();
        results_by_test
            .retain(|_, cases| cases.len() >= MIN_PROGRAMS && cases.iter().all(earns_nothing));
        Self {
            names: results_by_test.into_keys().collect(),
        }
    }

    pub fn doubt_about(&self, problem: &MarkedProblem) -> Option<Doubt> {
        let label = problem.result.label.as_str();
        let mut names = Vec::new();
        for case in &problem.result.cases {
            if self.names.contains(&(label, &case.name))
                && problem.terms.case_named(&case.name)?.test == Some(TestProof::Untried)
            {
                names.push(text::printable(&case.name));
            }
        }
        (!names.is_empty()).then(|| Doubt {
            kind: DoubtKind::SharedCause,
            message: format!(
                "failed {}, which nobody passes. Name a `solution`, so that each test is tried \
                 before anybody is marked.",
                text::list(names)
            ),
        })
    }
}
