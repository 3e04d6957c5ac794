//! One failure that is looked into.

use anyhow::Result;

use crate::execute::Executable;
use crate::files::MIB;
use crate::grade::{JudgedCase, Outcome, judge};
use crate::sandbox::{Limits, without_scratch_paths};
use crate::verdict::Verdict;

/// No reasonable method is slow on so few words, with no number of more digits than this among them.
const TINY: (usize, usize) = (30, 3);

pub struct Probe<'a> {
    pub judged: &'a JudgedCase,
    /// That of the graded build.
    pub outcome: &'a Outcome,
    pub limits: Limits,
    pub is_public: bool,
}

pub struct Rerun {
    pub outcome: Outcome,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Probe<'_> {
    pub fn is_tiny(&self) -> bool {
        let input = &self.judged.case.input;
        let text = [
            String::from_utf8_lossy(&input.stdin).into_owned(),
            input.arguments.join(" "),
        ]
        .join(" ");
        input.size() <= 400
            && text.split_whitespace().count() <= TINY.0
            && text
                .split(|own: char| !own.is_ascii_digit() && own != '.')
                .all(|number| number.find('.').unwrap_or(number.len()) <= TINY.1)
    }

    /// Whether the graded program was still going when a limit stopped it.
    pub fn ran_away(&self) -> bool {
        matches!(
            self.outcome.verdict,
            Verdict::Tle | Verdict::Ole | Verdict::Mle
        )
    }

    /// After how many milliseconds a program that runs away is asked where it is. A large input is read first.
    pub fn sampling_delay(&self) -> (&'static str, String) {
        let delay = match self.outcome.verdict {
            _ if !self.ran_away() => 0,
            _ if self.is_tiny() => 60,
            Verdict::Tle => 600,
            _ => 150,
        };
        ("FLEETGRADE_SAMPLE_MS", delay.to_string())
    }

    /// Checks cost time and memory, so a rerun has more of both.
    pub fn rerun(&self, executable: &Executable) -> Result<Rerun> {
        let Limits {
            cpu,
            idle,
            memory,
            output,
        } = self.limits;
        let more = std::time::Duration::from_secs(3);
        let limits = Limits {
            cpu: 2 * cpu + more,
            idle,
            memory: 2 * memory + 512 * MIB,
            output: output.max(64 * MIB),
        };
        let (outcome, run) = judge(executable, self.judged, limits)?;
        let stderr = String::from_utf8_lossy(&without_scratch_paths(&run.stderr)).into_owned();
        Ok(Rerun {
            outcome,
            stdout: run.stdout,
            stderr,
        })
    }
}
