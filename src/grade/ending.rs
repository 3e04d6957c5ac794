//! How a run's ending becomes a verdict.

use anyhow::{Result, bail};

use super::exception::Exception;
use super::outcome::Cause;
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

/// How a program fails that this machine cannot start, and what the teacher can do.
const MACHINE_FAULTS: &[(&str, &str)] = &[
    (
        "error while loading shared libraries",
        "the program needs a library that this machine lacks; ask for the source",
    ),
    ("' not found (required by", "the program needs newer system libraries; ask for the source"),
    ("UnsupportedClassVersionError", "the jar needs a newer Java; install one, or ask for the source"),
    ("NoClassDefFoundError: com/", "a Java library is missing; add it to class-path under [languages.java]"),
    ("No space left on device", "the disk is full; free some space, or set TMPDIR to another disk"),
];

/// Python packages that courses and judges provide. Any other missing module is one that the student left out.
#[rustfmt::skip]
const COURSE_PACKAGES: &[&str] = &[
    "atcoder", "easyinput", "jutge", "matplotlib", "more_itertools", "networkx", "numba", "numpy", "pandas",
    "pytokr", "scipy", "sortedcontainers", "sympy", "yogi",
];

/// The verdict and cause of a run that fails whatever it printed. An error is the machine's fault.
pub fn failure(run: &Finished, limits: &Limits) -> Result<Option<(Verdict, Cause)>> {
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
        Ending::SUCCESS | Ending::Stopped => return Ok(None),
        _ => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            rule_out_the_machine(&stderr)?;
            if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) {
                over_memory
            } else {
                (Verdict::Re, Cause::Ended { ending, exception: Exception::in_stderr(&stderr) })
            }
        }
    }))
}

fn rule_out_the_machine(stderr: &str) -> Result<()> {
    if let Some((_, remedy)) = MACHINE_FAULTS.iter().find(|(sign, _)| stderr.contains(sign)) {
        bail!("{remedy}");
    }
    let is_missing = |name: &&&str| stderr.contains(&format!("No module named '{name}'"));
    if let Some(name) = COURSE_PACKAGES.iter().find(is_missing) {
        bail!("the Python package {name} is not installed; install it, or give this mark with --overrides");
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
