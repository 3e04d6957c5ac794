//! Reads an input against its description, in which a teacher gives the input's form with fields
//! such as `{n: int 1..9}`. The result says what the input has for each field, such as 7 for `n`.
//! Each such value is called a choice. If the input does not fit, the result says where and why.
//!
//! The reader keeps its own stack of steps, since a repeat may run a million times. Wherever the
//! input could be read in another way, it saves a copy of that stack as a fork, and it goes back to
//! the latest fork after a failure.
//!
//! This file has the main loop. `state` has the stack and the forks, `values` reads single fields,
//! `series` reads lists, repeats, grids and graphs, and `tokens` has the checks that need no state.

mod series;
mod state;
mod tokens;
mod values;

use super::arguments::flaw_in_argument_after;
use super::decimal::Decimal;
use super::events::{Event, Recording};
use super::interval::Interval;
use super::tree::{Description, Either, Node};
use crate::problem::Flaw;
use state::{ReadResult, Reader, Step};
use tokens::Violation;

/// Returns an event for each choice in the input, such as the value of a number. `recording` says
/// which kinds of choice to keep. The error is a flaw, which says where the input goes wrong.
pub fn read_input(
    description: &Description,
    input: &[u8],
    recording: Recording,
) -> Result<Vec<Event>, Flaw> {
    let mut reader = Reader::new(description, input, recording);
    let mut farthest_failure: Option<Failure> = None;

    while let Err(violation) = reader.read_to_end() {
        let failure = Failure {
            // The violation's offset may be the start of a list that was read to its end. How far
            // this attempt got is then told by the reader's offset.
            progress: violation.offset.max(reader.state.offset),
            violation,
            has_other_reason: false,
        };
        let farthest_so_far = match farthest_failure {
            Some(earlier_failure) => earlier_failure.keep_farther(failure),
            None => failure,
        };

        let can_try_again = reader.is_within_work_limit() && reader.has_fork();
        if !can_try_again {
            return Err(farthest_so_far.into_flaw(&reader));
        }
        reader.return_to_latest_fork();
        farthest_failure = Some(farthest_so_far);
    }
    Ok(reader.events)
}

/// How one way of reading the input failed.
struct Failure {
    violation: Violation,
    /// How many bytes had been read by then.
    progress: usize,
    /// Whether another way of reading failed at the same byte, for a different reason. That happens
    /// when no branch of an `@either` fits.
    has_other_reason: bool,
}

impl Failure {
    /// Keeps the failure that got farther, since that way of reading is most likely the intended
    /// one.
    fn keep_farther(mut self, later_failure: Self) -> Self {
        if later_failure.progress > self.progress {
            return later_failure;
        }
        if later_failure.violation.offset == self.violation.offset
            && later_failure.violation.message != self.violation.message
        {
            self.has_other_reason = true;
        }
        self
    }

    fn into_flaw(self, reader: &Reader) -> Flaw {
        let mut message = self.violation.message;
        if self.has_other_reason {
            message += "; nothing else that may stand here fits either";
        }
        if !reader.is_within_work_limit() {
            // Fields with nothing between them, as in `{int 1..99}{int 1..99}`, can be split in
            // many ways. So the message asks for a separator between them.
            message += "; the search for another reading was given up, \
                        so put a sign between fields that can run together";
        }
        let offset = self.violation.offset.min(reader.input.len());
        let Some(offset_in_stdin) = offset.checked_sub(reader.stdin_start) else {
            return flaw_in_argument_after(&reader.input[..offset], &message);
        };
        let stdin = &reader.input[reader.stdin_start..];
        let earlier_line_to_quote = None;
        Flaw::at_offset(stdin, offset_in_stdin, earlier_line_to_quote, message)
    }
}

impl<'a> Reader<'a> {
    /// Follows the current way of reading until the input ends or a constraint is broken.
    fn read_to_end(&mut self) -> ReadResult {
        while let Some(step) = self.state.steps.pop() {
            self.work_done += 1;
            if !self.is_within_work_limit() {
                return Err(Violation::new(self.state.offset, "this was not understood"));
            }
            self.take_step(step)?;
        }

        // Only white space may follow the last thing that the description asks for.
        let first_visible = self
            .remaining()
            .iter()
            .position(|byte| !byte.is_ascii_whitespace());
        if let Some(distance) = first_visible {
            self.state.offset += distance;
            return Err(self.error_expecting("the end of the input"));
        }
        Ok(())
    }

    fn take_step(&mut self, step: Step<'a>) -> ReadResult {
        match step {
            Step::ReadNodes([]) => {}
            Step::ReadNodes([node, later_nodes @ ..]) => {
                self.push_step(Step::ReadNodes(later_nodes));
                self.read_node(node)?;
            }
            Step::ReadNumber { number, length } => self.read_number(number, length)?,
            Step::ReadCharacters { characters, length } => {
                self.read_characters(characters, length)?;
            }
            Step::ReadBranch { either, branch } => self.read_branch(either, branch),
            Step::ContinueSeries(series) => self.continue_series(series)?,
            Step::EndSeries(series) => self.end_series(series)?,
            Step::EndText { text, start } => {
                // A text's name stands for its length in later fields and conditions.
                if let Some(name) = text.name {
                    let length = self.state.offset - start;
                    self.state.name_values[name] = Decimal::whole(length as i128);
                }
            }
        }
        Ok(())
    }

    fn read_node(&mut self, node: &'a Node) -> ReadResult {
        match node {
            Node::Literal(literal) => self.read_literal(literal)?,
            Node::LineEnd => self.read_line_end()?,
            Node::ArgumentEnd => self.read_argument_end()?,
            Node::Number(number) => {
                // The longest possible number is tried first.
                let longest = tokens::number_length(self.remaining(), number.decimals);
                self.read_number(number, longest)?;
            }
            Node::Text(text) => {
                let start = self.state.offset;
                self.push_step(Step::EndText { text, start });
                self.push_step(Step::ReadNodes(&text.nodes));
            }
            Node::Characters(characters) => self.read_longest_run(characters)?,
            // The first branch is tried first.
            Node::Either(either) => self.push_step(Step::ReadBranch { either, branch: 0 }),
            // The quote is the `@require` line as the teacher wrote it, for the message.
            Node::Require(condition, quote) => {
                if !condition.holds(&self.state.name_values) {
                    return Err(self.violation_here("a condition fails", quote));
                }
            }
            Node::Repeat(_) | Node::Grid(_) | Node::Graph(_) => self.start_series(node)?,
        }
        Ok(())
    }

    /// Goes into one branch, and leaves a fork for the next branch.
    fn read_branch(&mut self, either: &'a Either, branch: usize) {
        let branch_count = either.branches.len();
        if branch + 1 < branch_count {
            self.save_fork(Step::ReadBranch {
                either,
                branch: branch + 1,
            });
        }
        // The site identifies this `@either` among the places where the description has a choice.
        let possible_branches = Interval::of_indices(branch_count);
        self.record_choice(either.site, branch as i128, possible_branches);
        self.push_step(Step::ReadNodes(&either.branches[branch].nodes));
    }
}
