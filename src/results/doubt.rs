//! A reason to look at a mark before it is published. It never changes the mark.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// What the submission did, and the remedy.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DoubtKind {
    Override,
    Answer,
    UndefinedBehaviour,
    Spacing,
    Prompts,
    ExitCode,
    NearLimit,
    MissingInclude,
    ChosenFile,
    Confinement,
    SharedCause,
    Edition,
    Rule,
}

impl DoubtKind {
    /// Whether it depends on the marks or on the rest of the class, and so is no fact about one run.
    pub fn is_renewed_with_the_marks(self) -> bool {
        matches!(
            self,
            Self::Override | Self::Answer | Self::Spacing | Self::Edition | Self::SharedCause
        )
    }
}

impl fmt::Display for DoubtKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
