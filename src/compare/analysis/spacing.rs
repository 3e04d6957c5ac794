//! Names the first difference between two texts that differ only in their whitespace.

use std::cmp::Ordering;

use super::shape::SpacingFault;
use crate::compare::mismatch::Offsets;
use crate::compare::split::is_space;

/// The whitespace around an offset, which may be none.
struct Gap<'a> {
    bytes: &'a [u8],
    starts_the_text: bool,
    ends_the_text: bool,
}

impl<'a> Gap<'a> {
    fn around(text: &'a [u8], offset: usize) -> Self {
        let (before, after) = text.split_at(offset);
        let is_visible = |byte: &u8| !is_space(*byte);
        let start = before
            .iter()
            .rposition(is_visible)
            .map_or(0, |last| last + 1);
        let end = offset + after.iter().position(is_visible).unwrap_or(after.len());
        Self {
            bytes: &text[start..end],
            starts_the_text: start == 0,
            ends_the_text: end == text.len(),
        }
    }

    fn line_end_count(&self) -> usize {
        memchr::memchr_iter(b'\n', self.bytes).count()
    }

    /// Whether the next line end would make a blank line.
    fn is_at_a_line_start(&self) -> bool {
        self.starts_the_text || self.line_end_count() > 0
    }

    /// How many spaces and tabs stand just before the next visible character, and how many others
    /// there are. Those others are at the end of a line.
    fn space_counts(&self) -> (usize, usize) {
        let count_in = |bytes: &[u8]| memchr::memchr2_iter(b' ', b'\t', bytes).count();
        let last_line = self.bytes.rsplit(|&byte| byte == b'\n').next();
        let before_visible = match last_line {
            Some(line) if !self.ends_the_text => count_in(line),
            _ => 0,
        };
        (before_visible, count_in(self.bytes) - before_visible)
    }
}

pub fn find_spacing_fault(answer: &[u8], output: &[u8], offsets: Offsets) -> SpacingFault {
    let wanted = Gap::around(answer, offsets.expected);
    let printed = Gap::around(output, offsets.actual);
    match printed.line_end_count().cmp(&wanted.line_end_count()) {
        Ordering::Less if printed.is_at_a_line_start() => SpacingFault::MissingBlankLine,
        Ordering::Less if printed.ends_the_text => SpacingFault::MissingLastLineEnd,
        Ordering::Less => SpacingFault::MissingLineBreak,
        Ordering::Greater if wanted.is_at_a_line_start() => SpacingFault::ExtraBlankLine,
        Ordering::Greater if wanted.ends_the_text => SpacingFault::ExtraLastLineEnd,
        Ordering::Greater => SpacingFault::ExtraLineBreak,
        Ordering::Equal => fault_in_spaces(&wanted, &printed),
    }
}

fn fault_in_spaces(wanted: &Gap, printed: &Gap) -> SpacingFault {
    let (wanted_within, wanted_at_end) = wanted.space_counts();
    let (printed_within, printed_at_end) = printed.space_counts();
    let has_tab = |gap: &Gap| gap.bytes.contains(&b'\t');
    if wanted_within > 0 && printed_within > 0 && has_tab(wanted) != has_tab(printed) {
        return SpacingFault::OtherCharacter;
    }
    match (
        printed_within.cmp(&wanted_within),
        printed_at_end.cmp(&wanted_at_end),
    ) {
        (Ordering::Less, _) => SpacingFault::MissingSpace,
        (Ordering::Greater, _) => SpacingFault::ExtraSpace,
        (_, Ordering::Less) => SpacingFault::MissingSpaceAtLineEnd,
        (_, Ordering::Greater) => SpacingFault::ExtraSpaceAtLineEnd,
        _ => SpacingFault::OtherCharacter,
    }
}
