//! What one run of one case came to, and how a run's ending becomes a verdict.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::compare::Difference;
use crate::files::MIB;
use crate::problem::{Game, Picture};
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    /// Equal for equal outputs.
    pub fingerprint: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_student: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replay: Vec<Picture>,
}

impl Outcome {
    pub fn unrun(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            cpu_ms: 0,
            memory_kib: 0,
            fingerprint: 0,
            message: message.into(),
            for_student: None,
            difference: None,
            stderr: String::new(),
            game: None,
            replay: Vec::new(),
        }
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Skip)
    }
}

/// The verdict and message of a run that fails whatever it printed. An error is the machine's fault.
pub fn of_ending(run: &Finished, limits: &Limits) -> Result<Option<(Verdict, String)>> {
    let mebibytes = |bytes: u64| text::number(bytes as f64 / MIB as f64);
    let seconds = |time: std::time::Duration| text::number(time.as_secs_f64());
    let what = run.ending.describe();
    let over_memory = || (Verdict::Mle, format!("used more than {} MiB of memory", mebibytes(limits.memory)));
    Ok(Some(match run.ending {
        Ending::Over(Limit::Starvation) => {
            bail!("the program {what}; grade again when the machine is less busy")
        }
        Ending::Over(Limit::Memory) => over_memory(),
        Ending::Over(Limit::Output | Limit::ErrorOutput) => {
            (Verdict::Ole, format!("{what}: over {} MiB", mebibytes(limits.output)))
        }
        Ending::Over(Limit::Scratch) => (Verdict::Ole, what),
        Ending::Over(Limit::Processes) => (Verdict::Re, what),
        Ending::Over(Limit::Idle) => {
            (Verdict::Tle, format!("slept or waited for more than {} s", seconds(limits.idle)))
        }
        _ if run.usage.cpu > limits.cpu || run.ending == Ending::Over(Limit::Cpu) => {
            (Verdict::Tle, format!("used more than {} s of CPU time", seconds(limits.cpu)))
        }
        Ending::SUCCESS | Ending::Stopped => return Ok(None),
        _ => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            rule_out_the_machine(&stderr)?;
            if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) {
                over_memory()
            } else {
                (Verdict::Re, crash_cause(&stderr).map_or(what.clone(), |cause| format!("{what}: {cause}")))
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

/// The kind of an uncaught error, in our own words, since the program's own may quote a hidden input.
fn crash_cause(stderr: &str) -> Option<&'static str> {
    const CAUSES: &[(&[&str], &str)] = &[
        (
            &["IndexError", "IndexOutOfBounds", "index out of bounds", "std::out_of_range"],
            "an index was out of range",
        ),
        (&["ZeroDivisionError", "/ by zero", "divide by zero"], "it divided by zero"),
        (&["RecursionError", "StackOverflowError", "overflowed its stack"], "its recursion went too deep"),
        (&["EOFError", "NoSuchElementException"], "it read past the end of the input"),
        (
            &["ValueError", "NumberFormatException", "InputMismatch", "ParseIntError"],
            "it could not convert what it read",
        ),
        (&["ModuleNotFoundError"], "it imports a module that is not installed"),
        (
            &["PermissionError", "Permission denied", "Operation not permitted"],
            "it tried something that is not allowed",
        ),
        (
            &["FileNotFoundError", "FileNotFoundException", "NoSuchFileException"],
            "it opened a file that is not there; the input comes on standard input",
        ),
        (&["NullPointerException"], "it used a null reference"),
        (&["Traceback (most recent", "Exception in thread"], "an exception was not caught"),
        (&["panicked at"], "it panicked"),
    ];
    CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| stderr.contains(sign))).map(|(_, cause)| *cause)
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
