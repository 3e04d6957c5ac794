//! Reads how a run ended (its exit code, a signal, or a limit that it exceeded), and says what that
//! means for the verdict.
//!
//! The verdicts here are `Tle`, `Mle` and `Ole` (the time, memory or output limit was exceeded),
//! and `Re` (a runtime error).

use anyhow::{Result, bail};

use super::outcome::Cause;
use crate::problem::{Case, ExitCode};
use crate::program::Program;
use crate::sandbox::{Ending, FinishedRun, Limit, Limits};
use crate::text;
use crate::verdict::Verdict;

/// An excerpt of stderr is cut if it has more lines than this.
const MAX_STDERR_LINES: usize = 12;
/// How many lines a cut excerpt keeps from the start, and how many from the end.
const STDERR_HEAD_LINES: usize = 5;
const STDERR_TAIL_LINES: usize = 6;
const MAX_LINE_LENGTH: usize = 160;

/// The verdict and cause of a run that fails whatever it printed, or `None` if its output decides.
/// An error means that the machine is at fault.
pub fn find_failure(
    program: &Program,
    run: &FinishedRun,
    limits: &Limits,
    allowed_exit_code: ExitCode,
) -> Result<Option<(Verdict, Cause)>> {
    let ending = run.ending;
    let is_over_time = run.usage.cpu > limits.cpu || ending == Ending::Over(Limit::Cpu);
    // This cause says only how the run ended. It serves where there is nothing more to say.
    let ending_as_cause = Cause::Ended {
        ending,
        exception: None,
    };

    let failure = match ending {
        // The machine was so busy that the program hardly got to run.
        Ending::Over(Limit::Starvation) => {
            bail!(
                "the program {}; grade again when the machine is less busy",
                ending.describe()
            )
        }
        Ending::Over(Limit::Memory) => out_of_memory(limits),
        Ending::Over(Limit::Output | Limit::ErrorOutput) => {
            let bytes = limits.output;
            (Verdict::Ole, Cause::OverOutput { ending, bytes })
        }
        // The program wrote too much to files.
        Ending::Over(Limit::Scratch) => (Verdict::Ole, ending_as_cause),
        Ending::Over(Limit::Processes) => (Verdict::Re, ending_as_cause),
        // The program slept or waited for too long.
        Ending::Over(Limit::Idle) => (Verdict::Tle, Cause::Slept(limits.idle)),
        _ if is_over_time => (Verdict::Tle, Cause::OverTime(limits.cpu)),
        Ending::Exited(code) if allowed_exit_code.allows(code) => return Ok(None),
        // The grader stops a program when its game is over, which is not the program's fault.
        Ending::Stopped => return Ok(None),
        _ => crash(program, run, limits),
    };
    Ok(Some(failure))
}

/// The verdict and cause of a crash, as far as the program's stderr shows them.
pub fn crash(program: &Program, run: &FinishedRun, limits: &Limits) -> (Verdict, Cause) {
    let stderr = String::from_utf8_lossy(&run.stderr);
    // The message reader recognises the error messages of the program's language.
    let message_reader = program.language.message_reader();
    if message_reader.ran_out_of_memory(&stderr) {
        return out_of_memory(limits);
    }

    let cause = Cause::Ended {
        ending: run.ending,
        exception: message_reader.exception(&stderr),
    };
    (Verdict::Re, cause)
}

fn out_of_memory(limits: &Limits) -> (Verdict, Cause) {
    let bytes = limits.memory;
    (Verdict::Mle, Cause::OverMemory { bytes })
}

/// Returns an error if the run failed because of a *foreign build*: a ready-built binary that
/// the student submitted, and that cannot start on this machine.
pub fn rule_out_foreign_builds(program: &Program, run: &FinishedRun) -> Result<()> {
    // A binary that printed something did start, whatever its stderr says.
    let is_silent_binary = program.language.name == "binary" && run.stdout.is_empty();
    if run.ending == Ending::SUCCESS || !is_silent_binary {
        return Ok(());
    }

    let stderr = String::from_utf8_lossy(&run.stderr);
    if let Some(remedy) = program
        .language
        .message_reader()
        .foreign_build_remedy(&stderr)
    {
        bail!("{remedy}");
    }
    Ok(())
}

/// The first and last lines of stderr. Both ends matter: a Python traceback ends with its cause,
/// and a Java stack trace begins with it.
pub fn stderr_excerpt(stderr: &[u8]) -> String {
    if stderr.trim_ascii().is_empty() {
        return String::new();
    }

    let lines: Vec<&[u8]> = stderr
        .trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .collect();
    if lines.len() <= MAX_STDERR_LINES {
        return printable(&lines);
    }

    let head = printable(&lines[..STDERR_HEAD_LINES]);
    let tail = printable(&lines[lines.len() - STDERR_TAIL_LINES..]);
    format!("{head}[...]\n{tail}")
}

/// Joins the lines, with long lines cut, control characters escaped and tabs turned into spaces.
fn printable(lines: &[&[u8]]) -> String {
    let mut excerpt = String::new();
    for line in lines {
        // `one_line` writes a tab as the two characters `\t`.
        let escaped_line = text::one_line(line, MAX_LINE_LENGTH);
        excerpt += &escaped_line.replace(r"\t", "    ");
        excerpt.push('\n');
    }
    excerpt
}

/// The name of a function or class that the teacher's code needs and the student did not define.
///
/// The teacher's code is a driver: a main program that calls the student's functions. With the
/// setting `calls`, the driver evaluates the calls that it reads from the case's input.
pub fn undefined_name(program: &Program, case: &Case, run: &FinishedRun) -> Option<String> {
    let driver = program.driver.as_ref()?;
    let stderr = String::from_utf8_lossy(&run.stderr);
    let name = program.language.message_reader().undefined_name(&stderr)?;

    // The name is shown to the student, so it must be one that the teacher's code really uses.
    // Otherwise a program could leak a hidden input, by printing it inside a fake error message.
    let is_used_by_driver = driver.mentions.contains(&name);
    let is_input_a_list_of_calls = driver.evaluates_calls;
    let is_used_by_case = is_input_a_list_of_calls && has_call_of(&case.input.stdin, &name);
    (is_used_by_driver || is_used_by_case).then_some(name)
}

fn has_call_of(code: &[u8], function_name: &str) -> bool {
    let call = format!("{function_name}(");
    memchr::memmem::find(code, call.as_bytes()).is_some()
}
