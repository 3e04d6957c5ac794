//! Reads a teacher's folder of deliberately wrong solutions.
//!
//! Each wrong solution *imitates* one known mistake. A student whose program behaves just as that
//! solution does has probably made the mistake, and is given the advice that goes with it.
//! A *tool* is any program of the teacher's, such as a wrong solution.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::neighbours::has_extension_among;
use super::tool::{CaseRun, TOOL_LIMITS, Tool, ToolOpener};
use crate::files::{self, MIB};
use crate::languages::Header;
use crate::problem::{
    ExitCode, Imitation, Imitator, Invocation, Mistake, ProblemLimits, WrongSolution,
};
use crate::program::{Program, Recipe};
use crate::sandbox::{Ending, Limit, Limits};
use crate::text;

/// Files with these extensions are notes, and not programs.
const NOTE_EXTENSIONS: &[&str] = &["md", "txt"];

/// A wrong solution might print for ever, so its output limit is lower than that of the teacher's
/// other programs.
const OUTPUT_LIMIT: u64 = 64 * MIB;

/// Returns one mistake for each program in `folder`, named after the program's file. The `recipe`
/// says how students' programs are built, and the wrong solutions are built in the same way.
pub fn read_wrong_solutions(
    folder: &Path,
    problem_limits: &ProblemLimits,
    exit_code: ExitCode,
    recipe: &Recipe,
    tools: &ToolOpener,
) -> Result<Vec<Mistake>> {
    let mut mistakes = Vec::new();
    for path in files::entries(folder)? {
        if Header::is_header_path(&path) || has_extension_among(&path, NOTE_EXTENSIONS) {
            continue;
        }
        let tool = tools.open_with_recipe("wrong solution", &path, recipe)?;
        let advice = find_advice(&tool.executable.program).unwrap_or_default();
        let limits = limits_for(&tool.executable.program, problem_limits);
        let wrong_program = WrongProgram {
            tool,
            limits,
            exit_code,
        };

        let file_stem = path.file_stem().unwrap_or_default();
        mistakes.push(Mistake {
            name: file_stem.to_string_lossy().into_owned(),
            advice,
            confirming_input: None,
            imitator: Imitator::Program(Arc::new(wrong_program)),
        });
    }
    Ok(mistakes)
}

/// The text of the first comment that is like `// advice: use 64-bit integers`.
fn find_advice(program: &Program) -> Option<String> {
    // A wrong solution takes the place of a student's code, so its files are the "student" sources.
    for (_name, content) in program.student_sources() {
        for line in String::from_utf8_lossy(&content).lines() {
            if let Some((_, advice)) = line.split_once("advice:") {
                return Some(advice.trim_end_matches("*/").trim().to_owned());
            }
        }
    }
    None
}

/// A wrong solution gets the same time as a student's program, since its mistake may be slowness.
fn limits_for(program: &Program, problem_limits: &ProblemLimits) -> Limits {
    let time_multiplier = program.language.commands.time_multiplier;
    // Only the time limit is used here, and the size of the answer has no effect on that.
    let any_answer_size = 0;
    let students_limits = problem_limits.sandbox_limits(time_multiplier, any_answer_size);
    Limits {
        cpu: students_limits.cpu,
        output: OUTPUT_LIMIT,
        ..TOOL_LIMITS
    }
}

struct WrongProgram {
    tool: Arc<Tool>,
    limits: Limits,
    /// The exit code that the problem's programs normally end with.
    exit_code: ExitCode,
}

impl WrongSolution for WrongProgram {
    fn imitate(&self, input: &Invocation) -> Result<Imitation> {
        let cache_key_parts = ("imitation", input, self.limits, self.exit_code);
        self.tool.cached(cache_key_parts, || self.run(input))
    }
}

impl WrongProgram {
    fn run(&self, input: &Invocation) -> Result<Imitation> {
        let CaseRun { finished, answer } =
            self.tool.run_on_case(input, self.limits, self.exit_code)?;
        // A failure that is caused by something like a full disk says nothing about the mistake.
        finished.rule_out_machine_faults()?;

        if finished.usage.cpu > self.limits.cpu {
            return Ok(Imitation::TooSlow);
        }
        // There is no answer if the program crashed or hit a limit.
        if let Some(answer) = answer {
            if answer.is_stdout_only() {
                return Ok(Imitation::Prints(text::to_utf8(answer.stdout)));
            }
            // The program also wrote files, or ended with an unusual exit code.
            return Ok(Imitation::PrintsWithFilesOrExitCode(answer));
        }
        match finished.ending {
            Ending::Over(Limit::Cpu | Limit::Idle) => Ok(Imitation::TooSlow),
            // The machine was too busy to run the program, so we have learnt nothing.
            Ending::Over(Limit::Starvation) => {
                bail!("{} {}", self.tool.title, finished.ending.describe())
            }
            _ => Ok(Imitation::FailsUnpredictably),
        }
    }
}
