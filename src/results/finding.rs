//! A line at which a program goes wrong.

use serde::{Deserialize, Serialize};

use super::omission::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordedFinding {
    pub kind: FindingKind,
    /// As the student named it.
    pub file: String,
    pub line: usize,
    /// In our own words, with nothing from any case.
    pub message: String,
    /// What its students have in common, in a few words.
    pub cause: String,
    /// The line itself.
    pub source: String,
    /// What the tool or the exception said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    /// Whether that gives no hidden case away.
    pub public: bool,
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
}
