//! What Python says when a program fails.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::signs::{Exception, Missing, Signs, Trace, from_last};
use crate::text;

static NO_MODULE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"No module named '([^']+)'"));
static NO_FILE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"No such file or directory: '([^']+)'"));

pub static SIGNS: Signs = Signs {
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
        (Exception::Other, "Traceback (most recent"),
    ],
    missing: &[(Missing::Module, &NO_MODULE), (Missing::File, &NO_FILE)],
    trace,
    undefined_name,
    ..Signs::NONE
};

fn trace<'a>(stderr: &'a str, _: &dyn Fn(&str) -> bool) -> Option<Trace<'a>> {
    const FRAME: &str = "  File \"";
    let traceback = from_last(stderr, "Traceback (most recent call last)")?;
    let frames = traceback
        .lines()
        .rev()
        .filter(|line| line.starts_with(FRAME))
        .collect();
    let headline = from_last(traceback, FRAME)?
        .lines()
        .find(|line| !line.starts_with([' ', '[']))?;
    Some(Trace { frames, headline })
}

fn undefined_name(stderr: &str) -> Option<String> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"(?m)^\w+Error: (?:cannot import name|(?:module '\w+'|'\w+' object) has no attribute|name) '([A-Za-z_]\w*)'",
        )
    });
    Some(COMPLAINT.captures(stderr)?[1].to_owned())
}
