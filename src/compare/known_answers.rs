//! The answers to all cases of a problem, by which the `ending` comparison tells them apart.
//!
//! An output may end with several answers, as `7 is not prime` ends with `prime` and with
//! `not prime`. It *gives* only one of them, so no fixed output passes cases that have different
//! answers. A *rival* is another case's answer that the output gives instead, or as well.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::lexemes::{Lexeme, lexemes, set_of_numbers};
use crate::files;

/// The characters that end a label such as `Sum:`, and so set it apart from the answer.
const LABEL_ENDS: &[u8] = b":=>?";

/// Punctuation is mostly ignored, but these signs can tell answers apart, as in `A+` and `3 < 5`.
const SIGNS: &[u8] = b"+-*/<>#%^&|~";

/// A text with its lexemes, which are its words and numbers.
pub struct LexedText<'a> {
    text: &'a [u8],
    pub lexemes: Vec<Lexeme<'a>>,
}

impl<'a> LexedText<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let lexemes = lexemes(text).collect();
        Self { text, lexemes }
    }

    /// The punctuation and whitespace between the lexeme at `index` and the one before it.
    fn gap_before(&self, index: usize) -> &[u8] {
        &self.text[self.lexemes[index - 1].end..self.lexemes[index].start]
    }

    fn starts_a_line(&self, index: usize) -> bool {
        index == 0 || self.gap_before(index).contains(&b'\n')
    }

    fn is_within_a_sentence(&self, index: usize) -> bool {
        (1..self.lexemes.len()).contains(&index) && self.gap_before(index) == b" "
    }

    /// The `SIGNS` that stand after the lexeme at `start`, other than those of negative numbers.
    fn signs_after(&self, start: usize) -> Vec<u8> {
        let mut signs = Vec::new();
        for (index, lexeme) in self.lexemes.iter().enumerate().skip(start) {
            let gap_end = match self.lexemes.get(index + 1) {
                // The `-` of `x-1` counts here, since the `-` of `x - 1` does.
                Some(next) => next.mark_and_number().1.start,
                None => self.text.len(),
            };
            let gap = &self.text[lexeme.end..gap_end];
            signs.extend(gap.iter().filter(|byte| SIGNS.contains(byte)));
        }
        signs
    }

    fn lower_case(&self, span: Range<usize>) -> Vec<String> {
        self.lexemes[span]
            .iter()
            .map(|lexeme| lexeme.lower_case())
            .collect()
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct KnownAnswers {
    /// The first lexeme of each answer, listed under its other lexemes. All are in lower case.
    first_lexemes: BTreeMap<Vec<String>, BTreeSet<String>>,
    /// The lengths, in lexemes, that occur among the answers. Empty answers are left out.
    lengths: BTreeSet<usize>,
    /// Each of the `SIGNS` that some answer has.
    signs: BTreeSet<u8>,
    /// Each byte that stands between two lexemes of some answer.
    separators: BTreeSet<u8>,
    /// A hash of the answers, which stands for them when a comparison is serialised.
    hash: String,
}

impl KnownAnswers {
    pub fn new(answer_texts: &[&[u8]]) -> Self {
        let mut known = Self::default();
        for text in answer_texts {
            known.add(&LexedText::new(text));
        }
        known.hash = files::hash([format!("{known:?}")]);
        known
    }

    fn add(&mut self, answer: &LexedText) {
        let Some(first) = answer.lexemes.first() else {
            return;
        };
        let length = answer.lexemes.len();
        self.first_lexemes
            .entry(answer.lower_case(1..length))
            .or_default()
            .insert(first.lower_case());
        self.lengths.insert(length);
        self.signs.extend(answer.signs_after(0));
        for index in 1..length {
            self.separators.extend(answer.gap_before(index));
        }
    }

    /// Whether the output, from its lexeme at `start`, has the signs of the answer. A sign counts
    /// only if the answer to some case has that sign, as `+` does if one answer is `A+`.
    pub fn have_same_signs(&self, answer: &LexedText, output: &LexedText, start: usize) -> bool {
        if self.signs.is_empty() {
            return true;
        }
        let mut output_signs = output.signs_after(start);
        output_signs.retain(|sign| self.signs.contains(sign));
        output_signs == answer.signs_after(0)
    }

    /// Whether this mark is a sign that counts.
    pub fn has_sign(&self, mark: &[u8]) -> bool {
        matches!(mark, [sign] if self.signs.contains(sign))
    }

    /// Whether the output has the lexemes of some answer, and no others.
    pub fn is_just_an_answer(&self, output: &LexedText) -> bool {
        let length = output.lexemes.len();
        self.lengths.contains(&length) && self.is_answer(output, 0..length)
    }

    /// Whether the output gives the answer to any case.
    pub fn is_given_by(&self, output: &LexedText) -> bool {
        let end = output.lexemes.len();
        self.starts_of_spans_up_to(end).any(|start| {
            self.is_answer(output, start..end)
                && !output.lexemes[start].continues_a_compound()
                && self.find_overlapping_rival(output, start).is_none()
        })
    }

    /// The offset of a shorter answer that ends the output too, if the longer answer, of `length`
    /// lexemes, stands within a sentence. Its first words could then be the last of a prompt.
    pub fn find_shorter_answer(&self, output: &LexedText, length: usize) -> Option<usize> {
        let end = output.lexemes.len();
        let start = end.checked_sub(length)?;
        let is_word = |index: usize| !output.lexemes[index].is_number();
        if !output.is_within_a_sentence(start) || !is_word(start - 1) || !is_word(start) {
            return None;
        }
        let shorter_start = self
            .starts_of_spans_up_to(end)
            .find(|&shorter| shorter > start && self.is_answer(output, shorter..end))?;
        Some(output.lexemes[shorter_start].start)
    }

    /// Returns the index of the lexeme at which a rival starts, if there is one. The right answer
    /// starts at the lexeme `start`, and ends the output.
    pub fn find_rival(&self, output: &LexedText, start: usize, input: &[u8]) -> Option<usize> {
        self.find_overlapping_rival(output, start)
            .or_else(|| self.find_hedge(output, start, input))
    }

    /// Of two answers that both end the output, it gives the longer, unless the shorter is set
    /// apart. So `is not prime` gives `not prime`, and `Prime or not? prime` gives `prime`.
    fn find_overlapping_rival(&self, output: &LexedText, start: usize) -> Option<usize> {
        let end = output.lexemes.len();
        self.starts_of_spans_up_to(end).find(|&rival_start| {
            if rival_start < start {
                !self.is_set_apart(output, rival_start, start)
                    && self.ends_as_answer(output, rival_start..end)
            } else {
                rival_start > start
                    && self.is_set_apart(output, start, rival_start)
                    && self.is_answer(output, rival_start..end)
            }
        })
    }

    /// Whether the lexemes from `shorter` on are set apart from those that start at `longer`, by a
    /// separator that no answer has.
    fn is_set_apart(&self, output: &LexedText, longer: usize, shorter: usize) -> bool {
        let follows_a_word = !output.lexemes[shorter - 1].is_number();
        let sets_apart = |byte: &u8| match byte {
            // A list may be printed as `2 -> 3`, or with each entry on a line of its own.
            b'>' => follows_a_word,
            b'\n' => follows_a_word && output.is_within_a_sentence(longer),
            _ => LABEL_ENDS.contains(byte),
        };
        output
            .gap_before(shorter)
            .iter()
            .any(|byte| sets_apart(byte) && !self.separators.contains(byte))
    }

    /// Finds a rival that stands just before the answer, as `yes` does in `yes no`.
    fn find_hedge(&self, output: &LexedText, start: usize, input: &[u8]) -> Option<usize> {
        let ends_a_label = |byte: &u8| LABEL_ENDS.contains(byte);
        if start == 0 || output.gap_before(start).iter().any(ends_a_label) {
            return None;
        }
        self.starts_of_spans_up_to(start).find(|&rival_start| {
            let span = rival_start..start;
            // The last words of the sentence above an answer are no second answer.
            let ends_a_sentence = output.starts_a_line(start) && !output.starts_a_line(rival_start);
            !ends_a_sentence
                && self.is_answer(output, span.clone())
                && output.lower_case(span.clone()) != output.lower_case(start..output.lexemes.len())
                && !only_repeats_input(&output.lexemes[span], input)
        })
    }

    /// The starts of the spans of lexemes that stop at `end`, and are as long as some answer.
    fn starts_of_spans_up_to(&self, end: usize) -> impl Iterator<Item = usize> {
        self.lengths
            .iter()
            .filter_map(move |&length| end.checked_sub(length))
    }

    fn is_answer(&self, output: &LexedText, span: Range<usize>) -> bool {
        let first = output.lexemes[span.start].lower_case();
        self.first_lexemes
            .get(&output.lower_case(span.start + 1..span.end))
            .is_some_and(|first_lexemes| first_lexemes.contains(&first))
    }

    /// Like `is_answer`, but a prompt may touch the first word, as in `Enter a numbernot prime`.
    fn ends_as_answer(&self, output: &LexedText, span: Range<usize>) -> bool {
        let first = output.lexemes[span.start];
        if first.is_number() {
            return self.is_answer(output, span);
        }
        let word = first.lower_case();
        self.first_lexemes
            .get(&output.lower_case(span.start + 1..span.end))
            .is_some_and(|first_lexemes| first_lexemes.iter().any(|end| word.ends_with(end)))
    }
}

/// For the input `3`, the output `3 9` passes as `9`, even if `3` is the answer to another case.
fn only_repeats_input(printed: &[Lexeme], input: &[u8]) -> bool {
    let input_numbers = set_of_numbers(input);
    printed
        .iter()
        .all(|lexeme| input_numbers.contains(&lexeme.canonical_text()))
}

impl serde::Serialize for KnownAnswers {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash.serialize(serializer)
    }
}
