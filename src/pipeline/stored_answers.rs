//! Warns when the answers would be unfair to a program that does just what the solution does, or
//! that only words its prompts differently.
//!
//! An answer differs from the solution's when that was corrected after the answers were written, or
//! when an answer depends on the date. The solution's answers are cached for the rest of the day,
//! so a regrade on the same evening runs nothing.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::loaded_problem::LoadedProblem;
use crate::compare::Comparison;
use crate::grade::JudgedCase;
use crate::problem::{Judging, Solver};
use crate::text;

const MAX_QUOTED_LENGTH: usize = 400;

/// How the solution fares on a case.
#[derive(Clone, Copy, PartialEq)]
enum SolutionResult {
    Passes,
    Fails,
    /// The output holds the answer, and under `contains` another case's answer too.
    HoldsRival,
}

/// Returns a warning if the program that the setting `solution` names fails a stored case.
pub fn stored_answers_warning(problem: &LoadedProblem) -> Option<String> {
    // A game has no answers, and a built-in solution was compared with them when they were read.
    let is_game = problem.definition().referee().is_some();
    if is_game || problem.settings().solution.is_none() {
        return None;
    }
    let solver = problem.definition().solution.as_deref()?;
    let mut judged_cases: Vec<&JudgedCase> = problem.suite.judged_cases.iter().collect();
    judged_cases.retain(|judged_case| path_to_check(problem, &judged_case.case.name).is_some());

    // The first error stops the work, since a solution that hangs would do so on every case.
    let judge = |judged_case: &&JudgedCase| {
        judge_solution(solver, judged_case).with_context(|| format!("on {}", judged_case.case.name))
    };
    let results: Vec<SolutionResult> = match judged_cases.par_iter().map(judge).collect() {
        Ok(results) => results,
        Err(error) => {
            return Some(format!(
                "the stored answers could not be compared with the solution, and they count: {}",
                text::one_line(format!("{error:#}"), MAX_QUOTED_LENGTH)
            ));
        }
    };
    let names_with = |wanted: SolutionResult| -> Vec<&str> {
        let pairs = judged_cases.iter().zip(&results);
        pairs
            .filter(|(_, result)| **result == wanted)
            .map(|(judged_case, _)| judged_case.case.name.as_str())
            .collect()
    };
    differing_answers_warning(problem, &names_with(SolutionResult::Fails))
        .or_else(|| rivals_warning(&names_with(SolutionResult::HoldsRival)))
}

/// The path that `solve --check` takes for a case. A case that was just generated has none.
fn path_to_check(problem: &LoadedProblem, case_name: &str) -> Option<String> {
    let path = match problem.settings().cases.place_of(case_name) {
        Some(place) => &place.file,
        None => problem.set_folder()?,
    };
    Some(path.display().to_string())
}

fn judge_solution(solver: &dyn Solver, judged_case: &JudgedCase) -> Result<SolutionResult> {
    let JudgedCase { case, judging, .. } = judged_case;
    let answer = solver.solve_today(&case.input, &case.expected)?;
    if answer == case.expected || !judging.rejects_run(case, &answer)? {
        return Ok(SolutionResult::Passes);
    }
    if is_contains(judging) && !judging.without_rivals().rejects_run(case, &answer)? {
        return Ok(SolutionResult::HoldsRival);
    }
    Ok(SolutionResult::Fails)
}

fn is_contains(judging: &Judging) -> bool {
    matches!(judging, Judging::Compare(Comparison::Contains(_)))
}

fn differing_answers_warning(problem: &LoadedProblem, case_names: &[&str]) -> Option<String> {
    if case_names.is_empty() {
        return None;
    }
    let paths: BTreeSet<String> = case_names
        .iter()
        .filter_map(|name| path_to_check(problem, name))
        .collect();
    Some(format!(
        "the stored answer differs from what the solution prints today in {}: {}. The stored \
         answers count. See why they differ with `fleetgrade solve --check {}`; --force in place \
         of --check renews them",
        text::count(case_names.len(), "case"),
        text::list(case_names),
        Vec::from_iter(paths).join(" ")
    ))
}

fn rivals_warning(case_names: &[&str]) -> Option<String> {
    if case_names.is_empty() {
        return None;
    }
    Some(format!(
        "on {}, the solution's output also holds the answer to another case. A program that prints \
         the same gets a doubt if that text is a prompt, and otherwise fails; make the answers \
         longer, so that each says what it is",
        text::list(case_names)
    ))
}

/// Returns a warning if, under `contains`, the solution's prompts have got into an answer.
pub fn prompts_in_answers_warning(problem: &LoadedProblem) -> Option<String> {
    // With `echo`, the teacher has pasted the prompts on purpose.
    if problem.settings().echo {
        return None;
    }
    let solver = problem.definition().solution.as_deref()?;
    let suite = &problem.suite;
    let smallest_first = suite
        .indices_by_size
        .iter()
        .map(|&index| &suite.judged_cases[index]);
    let mut typed_cases = smallest_first
        .filter(|judged_case| is_contains(&judged_case.judging))
        .map(|judged_case| &judged_case.case)
        .filter(|case| !case.input.stdin.is_empty() && !case.expected.stdout.is_empty());
    let case = typed_cases.find(|case| {
        solver
            .solve_like(&case.input, &case.expected)
            .is_ok_and(|answer| answer.stdout == case.expected.stdout)
    })?;

    let dialogue = solver.dialogue(&case.input).ok()??;
    (dialogue.has_prompt && dialogue.printed == case.expected.stdout).then(|| {
        format!(
            "the answer to {} holds the solution's prompts, so a program that words them \
             differently fails; cut them from the answers, or use a solution that prints none",
            case.name
        )
    })
}
