//! Tells a case's own answer in an output from the text that only looks like it.

use super::search::{Likeness, SearchedText, Span, WantedLine, blanked, wanted_lines};
use crate::compare::lexemes::{Lexeme, has_word, lexemes, numbers};

/// The lines of a longer answer are taken to stand in the output only once.
const MAX_LINES_SOUGHT_EVERYWHERE: usize = 200;

/// The bytes of an output that belong to a line of the case's own answer.
pub(super) struct OwnBytes(Vec<bool>);

impl OwnBytes {
    pub(super) fn find(
        own_lines: &[WantedLine],
        output: &SearchedText,
        likeness: Likeness,
    ) -> Self {
        let mut spans = output.find_in_order(own_lines, likeness, &|_| true);
        if own_lines.len() <= MAX_LINES_SOUGHT_EVERYWHERE {
            for line in own_lines {
                // The word `valid` does not make `invalid` a part of the answer.
                let whole = if line.is_one_unit() && likeness == Likeness::RunInto {
                    Likeness::Exact
                } else {
                    likeness
                };
                spans.extend(output.places_of(line, whole, 0));
            }
        }
        let mut is_own = vec![false; output.text.len()];
        for span in spans {
            is_own[span].fill(true);
        }
        Self(is_own)
    }

    pub(super) fn cover(&self, span: &Span) -> bool {
        self.0[span.clone()].iter().all(|&is_own| is_own)
    }
}

/// Whether the answer stands in the output only because the whole input does. So it is if the task
/// is the largest of `3 9 4`, and the program prints those numbers again.
pub(super) fn only_repeats_input(
    input: &[u8],
    expected: &[u8],
    actual: &[u8],
    tolerance: Option<f64>,
) -> bool {
    let Some(copies) = find_copy_of_input(input, actual) else {
        return false;
    };
    if find_copy_of_input(input, expected).is_some() {
        return false;
    }
    let answer = wanted_lines(expected, tolerance);
    let holds_answer =
        |text: &[u8]| SearchedText::new(text, tolerance).holds(&answer, Likeness::Exact);
    !holds_answer(&blanked(actual, &copies)) && holds_answer(actual)
}

/// The first places of all the input's words and numbers, if a text has them in their order.
fn find_copy_of_input(input: &[u8], text: &[u8]) -> Option<Vec<Span>> {
    let mut later_lexemes = lexemes(text);
    let place_of = |typed: Lexeme| {
        let copy = later_lexemes.find(|printed| printed.as_bytes() == typed.as_bytes())?;
        Some(copy.start..copy.end)
    };
    lexemes(input).map(place_of).collect()
}

/// Whether a line of the answer is printed once more with other numbers, as a second guess is.
pub(super) fn has_line_with_other_numbers(
    expected: &[u8],
    actual: &[u8],
    own_bytes: &OwnBytes,
) -> bool {
    // With any tolerance, all numbers look alike to the search.
    let any_tolerance = Some(0.0);
    let mut labelled_lines = wanted_lines(expected, any_tolerance);
    labelled_lines.retain(|line| {
        let text = &expected[line.span.clone()];
        has_word(text) && numbers(text).next().is_some()
    });
    if !(1..=MAX_LINES_SOUGHT_EVERYWHERE).contains(&labelled_lines.len()) {
        return false;
    }
    let output = SearchedText::new(actual, any_tolerance);
    labelled_lines.iter().any(|line| {
        let mut places = output.places_of(line, Likeness::AnyNumbers, 0);
        places.any(|span| !own_bytes.cover(&span))
    })
}
