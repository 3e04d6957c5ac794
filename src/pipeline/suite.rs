//! Reads or generates an exercise's cases, and checks that they belong to its problem.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::cases::{self, Manifest, Pair, SetSpec};
use crate::files;
use crate::grade::{JudgedCase, Suite};
use crate::log::Log;
use crate::problem::{self, About, Case, Judging, Problem};
use crate::resolve::Exercise;
use crate::results::ProblemTerms;

/// The default set of the newest generator, unless the `earlier` results were made on that of an older one.
pub fn generated_suite(
    exercise: &Exercise,
    earlier: Option<&ProblemTerms>,
    log: &dyn Log,
) -> Result<Suite> {
    let problem = exercise.problem()?;
    let newest = default_suite(problem.clone(), log)?;
    let Some(earlier) = earlier.filter(|terms| {
        terms.title.name == problem.name && terms.basis.cases_hash != newest.hash()
    }) else {
        return Ok(newest);
    };
    for version in (1..problem.generator_version()).rev() {
        let suite = default_suite(problem.clone().with_generator_version(version)?, log)?;
        if suite.hash() == earlier.basis.cases_hash {
            log.note(&format!(
                "keeping the earlier results' cases of {}, from generator version {version}; for those of \
                 version {}, grade into another folder, or make a set with `gen` and name it with --cases",
                problem.label(),
                problem.generator_version()
            ));
            return Ok(suite);
        }
    }
    Ok(newest)
}

fn default_suite(problem: Problem, log: &dyn Log) -> Result<Suite> {
    let cases = cases::compose(&problem, &SetSpec::default())?;
    if let Some(warning) = cases::vet_answers(&problem, &cases)? {
        log.warn(&warning);
    }
    Suite::new(problem, cases)
}

pub fn stored_suite(exercise: &Exercise, folder: &Path, log: &dyn Log) -> Result<Suite> {
    let (manifest, found) = (Manifest::read(folder)?, cases::find(folder)?);
    if let Some(manifest) = &manifest {
        manifest.refuse_half_written(folder)?;
    }
    for warning in found
        .warnings
        .iter()
        .chain(&manifest.as_ref().and_then(|own| own.losses(folder)))
    {
        log.warn(warning);
    }
    let needs_answers = exercise
        .named
        .as_ref()
        .is_none_or(|problem| problem.referee().is_none());
    let cases = cases::read(folder, &found.pairs, needs_answers)?;
    let problem = problem_of(exercise, &cases)?;
    if let Some(manifest) = manifest
        .as_ref()
        .filter(|own| own.problem == problem.label())
    {
        cases::refuse_stale_answers(&problem, manifest, folder, &cases, &found.pairs)?;
    }
    vetted(
        exercise,
        problem,
        manifest.as_ref(),
        cases,
        &found.pairs,
        log,
    )
}

/// One input, which the reference solves if it has no answer.
pub fn suite_of_one(exercise: &Exercise, input: &Path, log: &dyn Log) -> Result<Suite> {
    let pair = cases::pair_of(input);
    let mut cases = vec![pair.read()?];
    if pair.answer.is_none() {
        let problem = exercise.problem()?;
        if problem.referee().is_none() {
            cases[0].expected = problem
                .answer(&cases[0].input)
                .map_err(|error| problem::located(error, input.display()))?;
        }
    }
    let manifest = Manifest::read(files::folder_of(input))?;
    vetted(
        exercise,
        problem_of(exercise, &cases)?,
        manifest.as_ref(),
        cases,
        &[pair],
        log,
    )
}

/// Finds out before anybody is graded whether the teacher's driver or commands work.
pub fn try_reference(exercise: &Exercise, suite: &Suite, log: &dyn Log) -> Result<()> {
    let recipe = &exercise.recipe;
    let is_coursework =
        recipe.has_driver() || recipe.project.is_some() || !recipe.provided.is_empty();
    if !is_coursework || exercise.settings.solution.is_none() {
        return Ok(());
    }
    let JudgedCase { case, judging, .. } = &suite.judged[suite.by_size[0]];
    let solved = suite.problem.case_like(case, case.input.clone()).with_context(|| {
        format!(
            "the reference solution fails on {} with your driver, files or commands; nobody was graded",
            case.name
        )
    })?;
    if judging.rejects_run(case, &solved.expected).unwrap_or(false) {
        log.warn(&format!(
            "the reference solution gets {} wrong; see why with `fleetgrade solve --check`",
            case.name
        ));
    }
    Ok(())
}

/// Cases of no known problem are only compared.
fn problem_of(exercise: &Exercise, cases: &[Case]) -> Result<Problem> {
    if let Some(problem) = exercise.problem_for(cases)? {
        return Ok(problem);
    }
    let name = exercise.settings.name.clone();
    let about = About {
        file_names: name.iter().cloned().collect(),
        ..About::default()
    };
    let bare = exercise.named.clone().unwrap_or_default();
    exercise.with_settings(Problem {
        name,
        about,
        ..bare
    })
}

fn vetted(
    exercise: &Exercise,
    problem: Problem,
    manifest: Option<&Manifest>,
    mut cases: Vec<Case>,
    pairs: &[Pair],
    log: &dyn Log,
) -> Result<Suite> {
    if let Judging::Compare(comparison) = &problem.judging
        && comparison.compares_text()
        && let Some(saved_as) = cases::recode(&mut cases)
    {
        log.warn(&format!(
            "some case files are not UTF-8, and are read as {}; --compare exact keeps their bytes",
            saved_as.name()
        ));
    }
    let for_built_in =
        manifest.filter(|manifest| manifest.problem_folder.is_none() && exercise.home.is_none());
    if let Some(other) = for_built_in
        .map(|manifest| &manifest.problem)
        .filter(|name| *name != problem.label())
    {
        let mut editions = problem
            .editions
            .iter()
            .flat_map(|editions| editions.others());
        ensure!(
            editions.any(|edition| edition.problem.label() == other),
            "these cases were made for {other}, and not for {}; check --problem and --cases",
            problem.label()
        );
        cases::vet(&problem, &mut cases, pairs)?;
        log.note(&format!(
            "the cases of {other} are rewritten for {}",
            problem.label()
        ));
        cases = cases
            .iter()
            .map(|case| cases::adopt(&problem, case))
            .collect::<Result<_>>()?;
    } else {
        cases::vet(&problem, &mut cases, pairs)?
            .iter()
            .for_each(|warning| log.warn(warning));
    }
    if let Some(warning) = cases::vet_answers(&problem, &cases)? {
        log.warn(&warning);
    }
    if let Some(manifest) = manifest.filter(|_| exercise.is_lost) {
        check_without_problem(exercise, manifest, &problem, log)?;
    }
    Suite::new(problem, cases)
}

/// A set that was moved away from its problem can be graded if it is still judged in the same way.
fn check_without_problem(
    exercise: &Exercise,
    manifest: &Manifest,
    now: &Problem,
    log: &dyn Log,
) -> Result<()> {
    let lost = format!(
        "these cases were made for the problem {}, which is no longer beside them",
        manifest.problem
    );
    if let Some(before) = &manifest.judged_by
        && *before != now.judging.describe()
        && exercise.settings.compare.is_none()
    {
        bail!("{lost}, and which judges them by {before}; name its folder with --problem");
    }
    log.warn(&format!(
        "{lost}, so its limits and weights do not apply; name its folder with --problem"
    ));
    Ok(())
}
