//! Handles the cases of a problem that comes in several editions.
//!
//! An edition is one published version of a problem's statement. Editions ask nearly the same
//! thing, but they may write an input differently or expect a different answer.

use anyhow::Result;
use rayon::prelude::{IntoParallelRefMutIterator, ParallelIterator};

use super::read::indices_by_size;
use crate::problem::{Case, Editions, Problem};
use crate::text;

/// How many of a set's smallest cases are looked at to decide which edition the set belongs to.
const CASES_TO_RECOGNISE_BY: usize = 40;

/// Whether the case's stored answer matches the answer that the problem's solution gives.
pub fn stored_answer_matches_solution(problem: &Problem, case: &Case) -> bool {
    let Ok(answer) = problem.answer(&case.input) else {
        return false;
    };
    // A comparison can take the case's input into account, but here only the answers matter.
    let no_input = b"";
    let mismatch =
        problem
            .comparison
            .check_with_input(no_input, &answer.stdout, &case.expected.stdout);
    mismatch.is_none()
}

/// Rewrites a case of any edition as this problem's edition would write and answer it.
pub fn rewrite_for_edition(problem: &Problem, case: &Case) -> Result<Case> {
    match &problem.editions {
        Some(editions) => problem.make_case(&case.name, editions.convert_input(&case.input.stdin)?),
        None => Ok(case.clone()),
    }
}

/// Rewrites the cases that are written for another edition, since a right program would fail them.
/// Returns a warning if there are such cases.
///
/// If most cases are written for another edition, the teacher has probably named the wrong edition.
/// Nothing is rewritten then.
pub fn rewrite_cases_of_other_editions(
    problem: &Problem,
    cases: &mut [Case],
) -> Result<Option<String>> {
    let Some(editions) = &problem.editions else {
        return Ok(None);
    };
    let case_count = cases.len();
    // Rewriting replaces the stored answer with the solution's answer. If the two disagree, the
    // case is left alone, so that the disagreement is not hidden.
    let cases_to_rewrite: Vec<&mut Case> = cases
        .par_iter_mut()
        .filter(|case| {
            is_written_differently(editions.as_ref(), case)
                && stored_answer_matches_solution(problem, case)
        })
        .collect();
    if cases_to_rewrite.is_empty() {
        return Ok(None);
    }

    let problem_name = problem.display_name();
    if cases_to_rewrite.len() > case_count / 2 {
        return Ok(Some(format!(
            "most cases are written for another edition, so programs for {problem_name} will fail \
             them; check --problem"
        )));
    }

    let case_names = text::list(cases_to_rewrite.iter().map(|case| &case.name));
    for case in cases_to_rewrite {
        *case = rewrite_for_edition(problem, case)?;
    }
    Ok(Some(format!(
        "these cases are written for another edition, and are rewritten for {problem_name}: \
         {case_names}"
    )))
}

/// Whether the problem's edition would write the case's input in another way.
fn is_written_differently(editions: &dyn Editions, case: &Case) -> bool {
    let input = &case.input.stdin;
    editions
        .convert_input(input)
        .is_ok_and(|rewritten| rewritten != *input)
}

/// How well an edition fits some cases. Fits are ordered by their first field, and the second field
/// only breaks a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// How many stored answers match the edition's answers.
    matching_answers: usize,
    /// How many inputs are written as the edition writes them.
    matching_inputs: usize,
}

/// Returns the edition of `problem` that these cases belong to, if there is one. The answers are
/// checked too, since a different problem may ask something else about the same inputs.
pub fn recognise_edition(problem: Problem, cases: &[Case]) -> Option<Problem> {
    let mut smallest_indices = indices_by_size(cases);
    smallest_indices.truncate(CASES_TO_RECOGNISE_BY);
    // Invalid inputs are skipped here. A set with a few of them is then still recognised, and the
    // teacher is later told which inputs are invalid.
    let valid_cases: Vec<&Case> = smallest_indices
        .iter()
        .map(|&index| &cases[index])
        .filter(|case| problem.validate(&case.input).is_ok())
        .collect();

    // An unpublished edition is fleetgrade's own mixture of two real ones, and has no case sets.
    let mut editions_to_try = Vec::new();
    for edition in problem.editions.as_ref()?.other_editions() {
        if edition.is_published {
            editions_to_try.push(edition.problem);
        }
    }
    // The problem's own edition should win a tie. It goes last, because `max_by_key` returns the
    // last of several equal fits.
    editions_to_try.push(problem);

    let (best_fit, best_edition) = editions_to_try
        .into_iter()
        .map(|edition| (measure_fit(&edition, &valid_cases), edition))
        .max_by_key(|(fit, _)| *fit)?;
    // The skipped invalid cases count as cases that do not match.
    let matches_at_least_half = 2 * best_fit.matching_answers >= smallest_indices.len();
    matches_at_least_half.then_some(best_edition)
}

fn measure_fit(edition: &Problem, cases: &[&Case]) -> Fit {
    let matching_answers = cases
        .iter()
        .filter(|case| stored_answer_matches_solution(edition, case))
        .count();
    let matching_inputs = cases
        .iter()
        .filter(|case| is_written_for(edition, &case.input.stdin))
        .count();
    Fit {
        matching_answers,
        matching_inputs,
    }
}

/// Whether the input is written as this edition writes it, apart from its spacing.
fn is_written_for(edition: &Problem, input: &[u8]) -> bool {
    // The validator only returns a tidied input if the spacing needed to be corrected.
    let tidied_input = match edition.validate(&input.to_vec().into()) {
        Ok(validation) => validation.tidied_input,
        Err(_) => None,
    };
    let well_spaced_input = tidied_input.as_deref().unwrap_or(input);

    // Converting an input to this edition changes only its spacing if it already belongs here.
    let Some(converter) = &edition.editions else {
        return false;
    };
    let Ok(converted_input) = converter.convert_input(input) else {
        return false;
    };
    converted_input == well_spaced_input
}
