//! The words for the facts that grading finds. Nothing else decides anything by them.

use std::time::Duration;

use crate::files::MIB;
use crate::grade::{Cause, Choice, ProgramStatus};
use crate::languages::{Concession, Exception, Obstacle};
use crate::program::Unselected;
use crate::submission::{Note, Omission};
use crate::text;

/// The first failure, or why nothing was run.
pub fn status_text(status: &ProgramStatus) -> String {
    match status {
        ProgramStatus::Unselected(cause) => why_unselected(cause),
        ProgramStatus::Fault(error) => text::one_line(error, 600),
        ProgramStatus::Rejected(message) => compiler_headline(message),
        ProgramStatus::Ran(runs) => {
            let cause = runs
                .deciding_case()
                .and_then(|position| runs.outcomes[position].cause.as_deref());
            cause.map(cause_text).unwrap_or_default()
        }
    }
}

pub fn cause_text(cause: &Cause) -> String {
    let mebibytes = |bytes: &u64| text::number(*bytes as f64 / MIB as f64);
    let seconds = |time: &Duration| text::number(time.as_secs_f64());
    match cause {
        Cause::Differs(difference) => difference.headline(),
        Cause::FileDiffers(name, difference) => {
            format!("in {}, {}", text::one_line(name, 80), difference.headline())
        }
        Cause::NotWritten(name) => format!("did not write the file {}", text::one_line(name, 80)),
        Cause::Undefined(name) => format!("has no `{name}`; check its spelling"),
        Cause::OtherExitCode { actual, expected } => {
            format!("ended with exit code {actual}, and not with {expected}")
        }
        Cause::Ruled { message, .. } => message.clone(),
        Cause::OverTime(limit) => format!("used more than {} s of CPU time", seconds(limit)),
        Cause::Slept(limit) => format!("slept or waited for more than {} s", seconds(limit)),
        Cause::OverMemory { bytes } => format!("used more than {} MiB of memory", mebibytes(bytes)),
        Cause::OverOutput { ending, bytes } => {
            format!("{}: over {} MiB", ending.describe(), mebibytes(bytes))
        }
        Cause::Ended {
            ending,
            exception: None,
        } => ending.describe(),
        Cause::Ended {
            ending,
            exception: Some(kind),
        } => {
            format!("{}: {}", ending.describe(), exception_text(*kind))
        }
        Cause::WrongExitCode(code) => {
            format!("printed the right output, and then ended with exit code {code}")
        }
        Cause::Fault(error) => text::one_line(error, 600),
    }
}

pub fn exception_text(exception: Exception) -> &'static str {
    match exception {
        Exception::BadIndex => "an index was out of range",
        Exception::DivisionByZero => "it divided by zero",
        Exception::DeepRecursion => "its recursion went too deep",
        Exception::EndOfInput => "it read past the end of the input",
        Exception::BadConversion => "a value could not be converted or used",
        Exception::MissingModule => "it imports a module that is not installed",
        Exception::NotAllowed => "it tried something that is not allowed",
        Exception::MissingFile => {
            "it opened a file that is not there; the input comes on standard input"
        }
        Exception::NullReference => "it used a reference that was null or None",
        Exception::SecondReader => {
            "it has two Scanners or readers on System.in, and the first took the input of the second"
        }
        Exception::MissingKey => "a key was not in the dictionary",
        Exception::UnsetLocal => "it read a local variable before giving it a value",
        Exception::UnknownName => "it used a name that is not defined",
        Exception::NoSuchMember => {
            "a value did not have the attribute or method that was asked for"
        }
        Exception::WrongType => "a value had the wrong type, or a call the wrong arguments",
        Exception::FailedAssertion => "an assertion failed",
        Exception::IntegerOverflow | Exception::Overflow => "a number was too large for its type",
        Exception::Other => "an exception was not caught",
        Exception::Panic => "it panicked",
    }
}

fn names(files: &[String]) -> String {
    text::list(files.iter().map(|name| text::one_line(name, 80)))
}

pub fn why_unselected(cause: &Unselected) -> String {
    match cause {
        Unselected::NoProgram(files) if files.is_empty() => "no files were handed in".to_owned(),
        Unselected::NoProgram(files) => format!("no program among: {}", names(files)),
        Unselected::SeveralPrograms(files) => format!(
            "several programs: {}; name one for this student under [entries] in fleetgrade.toml",
            names(files)
        ),
        Unselected::NoSuchEntry { entry, files } => {
            format!(
                "the settings name `{entry}` as the entry, which is no program among: {}",
                names(files)
            )
        }
        Unselected::Obstructed { file, obstacle } => {
            format!("{} {}", text::one_line(file, 80), obstacle_text(obstacle))
        }
    }
}

fn obstacle_text(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::ForeignBinary(system) => {
            format!("is a program for {system}, which this machine cannot run; ask for the source")
        }
        Obstacle::UnopenedArchive => {
            "is a kind of archive that fleetgrade cannot open; unpack it into a folder".to_owned()
        }
        Obstacle::UnknownLanguage(extension) => {
            format!("is in a language that is not set up; add .{extension} to [languages] in fleetgrade.toml")
        }
        Obstacle::UnnamedLanguage => {
            "looks like source code; give it the extension of its language".to_owned()
        }
        Obstacle::MissingInterpreter(name) => format!(
            "needs `{}`, which is not in /usr/bin; install it, or add the language to fleetgrade.toml",
            text::one_line(name, 40)
        ),
        Obstacle::RunsTheGrader => "asks to be run by fleetgrade itself".to_owned(),
        Obstacle::SeveralMainClasses(classes) => {
            format!("has several classes with main: {}; set main-class in [languages.java]", names(classes))
        }
        Obstacle::NoDriver(language) => {
            format!(
                "is {language}, for which there is no `driver`; add one, or give this mark with --overrides"
            )
        }
        Obstacle::NeedsPython2 => {
            "is for Python 2, which is not /usr/bin/python2; install it, or give this mark with --overrides"
                .to_owned()
        }
        Obstacle::NeedsCrates(crates) => {
            format!("needs the crates {}; build it yourself and grade the binary", names(crates))
        }
        Obstacle::OwnLibraryCrate => {
            "uses its own library crate; build it yourself and grade the binary".to_owned()
        }
    }
}

pub fn note_text(note: &Note) -> String {
    let shown = |name: &String| text::one_line(name, 120);
    match note {
        Note::Shortened(name) => format!("shortened the name {}", shown(name)),
        Note::TookLatestAttempt { date, others } => {
            format!(
                "took the latest attempt with files, of {date}, and not {}",
                text::list(others)
            )
        }
        Note::TookLastEntry(name) => format!("took the last of the entries named {}", shown(name)),
        Note::LeftOut(name, omission) => {
            let reason = match omission {
                Omission::Link => "a link",
                Omission::SpecialFile => "a link or a special file",
                Omission::LinkToElsewhere => "a link to no file of the submission",
                Omission::PathLeadsOut => "whose path leads out of the archive",
            };
            format!("left out {}, {reason}", shown(name))
        }
        Note::StrayName(layout) => format!("its name is not one that a {} has", layout.describe()),
        Note::TookForProblem { file, problem } => format!("took {} for {problem}", shown(file)),
        Note::DoesNotFit(file) => {
            format!(
                "tried {}, which does not seem to be for this problem",
                shown(file)
            )
        }
        Note::NotOnRoster => "matches nobody on the roster".to_owned(),
    }
}

/// `None` if there was nothing to choose.
pub fn choice_text(choice: &Choice, entry: &str) -> Option<String> {
    let mut text = format!("ran {}", text::one_line(entry, 120));
    if let Some(helper) = &choice.helper {
        text += &format!(" with {}", text::one_line(helper, 120));
    }
    if !choice.rivals.is_empty() {
        let more = (0..choice.untried).map(|_| String::new());
        text += &format!(
            ", and not {}",
            text::list(
                choice
                    .rivals
                    .iter()
                    .map(|name| text::one_line(name, 80))
                    .chain(more)
            )
        );
    }
    (choice.helper.is_some() || !choice.rivals.is_empty()).then_some(text)
}

pub fn concession_text(concession: Concession) -> String {
    match concession {
        Concession::DefaultStandard => {
            "built it under the compiler's default standard, since a newer one refuses it"
                .to_owned()
        }
    }
}

/// The line of a compiler's message that says the most. A linker's last line says only that it failed.
fn compiler_headline(message: &str) -> String {
    let signs = ["error", "undefined reference", "multiple definition"];
    let is_error = |line: &&str| signs.iter().any(|sign| line.to_lowercase().contains(sign));
    let line = message
        .lines()
        .find(is_error)
        .or(message.lines().next())
        .unwrap_or_default()
        .trim();
    // javac names what it cannot find some lines further down.
    let symbol = message
        .lines()
        .find_map(|own| own.trim().strip_prefix("symbol:"));
    match symbol.filter(|_| line.ends_with("cannot find symbol")) {
        Some(symbol) => text::one_line(format!("{line}: {}", symbol.trim()), 200),
        None => text::one_line(line, 200),
    }
}
