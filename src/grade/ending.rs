//! How a run's ending becomes a verdict.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::exception::Exception;
use super::outcome::Cause;
use crate::problem::{Case, ExitCode};
use crate::program::Program;
use crate::sandbox::{Ending, Finished, Limit, Limits};
use crate::text;
use crate::verdict::Verdict;

/// How runtimes say that an allocation failed.
const OUT_OF_MEMORY: &[&str] = &[
    "std::bad_alloc",
    "MemoryError",
    "OutOfMemoryError: Java heap",
    "OutOfMemoryError: Requested",
    "memory allocation of ",
];

/// The verdict and cause of a run that fails whatever it printed. An error is the machine's fault.
pub fn failure(run: &Finished, limits: &Limits, exit_code: ExitCode) -> Result<Option<(Verdict, Cause)>> {
    let ending = run.ending;
    let over_memory = (Verdict::Mle, Cause::OverMemory { bytes: limits.memory });
    Ok(Some(match ending {
        Ending::Over(Limit::Starvation) => {
            bail!("the program {}; grade again when the machine is less busy", ending.describe())
        }
        Ending::Over(Limit::Memory) => over_memory,
        Ending::Over(Limit::Output | Limit::ErrorOutput) => {
            (Verdict::Ole, Cause::OverOutput { ending, bytes: limits.output })
        }
        Ending::Over(Limit::Scratch) => (Verdict::Ole, Cause::Ended { ending, exception: None }),
        Ending::Over(Limit::Processes) => (Verdict::Re, Cause::Ended { ending, exception: None }),
        Ending::Over(Limit::Idle) => (Verdict::Tle, Cause::Slept(limits.idle)),
        _ if run.usage.cpu > limits.cpu || ending == Ending::Over(Limit::Cpu) => {
            (Verdict::Tle, Cause::OverTime(limits.cpu))
        }
        Ending::Exited(code) if exit_code.allows(code) => return Ok(None),
        Ending::Stopped => return Ok(None),
        _ => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) {
                over_memory
            } else {
                (Verdict::Re, Cause::Ended { ending, exception: Exception::named_in(&stderr) })
            }
        }
    }))
}

/// An error if a program that was handed in ready built says that it cannot start on this machine.
pub fn rule_out_foreign_builds(program: &Program, run: &Finished) -> Result<()> {
    let (stderr, has_crashed) = (String::from_utf8_lossy(&run.stderr), run.ending != Ending::SUCCESS);
    let is_binary = has_crashed && run.stdout.is_empty() && program.language.name == "binary";
    let has_jar = has_crashed && program.language.name == "java" && program.has_file_ending_in(".jar");
    for (applies, sign, remedy) in [
        (
            is_binary,
            "error while loading shared libraries",
            "the program needs a library that this machine lacks; ask for the source",
        ),
        (
            is_binary,
            "' not found (required by",
            "the program needs newer system libraries; ask for the source",
        ),
        (
            has_jar,
            "UnsupportedClassVersionError",
            "the jar needs a newer Java; install one, or ask for the source",
        ),
        (
            has_jar,
            "NoClassDefFoundError: com/",
            "a Java library is missing; add it to class-path under [languages.java]",
        ),
    ] {
        if applies && stderr.contains(sign) {
            bail!("{remedy}");
        }
    }
    Ok(())
}

/// Both ends of standard error: a traceback ends with its cause, and Java's begins with it.
pub fn stderr_excerpt(stderr: &[u8]) -> String {
    let lines: Vec<&[u8]> = stderr.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    let shown = |lines: &[&[u8]]| {
        lines.iter().map(|line| text::one_line(line, 160).replace("\\t", "    ") + "\n").collect::<String>()
    };
    match lines.len() {
        _ if stderr.trim_ascii().is_empty() => String::new(),
        ..=12 => shown(&lines),
        count => format!("{}[...]\n{}", shown(&lines[..5]), shown(&lines[count - 6..])),
    }
}

/// The function or class that the teacher's driver or calls asked Python for in vain.
pub fn undefined_name(program: &Program, case: &Case, run: &Finished) -> Option<String> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"(?m)^\w+Error: (?:cannot import name|(?:module '\w+'|'\w+' object) has no attribute|name) '([A-Za-z_]\w*)'",
        )
    });
    let driver = program.driver.as_ref()?;
    let name = COMPLAINT.captures(&String::from_utf8_lossy(&run.stderr))?[1].to_owned();
    // Any other name is the student's own slip, and a forged one could spell out a hidden input.
    let is_called = memchr::memmem::find(&case.input.stdin, format!("{name}(").as_bytes()).is_some();
    (driver.mentions.contains(&name) || (driver.is_calls && is_called)).then_some(name)
}
