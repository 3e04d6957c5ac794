//! The facts about one program.

use super::outcome::Outcome;
use super::suite::{OtherEdition, Suite};
use crate::languages::Concession;
use crate::program::Unselected;
use crate::verdict::Verdict;

/// How far a program got.
pub enum ProgramStatus<'a> {
    Unselected(Unselected),
    /// An error of the machine's, the problem's or ours.
    Fault(String),
    /// With the compiler's message.
    Rejected(String),
    Ran(Runs<'a>),
}

/// What one program did on each case of one suite.
pub struct Runs<'a> {
    pub suite: &'a Suite,
    pub outcomes: Vec<Outcome>,
    pub concession: Option<Concession>,
    /// How it did in the other edition that it was written for.
    pub elsewhere: Option<(Box<Runs<'a>>, &'a OtherEdition)>,
}

impl ProgramStatus<'_> {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Unselected(Unselected::NoProgram(_)) => Verdict::Ns,
            Self::Unselected(_) | Self::Fault(_) => Verdict::Je,
            Self::Rejected(_) => Verdict::Ce,
            Self::Ran(runs) => runs
                .deciding_case()
                .map_or(Verdict::Ac, |at| runs.outcomes[at].verdict),
        }
    }

    /// Empty if nothing was run.
    pub fn outcomes(&self) -> &[Outcome] {
        if let Self::Ran(runs) = self {
            &runs.outcomes
        } else {
            &[]
        }
    }
}

impl Runs<'_> {
    /// The first case that could not be judged, or else the first that failed.
    pub fn deciding_case(&self) -> Option<usize> {
        let unjudged = self
            .outcomes
            .iter()
            .position(|outcome| outcome.verdict == Verdict::Je);
        unjudged.or_else(|| self.outcomes.iter().position(Outcome::has_failed))
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.verdict == verdict)
            .count()
    }
}
