//! The parts and limits that the settings give a problem, whatever it had.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::settings::Settings;
use crate::files;
use crate::problem::{Judging, Problem, ProblemLimits, TimeLimit};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, GeneratorProgram, ShrinkingByPrograms, SolutionProgram, Tools, ValidatorPrograms,
    wrong_solutions,
};

pub fn add_own_parts(
    problem: &mut Problem,
    settings: &Settings,
    recipe: &Recipe,
    tools: &Tools,
) -> Result<()> {
    let open = |key, path| settings.path(key, path).map(|path| tools.open(key, &path)).transpose();
    let solution = settings.path("solution", &settings.solution);
    let solution = solution.map(|path| tools.open_as_handed_in("solution", &path, recipe)).transpose()?;
    let (generator, validator) =
        (open("generator", &settings.generator)?, open("validator", &settings.validator)?);
    let exit_code = settings.exit_code.unwrap_or_default();

    if let Some(tool) = &validator {
        problem.validator =
            Some(Arc::new(ValidatorPrograms { tools: vec![tool.clone()], accepting: &[0, 42] }));
    }
    if let Some(tool) = &generator {
        problem.generator = Some(Arc::new(GeneratorProgram(tool.clone())));
    }
    if generator.is_some() || validator.is_some() {
        problem.shrinker = Some(Arc::new(ShrinkingByPrograms::new(generator, validator)));
    }
    if let Some(tool) = solution {
        problem.reference =
            Some(Arc::new(SolutionProgram { tool, validator: problem.validator.clone(), exit_code }));
        // These described the answers of the reference that it replaces.
        (problem.mistakes, problem.editions, problem.illustrator) = (Vec::new(), None, None);
    }
    if let Some(tool) = open("checker", &settings.checker)? {
        let convention = settings.checker_convention.with_context(|| {
            let file = settings.origin("checker");
            format!("{file}: a checker needs `checker-convention`: \"kattis\", \"testlib\" or \"jutge\"")
        })?;
        anyhow::ensure!(
            problem.referee().is_none(),
            "this problem is interactive, so it takes no `checker`; remove it"
        );
        problem.judging =
            Judging::Check(Arc::new(CheckerProgram { tools: vec![tool], convention, arguments: Vec::new() }));
        problem.judging_by_name.clear();
    }
    if let Some(folder) = settings.path("wrong-solutions", &settings.wrong_solutions) {
        problem.mistakes.extend(wrong_solutions(
            &folder,
            &limits(problem.limits, settings),
            exit_code,
            recipe,
            tools,
        )?);
    }
    if let Some(path) = settings.path("statement", &settings.statement) {
        problem.about.statement = files::read_document(&path)?;
    }
    Ok(())
}

pub fn limits(own: ProblemLimits, settings: &Settings) -> ProblemLimits {
    ProblemLimits {
        time: settings.time_limit.map_or(own.time, |limit| TimeLimit::Seconds(limit.0)),
        is_multiplied: !settings.is_from_flags("time-limit"),
        memory_mib: settings.memory_limit.map_or(own.memory_mib, |limit| limit.0),
        output_mib: settings.output_limit.map(|limit| limit.0).or(own.output_mib),
    }
}
