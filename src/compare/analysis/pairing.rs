//! Pairs the units of an answer with those of an output that may hold other text too.
//!
//! The pairing is the cheapest way to edit the output into the answer. Text that the comparison
//! passes over is removed for free.

use super::slip::is_misspelling;
use super::units::Unit;
use crate::compare::numbers::{are_within_margin, lexemes_match, parse_number};

const COST_OF_NEAR_UNIT: u32 = 1;
const COST_OF_EXTRA_UNIT: u32 = 3;
const COST_OF_MISSING_UNIT: u32 = 4;
/// The same as for a missing unit, so that `even` is taken to stand for `odd`.
const COST_OF_OTHER_UNIT: u32 = COST_OF_MISSING_UNIT;
/// A larger table of costs would take too long to fill.
const MAX_TABLE_SIZE: usize = 1_000_000;

/// A unit, with what its line says about it.
#[derive(Clone, Copy)]
pub struct PlacedUnit<'a> {
    pub unit: Unit<'a>,
    pub starts_a_line: bool,
    pub ends_a_line: bool,
    /// Whether a sign such as `:` or `?` follows on the line, so that this is a label or a prompt.
    pub is_before_a_colon: bool,
    /// Whether any text may stand before this unit of an answer.
    pub may_follow_other_text: bool,
    value: Option<f64>,
}

impl<'a> PlacedUnit<'a> {
    pub fn new(unit: Unit<'a>) -> Self {
        Self {
            unit,
            starts_a_line: true,
            ends_a_line: true,
            is_before_a_colon: false,
            may_follow_other_text: false,
            value: parse_number(unit.bytes).filter(|_| unit.is_number()),
        }
    }
}

/// What may follow the answer in an output.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    AnyText,
    /// Further lines are wrong, but are no reason to look for the answer among them.
    FurtherLines,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    /// Two numbers, or a word and its misspelling.
    Near,
    Other,
}

/// The unit of the output that stands for a unit of the answer.
#[derive(Clone, Copy)]
pub struct Partner {
    pub index: usize,
    pub likeness: Likeness,
}

pub struct Pairing<'a> {
    pub wanted: &'a [PlacedUnit<'a>],
    pub printed: &'a [PlacedUnit<'a>],
    pub tail: Tail,
    pub tolerance: Option<f64>,
}

impl Pairing<'_> {
    /// The partner of each unit of the answer, if it has one. Texts that are too long give `None`.
    pub fn find_partners(&self) -> Option<Vec<Option<Partner>>> {
        if self.wanted.len() * self.printed.len() > MAX_TABLE_SIZE {
            return None;
        }
        let costs = self.cost_table();
        let mut partners = vec![None; self.wanted.len()];
        let mut row = self.wanted.len();
        // Of equally good places the last is taken, since an answer follows its prompts.
        let mut column = (0..=self.printed.len())
            .rev()
            .filter(|&end| self.may_end_at(end))
            .min_by_key(|&end| costs[row][end])?;
        while row > 0 && column > 0 {
            if let Some(likeness) = self.likeness(row - 1, column - 1)
                && costs[row][column] == costs[row - 1][column - 1] + likeness.cost()
            {
                row -= 1;
                column -= 1;
                let index = column;
                partners[row] = Some(Partner { index, likeness });
            } else if costs[row][column] == costs[row - 1][column] + COST_OF_MISSING_UNIT {
                row -= 1;
            } else {
                column -= 1;
            }
        }
        Some(partners)
    }

    /// Each entry is the cost of making the answer's first `row` units from the output's first
    /// `column` units.
    fn cost_table(&self) -> Vec<Vec<u32>> {
        let mut costs = vec![vec![0; self.printed.len() + 1]; self.wanted.len() + 1];
        for row in 0..=self.wanted.len() {
            let next_wanted = self.wanted.get(row);
            let is_free = next_wanted.is_some_and(|wanted| wanted.may_follow_other_text);
            let cost_of_extra = if is_free { 0 } else { COST_OF_EXTRA_UNIT };
            for column in 0..=self.printed.len() {
                let mut least = if row + column == 0 { 0 } else { u32::MAX };
                if row > 0 {
                    least = least.min(costs[row - 1][column] + COST_OF_MISSING_UNIT);
                }
                if column > 0 {
                    least = least.min(costs[row][column - 1] + cost_of_extra);
                }
                if row > 0
                    && column > 0
                    && let Some(likeness) = self.likeness(row - 1, column - 1)
                {
                    least = least.min(costs[row - 1][column - 1] + likeness.cost());
                }
                costs[row][column] = least;
            }
        }
        costs
    }

    fn may_end_at(&self, printed_count: usize) -> bool {
        let Some(next) = self.printed.get(printed_count) else {
            return true;
        };
        self.tail == Tail::AnyText || (self.tail == Tail::FurtherLines && next.starts_a_line)
    }

    /// Returns `None` if the printed unit cannot be meant for the wanted one.
    fn likeness(&self, wanted_index: usize, printed_index: usize) -> Option<Likeness> {
        let wanted = &self.wanted[wanted_index];
        let printed = &self.printed[printed_index];
        if self.are_same(wanted, printed) {
            return Some(Likeness::Same);
        }
        // A prompt is never blamed.
        if printed.is_before_a_colon && !wanted.is_before_a_colon {
            return None;
        }
        let are_numbers = wanted.unit.is_number() && printed.unit.is_number();
        if are_numbers || is_misspelling(wanted.unit, printed.unit) {
            return Some(Likeness::Near);
        }
        let shares_its_line = if wanted.starts_a_line {
            wanted.ends_a_line || !printed.ends_a_line
        } else {
            !printed.starts_a_line
        };
        (shares_its_line && !printed.is_before_a_colon).then_some(Likeness::Other)
    }

    fn are_same(&self, wanted: &PlacedUnit, printed: &PlacedUnit) -> bool {
        if wanted.unit.bytes == printed.unit.bytes {
            return true;
        }
        // Without a tolerance, `contains` takes a number only as the answer writes it.
        if self.tail == Tail::AnyText && self.tolerance.is_none() {
            return false;
        }
        // Matching numbers is slow, so those of plainly other sizes are ruled out first.
        if let (Some(wanted_value), Some(printed_value)) = (wanted.value, printed.value) {
            let margin = self.tolerance.unwrap_or(0.0) * wanted_value.abs().max(1.0);
            if !are_within_margin(wanted_value.abs(), printed_value.abs(), margin) {
                return false;
            }
        }
        match (wanted.unit.lexeme, printed.unit.lexeme) {
            (Some(number), Some(other)) if number.is_number() && other.is_number() => {
                lexemes_match(number, other, self.tolerance)
            }
            _ => false,
        }
    }
}

impl Likeness {
    fn cost(self) -> u32 {
        match self {
            Self::Same => 0,
            Self::Near => COST_OF_NEAR_UNIT,
            Self::Other => COST_OF_OTHER_UNIT,
        }
    }
}
