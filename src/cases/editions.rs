//! Cases of a problem that comes in several editions.

use anyhow::Result;
use rayon::prelude::*;

use super::read::by_size;
use crate::problem::{Case, Problem};
use crate::text;

/// How many of the smallest cases show which problem a folder belongs to.
const SAMPLED: usize = 40;

/// Whether the stored answer is the reference's.
pub fn agrees(problem: &Problem, case: &Case) -> bool {
    let answer = problem.answer(&case.input);
    answer.is_ok_and(|answer| {
        problem
            .comparison
            .check_on(b"", &answer.stdout, &case.expected.stdout)
            .is_none()
    })
}

/// A case of any edition, as this one writes and answers it.
pub fn adopt(problem: &Problem, case: &Case) -> Result<Case> {
    match &problem.editions {
        Some(editions) => problem.case(&case.name, editions.adopt(&case.input.stdin)?),
        None => Ok(case.clone()),
    }
}

/// Rewrites a few cases of another edition, which no right program would pass. Many mean a wrong `--problem`.
pub fn bring_into_edition(problem: &Problem, cases: &mut [Case]) -> Result<Option<String>> {
    let Some(editions) = &problem.editions else {
        return Ok(None);
    };
    let (total, name) = (cases.len(), problem.label());
    let is_foreign = |case: &&mut Case| {
        editions
            .adopt(&case.input.stdin)
            .is_ok_and(|own| own != case.input.stdin)
            && agrees(problem, case)
    };
    let foreign: Vec<&mut Case> = cases.par_iter_mut().filter(is_foreign).collect();
    let names = text::list(foreign.iter().map(|case| &case.name));
    if foreign.is_empty() {
        return Ok(None);
    }
    if 2 * foreign.len() > total {
        return Ok(Some(format!(
            "most cases are written for another edition, so programs for {name} will fail them; check --problem"
        )));
    }
    for case in foreign {
        *case = adopt(problem, case)?;
    }
    Ok(Some(format!(
        "these cases are written for another edition, and are rewritten for {name}: {names}"
    )))
}

/// The edition of `problem` that these cases belong to, if any. Inputs alone do not tell: another
/// exercise may ask something else about the same inputs.
pub fn recognise(problem: Problem, cases: &[Case]) -> Option<Problem> {
    // A few invalid inputs are a damaged set, which is worth refusing, and not another exercise.
    let smallest = by_size(cases)
        .into_iter()
        .take(SAMPLED)
        .map(|at| &cases[at]);
    let valid: Vec<&Case> = smallest
        .filter(|case| problem.validate(&case.input.stdin).is_ok())
        .collect();
    let merit = |edition: &Problem| {
        let answered = valid.iter().filter(|case| agrees(edition, case)).count();
        (
            answered,
            valid
                .iter()
                .filter(|case| is_native(edition, &case.input.stdin))
                .count(),
        )
    };
    let others = problem
        .editions
        .as_ref()?
        .others()
        .into_iter()
        .filter(|edition| edition.is_published)
        .map(|edition| edition.problem);
    let candidates = others
        .chain([problem.clone()])
        .map(|edition| (merit(&edition), edition));
    let ((answered, _), best) = candidates.max_by_key(|(merit, _)| *merit)?;
    (2 * answered >= cases.len().min(SAMPLED)).then_some(best)
}

fn is_native(edition: &Problem, input: &[u8]) -> bool {
    let tidy = edition.validate(input).ok().and_then(|valid| valid.tidied);
    let adopted = edition
        .editions
        .as_ref()
        .and_then(|editions| editions.adopt(input).ok());
    adopted.as_deref() == Some(tidy.as_deref().unwrap_or(input))
}
