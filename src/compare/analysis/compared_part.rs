//! Picks out the part of an output that stands for the answer, under the comparisons that pass over
//! other text: `ending`, `contains` and `numbers`.
//!
//! A *unit* is a word, a number or a mark. A unit of the answer has a *partner* in the output, unless
//! it is missing.

use std::ops::Range;

use super::pairing::{Likeness, Pairing, Partner, PlacedUnit, Tail};
use super::units::{Unit, units};
use crate::compare::comparison::Comparison;

/// These signs end a prompt or a label.
pub const PROMPT_ENDS: &[u8] = b":?>";
/// In an answer under `contains`, this stands for any text.
const WILDCARD: &[u8] = b"...";
/// Nobody reads a longer dialogue, and splitting it would be slow.
const MAX_BYTES: usize = 64 * 1024;

/// The units of an answer that count, and those of an output that stand for them.
pub struct ComparedPart<'a> {
    pub wanted: Vec<PlacedUnit<'a>>,
    /// A unit that the comparison accepts has the answer's own bytes here, so that `5.0` for `5`
    /// looks like no difference.
    pub printed: Vec<PlacedUnit<'a>>,
    /// The offset of a line of the answer that the output has, but not in its place.
    pub misplaced_line: Option<usize>,
}

impl<'a> ComparedPart<'a> {
    /// Returns `None` if the texts are too long.
    pub fn find(comparison: &Comparison, answer: &'a [u8], output: &'a [u8]) -> Option<Self> {
        if answer.len().max(output.len()) > MAX_BYTES {
            return None;
        }
        let wanted = wanted_units(comparison, answer);
        let mut printed = counted_units(comparison, output);
        let tail = match comparison {
            Comparison::Contains(_) => Tail::AnyText,
            Comparison::Ending { .. } => Tail::FurtherLines,
            _ => Tail::Nothing,
        };
        if tail != Tail::AnyText && ends_with_same_units(&printed, &wanted, tail) {
            printed.drain(..printed.len() - wanted.len());
            return Some(Self::new(wanted, printed));
        }

        let pairing = Pairing {
            wanted: &wanted,
            printed: &printed,
            tail,
            tolerance: comparison.tolerance(),
        };
        let mut partners = pairing.find_partners()?;
        if !comparison.gives_an_answer(output) {
            drop_chance_partners(&pairing, &mut partners);
        }
        for (wanted_unit, partner) in wanted.iter().zip(&partners) {
            let Some(partner) = partner else { continue };
            let printed_unit = &mut printed[partner.index];
            printed_unit.starts_a_line |= wanted_unit.starts_a_line;
            if partner.likeness == Likeness::Same {
                printed_unit.unit.bytes = wanted_unit.unit.bytes;
            }
        }

        let spans = compared_spans(&wanted, &partners, printed.len(), tail);
        let compared_units = spans.iter().flat_map(|span| &printed[span.clone()]);
        Some(Self {
            misplaced_line: find_misplaced_line(&wanted, &partners, &printed, &spans)
                .filter(|_| tail == Tail::AnyText),
            ..Self::new(wanted.clone(), compared_units.copied().collect())
        })
    }

    fn new(wanted: Vec<PlacedUnit<'a>>, printed: Vec<PlacedUnit<'a>>) -> Self {
        Self {
            wanted,
            printed,
            misplaced_line: None,
        }
    }

    /// The index of the first unit that differs, or that only one side has.
    pub fn first_difference(&self) -> Option<usize> {
        let bytes_at = |side: &[PlacedUnit<'a>], index: usize| Some(side.get(index)?.unit.bytes);
        let unit_count = self.wanted.len().max(self.printed.len());
        (0..unit_count)
            .find(|&index| bytes_at(&self.wanted, index) != bytes_at(&self.printed, index))
    }
}

/// Writes units in their lines, with one space between them.
pub fn joined(side: &[PlacedUnit]) -> Vec<u8> {
    let mut text = Vec::new();
    for placed in side {
        if !text.is_empty() {
            text.push(if placed.starts_a_line { b'\n' } else { b' ' });
        }
        text.extend(placed.unit.bytes);
    }
    text
}

/// The indices of the units of each line.
pub fn line_spans(side: &[PlacedUnit]) -> Vec<Range<usize>> {
    spans_between(side, |placed| placed.starts_a_line)
}

fn spans_between(side: &[PlacedUnit], is_start: impl Fn(&PlacedUnit) -> bool) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (index, placed) in side.iter().enumerate() {
        match spans.last_mut() {
            Some(span) if !is_start(placed) => span.end += 1,
            _ => spans.push(index..index + 1),
        }
    }
    spans
}

/// The units of a text that the comparison looks at.
fn counted_units<'a>(comparison: &Comparison, text: &'a [u8]) -> Vec<PlacedUnit<'a>> {
    let counts = |unit: &Unit| match comparison {
        Comparison::Numbers { .. } => unit.is_number(),
        Comparison::Ending { answers, .. } => !unit.is_mark() || answers.has_sign(unit.bytes),
        _ => true,
    };
    let mut placed_units: Vec<PlacedUnit> = Vec::new();
    let mut line_end = 0;
    let mut last_colon = None;
    for unit in units(text).filter(counts) {
        let mut placed = PlacedUnit::new(unit);
        if let Some(previous) = placed_units.last_mut()
            && unit.start < line_end
        {
            previous.ends_a_line = false;
            placed.starts_a_line = false;
        } else {
            let line = text[unit.start..]
                .split(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            line_end = unit.start + line.len();
            let colon_in_line = line.iter().rposition(|byte| PROMPT_ENDS.contains(byte));
            last_colon = colon_in_line.map(|offset| unit.start + offset);
        }
        // Under `numbers` even the number in a prompt counts.
        placed.is_before_a_colon =
            Some(unit.start) <= last_colon && !matches!(comparison, Comparison::Numbers { .. });
        placed_units.push(placed);
    }
    placed_units
}

fn wanted_units<'a>(comparison: &Comparison, answer: &'a [u8]) -> Vec<PlacedUnit<'a>> {
    let all_units = counted_units(comparison, answer);
    let mut wanted = Vec::new();
    let mut wildcard_end = 0;
    for mut placed in all_units {
        let start = placed.unit.start;
        match comparison {
            Comparison::Contains(_) if start < wildcard_end => continue,
            Comparison::Contains(_) if answer[start..].starts_with(WILDCARD) => {
                wildcard_end = start + WILDCARD.len();
                continue;
            }
            Comparison::Contains(_) => {
                let follows_wildcard = std::mem::take(&mut wildcard_end) > 0;
                placed.may_follow_other_text = placed.starts_a_line || follows_wildcard;
            }
            // `ending` looks at no sign before the answer's first word or number.
            Comparison::Ending { .. } if wanted.is_empty() && placed.unit.is_mark() => continue,
            Comparison::Ending { .. } => placed.may_follow_other_text = wanted.is_empty(),
            _ => {}
        }
        wanted.push(placed);
    }
    wanted
}

/// Whether the output ends with the answer's units in some order. A pairing would not see that.
fn ends_with_same_units(printed: &[PlacedUnit], wanted: &[PlacedUnit], tail: Tail) -> bool {
    let sorted_bytes = |side: &[PlacedUnit]| {
        let mut bytes: Vec<Vec<u8>> = side
            .iter()
            .map(|placed| placed.unit.bytes.to_vec())
            .collect();
        bytes.sort_unstable();
        bytes
    };
    let Some(start) = printed.len().checked_sub(wanted.len()) else {
        return false;
    };
    let may_start_there = start == 0 || tail != Tail::Nothing;
    let starts_in_prompt = printed
        .get(start)
        .is_some_and(|first| first.is_before_a_colon)
        && !wanted.iter().any(|placed| placed.is_before_a_colon);
    may_start_there && !starts_in_prompt && sorted_bytes(&printed[start..]) == sorted_bytes(wanted)
}

/// Where any text may stand, some of it fits a line of the answer by chance. That line then counts
/// as missing.
fn drop_chance_partners(pairing: &Pairing, partners: &mut [Option<Partner>]) {
    for line in line_spans(pairing.wanted) {
        if pairing.tail == Tail::Nothing {
            return;
        }
        let wanted = &pairing.wanted[line.clone()];
        let mut is_meant = is_meant_for_line(wanted, &partners[line.clone()], pairing.printed);
        if !is_meant && has_value_after_label(wanted, &partners[line.clone()], pairing.printed) {
            // The other label may be a prompt, so only the value stands for the line.
            partners[line.start..line.end - 1].fill(None);
            is_meant = true;
        }
        match pairing.tail {
            // Under `ending`, everything counts once the answer has started.
            Tail::FurtherLines if is_meant => return,
            _ if is_meant => {}
            _ => partners[line].fill(None),
        }
    }
}

/// Whether the partners are the whole line, or else are no prompt and have half of its words. In a
/// line with no words, its numbers and marks count instead.
fn is_meant_for_line(
    line: &[PlacedUnit],
    partners: &[Option<Partner>],
    printed: &[PlacedUnit],
) -> bool {
    let has_words = line.iter().any(|wanted| wanted.unit.is_word());
    let mut telling_count = 0;
    let mut found_count = 0;
    let mut is_whole = true;
    let mut is_all_in_prompt = true;
    for (wanted, partner) in line.iter().zip(partners) {
        let likeness = partner.map_or(Likeness::Other, |found| found.likeness);
        is_whole &= likeness == Likeness::Same;
        if let Some(found) = partner {
            is_all_in_prompt &= printed[found.index].is_before_a_colon && !wanted.is_before_a_colon;
        }
        if wanted.unit.is_word() || !has_words {
            telling_count += 1;
            found_count += usize::from(likeness != Likeness::Other);
        }
    }
    is_whole || (!is_all_in_prompt && 2 * found_count >= telling_count)
}

/// Whether a line such as `Sum: 7` has its number in the output, after a label and at a line's end.
fn has_value_after_label(
    line: &[PlacedUnit],
    partners: &[Option<Partner>],
    printed: &[PlacedUnit],
) -> bool {
    let ([.., label, value], [.., Some(partner)]) = (line, partners) else {
        return false;
    };
    let found = &printed[partner.index];
    let follows_a_label = !found.starts_a_line && printed[partner.index - 1].is_before_a_colon;
    let is_the_number = value.unit.is_number() && partner.likeness == Likeness::Same;
    label.is_before_a_colon && is_the_number && follows_a_label && found.ends_a_line
}

/// The indices of the output's units that the comparison looks at.
fn compared_spans(
    wanted: &[PlacedUnit],
    partners: &[Option<Partner>],
    printed_count: usize,
    tail: Tail,
) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for stretch in spans_between(wanted, |placed| placed.may_follow_other_text) {
        let mut indices = partners[stretch]
            .iter()
            .flatten()
            .map(|partner| partner.index);
        match (tail, indices.next()) {
            (Tail::Nothing, _) => spans.push(0..printed_count),
            (Tail::FurtherLines, Some(first)) => spans.push(first..printed_count),
            (Tail::AnyText, Some(first)) => {
                spans.push(first..indices.next_back().unwrap_or(first) + 1);
            }
            (_, None) => {}
        }
    }
    spans
}

/// If each line that has no partners stands elsewhere in the output, finds the first of them.
fn find_misplaced_line(
    wanted: &[PlacedUnit],
    partners: &[Option<Partner>],
    printed: &[PlacedUnit],
    compared_spans: &[Range<usize>],
) -> Option<usize> {
    let mut used_spans = compared_spans.to_vec();
    let mut first_offset = None;
    for line in line_spans(wanted) {
        if partners[line.clone()].iter().any(Option::is_some) {
            continue;
        }
        let stands_at = |index: usize, wanted_unit: &PlacedUnit| {
            let is_unused = !used_spans.iter().any(|span| span.contains(&index));
            printed.get(index).is_some_and(|found| {
                found.unit.bytes == wanted_unit.unit.bytes
                    && found.is_before_a_colon == wanted_unit.is_before_a_colon
                    && is_unused
            })
        };
        let start = (0..printed.len()).find(|&start| {
            let mut placed_units = (start..).zip(&wanted[line.clone()]);
            placed_units.all(|(index, wanted_unit)| stands_at(index, wanted_unit))
        })?;
        used_spans.push(start..start + line.len());
        first_offset.get_or_insert(printed[start].unit.start);
    }
    first_offset
}
