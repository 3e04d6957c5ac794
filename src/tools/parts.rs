//! Makes a problem's solver, validator and generator out of the teacher's programs (the *tools*).

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use serde_bytes::Bytes;

use super::tool::{TOOL_LIMITS, Tool, last_line};
use crate::cache::Key;
use crate::problem::{
    CaseKind, ExitCode, Expected, Flaw, Generator, Invocation, Rng, SizeBounds, Solver, ValidInput,
    Validator,
};
use crate::sandbox::{Dialogue, Ending, without_scratch_paths};
use crate::text;

/// A seed must fit into the `int` of a generator that is written in C or Java.
const LARGEST_SEED: usize = i32::MAX as usize;
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

/// The teacher's solution, which works out the answer to an input.
pub struct SolutionProgram {
    pub tool: Arc<Tool>,
    /// Each input is validated first, because the solution would answer even an invalid input.
    pub validator: Option<Arc<dyn Validator>>,
    /// The exit code that the problem's programs normally end with.
    pub exit_code: ExitCode,
    /// Whether anything that the solution prints on standard error is part of its answer.
    pub keeps_stderr: bool,
    /// Whether the problem describes its arguments. Its cases then include the solution's exit code
    /// and files, even a case that happens to have no arguments.
    pub takes_arguments: bool,
    /// The inputs that are written in the settings. They may break the rules on purpose, to test how
    /// a program refuses them, and so are not validated.
    pub written_inputs: BTreeSet<Invocation>,
}

impl SolutionProgram {
    /// A solution with no validator and the default exit code.
    pub fn new(tool: Arc<Tool>) -> Self {
        Self {
            tool,
            validator: None,
            exit_code: ExitCode::default(),
            keeps_stderr: false,
            takes_arguments: false,
            written_inputs: BTreeSet::new(),
        }
    }

    /// Runs the solution, unless its answer is cached for `day`. The new answer can replace
    /// `stored_answer`, so it has the same kinds of content.
    fn cached_answer(
        &self,
        input: &Invocation,
        stored_answer: &Expected,
        day: Option<u64>,
    ) -> Result<Expected> {
        let is_written = self.written_inputs.contains(input);
        if let Some(validator) = &self.validator
            && !is_written
        {
            validator.validate(input)?;
        }
        // A plain case has only standard input and standard output. Written files and the exit code
        // belong to the answer only if the case is not plain.
        let is_plain_case = input.is_stdin_only() && stored_answer.is_stdout_only() && !is_written;
        let keeps_side_effects = self.takes_arguments || !is_plain_case;
        let key_parts = ("answer", input, keeps_side_effects, self.exit_code, day);
        let mut answer = self
            .tool
            .cached(key_parts, || self.run(input, keeps_side_effects))?;

        let has_message = answer.stderr.as_ref().is_some_and(|text| !text.is_empty());
        if stored_answer.stderr.is_none() && !(self.keeps_stderr && has_message) {
            answer.stderr = None;
        }
        if stored_answer.ignores_stdout {
            answer.stdout.clear();
            answer.ignores_stdout = true;
        }
        Ok(answer)
    }

    /// Runs the solution. If `keeps_side_effects` is true, the files that the solution writes and
    /// its exit code are part of the answer. If not, only what it prints is.
    fn run(&self, input: &Invocation, keeps_side_effects: bool) -> Result<Expected> {
        let run = self.tool.run_on_case(input, TOOL_LIMITS, self.exit_code)?;
        let Some(mut answer) = run.answer else {
            return Err(self.tool.failure_error(&run.finished));
        };
        answer.stdout = text::normalise(answer.stdout);
        answer.stderr = Some(text::normalise(without_scratch_paths(&run.finished.stderr)));
        if keeps_side_effects {
            return Ok(answer);
        }

        // `run_on_case` records an exit code only if it is unusual for the problem. This answer has
        // no place for an exit code, so an unusual code means that the run failed.
        let has_unusual_exit_code = answer.exit_code.is_some();
        if has_unusual_exit_code {
            return Err(self.tool.failure_error(&run.finished));
        }
        answer.files.clear();
        Ok(answer)
    }
}

impl Solver for SolutionProgram {
    fn solve(&self, input: &Invocation) -> Result<Expected> {
        let no_stored_answer = Expected::default();
        self.solve_like(input, &no_stored_answer)
    }

    fn solve_like(&self, input: &Invocation, stored_answer: &Expected) -> Result<Expected> {
        let any_day = None;
        self.cached_answer(input, stored_answer, any_day)
    }

    fn solve_today(&self, input: &Invocation, stored_answer: &Expected) -> Result<Expected> {
        // Programs run in UTC, so this number changes whenever their date does.
        let today = UNIX_EPOCH.elapsed()?.as_secs() / SECONDS_PER_DAY;
        self.cached_answer(input, stored_answer, Some(today))
    }

    fn dialogue(&self, input: &Invocation) -> Result<Option<Dialogue>> {
        self.tool.build()?;
        self.tool.executable.run_at_terminal(input, TOOL_LIMITS)
    }

    fn key(&self) -> Result<Key> {
        self.tool.key().cloned()
    }
}

/// The teacher's validators. An input is valid only if all of them accept it.
pub struct ValidatorPrograms {
    pub tools: Vec<Arc<Tool>>,
    /// The exit codes by which a validator accepts an input.
    pub accepting_exit_codes: &'static [i32],
    /// Whether a validator that cannot run on this machine is skipped. That is so for the
    /// validators of a downloaded problem package.
    pub are_optional: bool,
}

impl ValidatorPrograms {
    fn is_skipped(&self, tool: &Tool) -> bool {
        self.are_optional && !can_run_here(tool)
    }

    /// Runs one validator. If it rejects the input, the error is a `Flaw` with its reason.
    fn validate_with(&self, tool: &Tool, input: &[u8]) -> Result<()> {
        let finished = tool.run(&Invocation::from(input.to_vec()), TOOL_LIMITS)?;
        match finished.ending {
            Ending::Exited(code) if self.accepting_exit_codes.contains(&code) => Ok(()),
            // A small validator often rejects an input by a failed assertion, which aborts it.
            Ending::Exited(_) | Ending::Signalled(libc::SIGABRT) => {
                let reason = last_line(&finished.stderr)
                    .or_else(|| last_line(&finished.stdout))
                    .unwrap_or_else(|| finished.ending.describe());
                Err(Flaw::new(format!("{} rejects it: {reason}", tool.title)).into())
            }
            _ => Err(tool.failure_error(&finished)),
        }
    }
}

impl Validator for ValidatorPrograms {
    /// Runs every validator on the standard input. Only an acceptance is cached. A rejection looks
    /// the same as a crash of the validator, and a crash might not happen again.
    fn validate(&self, input: &Invocation) -> Result<ValidInput> {
        let stdin = &input.stdin;
        let key_parts = ("valid", self.accepting_exit_codes, Bytes::new(stdin));
        for tool in &self.tools {
            if !self.is_skipped(tool) {
                tool.cached(key_parts, || self.validate_with(tool, stdin))?;
            }
        }
        Ok(ValidInput::default())
    }

    /// Gives the teacher a warning for each validator that is skipped.
    fn caveats(&self) -> Vec<String> {
        self.tools
            .iter()
            .filter(|tool| self.is_skipped(tool))
            .map(|tool| format!("{} cannot run here, so it checks no input", tool.title))
            .collect()
    }
}

/// Whether a tool builds on this machine. Old packages often use Python 2, which is not supported.
fn can_run_here(tool: &Tool) -> bool {
    !tool.executable.program.is_python_2() && tool.build().is_ok()
}

/// The teacher's generator, which prints a random input when it is given a seed and a size.
pub struct GeneratorProgram(pub Arc<Tool>);

impl Generator for GeneratorProgram {
    fn generate(
        &self,
        kind: CaseKind,
        _bounds: &SizeBounds,
        rng: &mut Rng,
    ) -> Result<Option<Invocation>> {
        // A teacher's generator makes only random cases. It cannot be asked for a case by name.
        let CaseKind::Random { size } = kind else {
            return Ok(None);
        };
        let seed = rng.between(1..=LARGEST_SEED);
        let input = generate_input(&self.0, seed, size)?;
        Ok(Some(input.into()))
    }
}

/// Runs a generator with the seed and the size as its arguments, and returns what it prints.
pub fn generate_input(generator: &Tool, seed: usize, size: u32) -> Result<Vec<u8>> {
    let invocation = Invocation {
        arguments: vec![seed.to_string(), size.to_string()],
        ..Invocation::default()
    };
    generator
        .output(&invocation)
        .with_context(|| format!("with the arguments {seed} {size}"))
}
