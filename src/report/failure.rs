//! Describes how a program failed on one case: what it was given, and what it did wrong.

use super::board::picture_text;
use super::difference::difference_text;
use super::style::{heading, indented, indented_paragraph, paragraph};
use super::wording::as_sentence;
use crate::results::{FailsWhen, Failure, ProblemResult, SmallestFailure};
use crate::text;
use crate::verdict::Verdict;

const MAX_INPUT_LINES: usize = 60;
const MAX_INPUT_BYTES: usize = 4000;

/// Shows the smallest input that was found on which a program fails, and how it fails there.
pub fn smallest_failure_text(smallest: &SmallestFailure) -> String {
    let input = text::excerpt(&smallest.input, MAX_INPUT_LINES, MAX_INPUT_BYTES);
    heading("Smallest failing input") + &input_and_failure_text(&input, &smallest.failure)
}

/// Shows an input, and what went wrong on it.
pub fn input_and_failure_text(input: &str, failure: &Failure) -> String {
    let mut shown_failure = failure.clone();

    // Some problems draw a failure as game boards. A single board is drawn from the input, and is
    // worth showing only if it marks where the output differs. Otherwise it would just repeat the
    // input.
    let has_single_board = matches!(&failure.pictures[..], [picture] if picture.boards.len() == 1);
    if has_single_board && failure.difference.is_none() {
        shown_failure.pictures.clear();
    }
    if input.is_empty() {
        return failure_text(&shown_failure);
    }
    format!("{}\n{}", indented(input), failure_text(&shown_failure))
}

/// Shows everything about a failure but the standard input of its case.
pub fn failure_text(failure: &Failure) -> String {
    let mut output = String::new();
    if !failure.arguments.is_empty() {
        // The word PROGRAM is printed as it is, and stands for the name of the program.
        let command_line = format!("PROGRAM {}", failure.arguments);
        output += &format!("  Command line:\n{}\n", indented(&command_line));
    }
    for given_file in &failure.input_files {
        output += &format!(
            "  The file {}:\n{}\n",
            given_file.name,
            indented(&given_file.text)
        );
    }

    if !failure.dialogue.is_empty() {
        output += &format!(
            "  At a terminal, the run looks like this:\n{}\n",
            indented(&failure.dialogue)
        );
    }

    if failure.differs_in_stderr {
        output += "  Standard error differs:\n";
    }
    if let Some(wrong_file_name) = &failure.output_file_name {
        output += &format!("  The file {wrong_file_name} differs:\n");
    }
    if !failure.shape_message.is_empty() {
        output += &indented_paragraph(&as_sentence(&failure.shape_message));
    }
    output += &match &failure.difference {
        Some(difference) => difference_text(difference),
        None => indented_paragraph(&failure.message),
    };

    // Each of these blocks is left out if the failure does not hold its text.
    output += &titled_block("It printed", &failure.output);
    output += &titled_block("One right answer", &failure.expected);
    output += &titled_block("The test said", &failure.test_message);
    // A terminal shows standard error too, and so do a unit test and a difference that is about it.
    if failure.dialogue.is_empty() && failure.test_message.is_empty() && !failure.differs_in_stderr
    {
        output += &titled_block("On standard error", &failure.stderr);
    }
    for picture in &failure.pictures {
        output += &format!("\n{}", picture_text(picture));
    }
    output
}

pub fn fails_when_text(fails_when: &FailsWhen) -> String {
    heading("What the failed cases have in common")
        + &indented_paragraph(&format!(
            "Among the cases, the program fails exactly when {}.",
            text::printable(&fails_when.property)
        ))
}

/// Quotes a text under a title. An empty text gives nothing.
pub fn titled_block(title: &str, block: &str) -> String {
    if block.is_empty() {
        return String::new();
    }
    format!("\n  {title}:\n{}", indented(block))
}

/// Explains a result that has no failed case to show. Unless the program passed, this means that it
/// was never run, for example because it did not compile.
pub fn why_not_run_text(result: &ProblemResult) -> String {
    match result.verdict {
        // AC means accepted, and CE means a compile error.
        Verdict::Ac => String::new(),
        Verdict::Ce => heading("The compiler said:") + &indented(&result.program.compiler_message),
        _ => format!("\n{}", paragraph(&result.message)),
    }
}
