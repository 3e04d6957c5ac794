//! Counts the lines of an answer that an output holds in their order, when it lacks some.

use std::collections::HashSet;

use super::look_alikes::OwnBytes;
use super::rule::Contains;
use super::search::{Likeness, SearchedText, Span, WantedLine, blanked, wanted_lines};
use crate::compare::right_lines::{MAX_ALIGNED_LINES, RightLines};

/// At most this many lines of other answers are looked for.
const MAX_FOREIGN_LINES: usize = 500;

/// A line of another case's answer that an output holds.
struct ForeignLine {
    text: Vec<u8>,
    /// Which line of that answer it is.
    index: usize,
    spans: Vec<Span>,
}

impl Contains {
    pub(in crate::compare) fn count_right_lines(
        &self,
        expected: &[u8],
        actual: &[u8],
    ) -> RightLines {
        let answer = wanted_lines(expected, self.tolerance);
        let foreign_lines = self.find_foreign_lines(&answer, actual);
        // The line `prime` earns nothing as a part of `not prime`.
        let foreign_spans: Vec<Span> = foreign_lines
            .iter()
            .flat_map(|line| line.spans.clone())
            .collect();
        let rest = blanked(actual, &foreign_spans);
        let output = SearchedText::new(&rest, self.tolerance);

        let right_count = count_lines_in_order(&answer, &output, Likeness::Exact);
        let has_guesses =
            right_count > 0 && self.are_guesses(&foreign_lines, &answer, &output, right_count);
        let finds_more = |likeness| count_lines_in_order(&answer, &output, likeness) > right_count;
        RightLines {
            right_count,
            total_count: answer.len(),
            is_doubtful: has_guesses
                || finds_more(Likeness::RunInto)
                || finds_more(Likeness::AnyCapitals),
        }
    }

    fn find_foreign_lines(&self, answer: &[WantedLine], actual: &[u8]) -> Vec<ForeignLine> {
        let output = SearchedText::new(actual, self.tolerance);
        let own_bytes = OwnBytes::find(answer, &output, Likeness::Exact);
        let mut seen_lines = HashSet::new();
        let mut foreign_lines = Vec::new();
        for (index, line) in self
            .answers
            .answers
            .iter()
            .flat_map(|lines| lines.iter().enumerate())
        {
            let text = line.significant_text();
            if seen_lines.len() == MAX_FOREIGN_LINES || !seen_lines.insert((text.clone(), index)) {
                continue;
            }
            let mut spans: Vec<Span> = output.places_of(line, Likeness::Exact, 0).collect();
            spans.retain(|span| !own_bytes.cover(span));
            if !spans.is_empty() {
                foreign_lines.push(ForeignLine { text, index, spans });
            }
        }
        foreign_lines
    }

    /// Each line that is wrong may be another case's line by chance. Any others are guesses.
    fn are_guesses(
        &self,
        foreign_lines: &[ForeignLine],
        answer: &[WantedLine],
        output: &SearchedText,
        right_count: usize,
    ) -> bool {
        let mut texts: HashSet<&[u8]> = foreign_lines.iter().map(|line| &*line.text).collect();
        if texts.len() > answer.len() - right_count {
            return true;
        }
        // If all answers have the same lines, a foreign line shows which of them it stands for.
        if self
            .answers
            .answers
            .iter()
            .any(|lines| lines.len() != answer.len())
        {
            return false;
        }
        for line in foreign_lines {
            if output
                .find_line(&answer[line.index], Likeness::Exact, 0)
                .is_none()
            {
                texts.remove(&*line.text);
            }
        }
        !texts.is_empty()
    }
}

/// The most lines that can be found in their order, if any others may be passed over.
fn count_lines_in_order(answer: &[WantedLine], output: &SearchedText, likeness: Likeness) -> usize {
    if answer.len() > MAX_ALIGNED_LINES {
        return output.find_in_order(answer, likeness, &|_| true).len();
    }
    // Entry `n` is the earliest offset by which `n` of the lines so far can have been found.
    let mut earliest_ends = vec![0];
    for line in answer {
        let earlier_ends = earliest_ends.clone();
        let mut place = output.find_line(line, likeness, 0);
        for (count, &from) in earlier_ends.iter().enumerate() {
            if place.as_ref().is_some_and(|span| span.start < from) {
                place = output.find_line(line, likeness, from);
            }
            let Some(span) = &place else { break };
            match earliest_ends.get_mut(count + 1) {
                Some(end) => *end = span.end.min(*end),
                None => earliest_ends.push(span.end),
            }
        }
    }
    earliest_ends.len() - 1
}
