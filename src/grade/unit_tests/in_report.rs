//! Decides a unit test by the report of the teacher's own command, which runs once for all the tests.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::report::{EntryStatus, Report, ReportEntry};
use super::{junit_xml, tap};
use crate::execute::Executable;
use crate::grade::ending;
use crate::grade::outcome::{Cause, Hint, Outcome};
use crate::problem::{ExitCode, ReportedTest};
use crate::sandbox::{Ending, FinishedRun, Limits, WantedFiles, without_scratch_paths};
use crate::text;
use crate::verdict::Verdict;

const MAX_ERROR_LINES: usize = 10;
const MAX_ERROR_BYTES: usize = 2000;

/// Matches a build's complaint about a file's name or a student's own `main`, and not about code.
static UNFIT_FILES: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(
        "No rule to make target|error: .*(?i:no such file|file not found)|\
         (?:multiple definition of|duplicate symbol:?) .?_?main\\b",
    )
});

/// Runs the command, unless it has run already. The inner error says why there is no report.
pub fn read_report<'a>(
    executable: &'a Executable,
    report_file: &str,
    limits: Limits,
) -> Result<(Result<Report>, &'a FinishedRun)> {
    let run = executable.run_once(limits, WantedFiles::Named(vec![report_file.to_owned()]))?;
    let written = run
        .files
        .first()
        .with_context(|| format!("it wrote no {report_file}"));
    let report = written.and_then(|(_, bytes)| {
        let (content, _encoding) = text::decode(&text::normalise(without_scratch_paths(bytes)));
        parse_report(&content).with_context(|| format!("{report_file} is not XML"))
    });
    Ok((report, run))
}

fn parse_report(content: &str) -> Result<Report> {
    if content.contains("<testsuite") || content.contains("<testcase") {
        junit_xml::parse(content)
    } else {
        Ok(tap::parse(content))
    }
}

pub fn look_up(
    executable: &Executable,
    test: &ReportedTest,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let (report, run) = read_report(executable, &test.report_file, limits)?;
    let report = report.unwrap_or_else(|_| Report {
        is_garbled: has_end_of_xml(run),
        ..Report::default()
    });
    let has_extra_entries = test
        .position
        .is_some_and(|place| report.entries.len() > place.count);
    let mut outcome = Outcome::pass_with_measurements(run);
    outcome.hint = (report.is_garbled || has_extra_entries).then_some(Hint::GarbledReport);
    let Some(entry) = entry_for(test, &report) else {
        // A command that ran its tests ends with an error if one fails, so its exit code says little.
        let failure = ending::find_failure(&executable.program, run, &limits, ExitCode::default())?;
        let (verdict, cause) = match failure {
            Some(over_limit) if !matches!(run.ending, Ending::Exited(_)) => over_limit,
            _ => (Verdict::Re, Cause::NotInReport),
        };
        outcome.fail(verdict, cause);
        let printed = without_scratch_paths(&[&run.stderr[..], &run.stdout].concat());
        outcome.set_test_message(&compiler_errors(&String::from_utf8_lossy(&printed)));
        if UNFIT_FILES.is_match(&outcome.test_message) {
            outcome.hint = Some(Hint::UnfitForCommand);
        }
        return Ok((outcome, run.clone()));
    };

    match entry.status {
        EntryStatus::Passed => {}
        EntryStatus::Failed => outcome.fail(Verdict::Wa, Cause::failed_check(&entry.message)),
        EntryStatus::Crashed => outcome.fail(Verdict::Re, Cause::Raised(None)),
        EntryStatus::Skipped => outcome.fail(Verdict::Wa, Cause::Skipped),
    }
    outcome.set_test_message(&entry.message);
    // What the command printed is about all the tests, and some of those may be hidden.
    let silent_run = FinishedRun {
        stdout: Vec::new(),
        stderr: Vec::new(),
        ..run.clone()
    };
    Ok((outcome, silent_run))
}

/// A report that has its last tag was not cut short by a crash.
fn has_end_of_xml(run: &FinishedRun) -> bool {
    let mut reports = run.files.iter();
    reports.any(|(_, bytes)| memchr::memmem::find(bytes, b"</testsuite").is_some())
}

fn entry_for<'a>(test: &ReportedTest, report: &'a Report) -> Option<&'a ReportEntry> {
    match test.position {
        Some(place) if report.entries.len() == place.count => report.entries.get(place.index),
        _ => report.entries.iter().find(|entry| entry.name == test.name),
    }
}

/// Only the lines in which a compiler or a linker names an error. The source that it quotes between
/// them may be that of a hidden test.
pub fn compiler_errors(output: &str) -> String {
    static ERROR_LINE: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(r"^\S+:\d+(?::\d+)?: (?:fatal )?error: |^\S.*: undefined reference to ")
    });
    let mut lines: Vec<&str> = output
        .lines()
        .filter(|line| ERROR_LINE.is_match(line) || UNFIT_FILES.is_match(line))
        .collect();
    lines.dedup();
    text::excerpt(lines.join("\n"), MAX_ERROR_LINES, MAX_ERROR_BYTES)
}
