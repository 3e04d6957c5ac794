//! The exit codes with which a command can end.

/// How a command ended. The variants are ordered from the best to the worst, so
/// `max` gives the worse of two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// The command checked something, and the check did not pass. For example, `validate` found an
    /// invalid input.
    AnswerIsNo = 1,
    /// The command could not do its job.
    Failed = 2,
}

impl Status {
    pub fn from_answer(is_yes: bool) -> Self {
        if is_yes { Self::Done } else { Self::AnswerIsNo }
    }
}
