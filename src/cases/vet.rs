//! Checks stored cases against their problem before anybody is marked on them.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;

use super::editions::{agrees, bring_into_edition};
use super::find::Pair;
use super::manifest::Manifest;
use crate::problem::{Case, Flaw, Judging, Problem};
use crate::text;
use crate::verdict::Verdict;

/// Refuses an invalid input, and returns warnings. An input that is laid out loosely is replaced by
/// the statement's layout, which is the one that students' programs expect.
pub fn vet(problem: &Problem, cases: &mut [Case], pairs: &[Pair]) -> Result<Vec<String>> {
    // A teacher's own solution is too slow to run before every grading; `solve --check` does that.
    let checks_answers = problem
        .reference
        .as_ref()
        .is_some_and(|own| own.is_instant())
        && problem.referee().is_none();
    let examined = cases
        .par_iter_mut()
        .zip(pairs)
        .map(|(case, pair)| examine(problem, case, pair, checks_answers));
    let (mut warnings, mut differing) = (Vec::new(), Vec::new());
    for (examined, pair) in examined.collect::<Vec<_>>().into_iter().zip(pairs) {
        let (flaws, differs) = examined?;
        warnings.extend(flaws.iter().map(|flaw| flaw.in_file(pair.input.display())));
        if differs {
            differing.push(&pair.name);
        }
    }
    if !differing.is_empty() {
        warnings.push(format!(
            "the stored answer differs from the reference for {} in: {}. The stored answers count; see why they \
             differ with `fleetgrade solve --check`",
            problem.label(),
            text::list(differing)
        ));
    }
    warnings.extend(checker_warning(problem, cases));
    warnings.extend(bring_into_edition(problem, cases)?);
    Ok(warnings)
}

/// What is doubtful about the input, and whether the stored answer differs from the reference.
fn examine(
    problem: &Problem,
    case: &mut Case,
    pair: &Pair,
    checks_answer: bool,
) -> Result<(Vec<Flaw>, bool)> {
    let valid = problem.validate(&case.input.stdin).map_err(|error| {
        match error.downcast_ref::<Flaw>() {
            Some(flaw) => {
                anyhow!(
                    "{}\nCorrect or remove this case; nobody was graded.",
                    flaw.in_file(pair.input.display())
                )
            }
            None => error,
        }
    })?;
    let differs = checks_answer && !agrees(problem, case);
    if !differs && let Some(tidied) = valid.tidied {
        case.input.stdin = tidied;
    }
    Ok((valid.warnings, differs))
}

/// Refuses a set in which an input has changed since `gen` and its answer, which has not, is now wrong.
/// An edit leaves that behind, and so did the first release's `gen` when it was killed.
pub fn refuse_stale_answers(
    problem: &Problem,
    manifest: &Manifest,
    folder: &Path,
    cases: &[Case],
    pairs: &[Pair],
) -> Result<()> {
    let is_unchanged = |path: &Path| {
        manifest.is_unchanged(folder, &path.strip_prefix(folder).ok()?.to_string_lossy())
    };
    let is_stale = |(case, pair): &(&Case, &Pair)| {
        is_unchanged(&pair.input) == Some(false)
            && pair.answer.as_deref().and_then(is_unchanged) == Some(true)
            && problem.answer(&case.input).is_ok_and(|right| {
                problem
                    .judging_of(&case.name)
                    .rejects(case, &right.stdout)
                    .unwrap_or(false)
            })
    };
    let stale: Vec<_> = cases
        .par_iter()
        .zip(pairs)
        .filter(is_stale)
        .map(|(_, pair)| pair.input.display())
        .collect();
    ensure!(
        stale.is_empty(),
        "the set is half written: these inputs changed after `gen`, and still have their old answers: {}. Renew the \
         answers with `fleetgrade solve --force`, or the set with `fleetgrade gen --force`",
        text::list(stale)
    );
    Ok(())
}

/// A warning if the problem's checker rejects its own solution, as it then would every student's.
pub fn checker_warning(problem: &Problem, cases: &[Case]) -> Option<String> {
    let case = cases.iter().min_by_key(|case| case.input.size())?;
    let Judging::Check(checker) = problem.judging_of(&case.name) else {
        return None;
    };
    // A checker that fails gives JE, which speaks for itself.
    let ruling = checker
        .check(case, &problem.answer(&case.input).ok()?.stdout)
        .ok()?;
    (ruling.verdict != Verdict::Ac).then(|| {
        format!(
            "the checker rejects the reference solution on {} ({}); mend one of them before you trust any mark",
            case.name, ruling.message
        )
    })
}

/// A warning for each of the teacher's own sample answers that a generated set contradicts.
pub fn sample_warnings(problem: &Problem, set: &[Case]) -> Vec<String> {
    let mut warnings = Vec::new();
    for sample in problem.samples.iter().chain(&problem.extra_cases) {
        let Some((file, answer)) = &sample.stored_answer else {
            continue;
        };
        let Some(solved) = set.iter().find(|case| case.input.stdin == sample.input) else {
            continue;
        };
        let stored = Case {
            expected: answer.clone().into(),
            ..solved.clone()
        };
        if problem
            .judging
            .rejects(&stored, &solved.expected.stdout)
            .unwrap_or(false)
        {
            warnings.push(format!(
                "the solution's answer differs from {file}, and the set has the solution's; mend one before you grade"
            ));
        }
    }
    warnings
}
