//! The verdicts of a case and of a submission.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Presentation error: the output differs only in spacing or letter case.
    Pe,
    /// Wrong answer.
    Wa,
    /// Time limit exceeded.
    Tle,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Runtime error.
    Re,
    /// Compilation error.
    Ce,
    /// No submission.
    Ns,
    /// The case was not run.
    Skip,
    /// Judge error: the fault is not the student's, so no mark is given. This is the default, so
    /// that a verdict which was never set cannot give a student a mark of zero.
    #[default]
    Je,
}

impl Verdict {
    /// Whether the output is right, or would be with other spacing or letter case.
    pub fn has_right_content(self) -> bool {
        matches!(self, Self::Ac | Self::Pe)
    }

    /// The verdict in words that give away nothing about the case.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Pe => "right but for spacing or letter case",
            Self::Wa => "wrong answer",
            Self::Tle => "over the time limit",
            Self::Mle => "over the memory limit",
            Self::Ole => "over the output limit",
            Self::Re => "crashed or ended with a wrong exit code",
            Self::Ce => "did not compile",
            Self::Ns => "nothing to grade was handed in",
            Self::Skip => "not run",
            Self::Je => "could not be marked",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // This prints the variant's name in capitals, such as `TLE`.
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}
