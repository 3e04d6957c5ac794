//! Checks each stored case against its problem before anybody is marked on it.
//!
//! A stored case is an input file with its answer file. The solution, which messages call the
//! reference, is the program that computes right answers.

use anyhow::{Result, anyhow};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};

use super::solution::checker_warning;
use crate::cases::editions::{rewrite_cases_of_other_editions, stored_answer_matches_solution};
use crate::problem::{Case, Flaw, Problem};
use crate::text;

/// What is doubtful about one case whose input is valid.
struct CaseReport {
    /// The places in the input that the problem's statement may or may not allow.
    input_warnings: Vec<Flaw>,
    /// Whether the stored answer differs from the solution's answer.
    answer_differs: bool,
}

/// Fails if any input is invalid, and otherwise returns warnings about doubtful cases.
/// `sources` says for messages where each of the `cases` is from.
///
/// This also changes `cases` in memory. An input with loose spacing gets the layout that the
/// problem's statement prescribes, since students' programs expect that layout.
pub fn vet_and_tidy_stored_cases(
    problem: &Problem,
    cases: &mut [Case],
    sources: &[String],
) -> Result<Vec<String>> {
    let results: Vec<Result<CaseReport>> = cases
        .par_iter_mut()
        .zip(sources)
        .map(|(case, source)| check_and_tidy(problem, case, source))
        .collect();

    let mut warnings = Vec::new();
    let mut names_with_differing_answers = Vec::new();
    for ((result, source), case) in results.into_iter().zip(sources).zip(&*cases) {
        let report = result?;
        for flaw in &report.input_warnings {
            warnings.push(flaw.describe_in_file(source));
        }
        if report.answer_differs {
            names_with_differing_answers.push(&case.name);
        }
    }

    if !names_with_differing_answers.is_empty() {
        warnings.push(format!(
            "the stored answer differs from the reference for {} in: {}. The stored answers \
             count; see why they differ with `fleetgrade solve --check`",
            problem.display_name(),
            text::list(names_with_differing_answers)
        ));
    }

    // A checker that rejects the solution's own output would probably reject every student too.
    warnings.extend(checker_warning(problem, cases));

    // A statement may have been published in several versions, called editions, which write an
    // input differently. A case that follows another edition is converted to this problem's
    // edition.
    let edition_warning = rewrite_cases_of_other_editions(problem, cases)?;
    warnings.extend(edition_warning);
    Ok(warnings)
}

fn check_and_tidy(problem: &Problem, case: &mut Case, source: &str) -> Result<CaseReport> {
    let validation = problem
        .validate(&case.input)
        .map_err(|error| explain_invalid_input(error, source))?;
    let answer_differs =
        can_check_answers_quickly(problem) && !stored_answer_matches_solution(problem, case);

    // An answer that differs suggests that the teacher understands this input differently. Tidying
    // the input's spacing could then change its meaning, so such an input is left as it is.
    if !answer_differs && let Some(tidied_input) = validation.tidied_input {
        case.input.stdin = tidied_input;
    }
    Ok(CaseReport {
        input_warnings: validation.warnings,
        answer_differs,
    })
}

/// Only a built-in solution is fast enough to run before every grading. A teacher's own solution is
/// compared with the stored answers by `fleetgrade solve --check`.
fn can_check_answers_quickly(problem: &Problem) -> bool {
    let Some(solution) = &problem.solution else {
        return false;
    };
    // An interactive problem is a game that a referee judges, so its stored answers do not count.
    let is_interactive = problem.referee().is_some();
    solution.is_instant() && !is_interactive
}

/// Adds the file's path and some advice to a `Flaw`, which is an error that says why an input is
/// invalid. Any other error is unchanged.
fn explain_invalid_input(error: anyhow::Error, source: &str) -> anyhow::Error {
    match error.downcast_ref::<Flaw>() {
        Some(flaw) => anyhow!(
            "{}\nCorrect or remove this case; nobody was graded.",
            flaw.describe_in_file(source)
        ),
        None => error,
    }
}
