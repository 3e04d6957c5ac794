//! Warns when the stored answers differ from what the teacher's solution prints today.
//!
//! That happens when the solution was corrected after the answers were written, or when an answer
//! depends on the date. The solution's answers are cached for the rest of the day, so a regrade on
//! the same evening runs nothing.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::loaded_problem::LoadedProblem;
use crate::grade::JudgedCase;
use crate::problem::Solver;
use crate::text;

const MAX_QUOTED_LENGTH: usize = 400;

/// Returns a warning if the program that the setting `solution` names fails a stored case.
pub fn stored_answers_warning(problem: &LoadedProblem) -> Option<String> {
    let set_folder = problem.set_folder()?;
    // A game has no answers, and a built-in solution was compared with them when they were read.
    let is_game = problem.definition().referee().is_some();
    if is_game || problem.settings().solution.is_none() {
        return None;
    }

    let solver = problem.definition().solution.as_deref()?;
    let check_command = format!("`fleetgrade solve --check {}`", set_folder.display());
    match names_of_failed_cases(solver, &problem.suite.judged_cases) {
        Ok(names) if names.is_empty() => None,
        Ok(names) => Some(format!(
            "the stored answer differs from what the solution prints today in {}: {}. The stored \
             answers count. See why they differ with {check_command}; --force in place of --check \
             renews them",
            text::count(names.len(), "case"),
            text::list(names)
        )),
        Err(error) => Some(format!(
            "the stored answers could not be compared with the solution, and they count: {}",
            text::one_line(format!("{error:#}"), MAX_QUOTED_LENGTH)
        )),
    }
}

/// Judges the solution as a student's program is judged. The first error stops the work, since a
/// solution that hangs would otherwise do so on every case.
fn names_of_failed_cases<'a>(
    solver: &dyn Solver,
    judged_cases: &'a [JudgedCase],
) -> Result<Vec<&'a str>> {
    let failures: Vec<bool> = judged_cases
        .par_iter()
        .map(|judged_case| {
            fails_case(solver, judged_case).with_context(|| format!("on {}", judged_case.case.name))
        })
        .collect::<Result<_>>()?;

    let mut names = Vec::new();
    for (judged_case, has_failed) in judged_cases.iter().zip(failures) {
        if has_failed {
            names.push(judged_case.case.name.as_str());
        }
    }
    Ok(names)
}

fn fails_case(solver: &dyn Solver, judged_case: &JudgedCase) -> Result<bool> {
    let JudgedCase { case, judging, .. } = judged_case;
    let answer = solver.solve_today(&case.input, &case.expected)?;
    if answer == case.expected {
        return Ok(false);
    }
    judging.rejects_run(case, &answer)
}
