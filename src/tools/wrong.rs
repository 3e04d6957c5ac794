//! A teacher's folder of wrong solutions, as a problem's mistakes.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::tool::{LIMITS, Tool, Tools};
use crate::files::{self, MIB};
use crate::languages::Header;
use crate::problem::{
    ExitCode, Imitation, Imitator, Invocation, Mistake, ProblemLimits, WrongSolution,
};
use crate::program::Recipe;
use crate::sandbox::{Ending, Limit, Limits};
use crate::text;

const NOT_PROGRAMS: &[&str] = &["md", "txt"];

/// Each is named by its file, and a comment with `advice:` gives its advice.
pub fn wrong_solutions(
    folder: &Path,
    limits: &ProblemLimits,
    exit_code: ExitCode,
    recipe: &Recipe,
    tools: &Tools,
) -> Result<Vec<Mistake>> {
    let mut mistakes = Vec::new();
    for path in files::entries(folder)? {
        if Header::is_at(&path)
            || path
                .extension()
                .is_some_and(|end| NOT_PROGRAMS.iter().any(|other| end == *other))
        {
            continue;
        }
        let tool = tools.open_as_handed_in("wrong solution", &path, recipe)?;
        let program = &tool.executable.program;
        let advice = program
            .sources()
            .find_map(|(_, source)| advice_in(&String::from_utf8_lossy(&source)));
        let cpu = limits
            .for_run(program.language.commands.time_multiplier, 0)
            .cpu;
        mistakes.push(Mistake {
            name: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            advice: advice.unwrap_or_default(),
            witness: None,
            imitator: Imitator::Program(Arc::new(WrongProgram {
                tool,
                exit_code,
                limits: Limits {
                    cpu,
                    output: 64 * MIB,
                    ..LIMITS
                },
            })),
        });
    }
    Ok(mistakes)
}

fn advice_in(source: &str) -> Option<String> {
    let (_, advice) = source.lines().find_map(|line| line.split_once("advice:"))?;
    Some(advice.trim_end_matches("*/").trim().to_owned())
}

struct WrongProgram {
    tool: Arc<Tool>,
    limits: Limits,
    exit_code: ExitCode,
}

impl WrongSolution for WrongProgram {
    fn imitate(&self, input: &Invocation) -> Result<Imitation> {
        self.tool
            .remember(("imitation", input, self.limits, self.exit_code), || {
                let (finished, done) = self.tool.perform(input, self.limits, self.exit_code)?;
                finished.rule_out_the_machine()?;
                Ok(match finished.ending {
                    _ if finished.usage.cpu > self.limits.cpu => Imitation::TooSlow,
                    _ if let Some(done) = done => match done.is_plain() {
                        true => Imitation::Prints(text::to_utf8(done.stdout)),
                        false => Imitation::Does(done),
                    },
                    Ending::Over(Limit::Cpu | Limit::Idle) => Imitation::TooSlow,
                    Ending::Over(Limit::Starvation) => {
                        bail!("{} {}", self.tool.title, finished.ending.describe())
                    }
                    _ => Imitation::Breaks,
                })
            })
    }
}
