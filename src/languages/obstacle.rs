//! Why a submission that may be right cannot be graded until the teacher acts.

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// A binary for this other system.
    ForeignBinary(&'static str),
    UnopenedArchive,
    /// Source with this extension.
    UnknownLanguage(String),
    /// Source with no language's extension.
    UnnamedLanguage,
    MissingInterpreter(String),
    /// A script whose first line names fleetgrade.
    RunsTheGrader,
    SeveralMainClasses(Vec<String>),
    NeedsPython2,
    /// The problem has a driver, and none in this language.
    NoDriver(String),
    NeedsCrates(Vec<String>),
    OwnLibraryCrate,
}
