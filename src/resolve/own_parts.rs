//! The parts and limits that the settings give a problem, whatever it had.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::settings::Settings;
use crate::described::{Described, Origin};
use crate::problem::{Judging, Problem, ProblemLimits, TimeLimit, Validator};
use crate::program::Recipe;
use crate::tools::{
    CHECKER_TIME, CheckerProgram, GeneratorProgram, Scores, ShrinkingByPrograms, SolutionProgram,
    Tools, ValidatorPrograms, wrong_solutions,
};
use crate::{cases, files};

pub fn add_own_parts(
    problem: &mut Problem,
    settings: &Settings,
    recipe: &Recipe,
    tools: &Tools,
) -> Result<()> {
    let open = |key, path| {
        settings
            .path(key, path)
            .map(|path| tools.open(key, &path))
            .transpose()
    };
    let solution = settings.path("solution", &settings.solution);
    let solution = solution
        .map(|path| tools.open_as_handed_in("solution", &path, recipe))
        .transpose()?;
    let (generator, validator) = (
        open("generator", &settings.generator)?,
        open("validator", &settings.validator)?,
    );
    let exit_code = settings.exit_code.unwrap_or_default();

    if let Some(tool) = &validator {
        problem.validator = Some(Arc::new(ValidatorPrograms {
            tools: vec![tool.clone()],
            accepting: &[0, 42],
            are_optional: false,
        }));
    }
    let described = described(settings, validator.as_ref().and(problem.validator.clone()))?;
    if let Some(described) = &described {
        problem.generator = Some(described.clone());
        problem.validator = Some(described.clone());
        problem.shrinker = Some(described.clone());
    }
    if let Some(tool) = &generator {
        problem.generator = Some(Arc::new(GeneratorProgram(tool.clone())));
    }
    if described.is_none() && (generator.is_some() || validator.is_some()) {
        problem.shrinker = Some(Arc::new(ShrinkingByPrograms::new(generator, validator)));
    }
    if let Some(tool) = solution {
        problem.reference = Some(Arc::new(SolutionProgram {
            tool,
            validator: problem.validator.clone(),
            exit_code,
        }));
        // These described the answers of the reference that it replaces.
        (problem.mistakes, problem.editions, problem.illustrator) = (Vec::new(), None, None);
    }
    if let Some(tool) = open("checker", &settings.checker)? {
        let convention = settings.checker_convention.with_context(|| {
            let file = settings.origin("checker");
            format!(
                "{file}: a checker needs `checker-convention`: \"kattis\", \"testlib\" or \"jutge\""
            )
        })?;
        anyhow::ensure!(
            problem.referee().is_none(),
            "this problem is interactive, so it takes no `checker`; remove it"
        );
        problem.judging = Judging::Check(Arc::new(CheckerProgram {
            tools: vec![tool],
            convention,
            arguments: Vec::new(),
            scores: Scores::Allowed,
            time: CHECKER_TIME,
        }));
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
    if let Some(folder) = settings.path("extra-cases", &settings.extra_cases) {
        problem.extra_cases = cases::extra_cases_in(&folder, problem)?;
    }
    if let Some(path) = settings.path("statement", &settings.statement) {
        problem.about.statement = files::read_document(&path)?;
    }
    if let Some(described) = described {
        problem.about.statement += &format!("\nInput\n{}", described.in_words());
    }
    Ok(())
}

/// An input must satisfy the teacher's `validator` too.
fn described(
    settings: &Settings,
    validator: Option<Arc<dyn Validator>>,
) -> Result<Option<Arc<Described>>> {
    let Some((text, file)) = settings.input.as_ref().zip(settings.file_of("input")) else {
        return Ok(None);
    };
    let origin = Origin {
        file: file.display().to_string(),
        document: files::read_document(file)?,
    };
    Ok(Some(Arc::new(Described::new(text, origin, validator)?)))
}

pub fn limits(own: ProblemLimits, settings: &Settings) -> ProblemLimits {
    ProblemLimits {
        time: settings
            .time_limit
            .map_or(own.time, |limit| TimeLimit::Seconds(limit.0)),
        is_multiplied: (own.is_multiplied || settings.time_limit.is_some())
            && !settings.is_from_flags("time-limit"),
        code_kib: own.code_kib,
        memory_mib: settings
            .memory_limit
            .map_or(own.memory_mib, |limit| limit.0),
        output_mib: settings
            .output_limit
            .map(|limit| limit.0)
            .or(own.output_mib),
    }
}
