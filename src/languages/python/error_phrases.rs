//! The phrases by which Python says why a program failed.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::error_phrases::{ErrorPhrases, Exception, Missing, Trace, tail_from_last};
use crate::text;

// Each of these two patterns captures the name of what is missing.
static MISSING_MODULE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"No module named '([^']+)'"));
static MISSING_FILE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"No such file or directory: '([^']+)'"));

static FRAME_WITH_SOURCE: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r#"(?m-u)^  File ".*\n(    .*\n)+"#)
        .expect("the pattern is a valid constant")
});

pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
    quoted_source: Some(&FRAME_WITH_SOURCE),
    out_of_memory: &["MemoryError"],
    exceptions: &[
        (Exception::BadIndex, "IndexError"),
        (Exception::DivisionByZero, "ZeroDivisionError"),
        (Exception::DeepRecursion, "RecursionError"),
        (Exception::EndOfInput, "EOFError"),
        (Exception::BadConversion, "ValueError"),
        (Exception::MissingModule, "ModuleNotFoundError"),
        (Exception::NotAllowed, "PermissionError"),
        (Exception::MissingFile, "FileNotFoundError"),
        (Exception::NullReference, "'NoneType'"),
        (Exception::MissingKey, "KeyError"),
        (Exception::UnsetLocal, "UnboundLocalError"),
        (Exception::UnknownName, "NameError"),
        (Exception::NoSuchMember, "AttributeError"),
        (Exception::WrongType, "TypeError"),
        (Exception::FailedAssertion, "AssertionError"),
        (Exception::Overflow, "OverflowError"),
        (Exception::Exit, "SystemExit"),
        (Exception::Other, "Traceback (most recent"),
    ],
    missing: &[
        (Missing::Module, &MISSING_MODULE),
        (Missing::File, &MISSING_FILE),
    ],
    find_trace,
    find_undefined_name,
    // Python has no phrases of the remaining kinds.
    ..ErrorPhrases::NONE
};

/// Finds the last traceback, which looks like this:
///
/// ```text
/// Traceback (most recent call last):
///   File "sum.py", line 2, in <module>
///     print(numbers[3])
/// IndexError: list index out of range
/// ```
///
/// The second argument serves other languages, and Python does not need it.
fn find_trace<'a>(
    stderr: &'a str,
    _names_student_file: &dyn Fn(&str) -> bool,
) -> Option<Trace<'a>> {
    const FRAME_START: &str = "  File \"";

    let traceback = tail_from_last(stderr, "Traceback (most recent call last)")?;
    // Python prints the deepest call last, and a `Trace` lists it first.
    let frames = traceback
        .lines()
        .rev()
        .filter(|line| line.starts_with(FRAME_START))
        .collect();

    // The line that names the error follows the last frame. Before it may come indented lines of
    // code, and a note such as `[Previous line repeated 996 more times]`.
    let from_last_frame = tail_from_last(traceback, FRAME_START)?;
    let headline = from_last_frame
        .lines()
        .find(|line| !line.starts_with([' ', '[']))?;
    Some(Trace { frames, headline })
}

/// Finds the `area` in any of these messages:
///
/// ```text
/// ImportError: cannot import name 'area'
/// AttributeError: module 'shapes' has no attribute 'area'
/// AttributeError: 'Circle' object has no attribute 'area'
/// NameError: name 'area' is not defined
/// ```
fn find_undefined_name(stderr: &str) -> Option<String> {
    static UNDEFINED_NAME: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(concat!(
            r"(?m)^\w+Error: ",
            // The words before the name are those of one of the four messages above.
            r"(?:cannot import name|(?:module '\w+'|'\w+' object) has no attribute|name)",
            // The name itself is captured without its quotes.
            r" '([A-Za-z_]\w*)'",
        ))
    });
    let captures = UNDEFINED_NAME.captures(stderr)?;
    Some(captures[1].to_owned())
}
