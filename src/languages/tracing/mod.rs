//! Makes a program report which of its statements prints a certain byte of its output.
//!
//! A language's *tracer* is code of ours that runs with the program. Around each statement it empties
//! the output's buffers, and asks how long the output has become. `FLEETGRADE_WRONG_OFFSET` gives it
//! the byte to wait for, or -1. It reports on standard error, in lines of this form:
//!
//! ```text
//! fleetgrade-trace EVENT VISIT FILE LINE
//! ```
//!
//! `FILE` is an index among the student's files. `VISIT` counts the statements that have started, and
//! so names one moment of the run.
//!
//! | `EVENT` | The statement |
//! |---|---|
//! | `printed` | Printed the byte |
//! | `returned` | Ended the student's function, after which other code printed the byte |
//! | `ended` | Was the last to run |
//! | `shown` | Is about to run, and `FLEETGRADE_SHOWN_VISIT` names its visit |
//!
//! After `shown`, the tracer prints `fleetgrade-value NAME`, a tab and a value for each variable of the
//! statement. It then ends the program, so reading a variable can never change a traced output.

mod statements;
mod variables;

pub use statements::{TracedStatement, find_function_bodies, find_statements};

use super::checks::Checks;

pub struct OutputTracer {
    /// Puts calls to the tracer into a source file. `None` leaves the file as it is.
    pub rewrite: fn(&TracedFile) -> Option<String>,
    /// A source file of ours to build into the program.
    pub checks: Checks,
    /// Arguments that go before the program's name in the run command.
    pub wrapper_arguments: Vec<&'static str>,
}

pub struct TracedFile<'a> {
    pub text: &'a str,
    /// The index among the student's files. It is `None` for a file of the teacher's.
    pub index: Option<usize>,
    /// Whether the statements can show their variables. A misread variable would break the build.
    pub shows_values: bool,
}
