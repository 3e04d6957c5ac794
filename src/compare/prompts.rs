//! What a prompt means to the comparisons that allow one: `contains`, `ending` and `numbers`.
//!
//! A *prompt* is what a program prints before it reads. At a terminal the typed line ends it, so it
//! never runs into the answer. A captured output lacks the typed lines, and `Enter a number` and
//! `prime` become one word there. Only more runs can show where a prompt ends, and `grade/` makes
//! them. The *lead* is all that stands before the answer, and so is what may be a prompt.

use super::comparison::Comparison;
use super::known_answers::LexedText;
use super::lead::Lead;
use super::lexemes::{has_word, lexemes};

impl Comparison {
    pub fn allows_prompts(&self) -> bool {
        matches!(
            self,
            Self::Contains(_) | Self::Ending { .. } | Self::Numbers { .. }
        )
    }

    /// The lead of an output, if the output would be right with a typed line after that lead.
    pub fn find_lead(&self, expected: &[u8], actual: &[u8]) -> Option<Lead> {
        let possible_leads = match self {
            Self::Ending { tolerance, .. } => {
                Vec::from_iter(Lead::of_ending(expected, actual, *tolerance))
            }
            Self::Numbers { tolerance } => {
                Vec::from_iter(Lead::of_numbers(expected, actual, *tolerance))
            }
            Self::Contains(contains) => contains.possible_leads(expected, actual),
            _ => Vec::new(),
        };
        possible_leads
            .into_iter()
            .find(|lead| self.is_right_after_prompt(expected, actual, lead.end))
    }

    /// The lead of a shorter answer with which an accepted output ends too. If that lead is a
    /// prompt, as in `Is it prime or not prime`, the program gave the shorter answer.
    pub fn find_lead_of_shorter_answer(&self, expected: &[u8], actual: &[u8]) -> Option<Lead> {
        let Self::Ending { answers, .. } = self else {
            return None;
        };
        let length = lexemes(expected).count();
        let start = answers.find_shorter_answer(&LexedText::new(actual), length)?;
        Some(Lead::new(actual, start))
    }

    /// The text to compare, if a prompt ends at this offset of the output.
    pub fn after_prompt(&self, actual: &[u8], prompt_end: usize) -> Vec<u8> {
        let (prompt, reply) = actual.split_at(prompt_end);
        match self {
            Self::Ending { .. } => reply.to_vec(),
            Self::Contains(_) => [prompt, b"\n", &with_later_prompts_ended(prompt, reply)].concat(),
            // Every number counts under `numbers`, even that of a prompt.
            _ => [prompt, b"\n", reply].concat(),
        }
    }

    /// Whether the output is right but for letter case, if a prompt ends at this offset.
    pub fn is_right_after_prompt(&self, expected: &[u8], actual: &[u8], prompt_end: usize) -> bool {
        let no_input = b"";
        self.check_with_input(no_input, expected, &self.after_prompt(actual, prompt_end))
            .is_none_or(|mismatch| mismatch.verdict.has_right_content())
    }

    /// Whether `ending` takes the output, as it stands, for the answer to some case.
    pub fn gives_an_answer(&self, actual: &[u8]) -> bool {
        match self {
            Self::Ending { answers, .. } => answers.is_given_by(&LexedText::new(actual)),
            _ => false,
        }
    }

    /// Whether `ending` finds the answer to some case in the output, and nothing else.
    pub fn is_just_an_answer(&self, actual: &[u8]) -> bool {
        match self {
            Self::Ending { answers, .. } => answers.is_just_an_answer(&LexedText::new(actual)),
            _ => false,
        }
    }
}

/// A program that asks in a loop prints its prompt again. This ends the line wherever the prompt's
/// last word comes back.
fn with_later_prompts_ended(prompt: &[u8], reply: &[u8]) -> Vec<u8> {
    let closing = Lead::new(prompt, prompt.len()).closing;
    let mut text = Vec::new();
    let mut copied_end = 0;
    if has_word(closing.as_bytes()) {
        for start in memchr::memmem::find_iter(reply, &closing) {
            text.extend(&reply[copied_end..start + closing.len()]);
            text.push(b'\n');
            copied_end = start + closing.len();
        }
    }
    text.extend(&reply[copied_end..]);
    text
}
