//! Finds the *lead* of an output, which is all that the program printed before the answer.
//!
//! The lead may touch the answer, as in `Enter a numberprime`. Nothing here says whether it is a
//! prompt: `un` in `uneven` is a lead too, if the answer is `even`.

use serde::{Deserialize, Serialize};

use super::lexemes::{Lexeme, lexemes};
use super::numbers::{first_unequal_numbers, lexemes_are_alike};

/// A printed number may be this many bytes longer than the answer's, as with more decimals.
const ROOM_FOR_DIGITS: usize = 32;
/// A lead's last word is looked for in this many of its last bytes.
const MAX_CLOSING_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    /// The offset in the output at which the lead ends, and the answer starts.
    pub end: usize,
    /// The lead's last word and the punctuation after it. A whole number in that place is written
    /// as `#`, so that `Mark 2 ` and `Mark 3 ` close alike.
    pub closing: String,
    /// Whether the lead would make another number of the answer, as `Enter:-` does of `4`.
    pub cuts_a_number: bool,
}

impl Lead {
    /// The lead before the answer, if the output's last lexemes are the answer's. A lexeme is a
    /// word or a number. Letter case does not matter.
    pub(super) fn of_ending(
        expected: &[u8],
        actual: &[u8],
        tolerance: Option<f64>,
    ) -> Option<Self> {
        let answer: Vec<Lexeme> = lexemes(expected).collect();
        let output: Vec<Lexeme> = lexemes(actual).collect();
        let ending = &output[output.len().checked_sub(answer.len())?..];

        let mut later_pairs = answer.iter().zip(ending).skip(1);
        if !later_pairs.all(|(&wanted, &printed)| lexemes_are_alike(wanted, printed, tolerance)) {
            return None;
        }
        Self::up_to(*answer.first()?, ending[0], actual, tolerance)
    }

    /// The lead that spoils the first wrong number of the output, if that ends with the right one.
    pub(super) fn of_numbers(
        expected: &[u8],
        actual: &[u8],
        tolerance: Option<f64>,
    ) -> Option<Self> {
        let unequal = first_unequal_numbers(expected, actual, tolerance)?;
        Self::up_to(unequal.expected?, unequal.actual?, actual, tolerance)
    }

    /// The shortest lead that leaves `wanted` of the lexeme `printed`.
    pub(super) fn up_to(
        wanted: Lexeme,
        printed: Lexeme,
        output: &[u8],
        tolerance: Option<f64>,
    ) -> Option<Self> {
        if lexemes_are_alike(wanted, printed, tolerance) {
            return Some(Self::new(output, printed.start));
        }
        // The search starts one byte early, since the `-` of `2-6` is no part of the lexeme `6`.
        let max_length = wanted.as_bytes().len() + ROOM_FOR_DIGITS;
        let earliest_end = printed.start.saturating_sub(1);
        let first_end = earliest_end.max(printed.end.saturating_sub(max_length));
        let end = (first_end..printed.end).find(|&end| {
            let rest = &output[end..printed.end];
            lexemes(rest).next().is_some_and(|lexeme| {
                lexeme.as_bytes() == rest && lexemes_are_alike(wanted, lexeme, tolerance)
            })
        })?;
        Some(Self::new(output, end))
    }

    /// Whether the lead ends inside a word of its output, as `un` does in `uneven`.
    pub fn cuts_a_word(&self, output: &[u8]) -> bool {
        lexemes(output)
            .any(|lexeme| !lexeme.is_number() && lexeme.start < self.end && self.end < lexeme.end)
    }

    /// Whether the lead is joined to the word after it, as `not-` is in `not-even`.
    pub fn joins_a_word(&self, output: &[u8]) -> bool {
        lexemes(output).any(|lexeme| {
            lexeme.start == self.end && !lexeme.is_number() && lexeme.continues_a_compound()
        })
    }

    /// The lead that the first `end` bytes of the output make.
    pub fn new(output: &[u8], end: usize) -> Self {
        let cuts_a_number = cuts_a_number(output, end);
        let last_bytes = &output[end.saturating_sub(MAX_CLOSING_BYTES)..end];
        let closing = match lexemes(last_bytes).last() {
            Some(last) if last.is_number() && !cuts_a_number => {
                [b"#", &last_bytes[last.end..]].concat()
            }
            Some(last) => last_bytes[last.start..].to_vec(),
            None => last_bytes.to_vec(),
        };
        Self {
            end,
            closing: String::from_utf8_lossy(&closing).into_owned(),
            cuts_a_number,
        }
    }
}

fn cuts_a_number(output: &[u8], offset: usize) -> bool {
    let Some(lexeme) = lexemes(output).find(|lexeme| lexeme.end > offset) else {
        return false;
    };
    // The point of `Enter two numbers.4` may well end the sentence.
    let cuts_off_a_full_stop =
        lexeme.has_doubtful_mark() && output.get(lexeme.start..offset) == Some(b".");
    let is_whole = lexeme.start == offset && !lexeme.continues_a_compound();
    lexeme.is_number() && !is_whole && !cuts_off_a_full_stop
}
