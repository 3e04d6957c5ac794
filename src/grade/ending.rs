//! How a run's ending becomes a verdict.

use anyhow::{Result, bail};

use super::outcome::Cause;
use crate::problem::{Case, ExitCode};
use crate::program::Program;
use crate::sandbox::{Ending, Finished, Limit, Limits};
use crate::text;
use crate::verdict::Verdict;

/// The verdict and cause of a run that fails whatever it printed. An error is the machine's fault.
pub fn failure(
    program: &Program,
    run: &Finished,
    limits: &Limits,
    exit_code: ExitCode,
) -> Result<Option<(Verdict, Cause)>> {
    let ending = run.ending;
    let over_memory = (
        Verdict::Mle,
        Cause::OverMemory {
            bytes: limits.memory,
        },
    );
    Ok(Some(match ending {
        Ending::Over(Limit::Starvation) => {
            bail!(
                "the program {}; grade again when the machine is less busy",
                ending.describe()
            )
        }
        Ending::Over(Limit::Memory) => over_memory,
        Ending::Over(Limit::Output | Limit::ErrorOutput) => (
            Verdict::Ole,
            Cause::OverOutput {
                ending,
                bytes: limits.output,
            },
        ),
        Ending::Over(Limit::Scratch) => (
            Verdict::Ole,
            Cause::Ended {
                ending,
                exception: None,
            },
        ),
        Ending::Over(Limit::Processes) => (
            Verdict::Re,
            Cause::Ended {
                ending,
                exception: None,
            },
        ),
        Ending::Over(Limit::Idle) => (Verdict::Tle, Cause::Slept(limits.idle)),
        _ if run.usage.cpu > limits.cpu || ending == Ending::Over(Limit::Cpu) => {
            (Verdict::Tle, Cause::OverTime(limits.cpu))
        }
        Ending::Exited(code) if exit_code.allows(code) => return Ok(None),
        Ending::Stopped => return Ok(None),
        _ => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            let messages = program.language.messages();
            if messages.ran_out_of_memory(&stderr) {
                over_memory
            } else {
                (
                    Verdict::Re,
                    Cause::Ended {
                        ending,
                        exception: messages.exception(&stderr),
                    },
                )
            }
        }
    }))
}

/// An error if a program that was handed in ready built says that it cannot start on this machine.
pub fn rule_out_foreign_builds(program: &Program, run: &Finished) -> Result<()> {
    let is_binary = run.stdout.is_empty() && program.language.name == "binary";
    let has_jar = program.language.name == "java" && program.has_file_ending_in(".jar");
    if run.ending != Ending::SUCCESS
        && (is_binary || has_jar)
        && let Some(remedy) = program
            .language
            .messages()
            .foreign_build_remedy(&String::from_utf8_lossy(&run.stderr))
    {
        bail!("{remedy}");
    }
    Ok(())
}

/// Both ends of standard error: a traceback ends with its cause, and Java's begins with it.
pub fn stderr_excerpt(stderr: &[u8]) -> String {
    let lines: Vec<&[u8]> = stderr
        .trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .collect();
    let shown = |lines: &[&[u8]]| {
        lines
            .iter()
            .map(|line| text::one_line(line, 160).replace("\\t", "    ") + "\n")
            .collect::<String>()
    };
    match lines.len() {
        _ if stderr.trim_ascii().is_empty() => String::new(),
        ..=12 => shown(&lines),
        count => format!(
            "{}[...]\n{}",
            shown(&lines[..5]),
            shown(&lines[count - 6..])
        ),
    }
}

/// The function or class that the teacher's driver or calls asked for in vain.
pub fn undefined_name(program: &Program, case: &Case, run: &Finished) -> Option<String> {
    let driver = program.driver.as_ref()?;
    let name = program
        .language
        .messages()
        .undefined_name(&String::from_utf8_lossy(&run.stderr))?;
    // Any other name is the student's own slip, and a forged one could spell out a hidden input.
    let is_called =
        memchr::memmem::find(&case.input.stdin, format!("{name}(").as_bytes()).is_some();
    (driver.mentions.contains(&name) || (driver.is_calls && is_called)).then_some(name)
}
