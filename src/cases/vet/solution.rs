//! Warns when the teacher's solution disagrees with the teacher's checker or sample answers.
//!
//! A checker is a program that decides whether an output is right.

use crate::problem::{Case, Judging, Problem};
use crate::verdict::Verdict;

/// Returns a warning if the checker rejects the solution's output on the smallest case. The checker
/// would then probably reject every student too.
pub fn checker_warning(problem: &Problem, cases: &[Case]) -> Option<String> {
    let smallest_case = cases.iter().min_by_key(|case| case.input.size())?;
    let Judging::Check(checker) = problem.judging_of(&smallest_case.name) else {
        return None;
    };
    let solution_answer = problem.answer(&smallest_case.input).ok()?;
    // A checker that crashes needs no warning, since the grading reports that as a judge error.
    let ruling = checker.check(smallest_case, &solution_answer.stdout).ok()?;
    if ruling.verdict == Verdict::Ac {
        return None;
    }

    Some(format!(
        "the checker rejects the reference solution on {} ({}); mend one of them before you trust \
         any mark",
        smallest_case.name, ruling.message
    ))
}

/// Returns a warning for each answer that the teacher wrote by hand and that the solution disagrees
/// with. The solution need not run again, since `generated_cases` already hold its answers.
pub fn sample_warnings(problem: &Problem, generated_cases: &[Case]) -> Vec<String> {
    let mut warnings = Vec::new();
    for sample in problem.samples.iter().chain(&problem.extra_cases) {
        let Some((answer_file, handwritten_answer)) = &sample.stored_answer else {
            continue;
        };
        let Some(generated_case) = generated_cases
            .iter()
            .find(|case| case.input == sample.input)
        else {
            continue;
        };

        // The solution is judged like a student's program, on a case with the handwritten answer.
        let handwritten_case = Case {
            expected: handwritten_answer.clone().into(),
            ..generated_case.clone()
        };
        let solution_output = &generated_case.expected.stdout;
        let Ok(is_rejected) = problem
            .judging
            .rejects_output(&handwritten_case, solution_output)
        else {
            continue;
        };
        if is_rejected {
            warnings.push(format!(
                "the solution's answer differs from {answer_file}, and the set has the \
                 solution's; mend one before you grade"
            ));
        }
    }
    warnings
}
