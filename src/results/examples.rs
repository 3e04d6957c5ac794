//! Builds results for unit tests from short descriptions, without running any program.

use super::case_info::CaseInfo;
use super::class_results::Results;
use super::row::{ProblemResult, Row};
use super::terms::{Basis, ProblemTerms, Terms};
use crate::marks::CaseResult;
use crate::problem::Case;
use crate::submission::Owner;
use crate::verdict::Verdict;

/// The results of a problem with two cases. Each row is described by a student's id and the two
/// verdicts, as in `"s01 AC WA"`.
pub fn graded(rows: &[&str]) -> Results {
    Results {
        // The two cases have the inputs `a` and `b`.
        terms: terms_with_cases("a b"),
        rows: rows.iter().copied().map(parse_row).collect(),
        is_complete: true,
        ..Results::default()
    }
}

/// Makes `Terms`, the cases and settings of a grading, for one problem. `"a b=2"` describes two
/// cases: the input `a` with an empty answer, and the input `b` with the answer `2`.
pub fn terms_with_cases(description: &str) -> Terms {
    let mut cases = Vec::new();
    for (number, word) in (1..).zip(description.split(' ')) {
        let (input, answer) = word.split_once('=').unwrap_or((word, ""));
        let case = Case::new(
            number.to_string(),
            input.as_bytes().to_vec().into(),
            answer.as_bytes().to_vec().into(),
        );
        cases.push(CaseInfo::from_case(&case));
    }

    // The basis records what the results depend on, so that outdated results can be recognised.
    let basis = Basis {
        // The description can serve as a hash, since it differs whenever the cases do.
        cases_hash: description.to_owned(),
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

fn parse_row(description: &str) -> Row {
    let (id, verdicts) = description.split_once(' ').unwrap();
    let mut cases = Vec::new();
    for (number, abbreviation) in (1..).zip(verdicts.split(' ')) {
        // JSON spells verdicts as `AC`, `WA` and so on, so its parser can read the abbreviation.
        let verdict = serde_json::from_value(abbreviation.into()).unwrap();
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
        case_count: cases.len(),
        cases: cases.into(),
        ..ProblemResult::default()
    };
    Row {
        owner: Owner::with_id(id),
        problems: vec![result],
        ..Row::default()
    }
}
