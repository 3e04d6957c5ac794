//! Finds a line of an answer within an output, as the comparison `contains` sees both.
//!
//! A text is a row of *units*: words, numbers, and single marks such as `:`. The spaces between
//! units do not count. Each text is rewritten as a *key*, in lower case and with one space around
//! each unit, so that a plain search for bytes finds a row of whole units.

use std::ops::Range;

use memchr::memmem;

use crate::compare::lexemes::{Lexeme, lexemes, numbers, words};
use crate::compare::numbers::lexemes_match;
use crate::compare::split::{Piece, first_character, lines};

/// In an answer, this stands for any text on one line.
const WILDCARD: &[u8] = b"...";

const CURRENCY_SIGNS: [&str; 4] = ["$", "€", "£", "¥"];

/// The bytes of an output at which something was found.
pub type Span = Range<usize>;

/// The text with spaces in place of these spans.
pub fn blanked(text: &[u8], spans: &[Span]) -> Vec<u8> {
    let mut rest = text.to_vec();
    for span in spans {
        rest[span.clone()].fill(b' ');
    }
    rest
}

/// How closely a text must match.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Exact,
    AnyCapitals,
    /// Any number matches any other. Both texts must have been read with a tolerance.
    AnyNumbers,
    /// Capitals count, but the first word may be the end of a longer word. That is how a prompt with
    /// no space leaves it, as in `Enter a numberprime`.
    RunInto,
}

/// A line of an answer that is not blank.
#[derive(Debug, PartialEq)]
pub struct WantedLine {
    /// Where the line stands in its answer.
    pub span: Span,
    /// The parts of the line between its wildcards. There is at least one.
    fragments: Vec<Fragment>,
}

#[derive(Debug, PartialEq)]
struct Fragment {
    text: Vec<u8>,
    key: Vec<u8>,
    unit_count: usize,
    starts_with_a_word: bool,
}

pub fn wanted_lines(answer: &[u8], tolerance: Option<f64>) -> Vec<WantedLine> {
    let mut wanted = Vec::new();
    for line in lines(Piece::without_bom(answer)) {
        let mut fragments = Vec::new();
        let mut fragment_start = 0;
        for fragment_end in memmem::find_iter(line.bytes, WILDCARD).chain([line.bytes.len()]) {
            fragments.extend(Fragment::new(
                &line.bytes[fragment_start..fragment_end],
                tolerance,
            ));
            fragment_start = fragment_end + WILDCARD.len();
        }
        if !fragments.is_empty() {
            let span = line.start..line.start + line.bytes.len();
            wanted.push(WantedLine { span, fragments });
        }
    }
    wanted
}

impl WantedLine {
    /// The line without its spacing and its wildcards.
    pub fn significant_text(&self) -> Vec<u8> {
        let texts = self
            .fragments
            .iter()
            .map(|fragment| fragment.text.trim_ascii());
        texts.collect::<Vec<_>>().join(&b' ')
    }

    /// Whether the line is a single word, number or mark.
    pub fn is_one_unit(&self) -> bool {
        matches!(&self.fragments[..], [fragment] if fragment.unit_count == 1)
    }
}

impl Fragment {
    fn new(text: &[u8], tolerance: Option<f64>) -> Option<Self> {
        let searched = SearchedText::new(text, tolerance);
        let first_unit = searched.units.first()?;
        let starts_with_a_word = lexemes(text)
            .next()
            .is_some_and(|lexeme| lexeme.start == first_unit.span.start && !lexeme.is_number());
        Some(Self {
            text: text.to_vec(),
            unit_count: searched.units.len(),
            key: searched.key,
            starts_with_a_word,
        })
    }
}

struct Unit {
    span: Span,
    /// The offset in the key of the space before this unit.
    key_offset: usize,
    /// Whether this is a later part of a compound, as the `4` of `1/4` is.
    continues_a_compound: bool,
}

/// An output, made ready to be searched.
pub struct SearchedText<'a> {
    pub text: &'a [u8],
    pub tolerance: Option<f64>,
    units: Vec<Unit>,
    key: Vec<u8>,
}

impl<'a> SearchedText<'a> {
    pub fn new(text: &'a [u8], tolerance: Option<f64>) -> Self {
        let mut searched = Self {
            text,
            tolerance,
            units: Vec::new(),
            key: Vec::new(),
        };
        let mut gap_start = 0;
        for lexeme in lexemes(text) {
            searched.add_marks(gap_start..lexeme.start);
            searched.add_lexeme(lexeme);
            gap_start = lexeme.end;
        }
        searched.add_marks(gap_start..text.len());
        searched.key.push(b' ');
        searched
    }

    fn add_lexeme(&mut self, lexeme: Lexeme) {
        let key = match (lexeme.is_number(), self.tolerance) {
            // All numbers look alike to the search, and are compared once it has found them.
            (true, Some(_)) => "0".to_owned(),
            (true, None) => lexeme.with_ascii_sign(),
            (false, _) => lexeme.lower_case(),
        };
        let span = lexeme.start..lexeme.end;
        self.add_unit(span, key.as_bytes(), lexeme.continues_a_compound());
    }

    /// Adds each mark in a gap between lexemes. A line end is a mark too, so no match crosses one.
    fn add_marks(&mut self, gap: Span) {
        let text = self.text;
        let mut start = gap.start;
        while start < gap.end {
            let character = first_character(&text[start..gap.end]);
            let end = start + character.map_or(1, char::len_utf8);
            let is_space = character.is_some_and(char::is_whitespace);
            if !is_space || text[start] == b'\n' {
                self.add_unit(start..end, &text[start..end], false);
            }
            start = end;
        }
    }

    fn add_unit(&mut self, span: Span, key: &[u8], continues_a_compound: bool) {
        self.units.push(Unit {
            span,
            key_offset: self.key.len(),
            continues_a_compound,
        });
        self.key.push(b' ');
        self.key.extend(key);
    }

    /// Finds the first place of a line at or after the offset `from`.
    pub fn find_line(
        &self,
        line: &WantedLine,
        likeness: Likeness,
        mut from: usize,
    ) -> Option<Span> {
        let (first_fragment, later_fragments) = line.fragments.split_first()?;
        loop {
            let first = self.find_fragment(first_fragment, likeness, from..self.text.len())?;
            if later_fragments.is_empty() {
                return Some(first);
            }
            let line_end = self.end_of_line(first.end);
            let last = later_fragments
                .iter()
                .try_fold(first.clone(), |previous, fragment| {
                    self.find_fragment(fragment, likeness, previous.end..line_end)
                });
            match last {
                Some(last) => return Some(first.start..last.end),
                None => from = line_end,
            }
        }
    }

    /// Finds the lines in their order, each at its first place that `counts`. The list ends before
    /// the first line that is missing.
    pub fn find_in_order(
        &self,
        wanted: &[WantedLine],
        likeness: Likeness,
        counts: &dyn Fn(&Span) -> bool,
    ) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for line in wanted {
            let from = spans.last().map_or(0, |span| span.end);
            match self.places_of(line, likeness, from).find(counts) {
                Some(span) => spans.push(span),
                None => break,
            }
        }
        spans
    }

    /// Whether all the lines are found in their order.
    pub fn holds(&self, wanted: &[WantedLine], likeness: Likeness) -> bool {
        self.find_in_order(wanted, likeness, &|_| true).len() == wanted.len()
    }

    /// Every place of a line from the offset `from` on. The places may overlap.
    pub fn places_of(
        &self,
        line: &WantedLine,
        likeness: Likeness,
        from: usize,
    ) -> impl Iterator<Item = Span> {
        std::iter::successors(self.find_line(line, likeness, from), move |previous| {
            self.find_line(line, likeness, previous.start + 1)
        })
    }

    pub fn end_of_line(&self, offset: usize) -> usize {
        memchr::memchr(b'\n', &self.text[offset..])
            .map_or(self.text.len(), |length| offset + length)
    }

    fn find_fragment(&self, fragment: &Fragment, likeness: Likeness, within: Span) -> Option<Span> {
        let may_start_inside = likeness == Likeness::RunInto && fragment.starts_with_a_word;
        // Without its leading space, a key also matches the end of a longer word.
        let finder = memmem::Finder::new(&fragment.key[usize::from(may_start_inside)..]);
        let end_index = self
            .units
            .partition_point(|unit| unit.span.end <= within.end);
        let last_space = self
            .units
            .get(end_index)
            .map_or(self.key.len() - 1, |unit| unit.key_offset);

        let mut index = self
            .units
            .partition_point(|unit| unit.span.start < within.start);
        while index < end_index {
            let key_start = self.units[index].key_offset;
            let found = key_start + finder.find(&self.key[key_start..=last_space])?;
            let first = self.units.partition_point(|unit| unit.key_offset <= found) - 1;
            let last = first + fragment.unit_count - 1;
            let span = self.units[first].span.start..self.units[last].span.end;
            if self.is_whole(first, last)
                && !self.lacks_minus_of_amount(&span)
                && self.has_same_details(fragment, likeness, &span)
            {
                return Some(span);
            }
            index = first + 1;
        }
        None
    }

    /// Whether the units from `first` to `last` cut no compound. The mark that joins the parts of a
    /// compound is a unit between them.
    fn is_whole(&self, first: usize, last: usize) -> bool {
        let goes_on = self
            .units
            .get(last + 2)
            .is_some_and(|unit| unit.continues_a_compound);
        !self.units[first].continues_a_compound && !goes_on
    }

    /// Whether the span starts within an amount such as `-$6`, after its sign.
    fn lacks_minus_of_amount(&self, span: &Span) -> bool {
        let (before, found) = (&self.text[..span.start], &self.text[span.clone()]);
        CURRENCY_SIGNS
            .iter()
            .map(|sign| sign.as_bytes())
            .any(|sign| match before.strip_suffix(sign) {
                Some(before_sign) => before_sign.ends_with(b"-"),
                None => found.starts_with(sign) && before.ends_with(b"-"),
            })
    }

    /// Compares what the key leaves out: the capitals, and the numbers under a tolerance.
    fn has_same_details(&self, fragment: &Fragment, likeness: Likeness, span: &Span) -> bool {
        let found = &self.text[span.clone()];
        if found == fragment.text {
            return true;
        }
        let has_close_numbers = self.tolerance.is_none()
            || likeness == Likeness::AnyNumbers
            || numbers(&fragment.text)
                .zip(numbers(found))
                .all(|(wanted, printed)| lexemes_match(wanted, printed, self.tolerance));
        let has_same_capitals = likeness == Likeness::AnyCapitals
            || words(&fragment.text)
                .into_iter()
                .zip(words(found))
                .all(|(wanted, printed)| printed.ends_with(wanted));
        has_close_numbers && has_same_capitals
    }
}
