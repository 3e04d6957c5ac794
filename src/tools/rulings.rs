//! Reads the *ruling* of a teacher's checker, which is its verdict, message and score for one case.
//!
//! A checker is a program that judges a student's output. Checkers that are written for Kattis, for
//! the testlib library and for Jutge.org each give their rulings differently. A failure of the
//! checker itself is an error, and never a ruling.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;
use serde::Serialize;

use super::checker_files::CheckerFiles;
use super::tool::{Tool, last_line};
use crate::problem::{CaseScore, Ruling};
use crate::sandbox::{Ending, FinishedRun};
use crate::text;
use crate::verdict::Verdict;

// These are the exit codes of a Kattis checker.
const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_REJECTED: i32 = 43;

// These are the exit codes of a testlib checker.
const TESTLIB_WRONG_ANSWER: i32 = 1;
const TESTLIB_PRESENTATION_ERROR: i32 = 2;
const TESTLIB_EXTRA_OUTPUT: i32 = 4;
const TESTLIB_POINTS: i32 = 7;
const TESTLIB_UNEXPECTED_END: i32 = 8;
/// For partial credit of 40%, testlib exits with code 40. Some versions of testlib add this offset,
/// and exit with code 90.
const TESTLIB_PERCENT_OFFSET: i32 = 50;

/// Matches testlib's `partially correct (40)` or `points 0.4`, and captures the number.
static TESTLIB_PARTIAL_CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"(?m)^(?:partially correct \((?<percent>\d{1,9})\)|points (?<share>\S+))")
});

/// Python and Java print one of these after an uncaught exception.
const EXCEPTION_PHRASES: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception in thread \"",
];

/// Python and shells exit with this code if they cannot start a script.
const FAILED_START_EXIT_CODE: i32 = 2;
/// They then also print one of these phrases.
const FAILED_START_PHRASES: &[&str] = &[
    ": can't open file",
    ": cannot open",
    ": Syntax error",
    ": syntax error",
];

/// A Jutge checker's output is cut to this many characters when it is quoted in an error.
const LONGEST_QUOTED_OUTPUT: usize = 40;

/// Whether a Kattis checker gives a score to each case that it accepts.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum ScorePolicy {
    Forbidden,
    Allowed,
    Required,
}

/// A Kattis checker gives its verdict by its exit code, and writes everything else to files.
pub fn kattis_ruling(
    checker: &Tool,
    finished: &FinishedRun,
    files: &CheckerFiles,
    score_policy: ScorePolicy,
) -> Result<Ruling> {
    // A checker writes this file to ask for the student's program to be run again on a new input.
    if files.read_feedback("nextpass.in").is_some() {
        bail!(
            "{} wrote nextpass.in; fleetgrade does not support further passes",
            checker.title
        );
    }

    match finished.ending {
        Ending::Exited(KATTIS_ACCEPTED) => Ok(Ruling {
            score: kattis_score(checker, files, score_policy)?,
            ..acceptance()
        }),
        Ending::Exited(KATTIS_REJECTED) => {
            let judge_message = read_message(files, "judgemessage.txt");
            let team_message = read_message(files, "teammessage.txt");

            // Kattis calls a contestant a team. So the team's message is the one for the student,
            // and the judge's message is for the teacher.
            let student_text = rejection_text(team_message.clone());
            // Without a judge's message, the teacher gets whatever else the checker said.
            let teacher_message = judge_message
                .or(team_message)
                .or_else(|| last_line(&finished.stderr));
            Ok(Ruling {
                for_student: Some(student_text),
                ..rejection(Verdict::Wa, teacher_message)
            })
        }
        _ => Err(checker.failure_error(finished)),
    }
}

/// The score that a Kattis checker wrote, either as points or as a share of the case's points.
fn kattis_score(
    checker: &Tool,
    files: &CheckerFiles,
    score_policy: ScorePolicy,
) -> Result<Option<CaseScore>> {
    let title = &checker.title;
    let max_points = f64::MAX;
    let max_share = 1.0;
    let points = read_number(checker, files, "score.txt", max_points)?;
    let share = read_number(checker, files, "score_multiplier.txt", max_share)?;

    let has_score = points.is_some() || share.is_some();
    if !has_score && score_policy == ScorePolicy::Required {
        bail!("{title} wrote no score.txt, which its package asks for");
    }
    if has_score && score_policy == ScorePolicy::Forbidden {
        bail!("{title} wrote a score, which its package's `type` or `validation` does not allow");
    }

    match (points, share) {
        (None, None) => Ok(None),
        (Some(points), None) => Ok(Some(CaseScore::Points(points))),
        (None, Some(share)) => Ok(Some(CaseScore::Share(share))),
        (Some(_), Some(_)) => {
            bail!("{title} wrote both score.txt and score_multiplier.txt; keep one")
        }
    }
}

/// The last line of a feedback file.
fn read_message(files: &CheckerFiles, file_name: &str) -> Option<String> {
    last_line(&files.read_feedback(file_name)?)
}

/// The number in a feedback file, which must be from 0 to `maximum`. The file need not exist.
fn read_number(
    checker: &Tool,
    files: &CheckerFiles,
    file_name: &str,
    maximum: f64,
) -> Result<Option<f64>> {
    let Some(content) = files.read_feedback(file_name) else {
        return Ok(None);
    };
    match String::from_utf8_lossy(&content).trim().parse() {
        Ok(number) if (0.0..=maximum).contains(&number) => Ok(Some(number)),
        _ => bail!(
            "{} wrote no number in the right range to {file_name}; mend it",
            checker.title
        ),
    }
}

/// A testlib checker gives its verdict by its exit code, and prints a message.
pub fn testlib_ruling(checker: &Tool, finished: &FinishedRun) -> Result<Ruling> {
    let message = last_line(&finished.stderr).or_else(|| last_line(&finished.stdout));

    // Partial credit is looked for first. Its exit code is a percentage, so a credit of 1% would
    // otherwise be mistaken for the exit code of a wrong answer.
    if let Some(share) = testlib_share(finished) {
        // The checker gave this credit with testlib's `quitp` (a share) or `_pc` (a percentage).
        return match share {
            1.0 => Ok(acceptance()),
            0.0..1.0 => Ok(Ruling {
                score: Some(CaseScore::Share(share)),
                ..rejection(Verdict::Wa, message)
            }),
            _ => bail!(
                "{} gives more than the whole case; give `quitp` 0 to 1, or `_pc` 0 to 100",
                checker.title
            ),
        };
    }

    match finished.ending {
        Ending::SUCCESS => Ok(acceptance()),
        // In testlib a presentation error means that the output is unreadable. That is a wrong
        // answer, and must not earn the credit that we give to output with wrong spacing.
        Ending::Exited(
            TESTLIB_WRONG_ANSWER
            | TESTLIB_PRESENTATION_ERROR
            | TESTLIB_EXTRA_OUTPUT
            | TESTLIB_UNEXPECTED_END,
        ) if !has_crashed(finished) => Ok(rejection(Verdict::Wa, message)),
        _ => Err(checker.failure_error(finished)),
    }
}

/// The share of the case's points that a testlib checker gave, if it gave partial credit. The exit
/// code must agree with the message, since a message may merely quote the student's output.
fn testlib_share(finished: &FinishedRun) -> Option<f64> {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let captures = TESTLIB_PARTIAL_CREDIT.captures_iter(&stderr).last()?;

    if let Some(percent_text) = captures.name("percent") {
        let percent: i32 = percent_text.as_str().parse().ok()?;
        let exit_code_agrees = finished.ending == Ending::Exited(percent)
            || finished.ending == Ending::Exited(percent + TESTLIB_PERCENT_OFFSET);
        return exit_code_agrees.then_some(f64::from(percent) / 100.0);
    }

    if finished.ending != Ending::Exited(TESTLIB_POINTS) {
        return None;
    }
    captures["share"].parse().ok()
}

/// A Jutge checker prints its verdict: `AC` (accepted), `PE` (presentation error), `WA` (wrong
/// answer) or `IC` (invalid character).
pub fn jutge_ruling(checker: &Tool, finished: &FinishedRun) -> Result<Ruling> {
    let has_exited = matches!(finished.ending, Ending::Exited(_));
    if !has_exited || has_crashed(finished) {
        return Err(checker.failure_error(finished));
    }

    match finished.stdout.trim_ascii() {
        b"AC" => Ok(acceptance()),
        b"PE" => Ok(rejection(Verdict::Pe, last_line(&finished.stderr))),
        b"WA" | b"IC" => Ok(rejection(Verdict::Wa, last_line(&finished.stderr))),
        unknown_verdict if finished.ending == Ending::SUCCESS => bail!(
            "{} printed `{}` and not AC, PE, WA or IC",
            checker.title,
            text::one_line(unknown_verdict, LONGEST_QUOTED_OUTPUT)
        ),
        _ => Err(checker.failure_error(finished)),
    }
}

/// Whether the checker itself failed. Python, Java and shells exit with code 1 or 2 when they fail,
/// which could be mistaken for a rejection.
fn has_crashed(finished: &FinishedRun) -> bool {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    // testlib's rejections start with "wrong". They may quote the student's output, so a traceback
    // in a rejection is the student's and not the checker's.
    let is_testlib_rejection = stderr.starts_with("wrong ");
    if finished.ending == Ending::SUCCESS || is_testlib_rejection {
        return false;
    }
    let failed_to_start = finished.ending == Ending::Exited(FAILED_START_EXIT_CODE)
        && contains_any(&stderr, FAILED_START_PHRASES);
    failed_to_start || contains_any(&stderr, EXCEPTION_PHRASES)
}

fn contains_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

fn acceptance() -> Ruling {
    Ruling::new(Verdict::Ac, "")
}

fn rejection(verdict: Verdict, checker_message: Option<String>) -> Ruling {
    Ruling::new(verdict, rejection_text(checker_message))
}

fn rejection_text(checker_message: Option<String>) -> String {
    match checker_message {
        Some(message) => format!("checker: {message}"),
        None => "the checker rejected the output".to_owned(),
    }
}
