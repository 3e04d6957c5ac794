//! Finds out where a program's prompts are, by running it again on other input.
//!
//! A prompt is what a program prints before it reads, and the lead is all that it prints before the
//! answer. A *pause* is a last read, after the input is used up, as in `input("Press Enter")`.
//!
//! These *reruns* are made only where a prompt could change the verdict. They see whole outputs of
//! programs that have ended, so neither buffers nor timing matter.

use anyhow::Result;

use super::suite::JudgedCase;
use crate::compare::{self, Comparison, Lead};
use crate::problem::{Case, Invocation};
use crate::program::Program;
use crate::sandbox::{Ending, FinishedRun, Limits};

/// What is typed to end a pause. A program may first read the rest of the input's last line.
const PRESSES_OF_ENTER: &[u8] = b"\n\n\n";
/// A rerun may print this much more than the run did.
const EXTRA_OUTPUT_BYTES: u64 = 256 * 1024;

/// A function that runs the program again, on another input.
pub type Rerun<'a> = dyn Fn(&Invocation) -> Result<FinishedRun> + 'a;

/// Whether a prompt is why an output was rejected.
pub enum PromptEnd {
    /// The output is right after the prompt that ends at this offset.
    At(usize),
    /// The output is right after a label such as `Result-`, which may be a `not-` as well.
    AtJoiner(usize),
    /// What spoils the answer was printed after the last read, and so is no prompt.
    RuledOut,
    Unknown,
}

/// The limits for the reruns of this run. They soon stop a program that asks again without end.
pub fn limits_for_reruns(run: &FinishedRun, limits: Limits) -> Limits {
    let enough_output = run.stdout.len() as u64 + EXTRA_OUTPUT_BYTES;
    Limits {
        output: limits.output.min(enough_output),
        ..limits
    }
}

/// Looks for a prompt that has run into the answer, in an output that `comparison` rejects.
pub fn find_prompt_end(
    comparison: &Comparison,
    judged_case: &JudgedCase,
    output: &[u8],
    rerun: &Rerun,
) -> Result<PromptEnd> {
    let case = &judged_case.case;
    let expected = &case.expected.stdout;
    let Some(lead) = comparison.find_lead(expected, output) else {
        return Ok(PromptEnd::Unknown);
    };
    if !compare::has_word(&output[..lead.end]) || comparison.is_just_an_answer(output) {
        return Ok(PromptEnd::Unknown);
    }

    let last_read = find_last_read(case, output, rerun)?;
    // An output that passes another case as it stands could be the program's only output.
    if let Some(offset) = last_read
        && !comparison.gives_an_answer(output)
        && comparison.is_right_after_prompt(expected, output, offset)
    {
        return Ok(PromptEnd::At(offset));
    }

    // Only a prompt may cut a number. The `1/` of `1/4` is no label, however often it is printed.
    let label_start = last_read.unwrap_or(0).min(lead.end);
    let label = Lead::new(&output[label_start..], lead.end - label_start);
    if label.cuts_a_number {
        let has_label = compare::has_word(&output[label_start..lead.end]);
        return Ok(if has_label {
            PromptEnd::Unknown
        } else {
            PromptEnd::RuledOut
        });
    }
    // Nor may a label cut a word, as the `un` of `uneven` does.
    let is_surely_a_label = last_read.is_some_and(|offset| offset < lead.end);
    if is_surely_a_label && lead.cuts_a_word(output) {
        return Ok(PromptEnd::Unknown);
    }
    for other_case in judged_case.cases_with_other_answers() {
        if leads_answer_to(other_case, comparison, &lead, output, rerun)? {
            return Ok(if is_surely_a_label && lead.joins_a_word(output) {
                PromptEnd::AtJoiner(lead.end)
            } else {
                PromptEnd::At(lead.end)
            });
        }
    }
    Ok(PromptEnd::Unknown)
}

/// Looks for a prompt that supplies the first words of the answer, in an output that `comparison`
/// accepts. Returns the offset at which that prompt ends.
pub fn find_prompt_within_answer(
    comparison: &Comparison,
    judged_case: &JudgedCase,
    output: &[u8],
    rerun: &Rerun,
) -> Result<Option<usize>> {
    if let Some(other_case) = judged_case.case_with_same_answer()
        && let Some(lead) =
            comparison.find_lead_of_shorter_answer(&other_case.expected.stdout, output)
        && leads_answer_to(other_case, comparison, &lead, output, rerun)?
    {
        return Ok(Some(lead.end));
    }
    Ok(None)
}

/// The offset in the output at which the program read the last line of its input.
///
/// Without that line, a program that checks its reads stops there with an error, and has printed
/// just the start of its output. A program that goes on, as C does after `scanf`, tells nothing.
pub(super) fn find_last_read(case: &Case, output: &[u8], rerun: &Rerun) -> Result<Option<usize>> {
    let typed = case.input.stdin.trim_ascii_end();
    if typed.is_empty() {
        return Ok(None);
    }
    let last_line_start = memchr::memrchr(b'\n', typed).map_or(0, |line_end| line_end + 1);
    let mut shorter_input = case.input.clone();
    shorter_input.stdin.truncate(last_line_start);

    let run = rerun(&shorter_input)?;
    // A signal would have lost what the program had buffered.
    let has_stopped = matches!(run.ending, Ending::Exited(code) if code != 0);
    let is_start_of_output = run.stdout.len() < output.len() && output.starts_with(&run.stdout);
    Ok((has_stopped && is_start_of_output).then_some(run.stdout.len()))
}

/// Whether the program closes its lead alike before another case's right answer. Text that stands
/// before different answers is a prompt or a label, and no part of either.
fn leads_answer_to(
    other_case: &Case,
    comparison: &Comparison,
    lead: &Lead,
    output: &[u8],
    rerun: &Rerun,
) -> Result<bool> {
    let other_output = rerun(&other_case.input)?.stdout;
    let other_lead = comparison.find_lead(&other_case.expected.stdout, &other_output);
    Ok(other_output != output && other_lead.is_some_and(|other| other.closing == lead.closing))
}

/// The output without its last line, if that could be the prompt of a pause: it has no line end,
/// and the program failed after printing it.
pub fn output_before_pause(run: &FinishedRun) -> Option<&[u8]> {
    if run.ending == Ending::SUCCESS {
        return None;
    }
    let last_line_start = memchr::memrchr(b'\n', &run.stdout)? + 1;
    let (earlier_lines, last_line) = run.stdout.split_at(last_line_start);
    (!last_line.is_empty()).then_some(earlier_lines)
}

/// Whether a run failed only at a pause. Pressing Enter then takes its error away.
pub fn has_failed_at_a_pause(
    program: &Program,
    case: &Case,
    run: &FinishedRun,
    rerun: &Rerun,
) -> Result<bool> {
    let mut longer_input = case.input.clone();
    longer_input.stdin.extend(PRESSES_OF_ENTER);
    let longer_run = rerun(&longer_input)?;

    let message_reader = program.language.message_reader();
    let has_error = |finished: &FinishedRun| {
        message_reader.has_uncaught_error(&String::from_utf8_lossy(&finished.stderr))
    };
    // The program may go on to end with an exit code of its own.
    let is_error_gone =
        longer_run.ending == Ending::SUCCESS || (has_error(run) && !has_error(&longer_run));
    Ok(is_error_gone && longer_run.stdout.starts_with(&run.stdout))
}
