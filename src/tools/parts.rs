//! A teacher's solution, validator and generator, and the shrinking that they allow.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use serde_bytes::Bytes;

use super::cuts::cuttings;
use super::tool::{LIMITS, Tool, last_line};
use crate::cache::Key;
use crate::problem::{
    CaseKind, ExitCode, Expected, Flaw, Generator, Invocation, Rng, Shrinker, Sizes, Smaller,
    Solver, Valid, Validator,
};
use crate::sandbox::Ending;
use crate::text;

/// The sizes that shrinking asks the generator for, and how many seeds it tries at each.
const SHRINKING_SIZES: [u32; 8] = [1, 2, 3, 5, 8, 15, 30, 60];
const SHRINKING_SEEDS: usize = 6;

pub struct SolutionProgram {
    pub tool: Arc<Tool>,
    /// Asked first, since a program would answer anything.
    pub validator: Option<Arc<dyn Validator>>,
    pub exit_code: ExitCode,
}

impl SolutionProgram {
    pub fn of(tool: Arc<Tool>) -> Self {
        Self {
            tool,
            validator: None,
            exit_code: ExitCode::default(),
        }
    }
}

impl Solver for SolutionProgram {
    fn solve(&self, input: &Invocation) -> Result<Expected> {
        self.solve_like(input, &Expected::default())
    }

    /// On standard input alone, an exit code is a crash and a file is a by-product, unless the case has them.
    fn solve_like(&self, input: &Invocation, stored: &Expected) -> Result<Expected> {
        if let Some(validator) = &self.validator {
            validator.validate(&input.stdin)?;
        }
        let is_tool = !input.is_plain() || !stored.is_plain();
        let run = || match self.tool.perform(input, LIMITS, self.exit_code)? {
            (_, Some(done)) if is_tool => Ok(Expected {
                stdout: text::clean(done.stdout),
                ..done
            }),
            (_, Some(done)) if done.exit.is_none() => Ok(text::clean(done.stdout).into()),
            (finished, _) => Err(self.tool.failure(&finished)),
        };
        self.tool
            .remember(("answer", input, is_tool, self.exit_code), run)
    }

    fn key(&self) -> Result<Key> {
        self.tool.key().cloned()
    }
}

/// An input must satisfy every one of the tools.
pub struct ValidatorPrograms {
    pub tools: Vec<Arc<Tool>>,
    /// The exit codes that accept.
    pub accepting: &'static [i32],
    /// Whether a tool that cannot run on this machine is passed over, as a package's are.
    pub are_optional: bool,
}

impl ValidatorPrograms {
    fn passes_over(&self, tool: &Tool) -> bool {
        self.are_optional && (tool.executable.program.is_python_2() || tool.build().is_err())
    }

    fn ask(&self, tool: &Tool, input: &[u8]) -> Result<()> {
        let finished = tool.run(&input.to_vec().into(), LIMITS)?;
        match finished.ending {
            Ending::Exited(code) if self.accepting.contains(&code) => Ok(()),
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
}

impl Validator for ValidatorPrograms {
    /// Only an acceptance is kept in the cache: a validator that crashes looks like one that rejects.
    fn validate(&self, input: &[u8]) -> Result<Valid> {
        for tool in self.tools.iter().filter(|tool| !self.passes_over(tool)) {
            tool.remember(("valid", self.accepting, Bytes::new(input)), || {
                self.ask(tool, input)
            })?;
        }
        Ok(Valid::default())
    }

    fn caveats(&self) -> Vec<String> {
        let passed_over = self.tools.iter().filter(|tool| self.passes_over(tool));
        passed_over
            .map(|tool| format!("{} cannot run here, so it checks no input", tool.title))
            .collect()
    }
}

pub struct GeneratorProgram(pub Arc<Tool>);

fn generated(tool: &Tool, seed: usize, size: u32) -> Result<Vec<u8>> {
    let invocation = Invocation {
        arguments: vec![seed.to_string(), size.to_string()],
        ..Invocation::default()
    };
    tool.output(&invocation)
        .with_context(|| format!("with the arguments {seed} {size}"))
}

impl Generator for GeneratorProgram {
    fn generate(&self, kind: CaseKind, _: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        let CaseKind::Random { size } = kind else {
            return Ok(None);
        };
        generated(&self.0, rng.between(1..=i32::MAX as usize), size).map(Some)
    }
}

/// Asks the generator for smaller inputs, and cuts an input where a validator can judge the cuttings.
pub struct ShrinkingByPrograms {
    generator: Option<Arc<Tool>>,
    validator: Option<Arc<Tool>>,
    /// Every student's shrinking asks for the same small inputs.
    small_inputs: Mutex<HashMap<u32, Vec<Vec<u8>>>>,
}

impl ShrinkingByPrograms {
    pub fn new(generator: Option<Arc<Tool>>, validator: Option<Arc<Tool>>) -> Self {
        Self {
            generator,
            validator,
            small_inputs: Mutex::default(),
        }
    }

    fn of_size(&self, size: u32) -> Vec<Vec<u8>> {
        let Some(tool) = &self.generator else {
            return Vec::new();
        };
        let mut known = self
            .small_inputs
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let make = || {
            (1..=SHRINKING_SEEDS)
                .flat_map(|seed| generated(tool, seed, size))
                .collect()
        };
        known.entry(size).or_insert_with(make).clone()
    }
}

impl Shrinker for ShrinkingByPrograms {
    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        let length = input.len();
        let shorter = move |size| {
            self.of_size(size)
                .into_iter()
                .filter(|own| own.len() < length)
                .collect()
        };
        let by_size = SHRINKING_SIZES
            .into_iter()
            .map(shorter)
            .take_while(|inputs: &Vec<_>| !inputs.is_empty());
        let fresh = by_size.flatten().map(|input| Smaller {
            input,
            is_new: true,
        });
        let cut = self
            .validator
            .as_ref()
            .map(|_| cuttings(input))
            .into_iter()
            .flatten();
        Box::new(fresh.chain(cut.map(|input| Smaller {
            input,
            is_new: false,
        })))
    }

    fn key(&self) -> Result<Key> {
        let key_of =
            |tool: &Option<Arc<Tool>>| tool.as_ref().map(|tool| tool.key().cloned()).transpose();
        Ok(Key::of(
            "shrinker",
            &(key_of(&self.generator)?, key_of(&self.validator)?),
        ))
    }
}
