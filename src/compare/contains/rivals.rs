//! Looks for a *rival* in an output that holds the right answer. A rival is the answer to another
//! case, where that is no part of this case's own.
//!
//! A rival fails the output, since the program may be printing every answer that it can think of.
//! But it is *excused* if it comes from the input or stands in a prompt.

use std::cell::LazyCell;

use super::look_alikes::{OwnBytes, has_line_with_other_numbers, only_repeats_input};
use super::rule::{Contains, MAX_QUOTED_LENGTH};
use super::search::{Likeness, SearchedText, Span, WantedLine, blanked, wanted_lines};
use crate::compare::mismatch::{Mismatch, Offsets};
use crate::text;

#[derive(Debug, PartialEq)]
pub enum Rivalry {
    None,
    /// The output passes, but something in it besides the program's own work looks like an answer.
    Excused,
    /// The output fails for the rival that is printed here, beside the answer.
    Beside(Span),
    /// The answer is only a part of the rival that is printed here, as `prime` is of `not prime`.
    Instead(Span),
}

impl Rivalry {
    pub fn mismatch(&self, actual: &[u8]) -> Option<Mismatch> {
        let (Self::Beside(span) | Self::Instead(span)) = self else {
            return None;
        };
        let rival = text::one_line(&actual[span.clone()], MAX_QUOTED_LENGTH);
        let offsets = Offsets {
            expected: 0,
            actual: span.start,
        };
        let remark = match self {
            Self::Instead(_) => format!("the output gives another answer, `{rival}`"),
            _ => format!("the output has the right answer, but gives `{rival}` as well"),
        };
        Some(Mismatch::wrong_answer_with_remark(offsets, remark))
    }
}

/// An output that holds its own answer, in which rivals are sought.
struct Search<'a> {
    output: SearchedText<'a>,
    answer: Vec<WantedLine>,
    /// How closely the output holds the answer.
    likeness: Likeness,
    /// The answer, and those of the cases that have the same input.
    own_answers: SearchedText<'a>,
    own_bytes: OwnBytes,
}

impl Contains {
    /// Weighs an output that holds its answer. `is_prompt` says whether a place in it is a prompt.
    pub fn weigh_rivals(
        &self,
        input: &[u8],
        expected: &[u8],
        actual: &[u8],
        is_prompt: &dyn Fn(&Span) -> bool,
    ) -> Rivalry {
        if self.answers.answers.is_empty() {
            return Rivalry::None;
        }
        let own_text = [expected, b"\n", &self.answers_to_same_input].concat();
        let search = Search::new(expected, &own_text, actual, self.tolerance);
        let searched_input = LazyCell::new(|| SearchedText::new(input, self.tolerance));

        let mut rivalry = Rivalry::None;
        for rival in &self.answers.answers {
            if search.find_rival(rival, &|_| false).is_none() {
                continue;
            }
            rivalry = Rivalry::Excused;
            if !searched_input.holds(rival, Likeness::Exact)
                && let Some(spans) = search.find_rival(rival, is_prompt)
            {
                return search.rivalry_for(&spans);
            }
        }
        if only_repeats_input(input, expected, actual, self.tolerance)
            || has_line_with_other_numbers(&own_text, actual, &search.own_bytes)
        {
            return Rivalry::Excused;
        }
        rivalry
    }
}

impl<'a> Search<'a> {
    fn new(expected: &[u8], own_text: &'a [u8], actual: &'a [u8], tolerance: Option<f64>) -> Self {
        let output = SearchedText::new(actual, tolerance);
        let answer = wanted_lines(expected, tolerance);
        let likeness = if output.holds(&answer, Likeness::RunInto) {
            Likeness::RunInto
        } else {
            Likeness::AnyCapitals
        };
        Self {
            own_bytes: OwnBytes::find(&wanted_lines(own_text, tolerance), &output, likeness),
            own_answers: SearchedText::new(own_text, tolerance),
            output,
            answer,
            likeness,
        }
    }

    /// The places of a rival's lines, leaving out those that are excused.
    fn find_rival(
        &self,
        rival: &[WantedLine],
        is_excused: &dyn Fn(&Span) -> bool,
    ) -> Option<Vec<Span>> {
        self.likenesses_for(rival).iter().find_map(|&likeness| {
            if !self.output.holds(rival, likeness) {
                return None;
            }
            let is_part_of_own = self.own_answers.holds(rival, likeness);
            let counts = |span: &Span| {
                if self.own_bytes.cover(span) {
                    !is_part_of_own
                } else {
                    !is_excused(span)
                }
            };
            let spans = self.output.find_in_order(rival, likeness, &counts);
            // The answer `Sum is 3` is no rival of `Sum ... 3`, since both find the same text.
            let is_own_match = || {
                spans
                    == self
                        .output
                        .find_in_order(&self.answer, self.likeness, &|_| true)
            };
            (spans.len() == rival.len() && !is_own_match()).then_some(spans)
        })
    }

    fn likenesses_for(&self, rival: &[WantedLine]) -> &'static [Likeness] {
        if self.likeness == Likeness::AnyCapitals {
            // `YES NO` must not earn the credit for wrong capitals on every case.
            &[Likeness::AnyCapitals]
        } else if rival.iter().any(WantedLine::is_one_unit) {
            // The `even` of `seven` is no rival, and the article `a` is not the grade `A`.
            &[Likeness::Exact]
        } else {
            // A prompt may hide the start of `not prime`, and `Not prime` says the same.
            &[Likeness::RunInto, Likeness::AnyCapitals]
        }
    }

    fn rivalry_for(&self, rival_spans: &[Span]) -> Rivalry {
        let foreign_span = rival_spans.iter().find(|span| !self.own_bytes.cover(span));
        let span = foreign_span.unwrap_or(&rival_spans[0]).clone();
        let rest = blanked(self.output.text, rival_spans);
        if SearchedText::new(&rest, self.output.tolerance).holds(&self.answer, self.likeness) {
            Rivalry::Beside(span)
        } else {
            Rivalry::Instead(span)
        }
    }
}
