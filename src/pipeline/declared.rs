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

/// How many characters are quoted of the message that a package expects from its checker.
const QUOTED_MESSAGE_WIDTH: usize = 60;

/// Compares what a solution did with what its package declares. `graded_solution` is the result of
/// grading the solution's files as if a student had handed them in.
pub fn check_declared_solution(
    solution: &DeclaredSolution,
    graded_solution: &GradedPortion<()>,
    problem: &LoadedProblem,
) -> SolutionAudit {
    let outcomes = graded_solution.status.outcomes();
    let results = SolutionResults {
        problem,
        outcomes,
        cases: case_results(outcomes, &problem.suite),
    };
    let (agreement, message) = find_agreement(solution, graded_solution, &results);
    let earnings = problem
        .weighting
        .earnings(&problem.mark_parts, &results.cases);
    SolutionAudit {
        name: solution.name.clone(),
        verdict: graded_solution.status.verdict(),
        as_declared: agreement == Agreement::AsDeclared,
        status: agreement,
        message,
        points: earnings.points,
    }
}

/// Decides whether the solution behaves as declared. Also returns a message with the reason for any
/// disagreement. That message is empty if there is no disagreement.
fn find_agreement(
    solution: &DeclaredSolution,
    graded_solution: &GradedPortion<()>,
    results: &SolutionResults,
) -> (Agreement, String) {
    let verdict = graded_solution.status.verdict();
    let mut status_message = status_text(&graded_solution.status);
    if let Some(program) = &graded_solution.program {
        // The compiler saw a temporary copy of the file, which might have had another name.
        status_message = program.restore_file_name(&status_message);
    }

    // A solution that this machine cannot run says nothing about the package, so it is `NotRun`.
    // The solution's files might make no program, or the machine might have failed (a `Fault`).
    if let ProgramStatus::NoProgramSelected(_) | ProgramStatus::Fault(_) = *graded_solution.status {
        return (Agreement::NotRun, status_message);
    }
    // Programs are run with Python 3, so a solution in Python 2 is not to blame if it fails.
    if verdict != Verdict::Ac
        && let Some(program) = &graded_solution.program
        && program.is_python_2()
    {
        return (Agreement::NotRun, "it is written in Python 2".to_owned());
    }
    if results.lacks_a_library() {
        return (Agreement::NotRun, status_message);
    }
    // The solution did run, so a judge error (`Je`) points to a fault in the package, such as a
    // checker that crashes.
    if verdict == Verdict::Je {
        return (Agreement::Differs, status_message);
    }
    if solution.expectations.is_empty() {
        return (Agreement::NothingDeclared, String::new());
    }

    let fails_to_compile = matches!(*graded_solution.status, ProgramStatus::CompileError(_));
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
        let permitted_verdicts = &expectation.permitted_verdicts;
        for &index in covered_cases {
            let case = &self.cases[index];
            if !permitted_verdicts.is_empty() && !permitted_verdicts.contains(&case.verdict) {
                return Some(format!(
                    "{} on {} is not permitted",
                    case.verdict, case.name
                ));
            }
        }

        let required_verdicts = &expectation.required_verdicts;
        let has_required_verdict = covered_cases
            .iter()
            .any(|&index| required_verdicts.contains(&self.cases[index].verdict));
        if required_verdicts.is_empty() || has_required_verdict {
            return None;
        }
        Some(format!("no case gives {}", required_verdicts[0]))
    }

    /// On some case the checker must print the expected message.
    fn find_message_violation(
        &self,
        expectation: &Expectation,
        covered_cases: &[usize],
    ) -> Option<String> {
        let expected_message = expectation.message.as_deref()?;
        for &index in covered_cases {
            if let Some(Cause::RejectedByCheckerOrReferee { message, .. }) =
                self.outcomes[index].cause.as_deref()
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

    /// The points must be as declared. The mark is divided into parts, each a group of cases. A
    /// part is counted here only if the expectation covers all of its cases.
    fn find_points_violation(
        &self,
        expectation: &Expectation,
        covered_cases: &[usize],
    ) -> Option<String> {
        let is_covered = |case_index: &usize| covered_cases.binary_search(case_index).is_ok();
        let mut covered_parts: Vec<Part> = self.problem.mark_parts.clone();
        covered_parts.retain(|part| part.case_indices.iter().all(is_covered));
        let earnings = self.problem.weighting.earnings(&covered_parts, &self.cases);

        let is_in_range = expectation.points_range.is_none_or(|(min, max)| {
            (min - POINTS_TOLERANCE..=max + POINTS_TOLERANCE).contains(&earnings.points)
        });
        // A solution that is declared partly right must not earn full points.
        let has_too_many_points = expectation.is_partial && earnings.points >= earnings.max_points;
        if is_in_range && !has_too_many_points {
            return None;
        }
        Some(format!(
            "it earns {} of {} points",
            text::format_number(earnings.points),
            text::format_number(earnings.max_points)
        ))
    }
}
