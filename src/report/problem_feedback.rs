//! The part of a student's feedback that explains their result on one problem.
//!
//! A case is either *public*, which means that students may see it, or *hidden*. For a hidden case
//! the feedback gives only its name, title, hint, verdict and shape, unless the teacher reveals it.
//!
//! A *finding* is a source line at which the program goes wrong. A *breach* is a place where the
//! source breaks one of the teacher's rules. A *mistake* is a known way to get the problem wrong.

use super::breaches::breaches_text;
use super::failed_cases::failed_cases_text;
use super::failed_tests::failed_tests_text;
use super::failure::{
    fails_when_text, input_and_failure_text, smallest_failure_text, why_not_run_text,
};
use super::findings::{HiddenCases, findings_text};
use super::mistakes::mistakes_text;
use super::style::{heading, indented, indented_paragraph, paragraph};
use crate::marks::Earnings;
use crate::results::{DoubtKind, Failure, MarkedProblem, Notes, ProblemResult, SmallestFailure};
use crate::text;

const MAX_ANSWER_LINES: usize = 40;
const MAX_ANSWER_BYTES: usize = 2000;

const HIDDEN_CASES_SENTENCE: &str =
    "The cases that failed are hidden, so their inputs are not shown.";

pub fn problem_feedback(problem: &MarkedProblem, hidden_cases: HiddenCases) -> String {
    let result = problem.result;
    let mut output = notes_text(&result.notes);
    output += &points_text(&problem.earnings);
    output += &failed_cases_text(problem);
    output += &exit_code_hint(result);
    if let Some(fails_when) = &result.explanation.fails_when
        && (fails_when.public || hidden_cases == HiddenCases::Revealed)
    {
        output += &fails_when_text(fails_when);
    }
    output += &findings_text(&result.explanation.findings, hidden_cases);
    output += &breaches_text(&result.breaches);
    output += &mistakes_text(&result.explanation);
    output += &examples_of_failure(problem, hidden_cases);
    output
}

/// Tells the student what the grader did on their behalf. Each note starts with a verb, as in
/// "ran main.c".
pub fn notes_text(notes: &Notes) -> String {
    notes
        .for_student
        .iter()
        .map(|note| paragraph(&format!("Note: the grader {note}")))
        .collect()
}

/// Lists the points for each part of the problem. There are no parts if all cases count the same.
fn points_text(earnings: &Earnings) -> String {
    if earnings.parts.is_empty() {
        return String::new();
    }

    let mut output = heading(&format!(
        "Points: {} of {}",
        text::format_number(earnings.points),
        text::format_number(earnings.max_points)
    ));
    for part in &earnings.parts {
        output += &format!(
            "  {}: {} of {}\n",
            part.name,
            text::format_number(part.earned),
            text::format_number(part.points)
        );
    }
    output
}

/// Gives a hint if the program printed the right output but then ended with an error code. The
/// grader records that situation as a doubt, which is a reason for the teacher to look at the mark.
fn exit_code_hint(result: &ProblemResult) -> String {
    let has_failed_by_exit_code = result
        .doubts
        .iter()
        .any(|doubt| doubt.kind == DoubtKind::ExitCode);
    if !has_failed_by_exit_code {
        return String::new();
    }
    let ending = match result.program.language.as_deref() {
        Some("c" | "cpp") => "`return 0`, and with no uncaught error",
        _ => "no uncaught error, and with no exit code but 0",
    };
    // The hint follows the list of failed cases, which is what "these" refers to.
    indented_paragraph(&format!(
        "On some of these the output was right, and only the exit code was not. End with {ending}."
    ))
}

/// Shows an input that the student may see for each reason for which the program fails. The
/// smallest failing input is preferred to a case that fails like it.
fn examples_of_failure(problem: &MarkedProblem, hidden_cases: HiddenCases) -> String {
    let explanation = &problem.result.explanation;
    let may_show_everything = hidden_cases == HiddenCases::Revealed;
    let Some(first_failure) = &explanation.failure else {
        // With no failed case, the program may never have run, as when it did not compile.
        return why_not_run_text(problem.result);
    };
    if problem.terms.has_unit_tests() {
        return failed_tests_text(problem, hidden_cases);
    }

    let mut failures = vec![first_failure];
    failures.retain(|failure| failure.public || may_show_everything);
    failures.extend(&explanation.public_failures);
    let mut output = String::new();
    // The smallest failing input is `shareable` if it gives no hidden case away.
    if let Some(smallest) = &explanation.smallest_failure
        && (smallest.shareable || may_show_everything)
    {
        output += &smallest_input_example(problem, smallest);
        // A named mistake is the one reason for every failure.
        let has_one_reason = explanation.mistakes.len() == 1 || problem.terms.is_interactive;
        failures.retain(|failure| {
            let is_its_origin = failure.case_name == smallest.failure.case_name;
            !has_one_reason && !is_its_origin && !failure.seems_like(&smallest.failure)
        });
    }
    output.extend(failures.into_iter().map(failed_case_example));
    if output.is_empty() {
        output += &format!("\n{}", paragraph(HIDDEN_CASES_SENTENCE));
    }
    output
}

fn smallest_input_example(problem: &MarkedProblem, smallest: &SmallestFailure) -> String {
    let mut output = smallest_failure_text(&SmallestFailure {
        failure: with_message_for_student(&smallest.failure),
        ..smallest.clone()
    });

    // The text above shows only the lines around the first difference, so the right answer is
    // added. An interactive problem has no single right answer to add.
    let has_fixed_answer = !problem.terms.is_interactive && !smallest.expected.is_empty();
    if has_fixed_answer && smallest.failure.difference.is_some() {
        let answer = text::excerpt(&smallest.expected, MAX_ANSWER_LINES, MAX_ANSWER_BYTES);
        output += &heading("Its right output");
        output += &indented(&answer);
    }
    output
}

fn failed_case_example(failure: &Failure) -> String {
    let title = if failure.public {
        format!("The public case {}", failure.case_name)
    } else {
        format!("The case {}", failure.case_name)
    };
    heading(&title) + &input_and_failure_text(&failure.input, &with_message_for_student(failure))
}

/// Copies a failure. If its message is for the teacher only, the copy has the student's version.
fn with_message_for_student(failure: &Failure) -> Failure {
    let mut copy = failure.clone();
    if let Some(message) = &failure.for_student {
        copy.message.clone_from(message);
    }
    copy
}
