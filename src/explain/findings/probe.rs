//! A probe is a case on which a program is run again under a debugging tool, to find the source
//! line at which the program goes wrong.
//!
//! A program that hits a limit is *sampled*: it prints its call stack at intervals, which shows
//! where it spends its time.

use std::time::Duration;

use anyhow::Result;

use super::finding::FindingInput;
use crate::execute::Executable;
use crate::files::MIB;
use crate::grade::{JudgedCase, Outcome, judge};
use crate::problem::{Judging, Problem, UnitTest};
use crate::sandbox::{Limits, without_scratch_paths};
use crate::verdict::Verdict;

// An input is tiny if it has few bytes and few words, and no number in it has many digits.
const MAX_TINY_BYTES: usize = 400;
const MAX_TINY_WORDS: usize = 30;
const MAX_TINY_DIGITS: usize = 3;

/// This environment variable gives the milliseconds after which the sampling starts.
pub const SAMPLING_DELAY_VARIABLE: &str = "FLEETGRADE_SAMPLE_MS";
/// A delay of zero turns the sampling off.
const NO_SAMPLING: u64 = 0;
/// The sampling delay for a tiny input. Such an input is read at once, so sampling can start early.
const TINY_INPUT_DELAY_MS: u64 = 60;
/// The sampling delay for a program that reached the time limit. It is long, so that the samples do
/// not merely show the program reading its large input.
const TIMEOUT_DELAY_MS: u64 = 600;
/// The sampling delay for a program that reached the memory or output limit. It is short, so that
/// the samples are taken before the program reaches that limit again.
const OTHER_LIMIT_DELAY_MS: u64 = 150;

// Debugging tools cost time and memory, so a rerun gets twice the usual limits and this much more.
const EXTRA_CPU_TIME: Duration = Duration::from_secs(3);
const EXTRA_MEMORY: u64 = 512 * MIB;
/// A tool's report must not be cut off by the output limit.
const MIN_OUTPUT_LIMIT: u64 = 64 * MIB;

pub struct Probe<'a> {
    pub judged_case: &'a JudgedCase,
    /// What the program did on this case when it was graded.
    pub graded_outcome: &'a Outcome,
    /// The limits that the program had when it was graded.
    pub limits: Limits,
    /// Whether the student is allowed to see values from this case.
    pub is_public: bool,
    /// Whether the input is a smaller one that was made from the case.
    pub is_shrunk: bool,
}

pub struct Rerun {
    pub outcome: Outcome,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Probe<'_> {
    pub fn input(&self) -> FindingInput {
        FindingInput {
            case_name: self.judged_case.case.name.clone(),
            is_shrunk: self.is_shrunk,
        }
    }

    /// Whether the input is so small that no reasonable algorithm is slow on it.
    pub fn is_tiny(&self) -> bool {
        let input = &self.judged_case.case.input;
        if input.size() > MAX_TINY_BYTES {
            return false;
        }
        let stdin = String::from_utf8_lossy(&input.stdin);
        let text = format!("{stdin} {}", input.arguments.join(" "));
        text.split_whitespace().count() <= MAX_TINY_WORDS && has_only_small_numbers(&text)
    }

    /// Whether the graded run was stopped by the time, output or memory limit.
    pub fn hit_a_limit(&self) -> bool {
        matches!(
            self.graded_outcome.verdict,
            Verdict::Tle | Verdict::Ole | Verdict::Mle
        )
    }

    /// The value for `SAMPLING_DELAY_VARIABLE`. Only a program that hit a limit is sampled.
    pub fn sampling_delay_ms(&self) -> u64 {
        // The samples of a unit test must not merely show its framework starting.
        let start_up_ms = match &self.judged_case.judging {
            Judging::Test(UnitTest::Alone(test)) if self.hit_a_limit() => {
                test.start_up_time.as_millis() as u64
            }
            _ => 0,
        };
        start_up_ms + self.delay_once_started_ms()
    }

    fn delay_once_started_ms(&self) -> u64 {
        if !self.hit_a_limit() {
            NO_SAMPLING
        } else if self.is_tiny() {
            TINY_INPUT_DELAY_MS
        } else if self.graded_outcome.verdict == Verdict::Tle {
            TIMEOUT_DELAY_MS
        } else {
            OTHER_LIMIT_DELAY_MS
        }
    }

    /// Runs an executable on this case, with wider limits than the graded run had.
    pub fn rerun(&self, executable: &Executable) -> Result<Rerun> {
        let wider_limits = Limits {
            cpu: 2 * self.limits.cpu + EXTRA_CPU_TIME,
            idle: self.limits.idle,
            memory: 2 * self.limits.memory + EXTRA_MEMORY,
            output: self.limits.output.max(MIN_OUTPUT_LIMIT),
        };
        let (outcome, run) = judge(executable, self.judged_case, wider_limits)?;
        // The paths of temporary folders differ on every run, so they are removed.
        let stderr = without_scratch_paths(&run.stderr);
        Ok(Rerun {
            outcome,
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
            stdout: run.stdout,
        })
    }
}

/// A problem's limits, with nothing added for a slow language or a long answer.
pub fn base_limits(problem: &Problem) -> Limits {
    let time_multiplier = 1.0;
    let answer_size = 0;
    problem.limits.sandbox_limits(time_multiplier, answer_size)
}

/// Whether every number in the text has few digits. Only the digits before a decimal point count,
/// so `3.14159` is small and `1000` is not.
fn has_only_small_numbers(text: &str) -> bool {
    let mut numbers = text.split(|character: char| !character.is_ascii_digit() && character != '.');
    numbers.all(|number| {
        let whole_part = number.split('.').next().unwrap_or_default();
        whole_part.len() <= MAX_TINY_DIGITS
    })
}
