//! Describes one failed case in the form that the results store and the reports show.
//!
//! Most cases are judged by comparing the output with an answer. Some problems have a checker
//! instead, which is a program that accepts or rejects an output. An interactive problem has a
//! referee, which plays a game with the student's program.

use crate::explain::Counterexample;
use crate::grade::{Cause, Outcome, Runs};
use crate::problem::{Case, NamedBytes, Picture, Problem};
use crate::report::{cause_text, shape_text};
use crate::results::{CaseExcerpt, Failure, SmallestFailure, SourceText};
use crate::text;
use crate::verdict::Verdict;

// How much of a case's input files is shown.
const MAX_INPUT_FILES: usize = 4;
const MAX_INPUT_FILE_LINES: usize = 20;
const MAX_INPUT_FILE_BYTES: usize = 600;

/// More examples would bury the rest of the feedback.
const MAX_PUBLIC_FAILURES: usize = 3;

const MAX_FILE_NAME_WIDTH: usize = 80;
const MAX_OUTPUT_BYTES: usize = 32 * 1024;

/// How much of a failed game is shown, for a problem in which the program plays a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Replay {
    LastRound,
    Whole,
}

pub fn describe_failure(
    problem: &Problem,
    case: &Case,
    outcome: &Outcome,
    replay: Replay,
) -> Failure {
    let cause = outcome.cause.as_deref();
    let message_for_student = match cause {
        Some(Cause::RejectedByCheckerOrReferee { for_student, .. }) => for_student.clone(),
        _ => None,
    };
    let differing_file = match cause {
        Some(Cause::FileDiffers(name, _)) => Some(text::one_line(name, MAX_FILE_NAME_WIDTH)),
        _ => None,
    };

    let is_rejected_by_checker_or_referee =
        matches!(cause, Some(Cause::RejectedByCheckerOrReferee { .. }));
    let has_referee = problem.referee().is_some();
    let is_rejected_by_checker = is_rejected_by_checker_or_referee && !has_referee;

    // A comparison reports the first line that differs. A checker reports no such line, so the
    // output and the answer are shown instead. An output that was too long is shown as well, and
    // so is what a driver printed before it ended with an error.
    let case_excerpt = CaseExcerpt::from_case(case);
    let exceeds_output_limit = outcome.verdict == Verdict::Ole;
    let output = if is_rejected_by_checker || exceeds_output_limit || outcome.is_output_a_message {
        outcome.output.clone()
    } else {
        String::new()
    };
    let expected = if is_rejected_by_checker {
        case_excerpt.expected
    } else {
        String::new()
    };

    let input_files = case.input.files.iter().take(MAX_INPUT_FILES);
    Failure {
        case_name: case.name.clone(),
        // A public case is a case that students are allowed to see.
        public: case.is_public(),
        verdict: outcome.verdict,
        message: cause.map(cause_text).unwrap_or_default(),
        for_student: message_for_student,
        shape_message: outcome.shape().map(shape_text).unwrap_or_default(),
        input: case_excerpt.input,
        arguments: case_excerpt.arguments,
        input_files: input_files.map(input_file_excerpt).collect(),
        output_file_name: differing_file,
        differs_in_stderr: matches!(cause, Some(Cause::StderrDiffers(_))),
        dialogue: String::new(),
        difference: outcome.difference().cloned(),
        stderr: outcome.stderr.clone(),
        test_message: outcome.test_message.clone(),
        output,
        expected,
        pictures: pictures(problem, case, outcome, replay),
    }
}

/// Describes a failed public case for each reason that `first_failure` does not already show.
pub fn describe_public_failures(runs: &Runs, first_failure: &Failure) -> Vec<Failure> {
    let problem = &runs.suite.problem;
    let mut failures: Vec<Failure> = Vec::new();
    // Every failed unit test is shown anyway, and one lost game is long enough.
    if problem.has_unit_tests() || problem.referee().is_some() {
        return failures;
    }
    for (case, outcome) in runs.suite.cases().zip(&runs.outcomes) {
        if !case.is_public() || !outcome.has_failed() || failures.len() == MAX_PUBLIC_FAILURES {
            continue;
        }
        let failure = describe_failure(problem, case, outcome, Replay::LastRound);
        let is_shown = first_failure.public && first_failure.seems_like(&failure);
        if !is_shown && !failures.iter().any(|earlier| earlier.seems_like(&failure)) {
            failures.push(failure);
        }
    }
    failures
}

/// Describes a counterexample, which is the smallest failing input that was found for a program.
pub fn describe_counterexample(
    counterexample: &Counterexample,
    problem: &Problem,
    replay: Replay,
) -> SmallestFailure {
    let case = &counterexample.case;
    let output = &counterexample.output;
    let start_of_output = &output[..output.len().min(MAX_OUTPUT_BYTES)];
    SmallestFailure {
        input: String::from_utf8_lossy(&case.input.stdin).into_owned(),
        expected: String::from_utf8_lossy(&case.expected.stdout).into_owned(),
        actual: String::from_utf8_lossy(start_of_output).into_owned(),
        shareable: counterexample.is_shareable,
        run_count: counterexample.run_count,
        failure: describe_failure(problem, case, &counterexample.outcome, replay),
    }
}

/// The rounds of a game, and a drawing of the input if the problem can make one.
fn pictures(problem: &Problem, case: &Case, outcome: &Outcome, replay: Replay) -> Vec<Picture> {
    let first_round_shown = match replay {
        Replay::Whole => 0,
        Replay::LastRound => outcome.replay.len().saturating_sub(1),
    };
    let mut pictures = outcome.replay[first_round_shown..].to_vec();

    if let Some(illustrator) = &problem.illustrator {
        // The drawing highlights the place where the output first differs from the answer.
        let line_and_column = outcome
            .difference()
            .map(|difference| (difference.expected_line, difference.column));
        pictures.extend(illustrator.draw(&case.input.stdin, line_and_column));
    }
    pictures
}

fn input_file_excerpt(file: &NamedBytes) -> SourceText {
    let excerpt = if text::is_text(&file.bytes) {
        text::excerpt(&file.bytes, MAX_INPUT_FILE_LINES, MAX_INPUT_FILE_BYTES)
    } else {
        let size = text::count(file.bytes.len(), "byte");
        format!("({size} that are not text)")
    };
    SourceText {
        name: text::one_line(&file.name, MAX_FILE_NAME_WIDTH),
        text: excerpt,
    }
}
