//! A teacher's own problem: the programs that its `fleetgrade.toml` names.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::checker::ProgramChecker;
use super::cuts::cuttings;
use super::workshop::{LIMITS, Tool, Workshop, last_line};
use crate::problem::{
    About, Flaw, Form, Imitation, Judging, Kind, Mistake, Problem, Rng, Sizes, Smaller, Valid,
};
use crate::sandbox::{Ending, Limit, Limits};
use crate::settings::Settings;
use crate::{files, text};

/// The sizes that shrinking asks the generator for, and how many seeds it tries at each.
const SHRINKING_SIZES: [u32; 8] = [1, 2, 3, 5, 8, 15, 30, 60];
const SHRINKING_SEEDS: usize = 6;

struct Own {
    about: About,
    solution: Option<Tool>,
    generator: Option<Tool>,
    validator: Option<Tool>,
    checker: Option<Arc<ProgramChecker>>,
    wrong: Vec<Tool>,
    seconds: f64,
    /// Every student's shrinking asks for the same small inputs.
    generated: Mutex<HashMap<(usize, u32), Vec<u8>>>,
}

pub fn open(about: About, settings: &Settings, workshop: &Arc<Workshop>) -> Result<Arc<dyn Problem>> {
    let folder = settings.folder();
    let tool = |role, path: &Option<PathBuf>| {
        path.as_ref().map(|path| Tool::open(role, &folder.join(path), workshop)).transpose()
    };
    let (solution, generator) =
        (tool("solution", &settings.solution)?, tool("generator", &settings.generator)?);
    let validator = tool("validator", &settings.validator)?;
    let checker = tool("checker", &settings.checker)?.map(|tool| {
        let convention = settings.checker_convention.with_context(|| {
            format!(
                "{}: a checker needs `checker-convention`: \"kattis\", \"testlib\" or \"jutge\"",
                settings.path.display()
            )
        })?;
        anyhow::Ok(Arc::new(ProgramChecker { tools: Arc::new([tool]), convention, arguments: Vec::new() }))
    });
    let paths = settings
        .wrong_solutions
        .iter()
        .map(|wrong| files::entries(&folder.join(wrong)))
        .next()
        .transpose()?;
    let mut paths = paths.unwrap_or_default();
    paths.retain(|path| {
        !path.extension().is_some_and(|end| ["md", "txt", "h", "hpp"].iter().any(|other| end == *other))
    });
    let wrong =
        paths.iter().map(|path| Tool::open("wrong solution", path, workshop)).collect::<Result<Vec<_>>>()?;
    let name = settings.name.clone().unwrap_or(about.name);
    let about = About {
        file_names: vec![name.clone()],
        title: name.clone(),
        name,
        statement: settings
            .statement
            .iter()
            .map(|path| files::read_document(&folder.join(path)))
            .collect::<Result<_>>()?,
        mistakes: paths.iter().zip(&wrong).map(|(path, tool)| mistake(path, tool)).collect(),
        has_reference: solution.is_some(),
        has_generator: generator.is_some(),
        has_validator: validator.is_some(),
        case_folder: about.folder.clone(),
        identity: files::hash(
            [&solution, &generator, &validator].into_iter().flatten().map(|tool| tool.program().identity()),
        ),
        ..about
    };
    let seconds = settings.time_limit.map_or(2.0, |limit| limit.0);
    Ok(Arc::new(Own {
        about,
        solution,
        generator,
        validator,
        checker: checker.transpose()?,
        wrong,
        seconds,
        generated: Mutex::default(),
    }))
}

/// A wrong solution is named by its file, and a comment that starts with `advice:` is its advice.
fn mistake(path: &Path, tool: &Tool) -> Mistake {
    let advice = tool.program().sources().into_iter().find_map(|(_, source)| {
        let source = String::from_utf8_lossy(&source).into_owned();
        source
            .lines()
            .find_map(|line| Some(line.split_once("advice:")?.1.trim_end_matches("*/").trim().to_owned()))
    });
    Mistake {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        advice: advice.unwrap_or_default(),
        forms: 1,
    }
}

/// Runs an input validator. It accepts with one of `accepting` as its exit code.
pub fn validate_with(tool: &Tool, arguments: &[String], input: &[u8], accepting: &[i32]) -> Result<()> {
    let finished = tool.run(arguments, input, LIMITS)?;
    match finished.ending {
        Ending::Exited(code) if accepting.contains(&code) => Ok(()),
        // A failed assertion is the usual way for a small validator to say no.
        Ending::Exited(_) | Ending::Signalled(libc::SIGABRT) => {
            let said = last_line(&finished.stderr).or_else(|| last_line(&finished.stdout));
            Err(Flaw::new(format!(
                "{} rejects it: {}",
                tool.title,
                said.unwrap_or_else(|| finished.ending.describe())
            ))
            .into())
        }
        _ => Err(tool.failure(&finished)),
    }
}

impl Own {
    fn small_input(&self, generator: &Tool, seed: usize, size: u32) -> Option<Vec<u8>> {
        let generated = || self.generated.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = generated().get(&(seed, size)) {
            return Some(known.clone());
        }
        let input = generator.output(&[seed.to_string(), size.to_string()], b"").ok()?;
        Some(generated().entry((seed, size)).or_insert(input).clone())
    }
}

impl Problem for Own {
    fn about(&self) -> &About {
        &self.about
    }

    fn validate(&self, input: &[u8]) -> Result<Valid> {
        self.validator.iter().try_for_each(|tool| validate_with(tool, &[], input, &[0, 42]))?;
        Ok(Valid::default())
    }

    fn solve(&self, input: &[u8], answer: &mut dyn Write) -> Result<()> {
        let Some(solution) = &self.solution else { return self.about.solve(input, answer) };
        self.validate(input)?;
        Ok(answer.write_all(&solution.output(&[], input)?)?)
    }

    fn judging(&self, case_name: &str) -> Result<Judging> {
        self.checker
            .clone()
            .map_or_else(|| self.about.judging(case_name), |checker| Ok(Judging::Check(checker)))
    }

    fn generate(&self, kind: Kind, sizes: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        let (Some(generator), Kind::Random { size }) = (&self.generator, kind) else {
            return self.about.generate(kind, sizes, rng);
        };
        let arguments = [rng.between(1..=i32::MAX as usize).to_string(), size.to_string()];
        generator
            .output(&arguments, b"")
            .map(Some)
            .with_context(|| format!("with the arguments {}", arguments.join(" ")))
    }

    fn imitate(&self, forms: &[Form], input: &[u8]) -> Result<Imitation> {
        let [form] = forms else { return Ok(Imitation::Unknown) };
        let tool = &self.wrong[form.mistake];
        let cpu = Duration::from_secs_f64(self.seconds * tool.program().time_multiplier());
        let finished = tool.run(&[], input, Limits { cpu, output: 64 * files::MIB, ..LIMITS })?;
        Ok(match finished.ending {
            Ending::SUCCESS => Imitation::Prints(text::to_utf8(finished.stdout)),
            Ending::Over(Limit::Cpu | Limit::Idle) => Imitation::TooSlow,
            _ => Imitation::Breaks,
        })
    }

    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        let length = input.len();
        let at_size = move |size| -> Vec<Vec<u8>> {
            let inputs = self.generator.iter().flat_map(|tool| {
                (1..=SHRINKING_SEEDS).filter_map(move |seed| self.small_input(tool, seed, size))
            });
            inputs.filter(|input| input.len() < length).collect()
        };
        let generated =
            SHRINKING_SIZES.into_iter().map(at_size).take_while(|inputs| !inputs.is_empty()).flatten();
        let cut = self.validator.as_ref().map(|_| cuttings(input)).into_iter().flatten();
        Box::new(
            generated
                .map(|input| Smaller { input, is_new: true })
                .chain(cut.map(|input| Smaller { input, is_new: false })),
        )
    }
}
