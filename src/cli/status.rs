//! Exit codes.

/// How a command ended, as its exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    No = 1,
    Failed = 2,
}

impl Status {
    pub fn answer(is_yes: bool) -> Self {
        if is_yes { Self::Done } else { Self::No }
    }
}
