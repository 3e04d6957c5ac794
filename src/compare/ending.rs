//! The `ending` comparison, which accepts an output that ends with the answer: `7 is prime.` passes
//! if the answer is `prime`. It compares lexemes, which are words and numbers.
//!
//! `7 is not prime` also ends with `prime`, and must not pass. So the comparison knows the answers
//! to all cases. If `not prime` is the answer to another case, it is called a rival answer, and an
//! output that ends with it is rejected.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::lexemes::{Lexeme, canonical_text, is_number, lexemes, lexemes_match, set_of_numbers};
use super::mismatch::{Mismatch, Offsets};
use crate::files;
use crate::verdict::Verdict;

/// The characters that end a prompt or a label, and so set it apart from the answer.
const PROMPT_ENDS: &[u8] = b":=>?";

/// Punctuation is mostly ignored, but these signs can tell answers apart, as in `A+` and `3 < 5`.
const SIGNS: &[u8] = b"+-*/<>#%^&|~";

/// Compares the end of a program's output, `actual`, with the answer, `expected`. Returns `None` if
/// the output is accepted. `tolerance` is the error that a decimal number is allowed to have.
pub fn compare_ending(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
    known_answers: &KnownAnswers,
    tolerance: Option<f64>,
) -> Option<Mismatch> {
    let answer: Vec<Lexeme> = lexemes(expected).collect();
    if answer.is_empty() {
        return None;
    }
    let output = Output::new(actual, answer.len());
    let ending = output.ending();

    for (index, &expected_lexeme) in answer.iter().enumerate() {
        let actual_lexeme = ending.get(index);
        if actual_lexeme.is_some_and(|&lexeme| lexemes_match(expected_lexeme, lexeme, tolerance)) {
            continue;
        }
        // `Pe` is a presentation error, and `Wa` is a wrong answer.
        let differs_only_in_letter_case = lower_case(&answer) == lower_case(ending);
        let verdict = if differs_only_in_letter_case {
            Verdict::Pe
        } else {
            Verdict::Wa
        };
        let offsets = Offsets {
            expected: expected_lexeme.start(),
            actual: actual_lexeme.map_or(actual.len(), Lexeme::start),
        };
        return Some(Mismatch::new(verdict, offsets));
    }

    // The words and numbers match, so the signs are compared next. A sign in the output counts only
    // if the answer to some case has that sign, as `+` does if one answer is `A+`.
    let mut actual_signs = signs_after_lexemes(actual, ending);
    actual_signs.retain(|sign| known_answers.signs.contains(sign));
    let do_answers_use_signs = !known_answers.signs.is_empty();
    if do_answers_use_signs && actual_signs != signs_after_lexemes(expected, &answer) {
        let offsets = Offsets {
            expected: answer[0].start(),
            actual: ending[0].start(),
        };
        return Some(Mismatch::new(Verdict::Wa, offsets));
    }

    check_for_rival_answer(input, &output, known_answers)
}

/// Checks an output that ends with the right answer. It is still rejected if the words just before
/// that ending belong to a rival answer.
fn check_for_rival_answer(
    input: &[u8],
    output: &Output,
    known_answers: &KnownAnswers,
) -> Option<Mismatch> {
    let is_only_the_answer = output.ending_start == 0;
    if is_only_the_answer {
        return None;
    }
    // In `Prime or not? prime`, the `not` belongs to a prompt, and so does not change the answer.
    let gap_before_ending = output.gap_before(output.ending_start);
    let follows_a_prompt = gap_before_ending
        .iter()
        .any(|byte| PROMPT_ENDS.contains(byte));
    if follows_a_prompt {
        return None;
    }

    let rival_start = known_answers.find_rival(output, input)?;
    let rival_starts_a_line = rival_start == 0 || output.gap_before(rival_start).contains(&b'\n');
    let ending_starts_a_line = gap_before_ending.contains(&b'\n');
    if ending_starts_a_line && !rival_starts_a_line {
        // The answer is on a line of its own. What looks like a rival is only the end of the
        // sentence above, as when `prime` follows the line `I say if it is prime or not`.
        return None;
    }

    let offsets = Offsets {
        expected: 0,
        actual: output.lexemes[rival_start].start(),
    };
    // For example, the `not` before `prime` makes the answer `not prime`.
    let remark = "the text before the answer makes another answer of it".to_owned();
    Some(Mismatch::wrong_answer_with_remark(offsets, remark))
}

/// A program's output, split into lexemes.
struct Output<'a> {
    text: &'a [u8],
    lexemes: Vec<Lexeme<'a>>,
    /// The index of the lexeme at which the answer should start.
    ending_start: usize,
}

impl<'a> Output<'a> {
    fn new(text: &'a [u8], answer_length: usize) -> Self {
        let lexemes: Vec<Lexeme> = lexemes(text).collect();
        let ending_start = lexemes.len().saturating_sub(answer_length);
        Self {
            text,
            lexemes,
            ending_start,
        }
    }

    /// The last lexemes, which should be the answer.
    fn ending(&self) -> &[Lexeme<'a>] {
        &self.lexemes[self.ending_start..]
    }

    /// The punctuation and whitespace between the lexeme at `index` and the one before it.
    fn gap_before(&self, index: usize) -> &[u8] {
        &self.text[self.lexemes[index - 1].end()..self.lexemes[index].start()]
    }
}

/// The answers to all cases of a problem.
#[derive(Debug, Default, PartialEq)]
pub struct KnownAnswers {
    /// The lexemes of each answer, in lower case.
    answers: HashSet<Vec<String>>,
    /// The lengths, in lexemes, that occur among the answers. Empty answers are left out.
    lengths: BTreeSet<usize>,
    /// Each of the `SIGNS` that some answer has.
    signs: BTreeSet<u8>,
    /// A hash of the answers, which stands for them when a comparison is serialised.
    hash: String,
}

impl KnownAnswers {
    pub fn new(answer_texts: &[&[u8]]) -> Self {
        let mut known_answers = Self::default();
        for text in answer_texts {
            let answer: Vec<Lexeme> = lexemes(text).collect();
            known_answers.answers.insert(lower_case(&answer));
            known_answers
                .signs
                .extend(signs_after_lexemes(text, &answer));
            if !answer.is_empty() {
                known_answers.lengths.insert(answer.len());
            }
        }

        // A `HashSet` has no fixed order, so the answers are sorted before they are hashed.
        let mut texts_to_hash: Vec<String> = known_answers
            .answers
            .iter()
            .map(|answer| answer.join(" "))
            .collect();
        texts_to_hash.sort_unstable();
        texts_to_hash.push(format!("{:?}", known_answers.signs));
        known_answers.hash = files::hash(texts_to_hash);
        known_answers
    }

    /// Returns the index of the lexeme at which a rival answer starts, if there is one.
    ///
    /// A rival can occur in two ways:
    /// - It stands just before the ending. The output `yes no` gives two answers at once.
    /// - It includes the ending. The output `not prime` includes the expected `prime`.
    ///
    /// Numbers that the program only repeats from its input are no rival. For the input `3`, the
    /// output `3 9` passes as `9`, even if `3` is the answer to another case.
    fn find_rival(&self, output: &Output, input: &[u8]) -> Option<usize> {
        let ending = lower_case(output.ending());
        let input_numbers = set_of_numbers(input);

        for span in self.spans_that_may_hold_a_rival(output) {
            let before_ending = &output.lexemes[span.start..output.ending_start];
            let only_repeats_input = before_ending.iter().all(|&lexeme| {
                is_number(&lexeme) && input_numbers.contains(&canonical_text(lexeme))
            });
            if only_repeats_input {
                continue;
            }
            let rival = lower_case(&output.lexemes[span.clone()]);
            if rival != ending && self.answers.contains(&rival) {
                return Some(span.start);
            }
        }
        None
    }

    /// Lists the ranges of lexemes that are as long as some answer, and start before the ending.
    fn spans_that_may_hold_a_rival(&self, output: &Output) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        for &length in &self.lengths {
            // A rival stops either just before the ending, or at the very end of the output.
            for end in [output.ending_start, output.lexemes.len()] {
                if let Some(start) = end.checked_sub(length)
                    && start < output.ending_start
                {
                    spans.push(start..end);
                }
            }
        }
        spans
    }
}

impl serde::Serialize for KnownAnswers {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash.serialize(serializer)
    }
}

/// Returns the `SIGNS` that stand between and after the last lexemes of a text. For the text
/// `Grade: A+` and its last lexeme `A`, that is `+`.
fn signs_after_lexemes(text: &[u8], last_lexemes: &[Lexeme]) -> Vec<u8> {
    let mut signs = Vec::new();
    for (index, lexeme) in last_lexemes.iter().enumerate() {
        let gap_end = last_lexemes
            .get(index + 1)
            .map_or(text.len(), Lexeme::start);
        let gap = &text[lexeme.end()..gap_end];
        signs.extend(gap.iter().filter(|byte| SIGNS.contains(byte)));
    }
    signs
}

fn lower_case(lexemes: &[Lexeme]) -> Vec<String> {
    lexemes
        .iter()
        .map(|&lexeme| canonical_text(lexeme).to_lowercase())
        .collect()
}
