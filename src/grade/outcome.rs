//! What one program did on one case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::compare::{self, Difference, EarlierNumber, Fitting};
use crate::languages::Exception;
use crate::problem::{Case, CaseScore, Game, NamedBytes, Picture};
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
    /// What `ending` passed over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_numbers: Vec<EarlierNumber>,
    /// Why it failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Box<Cause>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The start of what it printed, if it failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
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
    AnswerInside(Fitting),
    /// The program says that it was refused something.
    Refused,
    /// This machine lacks a library that courses provide.
    MissingLibrary,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    Differs(Difference),
    FileDiffers(String, Difference),
    NotWritten(String),
    /// A function or class that the teacher's code asked for.
    Undefined(String),
    /// The case expects another.
    OtherExitCode {
        actual: i32,
        expected: u8,
    },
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
        Self {
            verdict: Verdict::Skip,
            ..Self::default()
        }
    }

    pub fn fail(&mut self, verdict: Verdict, cause: Cause) {
        self.score = None;
        (self.verdict, self.cause) = (verdict, Some(Box::new(cause)));
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Skip)
    }

    /// Equal for two failures of one kind, whatever was printed.
    pub fn way(&self) -> (Verdict, Option<(Ending, Option<Exception>)>) {
        match self.cause.as_deref() {
            Some(Cause::Ended { ending, exception }) => (self.verdict, Some((*ending, *exception))),
            _ => (self.verdict, None),
        }
    }

    pub fn difference(&self) -> Option<&Difference> {
        match self.cause.as_deref()? {
            Cause::Differs(difference) | Cause::FileDiffers(_, difference) => Some(difference),
            _ => None,
        }
    }
}

/// Equal for two runs whose outputs, and those of their files that the case expects, are.
pub fn fingerprint(case: &Case, stdout: &[u8], written: &[NamedBytes]) -> u64 {
    let counted = written
        .iter()
        .filter(|file| case.expected.files.iter().any(|own| own.name == file.name));
    counted.fold(compare::fingerprint(stdout), |sum, file| {
        sum.rotate_left(7) ^ compare::fingerprint(&file.bytes)
    })
}
