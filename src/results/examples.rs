//! Results for unit tests, made without running anything.

use super::document::{CaseInfo, Results};
use super::row::Row;
use crate::marks::CaseResult;
use crate::problem::Invocation;
use crate::verdict::Verdict;

/// With no rows, on a case for each word.
pub fn on_inputs(inputs: &str) -> Results {
    let case = |(number, input): (usize, &str)| CaseInfo {
        name: number.to_string(),
        public: false,
        input_hash: Some(Invocation::from(input.as_bytes().to_vec()).hash()),
        excerpt: None,
    };
    let cases = (1..).zip(inputs.split(' ')).map(case).collect();
    Results { cases, cases_hash: inputs.to_owned(), complete: true, ..Results::default() }
}

/// Marked rows on two cases, each given as "s01 AC WA".
pub fn graded(rows: &[&str]) -> Results {
    let row = |line: &&str| {
        let (id, verdicts) = line.split_once(' ').unwrap();
        let case = |(number, verdict): (usize, &str)| CaseResult {
            name: number.to_string(),
            verdict: serde_json::from_value(verdict.into()).unwrap(),
            ..CaseResult::default()
        };
        let cases: Vec<CaseResult> = (1..).zip(verdicts.split(' ')).map(case).collect();
        let failed: Vec<Verdict> =
            cases.iter().map(|case| case.verdict).filter(|own| *own != Verdict::Ac).collect();
        let verdict = failed.first().copied().unwrap_or(Verdict::Ac);
        Row { id: id.to_owned(), verdict, passed: 2 - failed.len(), total: 2, cases, ..Row::default() }
    };
    let mut results = Results { submissions: rows.iter().map(row).collect(), ..on_inputs("a b") };
    results.mark(Default::default());
    results
}
