//! Results for unit tests, made without running anything.

use super::case_info::CaseInfo;
use super::record::Results;
use super::row::{ProblemResult, Row};
use super::terms::{Basis, ProblemTerms, Terms};
use crate::marks::CaseResult;
use crate::problem::Case;
use crate::submission::Owner;
use crate::verdict::Verdict;

/// The terms of one problem with a case for each word, which is an input and perhaps `=` and its answer.
pub fn terms_with_cases(words: &str) -> Terms {
    let mut cases = Vec::new();
    for (number, word) in (1..).zip(words.split(' ')) {
        let (input, answer) = word.split_once('=').unwrap_or((word, ""));
        let case = Case {
            name: number.to_string(),
            input: input.as_bytes().to_vec().into(),
            expected: answer.as_bytes().to_vec().into(),
        };
        cases.push(CaseInfo::of(&case));
    }
    let basis = Basis {
        cases_hash: words.to_owned(),
        ..Basis::default()
    };
    let problem = ProblemTerms {
        points: 1.0,
        cases,
        basis,
        ..ProblemTerms::default()
    };
    Terms {
        problems: vec![problem],
        ..Terms::default()
    }
}

/// Rows on two cases, each given as "s01 AC WA".
pub fn graded(rows: &[&str]) -> Results {
    let rows = rows.iter().map(|line| row(line)).collect();
    Results {
        terms: terms_with_cases("a b"),
        rows,
        is_complete: true,
        ..Results::default()
    }
}

fn row(line: &str) -> Row {
    let (id, verdicts) = line.split_once(' ').unwrap();
    let mut cases = Vec::new();
    for (number, verdict) in (1..).zip(verdicts.split(' ')) {
        let verdict = serde_json::from_value(verdict.into()).unwrap();
        cases.push(CaseResult {
            name: number.to_string(),
            verdict,
            ..CaseResult::default()
        });
    }
    let first_failure = cases
        .iter()
        .map(|case| case.verdict)
        .find(|verdict| *verdict != Verdict::Ac);
    let verdict = first_failure.unwrap_or(Verdict::Ac);
    let result = ProblemResult {
        verdict,
        total: cases.len(),
        cases,
        ..ProblemResult::default()
    };
    Row {
        owner: Owner::with_id(id),
        problems: vec![result],
        ..Row::default()
    }
}
