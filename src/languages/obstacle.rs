//! The reasons why a submission, which may well be right, cannot be graded until the teacher acts.

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The file is a binary for the named system, such as "Windows", which is not this one.
    ForeignBinary(&'static str),
    /// The file is an archive in a format that we cannot open.
    UnopenedArchive,
    /// The file is source code, and no language is set up for its extension, which is given.
    UnknownLanguage(String),
    /// The file looks like source code, but its extension does not name a language.
    UnnamedLanguage,
    /// The file is a script for the named interpreter, which this machine lacks.
    MissingInterpreter(String),
    /// The file is a script whose `#!` line names fleetgrade itself.
    RunsTheGrader,
    /// Each of these Java classes has a `main`, and nothing says which to start.
    SeveralMainClasses(Vec<String>),
    NeedsPython2,
    /// The teacher supplies a driver (code that calls the student's), but none in this language.
    NoDriver(String),
    /// The Cargo project depends on these crates.
    NeedsCrates(Vec<String>),
    /// The Cargo project's `main.rs` uses the project's `lib.rs`, which is a second crate.
    OwnLibraryCrate,
}
