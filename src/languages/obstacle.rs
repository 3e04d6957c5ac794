//! The reasons why a submission, which may well be right, cannot be graded until the teacher acts.

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The file is a binary for the named system, such as "Windows", which is not this one.
    ForeignBinary(&'static str),
    /// The file is an archive in a format that we cannot open.
    UnopenedArchive,
    /// The file is source code with this extension, such as `go`, and no language is set up for it.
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
    /// The teacher supplies drivers, which are code that calls the student's functions. But no
    /// driver is written in the named language, which the student used.
    NoDriver(String),
    /// The file is not in the named language, which is that of the teacher's unit tests.
    NotInLanguageOfTests(String),
    /// The file is named as a Jupyter notebook, and is none, or is cut short.
    UnreadableNotebook,
    /// The file is a notebook whose kernel runs the named language.
    NotebookNotInPython(String),
    /// The Cargo project depends on these crates, which the grader cannot download.
    NeedsCrates(Vec<String>),
    /// The Cargo project's `main.rs` uses the project's `lib.rs`. That is a second crate, and the
    /// grader builds only one.
    OwnLibraryCrate,
}
