//! What one program did on one case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::exception::Exception;
use crate::compare::Difference;
use crate::problem::{Game, Picture};
use crate::sandbox::Ending;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    /// Equal for equal outputs.
    pub fingerprint: u64,
    pub read_input: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// Why it failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Box<Cause>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    /// Every round of a game that failed, and the last of any other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replay: Vec<Picture>,
}

/// A sign that a failure is not what it seems.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    /// The output is right.
    OnlyExitCode,
    /// The output is right, and came within half as much time again.
    NearLimit,
    AnswerInside,
    /// The program says that it was refused something.
    Refused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    Differs(Difference),
    /// A checker's or a referee's own words, and others for the student if those are for the teacher alone.
    Ruled {
        message: String,
        for_student: Option<String>,
    },
    OverTime(Duration),
    Slept(Duration),
    OverMemory {
        bytes: u64,
    },
    OverOutput {
        ending: Ending,
        bytes: u64,
    },
    Ended {
        ending: Ending,
        exception: Option<Exception>,
    },
    /// The output is right.
    WrongExitCode(i32),
    /// An error of the machine's, the problem's or ours.
    Fault(String),
}

impl Outcome {
    pub fn skipped() -> Self {
        Self { verdict: Verdict::Skip, ..Self::default() }
    }

    pub fn fail(&mut self, verdict: Verdict, cause: Cause) {
        (self.verdict, self.cause) = (verdict, Some(Box::new(cause)));
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Skip)
    }

    pub fn difference(&self) -> Option<&Difference> {
        if let Cause::Differs(difference) = self.cause.as_deref()? { Some(difference) } else { None }
    }
}
