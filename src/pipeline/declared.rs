//! Checks that a solution which comes with a problem package behaves as the package declares.
//!
//! A package sorts its solutions into kinds such as "accepted" or "too slow". Each kind gives
//! expectations: which verdicts the solution may get, which it must get, and how many points.

use std::path::Path;

use super::grader::GradedPortion;
use super::loaded_problem::LoadedProblem;
use super::record::case_results;
use crate::explain::{Agreement, SolutionAudit};
use crate::grade::{Cause, Hint, Outcome, ProgramStatus};
use crate::marks::CaseResult;
use crate::problem::{DeclaredSolution, Expectation, Part};
use crate::report::status_text;
use crate::text;
use crate::verdict::Verdict;

/// How far points may be outside the declared range, to allow for rounding.
const POINTS_TOLERANCE: f64 = 1e-6;

/// How many characters of a declared checker's message are quoted.
const QUOTED_MESSAGE_WIDTH: usize = 60;

pub fn check_declared_solution(
    solution: &DeclaredSolution,
    graded: &GradedPortion<()>,
    problem: &LoadedProblem,
) -> SolutionAudit {
    let outcomes = graded.status.outcomes();
    let results = SolutionResults {
        problem,
        outcomes,
        cases: case_results(outcomes, &problem.suite),
    };
    let (agreement, message) = find_agreement(solution, graded, &results);
    let earned = problem
        .weighting
        .earnings(&problem.mark_parts, &results.cases);
    SolutionAudit {
        name: solution.name.clone(),
        verdict: graded.status.verdict(),
        as_declared: agreement == Agreement::AsDeclared,
        status: agreement,
        message,
        points: earned.points,
    }
}

/// Decides whether the solution agrees with its declaration. The text says why not, and is empty
/// if there is nothing to say.
fn find_agreement(
    solution: &DeclaredSolution,
    graded: &GradedPortion<()>,
    results: &SolutionResults,
) -> (Agreement, String) {
    let verdict = graded.status.verdict();
    let mut status_message = status_text(&graded.status);
    if let Some(program) = &graded.program {
        status_message = program.restore_file_name(&status_message);
    }

    if let ProgramStatus::Unselected(_) | ProgramStatus::Fault(_) = *graded.status {
        return (Agreement::NotRun, status_message);
    }
    if verdict != Verdict::Ac
        && let Some(program) = &graded.program
        && program.is_python_2()
    {
        return (Agreement::NotRun, "it is written in Python 2".to_owned());
    }
    if results.lacks_a_library() {
        return (Agreement::NotRun, status_message);
    }
    if verdict == Verdict::Je {
        return (Agreement::Differs, status_message);
    }
    if solution.expectations.is_empty() {
        return (Agreement::NothingDeclared, String::new());
    }

    let fails_to_compile = matches!(*graded.status, ProgramStatus::Rejected(_));
    if fails_to_compile {
        if expects_compile_error(solution) {
            return (Agreement::AsDeclared, String::new());
        }
        return (Agreement::Differs, status_message);
    }

    for expectation in &solution.expectations {
        if let Some(violation) = results.find_violation(expectation) {
            return (Agreement::Differs, violation);
        }
    }
    (Agreement::AsDeclared, String::new())
}

fn expects_compile_error(solution: &DeclaredSolution) -> bool {
    solution
        .expectations
        .iter()
        .any(|expectation| expectation.required_verdicts.contains(&Verdict::Ce))
}

/// What a solution did on each case. `outcomes` and `cases` both have an entry for each case.
struct SolutionResults<'a> {
    problem: &'a LoadedProblem,
    outcomes: &'a [Outcome],
    cases: Vec<CaseResult>,
}

impl SolutionResults<'_> {
    fn lacks_a_library(&self) -> bool {
        self.outcomes
            .iter()
            .any(|outcome| outcome.hint == Some(Hint::MissingLibrary))
    }

    /// Describes the first way in which the results break an expectation, if they do.
    fn find_violation(&self, expectation: &Expectation) -> Option<String> {
        let covered_cases = self.cases_covered_by(expectation);
        self.find_verdict_violation(expectation, &covered_cases)
            .or_else(|| self.find_message_violation(expectation, &covered_cases))
            .or_else(|| self.find_points_violation(expectation, &covered_cases))
    }

    /// The indices, in order, of the cases that an expectation is about. Its glob may match a case,
    /// or a folder of cases. With no glob it is about every case.
    fn cases_covered_by(&self, expectation: &Expectation) -> Vec<usize> {
        let all_indices = 0..self.cases.len();
        let Some(glob) = &expectation.cases else {
            return all_indices.collect();
        };
        let matcher = glob.compile_matcher();
        all_indices
            .filter(|&index| {
                let case_path = Path::new(&self.cases[index].name);
                case_path.ancestors().any(|path| matcher.is_match(path))
            })
            .collect()
    }

    /// Every case must get a permitted verdict, and some case a required one. An empty list of
    /// verdicts asks for nothing.
    fn find_verdict_violation(
        &self,
        expectation: &Expectation,
        covered_cases: &[usize],
    ) -> Option<String> {
        let permitted = &expectation.permitted_verdicts;
        for &index in covered_cases {
            let case = &self.cases[index];
            if !permitted.is_empty() && !permitted.contains(&case.verdict) {
                return Some(format!(
                    "{} on {} is not permitted",
                    case.verdict, case.name
                ));
            }
        }

        let required = &expectation.required_verdicts;
        let has_required_verdict = covered_cases
            .iter()
            .any(|&index| required.contains(&self.cases[index].verdict));
        if required.is_empty() || has_required_verdict {
            return None;
        }
        Some(format!("no case gives {}", required[0]))
    }

    /// On some case the checker must print the expected message.
    fn find_message_violation(
        &self,
        expectation: &Expectation,
        covered_cases: &[usize],
    ) -> Option<String> {
        let expected_message = expectation.message.as_deref()?;
        for &index in covered_cases {
            if let Some(Cause::Ruled { message, .. }) = self.outcomes[index].cause.as_deref()
                && message.contains(expected_message)
            {
                return None;
            }
        }
        Some(format!(
            "on no case does the checker's last line say `{}`",
            text::one_line(expected_message, QUOTED_MESSAGE_WIDTH)
        ))
    }

    /// The points must be as declared. Only those parts of the mark count whose cases are all
    /// covered by the expectation.
    fn find_points_violation(
        &self,
        expectation: &Expectation,
        covered_cases: &[usize],
    ) -> Option<String> {
        let is_covered = |index: &usize| covered_cases.binary_search(index).is_ok();
        let mut covered_parts: Vec<Part> = self.problem.mark_parts.clone();
        covered_parts.retain(|part| part.cases.iter().all(is_covered));
        let earned = self.problem.weighting.earnings(&covered_parts, &self.cases);

        let is_in_range = expectation.points_range.is_none_or(|(least, most)| {
            (least - POINTS_TOLERANCE..=most + POINTS_TOLERANCE).contains(&earned.points)
        });
        let should_have_lost_points = expectation.is_partial && earned.points >= earned.max_points;
        if is_in_range && !should_have_lost_points {
            return None;
        }
        Some(format!(
            "it earns {} of {} points",
            text::format_number(earned.points),
            text::format_number(earned.max_points)
        ))
    }
}
