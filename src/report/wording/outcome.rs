//! Says in one line how a student's program did: why it failed a case, or why it was not run.

use super::selection::selection_failure_text;
use crate::files::MIB;
use crate::grade::{Cause, ProgramStatus};
use crate::languages::Exception;
use crate::report::phrases::short_file_name;
use crate::text;

/// The longest message about a fault, which is an error of the grader and not of the student.
const MAX_FAULT_CHARS: usize = 600;
const MAX_COMPILER_LINE_CHARS: usize = 200;

/// Describes a program's first failure, or says why it was not run. The text is empty if it passed.
pub fn status_text(status: &ProgramStatus) -> String {
    match status {
        ProgramStatus::NoProgramSelected(reason) => selection_failure_text(reason),
        ProgramStatus::Fault(error) => text::one_line(error, MAX_FAULT_CHARS),
        ProgramStatus::CompileError(compiler_message) => compiler_headline(compiler_message),
        ProgramStatus::Ran(runs) => {
            // The deciding case is the case that gave the program its verdict.
            let Some(case_index) = runs.deciding_case_index() else {
                return String::new();
            };
            match &runs.outcomes[case_index].cause {
                Some(cause) => cause_text(cause),
                None => String::new(),
            }
        }
    }
}

/// Says why a program failed one case.
pub fn cause_text(cause: &Cause) -> String {
    match cause {
        Cause::Differs(difference) => difference.headline(),
        Cause::FileDiffers(name, difference) => {
            format!("in {}, {}", short_file_name(name), difference.headline())
        }
        Cause::StderrDiffers(difference) => format!("on standard error, {}", difference.headline()),
        Cause::NotWritten(name) => format!("did not write the file {}", short_file_name(name)),
        // The teacher's code needs a function or class of this name, which the student left out.
        Cause::Undefined(name) => format!("has no `{name}`; check its spelling"),
        Cause::LeftEarly => "ended the program before the checks were over".to_owned(),
        Cause::FailedCheck(message) if message.is_empty() => "failed a check".to_owned(),
        Cause::FailedCheck(message) => format!("failed a check: {message}"),
        // A unit test gives no standard input to point to.
        Cause::Raised(Some(Exception::MissingFile)) => {
            "raised an error: a file was not there".to_owned()
        }
        Cause::StoppedLoading(_) => {
            "raised an error while the tests were being loaded, before any of them ran".to_owned()
        }
        Cause::Raised(Some(exception)) if *exception != Exception::Other => {
            format!("raised an error: {}", exception_text(*exception))
        }
        Cause::Raised(_) => "raised an error".to_owned(),
        Cause::PartlyRight => "earned only a part of the test's points".to_owned(),
        Cause::Skipped => "made the test skip its checks".to_owned(),
        Cause::OverTestsOwnTime => "took longer than the test allows".to_owned(),
        Cause::Unfit(Some(name)) => format!(
            "has a `{name}` that the test cannot use; check its parameters, its result, its \
             modifiers and what it throws"
        ),
        Cause::Unfit(None) => "has types that do not fit the test".to_owned(),
        Cause::NotInReport => "did not get as far as this test".to_owned(),
        // This case asks for one particular exit code.
        Cause::OtherExitCode { actual, expected } => {
            format!("ended with exit code {actual}, and not with {expected}")
        }
        Cause::RejectedByCheckerOrReferee { message, .. } => message.clone(),
        Cause::OverTime(limit) => {
            let seconds = text::format_number(limit.as_secs_f64());
            format!("used more than {seconds} s of CPU time")
        }
        Cause::Slept(limit) => {
            let seconds = text::format_number(limit.as_secs_f64());
            format!("slept or waited for more than {seconds} s")
        }
        Cause::OverMemory { bytes } => {
            format!("used more than {} MiB of memory", in_mebibytes(*bytes))
        }
        Cause::OverOutput { ending, bytes } => {
            format!("{}: over {} MiB", ending.describe(), in_mebibytes(*bytes))
        }
        // The program crashed or was stopped. The `ending` says how, for example by which signal.
        Cause::Ended { ending, exception } => match exception {
            Some(exception) => format!("{}: {}", ending.describe(), exception_text(*exception)),
            None => ending.describe(),
        },
        Cause::WrongExitCode(code) => {
            format!("printed the right output, and then ended with exit code {code}")
        }
        Cause::Fault(error) => text::one_line(error, MAX_FAULT_CHARS),
    }
}

fn in_mebibytes(bytes: u64) -> String {
    text::format_number(bytes as f64 / MIB as f64)
}

/// Explains an uncaught exception, in words that can follow "The program stopped because".
pub fn exception_text(exception: Exception) -> &'static str {
    match exception {
        Exception::BadIndex => "an index was out of range",
        Exception::DivisionByZero => "it divided by zero",
        Exception::DeepRecursion => "its recursion went too deep",
        Exception::EndOfInput => "it read past the end of the input",
        Exception::BadConversion => "a value could not be converted or used",
        Exception::MissingModule => "an imported module is not installed",
        Exception::NotAllowed => "it tried something that is not allowed",
        Exception::MissingFile => {
            "it opened a file that is not there; the input comes on standard input"
        }
        Exception::NullReference => "it used a reference that was null or None",
        // A Java `Scanner` reads ahead, and so can leave no input for a second `Scanner`.
        Exception::SecondReader => {
            "it has two Scanners or readers on System.in, and the first took the input of the \
             second"
        }
        Exception::MissingKey => "a key was not in the dictionary",
        Exception::UnsetLocal => "it read a local variable before giving it a value",
        Exception::UnknownName => "it used a name that is not defined",
        Exception::NoSuchMember => {
            "a value did not have the attribute or method that was asked for"
        }
        Exception::WrongType => "a value had the wrong type, or a function got the wrong arguments",
        Exception::FailedAssertion => "an assertion failed",
        Exception::IntegerOverflow | Exception::Overflow => "a number was too large for its type",
        Exception::Exit => "it exited before the checks were over",
        Exception::Other => "an exception was not caught",
        Exception::Panic => "it panicked",
    }
}

/// Picks the most useful line of a compiler's message, which is the first that reports an error.
fn compiler_headline(message: &str) -> String {
    // Go heads its errors with the package's name, as in `# main`.
    let mut lines_without_heading = message.lines().filter(|line| !line.starts_with("# "));
    let first_line = lines_without_heading.next().unwrap_or_default();
    let first_error = message.lines().find(|line| reports_an_error(line));
    let mut headline = first_error.unwrap_or(first_line).trim().to_owned();

    // javac names the missing symbol a few lines further down, as in "symbol: variable total".
    if headline.ends_with("cannot find symbol")
        && let Some(symbol) = message
            .lines()
            .find_map(|line| line.trim().strip_prefix("symbol:"))
    {
        headline += &format!(": {}", symbol.trim());
    }
    text::one_line(headline, MAX_COMPILER_LINE_CHARS)
}

fn reports_an_error(line: &str) -> bool {
    // The last two phrases are how a linker says what is wrong. The word "error" alone would find
    // only the linker's unhelpful final line, "error: ld returned 1 exit status".
    const ERROR_PHRASES: [&str; 3] = ["error", "undefined reference", "multiple definition"];

    let lowercase_line = line.to_lowercase();
    ERROR_PHRASES
        .iter()
        .any(|phrase| lowercase_line.contains(phrase))
}
