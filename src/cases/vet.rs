//! Checks stored cases against their problem before anybody is marked on them.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::compose::stored_samples;
use super::{Case, Pair, by_size};
use crate::compare::Comparison;
use crate::problem::{Flaw, Judging, Problem, default_problem};
use crate::text;
use crate::verdict::Verdict;

/// Refuses an invalid input, and returns warnings. An input that is laid out loosely is replaced by
/// the statement's layout, which is the one that students' programs expect.
pub fn vet(problem: &dyn Problem, cases: &mut [Case], pairs: &[Pair]) -> Result<Vec<String>> {
    let about = problem.about();
    // A teacher's own solution is too slow to run before every grading; `solve --check` does that.
    let checks_answers = about.folder.is_none() && about.has_reference && !about.is_interactive;
    let examine = |(case, pair): (&mut Case, &Pair)| {
        let file = pair.input.display();
        let valid = problem.validate(&case.input).map_err(|error| match error.downcast_ref::<Flaw>() {
            Some(flaw) => anyhow!("{}\nCorrect or remove this case; nobody was graded.", flaw.in_file(&file)),
            None => error,
        })?;
        let differs = checks_answers && !agrees(problem, case, &about.comparison);
        if let Some(tidied) = valid.tidied.filter(|_| !differs) {
            case.input = tidied;
        }
        Ok((
            valid.warnings.iter().map(|flaw| flaw.in_file(&file)).collect(),
            differs.then(|| case.name.clone()),
        ))
    };
    let findings: Vec<Result<(Vec<String>, Option<String>)>> =
        cases.par_iter_mut().zip(pairs).map(examine).collect();
    let (warnings, differing): (Vec<_>, Vec<_>) = findings.into_iter().collect::<Result<_>>()?;
    let (mut warnings, differing) = (warnings.concat(), differing.into_iter().flatten().collect::<Vec<_>>());
    if !differing.is_empty() {
        warnings.push(format!(
            "the stored answer differs from the reference for {} in: {}. The stored answers count; see why they \
             differ with `fleetgrade solve --check`",
            about.name,
            text::list(differing)
        ));
    }
    warnings.extend(checker_warning(problem, cases));
    if checks_answers && !problem.editions().is_empty() {
        warnings.extend(bring_into_edition(problem, cases)?);
    }
    Ok(warnings)
}

/// Rewrites a few cases of another edition, which no right program would pass. Many mean a wrong `--problem`.
fn bring_into_edition(problem: &dyn Problem, cases: &mut [Case]) -> Result<Option<String>> {
    let (total, name) = (cases.len(), &problem.about().name);
    let is_foreign = |case: &&mut Case| {
        problem.adopt(&case.input).is_ok_and(|own| own != case.input)
            && agrees(problem, case, &problem.about().comparison)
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
        *case = adopt(problem, [&*case])?.remove(0);
    }
    Ok(Some(format!("these cases are written for another edition, and are rewritten for {name}: {names}")))
}

/// A warning if the problem's checker rejects its own solution, as it then would every student's.
pub fn checker_warning(problem: &dyn Problem, cases: &[Case]) -> Option<String> {
    let case = cases.iter().min_by_key(|case| case.input.len())?;
    let Judging::Check(checker) = problem.judging(&case.name).ok()? else { return None };
    // A checker that fails gives JE, which speaks for itself.
    let ruling = checker.check(&case.input, &case.answer, &problem.answer(&case.input).ok()?).ok()?;
    (ruling.verdict != Verdict::Ac).then(|| {
        format!(
            "the checker rejects the reference solution on {} ({}); mend one of them before you trust any mark",
            case.name, ruling.message
        )
    })
}

/// A warning for each of the teacher's own sample answers that the reference contradicts.
pub fn sample_warnings(problem: &dyn Problem, judging: &Judging) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for pair in stored_samples(problem)? {
        let (Some(path), case) = (&pair.answer, pair.read()?) else { continue };
        let printed = problem.answer(&case.input)?;
        if judging.rejects(&case.input, &case.answer, &printed).unwrap_or(false) {
            warnings.push(format!(
                "the solution's answer differs from {}, and the set has the solution's; mend one before you grade",
                path.display()
            ));
        }
    }
    Ok(warnings)
}

fn agrees(problem: &dyn Problem, case: &Case, comparison: &Comparison) -> bool {
    problem.answer(&case.input).is_ok_and(|answer| comparison.check(&answer, &case.answer).is_none())
}

/// The edition of the default problem that these cases belong to, if any. Inputs alone do not tell:
/// another exercise may ask something else about the same inputs.
pub fn recognise(cases: &[Case]) -> Option<Arc<dyn Problem>> {
    let default = default_problem();
    let order = by_size(cases);
    let valid = |at: &&usize| default.validate(&cases[**at].input).is_ok();
    // A few invalid inputs are a damaged set, which is worth refusing, and not another exercise.
    let sampled: Vec<&Case> = order.iter().take(40).filter(valid).map(|&at| &cases[at]).collect();
    let merit = |problem: &Arc<dyn Problem>| {
        let answered = sampled.iter().filter(|case| agrees(&**problem, case, &Comparison::LINES)).count();
        let is_native = |case: &&&Case| {
            let tidy = problem.validate(&case.input).ok().and_then(|valid| valid.tidied);
            problem.adopt(&case.input).is_ok_and(|own| own == *tidy.as_ref().unwrap_or(&case.input))
        };
        (answered, sampled.iter().filter(is_native).count())
    };
    let editions = default.editions().into_iter().map(|edition| edition.problem).chain([default.clone()]);
    let ((answered, _), best) =
        editions.map(|problem| (merit(&problem), problem)).max_by_key(|(merit, _)| *merit)?;
    (2 * answered >= order.len().min(40)).then_some(best)
}

/// The same cases in another edition of their problem.
pub fn adopt<'a>(problem: &dyn Problem, cases: impl IntoIterator<Item = &'a Case>) -> Result<Vec<Case>> {
    let adopt = |case: &Case| {
        let input = problem.adopt(&case.input)?;
        Ok(Case { name: case.name.clone(), answer: problem.answer(&input)?, input })
    };
    cases.into_iter().map(adopt).collect()
}
