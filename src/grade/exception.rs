//! The kind of an uncaught error. Its own text may quote a hidden input, so only the kind is kept.

use serde::{Deserialize, Serialize};

use crate::program::Program;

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
    SecondReader,
    MissingKey,
    UnsetLocal,
    UnknownName,
    NoSuchMember,
    WrongType,
    FailedAssertion,
    Overflow,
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
    (Exception::NullReference, &["NullPointerException", "'NoneType'", "on a `None` value"]),
    (Exception::MissingKey, &["KeyError"]),
    (Exception::UnsetLocal, &["UnboundLocalError"]),
    (Exception::UnknownName, &["NameError"]),
    (Exception::NoSuchMember, &["AttributeError"]),
    (Exception::WrongType, &["TypeError", "ClassCastException"]),
    (Exception::FailedAssertion, &["AssertionError"]),
    (Exception::Overflow, &["with overflow", "OverflowError"]),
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

    /// The cause behind it, where the program's source shows one.
    pub fn given(self, program: &Program) -> Self {
        let readers = || {
            program
                .own_files()
                .0
                .iter()
                .map(|(_, text)| program.language.support.input_readers(text))
                .sum::<usize>()
        };
        if self == Self::EndOfInput && readers() > 1 { Self::SecondReader } else { self }
    }

    pub fn named_in(stderr: &str) -> Option<Self> {
        SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| stderr.contains(sign))).map(|(kind, _)| *kind)
    }
}
