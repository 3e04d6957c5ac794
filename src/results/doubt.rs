//! Doubts. A doubt is a reason for the teacher to look at a mark before publishing it. It never
//! changes the mark.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// Says what the submission did, and what the teacher can do about it.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DoubtKind {
    /// A mark that the teacher gave by hand may be out of date.
    Override,
    /// The teacher's answer to a case may be wrong: more programs print one other output than
    /// print that answer.
    Answer,
    /// The result depends on uninitialised memory or on the optimiser.
    UndefinedBehaviour,
    /// Marks were lost only to spacing or letter case.
    Spacing,
    /// Every failed case would pass but for one slip in fixed text.
    Typo,
    /// The program printed other text around the answer, or used files in place of its streams.
    Prompts,
    /// The output was right, and only the exit code was wrong.
    ExitCode,
    /// The program would have passed with a little more time.
    NearLimit,
    /// The source lacks a standard `#include` that some compilers do not need.
    MissingInclude,
    /// The submission has several programs, and the wrong one may have been graded.
    ChosenFile,
    /// The program failed after the sandbox refused it something.
    Confinement,
    /// Several students failed for lack of the same header, module or file. Or a program failed in
    /// a command of the teacher's that no program has shown to work.
    SharedCause,
    /// The program solves a variant of the assigned problem, such as a translation. Such a variant
    /// is called an edition.
    Edition,
    /// One of the teacher's rules about the source could not be checked for certain.
    Rule,
    /// The source reaches into the teacher's driver or into fleetgrade's own harness.
    Tampering,
    /// A case failed, and a guess about which lines of the source are only trials may be why.
    /// One such guess is that a variable which a driver defines too is the student's own.
    TrialCode,
}

impl DoubtKind {
    /// Whether such a doubt depends on the marks or on the rest of the class. If so, it is worked
    /// out again each time that the marks are, and is not read from stored results.
    pub fn is_recomputed_with_the_marks(self) -> bool {
        matches!(
            self,
            Self::Override | Self::Answer | Self::Spacing | Self::Edition | Self::SharedCause
        )
    }
}

impl fmt::Display for DoubtKind {
    /// Writes the name that the kind has in JSON, such as `exit-code`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Serde can serialise a variant's name straight into a formatter.
        self.serialize(formatter)
    }
}
