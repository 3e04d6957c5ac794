//! The `ending` comparison, which accepts an output that ends with the answer: `7 is prime.` passes
//! if the answer is `prime`. It compares lexemes, which are words and numbers.
//!
//! `7 is not prime` also ends with `prime`, and must not pass. So the comparison knows the answers
//! to all cases, and rejects an output that gives another of them, which is called a rival.

use super::known_answers::{KnownAnswers, LexedText};
use super::lexemes::Lexeme;
use super::mismatch::{Mismatch, Offsets};
use super::numbers::{lexemes_are_alike, lexemes_match};
use crate::verdict::Verdict;

/// Compares the end of a program's output, `actual`, with the answer, `expected`. Returns `None` if
/// the output is accepted. `tolerance` is the error that a decimal number is allowed to have.
pub fn compare_ending(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
    known_answers: &KnownAnswers,
    tolerance: Option<f64>,
) -> Option<Mismatch> {
    let answer = LexedText::new(expected);
    let first_expected = answer.lexemes.first()?;
    let output = LexedText::new(actual);
    let ending_start = output.lexemes.len().saturating_sub(answer.lexemes.len());
    let ending = &output.lexemes[ending_start..];

    let mismatch = first_mismatch(&answer.lexemes, ending, actual.len(), tolerance);
    if mismatch
        .as_ref()
        .is_some_and(|found| found.verdict == Verdict::Wa)
    {
        return mismatch;
    }
    let offsets_of = |index: usize| Offsets {
        expected: first_expected.start,
        actual: output.lexemes[index].start,
    };

    if ending[0].continues_a_compound() {
        let remark = "the answer is only the end of a longer number or word".to_owned();
        let offsets = offsets_of(ending_start - 1);
        return Some(Mismatch::wrong_answer_with_remark(offsets, remark));
    }
    if !known_answers.have_same_signs(&answer, &output, ending_start) {
        return Some(Mismatch::new(Verdict::Wa, offsets_of(ending_start)));
    }
    if let Some(rival_start) = known_answers.find_rival(&output, ending_start, input) {
        // For example, the `not` before `prime` makes the answer `not prime`.
        let remark = if rival_start < ending_start {
            "the text before the answer makes another answer of it"
        } else {
            "the start of the answer reads as a prompt before another answer"
        };
        let offsets = offsets_of(rival_start);
        return Some(Mismatch::wrong_answer_with_remark(
            offsets,
            remark.to_owned(),
        ));
    }
    mismatch
}

/// Compares the answer's lexemes with the output's last. The verdict is a presentation error (`Pe`)
/// if only their letter case differs.
fn first_mismatch(
    answer: &[Lexeme],
    ending: &[Lexeme],
    output_length: usize,
    tolerance: Option<f64>,
) -> Option<Mismatch> {
    let mut mismatch = None;
    for (index, &expected) in answer.iter().enumerate() {
        let actual = ending.get(index).copied();
        if actual.is_some_and(|lexeme| lexemes_match(expected, lexeme, tolerance)) {
            continue;
        }
        let offsets = Offsets {
            expected: expected.start,
            actual: actual.map_or(output_length, |lexeme| lexeme.start),
        };
        let first = mismatch.get_or_insert(Mismatch::new(Verdict::Pe, offsets));
        if !actual.is_some_and(|lexeme| lexemes_are_alike(expected, lexeme, tolerance)) {
            first.verdict = Verdict::Wa;
            break;
        }
    }
    mismatch
}
