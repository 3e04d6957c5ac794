//! Tells the teacher everything that is known about one submission, hidden cases included.
//! `fleetgrade diff` prints this.
//!
//! A *doubt* is a reason for the teacher to look at the mark. A *finding* is a faulty source line,
//! and a *breach* is a place where the program breaks one of the teacher's rules.

use super::breaches::breaches_text;
use super::failed_cases::caption_text;
use super::failure::{fails_when_text, failure_text, smallest_failure_text, why_not_run_text};
use super::findings::{HiddenCases, findings_text};
use super::mistakes::mistakes_text;
use super::phrases::{short_id, short_name, win_rates};
use super::style::{self, STRONG, heading, indented, paint, paragraph};
use crate::results::{Failure, MarkedProblem, MarkedRow, ProblemResult, ProblemTerms};
use crate::text;
use crate::verdict::Verdict;

/// Writes a section for each problem, and then the notes on the submission as a whole. A `row`
/// holds the results and the mark of one submission.
pub fn diagnosis_text(row: &MarkedRow) -> String {
    let mut sections = Vec::new();
    for problem in &row.problems {
        sections.push(problem_diagnosis(row.id(), problem));
    }
    for note in &row.facts.notes.for_teacher {
        sections.push(paragraph(&format!("Note: {note}")));
    }
    sections.join("\n")
}

fn problem_diagnosis(owner_id: &str, problem: &MarkedProblem) -> String {
    let result = problem.result;
    let explanation = &result.explanation;

    let mut output = title_line(owner_id, result);
    // Only a problem in which the program plays a game has wins.
    if !problem.earnings.wins.is_empty() {
        output += &format!("Wins: {}\n", win_rates(&problem.earnings.wins));
    }
    for note in &result.notes.for_teacher {
        output += &paragraph(&format!("Note: {note}"));
    }
    for doubt in &problem.doubts {
        output += &paragraph(&format!("Doubt ({}): it {}", doubt.kind, doubt.message));
    }

    output += &match &explanation.failure {
        Some(failure) => first_failure_text(failure, problem.terms),
        None => why_not_run_text(result),
    };
    output.extend(explanation.fails_when.as_ref().map(fails_when_text));
    output += &findings_text(&explanation.findings, HiddenCases::Revealed);
    output += &breaches_text(&result.breaches);
    output += &mistakes_text(explanation);
    if let Some(smallest_failure) = &explanation.smallest_failure {
        output += &smallest_failure_text(smallest_failure);
    }
    output
}

/// A line such as "s01 on ex1: WA, 3 of 5 cases passed".
fn title_line(owner_id: &str, result: &ProblemResult) -> String {
    // This gives " on ex1" for the problem ex1, or nothing if the assignment has only one problem.
    let on_problem = result.label.name_between(" on ", "");
    format!(
        "{}: {}, {} of {} passed\n",
        paint(STRONG, short_id(owner_id) + &on_problem),
        style::paint_verdict(result.verdict),
        result.count_verdict(Verdict::Ac),
        text::count(result.case_count, "case")
    )
}

fn first_failure_text(failure: &Failure, terms: &ProblemTerms) -> String {
    let mut output = heading(&format!(
        "First failure: {}",
        short_name(&failure.case_name)
    ));
    output += &caption_text(terms, &failure.case_name);
    // The input is shown only if there is no wrong output or picture of a game to show instead.
    let has_nothing_else_to_show = failure.difference.is_none() && failure.pictures.is_empty();
    if has_nothing_else_to_show && !failure.input.is_empty() {
        let title = if terms.has_unit_tests() {
            "The test"
        } else {
            "Its input"
        };
        output += &format!("  {title}:\n{}\n", indented(&failure.input));
    }
    output + &failure_text(failure)
}
