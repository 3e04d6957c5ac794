//! Finds the shape of an output of which every part counts.
//!
//! A *unit* is a word, a number or a mark. Each test stops at the first thing that speaks against
//! it, so a long output is seldom read to its end.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::shape::{Lines, Shape, TextFault};
use super::slip::{Slip, find_slip};
use super::spacing::find_spacing_fault;
use super::units::{Unit, units};
use crate::compare::comparison::Comparison;
use crate::compare::lexemes::{Lexeme, has_word, lexemes};
use crate::compare::mismatch::Offsets;
use crate::compare::numbers::{are_within_margin, parse_number};
use crate::compare::plain_text::verdict_for_unequal;
use crate::compare::split::{Piece, is_space, tokens, trimmed_lines};
use crate::verdict::Verdict;

/// The decimals that `%f` prints if it is given no number.
const DEFAULT_DECIMALS: usize = 6;
/// Splitting into units is slow, so a longer text gets only the shapes that its lines show.
const MAX_BYTES_IN_UNITS: usize = 256 * 1024;

/// An answer, and an output that `comparison` rejects.
pub struct Texts<'a> {
    pub answer: &'a [u8],
    pub output: &'a [u8],
    pub comparison: &'a Comparison,
}

impl Texts<'_> {
    /// `offsets` are those of the first difference.
    pub fn shape_and_slip(&self, offsets: Offsets) -> (Shape, Option<Slip>) {
        if self.output.trim_ascii().is_empty() && !self.answer.trim_ascii().is_empty() {
            return (Shape::Empty, None);
        }
        let shape_of_lines = self
            .spacing_or_capitals(offsets)
            .or_else(|| self.missing_or_extra_lines())
            .or_else(|| self.line_order());
        if self.answer.len().max(self.output.len()) > MAX_BYTES_IN_UNITS {
            return (shape_of_lines.unwrap_or(Shape::OTHER), None);
        }

        // Marks alone, as in a drawing, make no sentence to slip in.
        let slip = find_slip(self.answer, self.output, |wanted, printed| {
            self.are_same(wanted.bytes, printed.bytes)
        })
        .filter(|_| has_word(self.answer));
        let shape = shape_of_lines
            .or_else(|| self.word_order())
            .or_else(|| self.other_numbers())
            .unwrap_or_else(|| Shape::Text(self.text_fault(slip.as_ref())));
        (shape, slip)
    }

    /// Whether the comparison sees no difference between two lines, or two units.
    fn are_same(&self, wanted: &[u8], printed: &[u8]) -> bool {
        let no_input = b"";
        let mismatch = self.comparison.check_with_input(no_input, wanted, printed);
        mismatch.is_none()
    }

    fn spacing_or_capitals(&self, offsets: Offsets) -> Option<Shape> {
        if verdict_for_unequal(self.answer, self.output) != Verdict::Pe
            && !self.runs_numbers_together()
        {
            return None;
        }
        let forgives_capitals = self.are_same(b"a", b"A");
        if forgives_capitals || visible_bytes(self.answer).eq(visible_bytes(self.output)) {
            let fault = find_spacing_fault(self.answer, self.output, offsets);
            return Some(Shape::Spacing(fault));
        }
        let in_lower_case = |text| String::from_utf8_lossy(text).to_lowercase().into_bytes();
        Some(Shape::Capitals {
            has_other_spacing: !self
                .are_same(&in_lower_case(self.answer), &in_lower_case(self.output)),
        })
    }

    /// Whether the output is the answer without some of its spaces, as `123` is for `1 2 3`.
    fn runs_numbers_together(&self) -> bool {
        let mut wanted_tokens = tokens(Piece::whole(self.answer));
        for printed in tokens(Piece::whole(self.output)) {
            let mut rest = printed.bytes;
            while !rest.is_empty() {
                match wanted_tokens
                    .next()
                    .and_then(|wanted| rest.strip_prefix(wanted.bytes))
                {
                    Some(shorter_rest) => rest = shorter_rest,
                    None => return false,
                }
            }
        }
        wanted_tokens.next().is_none()
    }

    fn missing_or_extra_lines(&self) -> Option<Shape> {
        let wanted_count = lines_of(self.answer).count();
        let printed_count = lines_of(self.output).count();
        if printed_count < wanted_count {
            let is_same = |longer: &[u8], shorter: &[u8]| self.are_same(longer, shorter);
            lines_left_out(self.answer, self.output, is_same).map(Shape::MissingLines)
        } else if printed_count > wanted_count {
            let is_same = |longer: &[u8], shorter: &[u8]| self.are_same(shorter, longer);
            lines_left_out(self.output, self.answer, is_same).map(Shape::ExtraLines)
        } else {
            None
        }
    }

    fn line_order(&self) -> Option<Shape> {
        let is_reordered = self.has_same_byte_sum()
            && unordered_hash(lines_of(self.answer)) == unordered_hash(lines_of(self.output));
        is_reordered.then_some(Shape::LineOrder)
    }

    fn word_order(&self) -> Option<Shape> {
        let unit_bytes = |text| units(text).map(|unit| unit.bytes);
        let lexeme_bytes = |text| lexemes(text).map(Lexeme::as_bytes);
        let is_reordered = self.has_same_byte_sum()
            && unordered_hash(unit_bytes(self.answer)) == unordered_hash(unit_bytes(self.output))
            && lexeme_bytes(self.answer).ne(lexeme_bytes(self.output));
        is_reordered.then_some(Shape::WordOrder)
    }

    /// This quick test rules out most outputs that are not the answer in another order.
    fn has_same_byte_sum(&self) -> bool {
        let sum_of = |text| visible_bytes(text).map(u64::from).sum::<u64>();
        sum_of(self.answer) == sum_of(self.output)
    }

    /// The shape of an output that has the answer's text, and numbers in the same places.
    fn other_numbers(&self) -> Option<Shape> {
        let mut printed_units = units(self.output);
        let mut differing_numbers = Vec::new();
        for wanted in units(self.answer) {
            let printed = printed_units.next()?;
            if self.are_same(wanted.bytes, printed.bytes) {
                continue;
            }
            if !wanted.is_number() || !printed.is_number() {
                return None;
            }
            differing_numbers.push(NumberPair::new(wanted, printed));
        }
        if printed_units.next().is_some() || differing_numbers.is_empty() {
            return None;
        }
        if !differing_numbers.iter().all(|pair| pair.agrees) {
            let has_words = has_word(self.answer);
            return Some(Shape::Number { has_words });
        }
        differing_numbers.retain(|pair| pair.printed_decimals != pair.wanted_decimals);
        Some(shape_of_decimals(&differing_numbers))
    }

    fn text_fault(&self, slip: Option<&Slip>) -> TextFault {
        match slip {
            _ if has_garbage(self.output) && !has_garbage(self.answer) => TextFault::Garbage,
            Some(found) if found.is_in_punctuation() => TextFault::Punctuation,
            Some(_) => TextFault::Spelling,
            None => self.fault_in_units(),
        }
    }

    fn fault_in_units(&self) -> TextFault {
        let is_same = |wanted: &[u8], printed: &[u8]| self.are_same(wanted, printed);
        let wanted_count = units(self.answer).count();
        let printed_count = units(self.output).count();
        let spare_count = wanted_count.abs_diff(printed_count);
        match printed_count.cmp(&wanted_count) {
            Ordering::Less if leaves_out_units(self.answer, self.output, spare_count, is_same) => {
                TextFault::SomeMissing
            }
            Ordering::Greater
                if leaves_out_units(self.output, self.answer, spare_count, is_same) =>
            {
                TextFault::SomeExtra
            }
            Ordering::Equal if self.has_one_other_word() => TextFault::OtherWord,
            _ => TextFault::Other,
        }
    }

    fn has_one_other_word(&self) -> bool {
        let mut differing_pairs = units(self.answer)
            .zip(units(self.output))
            .filter(|(wanted, printed)| !self.are_same(wanted.bytes, printed.bytes));
        let first_pair = differing_pairs.next();
        first_pair.is_some_and(|(wanted, printed)| wanted.is_word() && printed.is_word())
            && differing_pairs.next().is_none()
    }
}

/// A number of the answer, and another in its place in the output.
struct NumberPair {
    wanted_decimals: usize,
    printed_decimals: usize,
    /// Whether the two are equal, or the shorter is the longer one rounded.
    agrees: bool,
}

impl NumberPair {
    fn new(wanted: Unit, printed: Unit) -> Self {
        let decimals_of = |number: Unit| {
            number
                .lexeme
                .and_then(Lexeme::decimals)
                .map_or(0, <[u8]>::len)
        };
        let wanted_decimals = decimals_of(wanted);
        let printed_decimals = decimals_of(printed);
        let canonical_text = |number: Unit| number.lexeme.map(Lexeme::canonical_text);
        let mut agrees = canonical_text(wanted) == canonical_text(printed);

        // A whole number in place of a fraction comes from another calculation as often as not.
        let fewer_decimals = wanted_decimals.min(printed_decimals);
        if wanted_decimals != printed_decimals
            && fewer_decimals > 0
            && let Some(wanted_value) = parse_number(wanted.bytes)
            && let Some(printed_value) = parse_number(printed.bytes)
        {
            let rounding_error = 0.5 / 10_f64.powf(fewer_decimals as f64);
            agrees |= are_within_margin(wanted_value, printed_value, rounding_error);
        }
        Self {
            wanted_decimals,
            printed_decimals,
            agrees,
        }
    }
}

/// Each of these pairs agrees, and has two different counts of decimals.
fn shape_of_decimals(pairs: &[NumberPair]) -> Shape {
    let Some(first) = pairs.first() else {
        return Shape::NumberForm;
    };
    let wants_one_count = pairs
        .iter()
        .all(|pair| pair.wanted_decimals == first.wanted_decimals);
    Shape::Decimals {
        wanted: wants_one_count.then_some(first.wanted_decimals),
        has_too_many: first.printed_decimals > first.wanted_decimals,
        has_default_count: first.printed_decimals == DEFAULT_DECIMALS,
    }
}

/// Whether a text has a control character, as a C string has that lacks its final zero.
fn has_garbage(text: &[u8]) -> bool {
    text.iter()
        .any(|&byte| byte.is_ascii_control() && !is_space(byte))
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trimmed_lines(Piece::without_bom(text)).map(|line| line.bytes)
}

fn visible_bytes(text: &[u8]) -> impl Iterator<Item = u8> {
    let bytes = Piece::without_bom(text).bytes;
    bytes.iter().copied().filter(|&byte| !is_space(byte))
}

/// A hash that is the same for the same pieces in any order.
fn unordered_hash<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> u64 {
    let mut sum: u64 = 0;
    for piece in pieces {
        let mut hasher = DefaultHasher::new();
        piece.hash(&mut hasher);
        sum = sum.wrapping_add(hasher.finish());
    }
    sum
}

/// Says which lines of `longer` are not in `shorter`, if it is otherwise the same.
fn lines_left_out(
    longer: &[u8],
    shorter: &[u8],
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Lines> {
    let mut shorter_lines = lines_of(shorter).peekable();
    let mut kept_count = 0;
    let mut left_out_count = 0;
    let mut is_at_start = true;
    let mut is_at_end = true;
    for line in lines_of(longer) {
        if shorter_lines.next_if(|next| is_same(line, next)).is_some() {
            kept_count += 1;
        } else if tokens(Piece::whole(line)).next().is_some() {
            left_out_count += 1;
            is_at_start &= kept_count == 0;
            is_at_end &= shorter_lines.peek().is_none();
        }
    }
    if shorter_lines.next().is_some() {
        return None;
    }
    Some(match left_out_count {
        0 => return None,
        _ if kept_count == 0 => Lines::All,
        1 if is_at_end => Lines::Last,
        1 if is_at_start => Lines::First,
        1 => Lines::OneOther,
        _ if is_at_end => Lines::SeveralAtEnd,
        _ if is_at_start => Lines::SeveralAtStart,
        _ => Lines::SeveralOthers,
    })
}

/// Whether `shorter` is `longer` without some of its units. It has `spare_count` fewer.
fn leaves_out_units(
    longer: &[u8],
    shorter: &[u8],
    spare_count: usize,
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> bool {
    let mut shorter_units = units(shorter).peekable();
    let mut left_out_count = 0;
    for unit in units(longer) {
        let kept_unit = shorter_units.next_if(|next| is_same(unit.bytes, next.bytes));
        left_out_count += usize::from(kept_unit.is_none());
        if left_out_count > spare_count {
            return false;
        }
    }
    left_out_count > 0 && shorter_units.next().is_none()
}
