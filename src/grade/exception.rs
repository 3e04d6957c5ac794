//! The kind of an uncaught error. Its own text may quote a hidden input, so only the kind is kept.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exception {
    BadIndex,
    DivisionByZero,
    DeepRecursion,
    EndOfInput,
    BadConversion,
    MissingModule,
    NotAllowed,
    MissingFile,
    NullReference,
    Other,
    Panic,
}

/// The first that fits is taken.
const SIGNS: &[(Exception, &[&str])] = &[
    (Exception::BadIndex, &["IndexError", "IndexOutOfBounds", "index out of bounds", "std::out_of_range"]),
    (Exception::DivisionByZero, &["ZeroDivisionError", "/ by zero", "divide by zero"]),
    (Exception::DeepRecursion, &["RecursionError", "StackOverflowError", "overflowed its stack"]),
    (Exception::EndOfInput, &["EOFError", "NoSuchElementException"]),
    (Exception::BadConversion, &["ValueError", "NumberFormatException", "InputMismatch", "ParseIntError"]),
    (Exception::MissingModule, &["ModuleNotFoundError"]),
    (
        Exception::NotAllowed,
        &["PermissionError", "Permission denied", "Operation not permitted", "Read-only file system"],
    ),
    (Exception::MissingFile, &["FileNotFoundError", "FileNotFoundException", "NoSuchFileException"]),
    (Exception::NullReference, &["NullPointerException"]),
    (Exception::Other, &["Traceback (most recent", "Exception in thread"]),
    (Exception::Panic, &["panicked at"]),
];

impl Exception {
    pub fn is_in(self, stderr: &str) -> bool {
        SIGNS.iter().any(|(kind, signs)| *kind == self && signs.iter().any(|sign| stderr.contains(sign)))
    }

    /// Unlike a mere complaint, such as "Permission denied".
    pub fn is_uncaught_in(stderr: &str) -> bool {
        Self::Other.is_in(stderr) || Self::Panic.is_in(stderr)
    }

    pub fn in_stderr(stderr: &str) -> Option<Self> {
        SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| stderr.contains(sign))).map(|(kind, _)| *kind)
    }
}
