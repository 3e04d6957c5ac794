//! Decides whether a rival fails an output, under the comparison `contains`.
//!
//! A *rival* is another case's answer, which the output holds beside its own. It is excused if it
//! stands in a prompt, as `no` does in `Again (yes or no)?`. Reruns show which text is a prompt.

use anyhow::Result;

use super::prompts::{Rerun, find_last_read};
use super::suite::JudgedCase;
use crate::compare::{self, Contains, Rivalry, Span};

/// Weighs the rivals in an output that holds its own answer.
pub fn weigh_rivals(
    contains: &Contains,
    judged_case: &JudgedCase,
    output: &[u8],
    rerun: &Rerun,
) -> Result<Rivalry> {
    let input = judged_case.case.input.stdin_and_arguments();
    let expected = &judged_case.case.expected.stdout;
    let rivalry = contains.weigh_rivals(&input, expected, output, &|_| false);
    if matches!(rivalry, Rivalry::None | Rivalry::Excused) {
        return Ok(rivalry);
    }

    let mut other_outputs = Vec::new();
    for other_case in judged_case.cases_with_other_answers() {
        other_outputs.push(rerun(&other_case.input)?.stdout);
    }
    // A program that always prints the same has only a prompt, and no answer.
    if other_outputs
        .iter()
        .all(|other_output| other_output == output)
    {
        return Ok(rivalry);
    }
    let evidence = PromptEvidence {
        output,
        last_read: find_last_read(&judged_case.case, output, rerun)?,
        other_outputs,
    };
    Ok(contains.weigh_rivals(&input, expected, output, &|span| {
        evidence.shows_a_prompt(span)
    }))
}

struct PromptEvidence<'a> {
    output: &'a [u8],
    /// The offset in the output at which the program read its last line, if that is known.
    last_read: Option<usize>,
    /// What the program prints on cases with other answers.
    other_outputs: Vec<Vec<u8>>,
}

impl PromptEvidence<'_> {
    /// Text is a prompt if it comes before a read, or if its line starts alike whatever the answer is.
    fn shows_a_prompt(&self, span: &Span) -> bool {
        if self.last_read.is_some_and(|offset| span.start < offset) {
            return true;
        }
        let (before, after) = (&self.output[..span.start], &self.output[span.end..]);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |line_end| line_end + 1);
        let rest_of_line = after
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();

        // Text that closes a line is an answer if it is all of that line, or follows the last read.
        let starts_its_line = before[line_start..].trim_ascii().is_empty();
        let is_stated_as_an_answer =
            !compare::has_word(rest_of_line) && (starts_its_line || self.last_read.is_some());
        let start_of_line = &self.output[line_start..span.end];
        let is_printed_too =
            |other_output: &Vec<u8>| memchr::memmem::find(other_output, start_of_line).is_some();
        !is_stated_as_an_answer && self.other_outputs.iter().all(is_printed_too)
    }
}
