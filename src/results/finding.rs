//! Findings, as the results record them. A finding is a line of a student's source code at which
//! the program goes wrong, such as a division by zero.

use serde::{Deserialize, Serialize};

use super::omit_defaults::is_default;

/// A finding that has been put into words for the reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordedFinding {
    pub kind: FindingKind,
    /// The source file, under the name that the student gave it.
    pub file: String,
    pub line: usize,
    /// Where that line is, as in `cell 3, line 2`, if the file is a notebook.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cell: Option<String>,
    /// The case on which the program went wrong. A compiler's warning has none.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "case")]
    pub case_name: Option<String>,
    /// Whether that was on the smallest failing input, which was made from the case.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "shrunk")]
    pub is_on_shrunk_input: bool,
    /// What is wrong, in fleetgrade's words. It reveals nothing of a hidden case.
    pub message: String,
    /// The cause in a few words, by which a report groups students with the same finding.
    pub cause: String,
    /// The source code on that line.
    #[serde(rename = "source")]
    pub line_text: String,
    /// The original message of the checking tool or of the exception.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    /// Whether `detail` is safe to show to the student. It is not if it could quote a value from a
    /// test case that is hidden from students.
    pub public: bool,
}

impl WordedFinding {
    /// What follows the file's name to say where the finding is, such as `:4`.
    pub fn place_in_file(&self) -> String {
        match &self.cell {
            Some(cell) => format!(" ({cell})"),
            None => format!(":{}", self.line),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Uninitialised,
    OutOfBounds,
    NullPointer,
    FreedMemory,
    Overflow,
    DivisionByZero,
    MissingReturn,
    StackOverflow,
    EndlessLoop,
    Exception,
    Leak,
    Warning,
    WrongOutput,
}
