//! The time, memory and size limits that a problem sets for a program.

use std::time::Duration;

use serde::Serialize;

use crate::files::MIB;
use crate::sandbox::Limits;

const DEFAULT_OUTPUT_LIMIT: u64 = 8 * MIB;
/// A time limit can be derived from the running times of the teacher's solutions. The solutions get
/// this many seconds while they are being timed.
const SECONDS_WHILE_TIMING: f64 = 60.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ProblemLimits {
    pub time: TimeLimit,
    /// Whether a slow language, such as Python, gets a multiple of the time limit.
    #[serde(rename = "is_multiplied")]
    pub gives_slow_languages_more_time: bool,
    pub memory_mib: f64,
    /// With `None`, the output limit depends on the size of each case's answer.
    pub output_mib: Option<f64>,
    /// Source code that is larger than this is not compiled.
    #[serde(skip)]
    pub code_kib: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum TimeLimit {
    Seconds(f64),
    /// The limit is measured. The slowest accepted solution's seconds are multiplied by `factor`,
    /// `margin` is added, and the result is rounded up to a multiple of `step`.
    FromSolutions {
        factor: f64,
        margin: f64,
        step: f64,
    },
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            time: TimeLimit::Seconds(2.0),
            gives_slow_languages_more_time: true,
            memory_mib: 256.0,
            output_mib: None,
            code_kib: None,
        }
    }
}

impl ProblemLimits {
    /// The time limit, before any language's multiplier.
    pub fn seconds(&self) -> f64 {
        match self.time {
            TimeLimit::Seconds(seconds) => seconds,
            TimeLimit::FromSolutions { .. } => SECONDS_WHILE_TIMING,
        }
    }

    /// The sandbox's limits for one run, on a case whose answer has `answer_size` bytes.
    pub fn sandbox_limits(&self, language_multiplier: f64, answer_size: usize) -> Limits {
        let multiplier = if self.gives_slow_languages_more_time {
            language_multiplier
        } else {
            1.0
        };
        let cpu = Duration::from_secs_f64(self.seconds() * multiplier);
        // A program that sleeps uses no CPU time, so the idle limit stops it. That limit is twice
        // the CPU limit, and always at least one second more than the CPU limit.
        let idle = (2 * cpu).max(cpu + Duration::from_secs(1));

        // By default, there is always room for twice the right answer.
        let output = match self.output_mib {
            Some(output_mib) => mib_to_bytes(output_mib),
            None => DEFAULT_OUTPUT_LIMIT.max(2 * answer_size as u64),
        };

        Limits {
            cpu,
            idle,
            memory: mib_to_bytes(self.memory_mib),
            output,
        }
    }
}

fn mib_to_bytes(mib: f64) -> u64 {
    (mib * MIB as f64) as u64
}
