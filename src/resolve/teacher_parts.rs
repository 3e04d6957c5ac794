//! Gives a problem the parts and limits that the teacher's settings name.
//!
//! A part is something such as a solution, a generator of inputs or a checker of outputs. A part
//! from the settings replaces the one that the problem already had.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::settings::Settings;
use crate::described::{DescribedInput, DescriptionFile, DescriptionSource};
use crate::problem::{Generator, Judging, Problem, ProblemLimits, TimeLimit, Validator};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, DEFAULT_CHECKER_TIME, GeneratorProgram, ScorePolicy, SolutionProgram, Tool,
    ToolOpener, ToolShrinker, ValidatorPrograms, read_wrong_solutions,
};
use crate::{cases, files};

/// The exit codes with which a validator accepts an input. ICPC's validators use 42.
const ACCEPTING_EXIT_CODES: &[i32] = &[0, 42];

/// Adds every part that the settings name. `recipe` says how students' programs are built and run,
/// and the teacher's solutions are built and run in the same way.
pub fn add_teacher_parts(
    problem: &mut Problem,
    settings: &Settings,
    recipe: &Recipe,
    tools: &ToolOpener,
) -> Result<()> {
    let solution = match settings.solution_path() {
        // A solution to unit tests gives no answers. It is tried once the tests have been listed.
        Some(path) if !settings.has_tests() => {
            Some(tools.open_with_recipe("solution", &path, recipe)?)
        }
        _ => None,
    };
    let generator = open_tool(tools, "generator", settings.generator_path())?;
    let validator = open_tool(tools, "validator", settings.validator_path())?;
    let input_description = set_input_parts(problem, settings, generator, validator)?;

    // The solution is set only now, because it uses the validator that has just been set.
    if let Some(tool) = solution {
        set_solution(problem, settings, tool)?;
    }
    if let Some(tool) = open_tool(tools, "checker", settings.checker_path())? {
        set_checker(problem, settings, tool)?;
    }
    // Each wrong solution is a program of the teacher's that shows one known mistake.
    if let Some(folder) = settings.wrong_solutions_path() {
        let limits = apply_limits(problem.limits, settings);
        let exit_code = settings.exit_code.unwrap_or_default();
        let mistakes = read_wrong_solutions(&folder, &limits, exit_code, recipe, tools)?;
        problem.mistakes.extend(mistakes);
    }
    if let Some(folder) = settings.extra_cases_path() {
        problem.extra_cases = cases::read_extra_cases(&folder, problem)?;
    }

    if let Some(path) = settings.statement_path() {
        problem.about.statement = files::read_document(&path)?;
    }
    if let Some(description) = input_description {
        problem.about.statement += &description.in_words();
    }
    Ok(())
}

/// Opens one of the teacher's programs, if there is a path. `role` is the program's name in
/// messages, such as "checker".
fn open_tool(tools: &ToolOpener, role: &str, path: Option<PathBuf>) -> Result<Option<Arc<Tool>>> {
    match path {
        Some(path) => Ok(Some(tools.open(role, &path)?)),
        None => Ok(None),
    }
}

/// Sets the parts that generate, validate and shrink inputs. To shrink a failing input is to find a
/// smaller input that fails too.
///
/// The parts come from the teacher's programs, or from the settings `input` and `arguments`. They
/// describe the input's form, and all three parts can be derived from them. Returns that
/// description, if there is one.
fn set_input_parts(
    problem: &mut Problem,
    settings: &Settings,
    generator: Option<Arc<Tool>>,
    validator: Option<Arc<Tool>>,
) -> Result<Option<Arc<DescribedInput>>> {
    // The parts are set in three steps, and a later step overwrites an earlier step. The first step
    // sets the teacher's validator.
    let mut teacher_validator = None;
    if let Some(tool) = &validator {
        problem.validator = Some(Arc::new(ValidatorPrograms {
            tools: vec![tool.clone()],
            accepting_exit_codes: ACCEPTING_EXIT_CODES,
            are_optional: false,
        }));
        teacher_validator = problem.validator.clone();
    }

    // The second step makes the description all three parts. The teacher's validator is not lost,
    // because the description calls it too.
    let input_description = parse_description(settings, teacher_validator)?;
    if let Some(description) = &input_description {
        replace_generator(problem, description.clone());
        if let Some(first_version) = description.earlier_generator() {
            problem.earlier_generators.push(Arc::new(first_version));
        }
        problem.validator = Some(description.clone());
        problem.shrinker = Some(description.clone());
    }

    // The third step sets the teacher's generator, which is preferred even to the description.
    if let Some(tool) = &generator {
        replace_generator(problem, Arc::new(GeneratorProgram(tool.clone())));
    }
    // Without a description, inputs are shrunk with the help of the teacher's programs.
    if input_description.is_none() && (generator.is_some() || validator.is_some()) {
        problem.shrinker = Some(Arc::new(ToolShrinker::new(generator, validator)));
    }
    Ok(input_description)
}

/// A problem keeps the older versions of its generator, to make old case sets again. They are of no
/// use once another generator has taken its place.
fn replace_generator(problem: &mut Problem, generator: Arc<dyn Generator>) {
    problem.generator = Some(generator);
    problem.earlier_generators.clear();
}

/// Parses the settings `arguments` and `input`, if either is given. A valid input must then satisfy
/// the teacher's validator too.
fn parse_description(
    settings: &Settings,
    teacher_validator: Option<Arc<dyn Validator>>,
) -> Result<Option<Arc<DescribedInput>>> {
    ensure!(
        settings.arguments.is_none() || settings.generator.is_none(),
        "{}: a `generator` prints only standard input, so it cannot go with `arguments`; describe \
         the `input` in its place",
        settings.describe_origin("arguments")
    );
    let source = DescriptionSource {
        arguments: read_description(settings, "arguments", settings.arguments.as_deref())?,
        input: read_description(settings, "input", settings.input.as_deref())?,
    };
    if source.arguments.is_none() && source.input.is_none() {
        return Ok(None);
    }
    Ok(Some(Arc::new(DescribedInput::new(
        source,
        teacher_validator,
    )?)))
}

/// Pairs the description under `key` with its whole file, so that an error can give its line.
fn read_description(
    settings: &Settings,
    key: &'static str,
    description: Option<&str>,
) -> Result<Option<DescriptionFile>> {
    let (Some(description), Some(path)) = (description, settings.file_that_sets(key)) else {
        return Ok(None);
    };
    Ok(Some(DescriptionFile {
        name: path.display().to_string(),
        text: files::read_document(path)?,
        key,
        description: description.replace("\r\n", "\n"),
    }))
}

fn set_solution(problem: &mut Problem, settings: &Settings, tool: Arc<Tool>) -> Result<()> {
    let written_cases = settings.cases.written_cases()?;
    problem.solution = Some(Arc::new(SolutionProgram {
        tool,
        validator: problem.validator.clone(),
        exit_code: settings.exit_code.unwrap_or_default(),
        keeps_stderr: settings.compare_stderr,
        takes_arguments: settings.arguments.is_some(),
        written_inputs: written_cases
            .into_iter()
            .map(|written| written.case.input)
            .collect(),
    }));

    // A built-in problem's known mistakes, editions (variants) and drawings all assume the built-in
    // solution. They might not fit the teacher's solution, so they are dropped.
    problem.mistakes = Vec::new();
    problem.editions = None;
    problem.illustrator = None;
    Ok(())
}

fn set_checker(problem: &mut Problem, settings: &Settings, tool: Arc<Tool>) -> Result<()> {
    // The convention says how a checker gets its arguments and reports its verdict.
    let convention = settings.checker_convention.with_context(|| {
        format!(
            "{}: a checker needs `checker-convention`: \"kattis\", \"testlib\" or \"jutge\"",
            settings.describe_origin("checker")
        )
    })?;
    let is_interactive = problem.referee().is_some();
    ensure!(
        !is_interactive,
        "this problem is interactive, so it takes no `checker`; remove it"
    );

    problem.judging = Judging::Check(Arc::new(CheckerProgram {
        tools: vec![tool],
        convention,
        arguments: Vec::new(),
        // The checker is allowed to give partial credit for a case.
        scores: ScorePolicy::Allowed,
        time_limit: DEFAULT_CHECKER_TIME,
    }));
    // The checker judges every case, even a case that had its own way of judging.
    problem.judging_by_name.clear();
    Ok(())
}

/// Replaces each of a problem's limits for which the settings give a value.
pub fn apply_limits(mut limits: ProblemLimits, settings: &Settings) -> ProblemLimits {
    if let Some(seconds) = settings.time_limit {
        limits.time = TimeLimit::Seconds(seconds.value());
        // A limit from a settings file is multiplied for slow languages such as Python. A limit
        // from `--time-limit` is the same for every language.
        limits.gives_slow_languages_more_time = !settings.is_from_flags("time-limit");
    }
    if let Some(mebibytes) = settings.memory_limit {
        limits.memory_mib = mebibytes.value();
    }
    if let Some(mebibytes) = settings.output_limit {
        limits.output_mib = Some(mebibytes.value());
    }
    limits
}
