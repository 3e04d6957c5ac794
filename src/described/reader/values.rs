//! Reads the single values of an input: fixed text, line ends, numbers and runs of characters.
//!
//! The input is read against the teacher's *description* of it, which has *fields* such as
//! `{n: int 1..9}`. A *site* is a place where the description leaves a choice open, such as the
//! `1..9`. The reader records an *event* for each choice that the input made, so that the input can
//! be shrunk later. A *quote* is the piece of the description that an error message shows. A
//! *class* is a sorted list of allowed characters, such as `[a-z]`.
//!
//! A field first takes as many bytes as it can. If it could also be shorter, the reader saves a
//! *fork*, which is another way of reading that it tries if the rest of the input does not fit.

use super::state::{ReadResult, Reader, Step};
use super::tokens;
use crate::described::decimal::Decimal;
use crate::described::events::{EventIndex, Recording};
use crate::described::interval::Interval;
use crate::described::tree::{ARGUMENT_END, Characters, Number};
use crate::text;

/// A message shows at most this many characters of the fixed text that was expected.
const MAX_LITERAL_WIDTH: usize = 40;

impl<'a> Reader<'a> {
    pub(super) fn read_literal(&mut self, literal: &[u8]) -> ReadResult {
        if self.remaining().starts_with(literal) {
            self.state.offset += literal.len();
            return Ok(());
        }

        // The input may lack the space at the end of a line, since editors remove it. For example,
        // `{n: int 0..9} {list n int 1..9}` ends in a space when the list is empty.
        let trimmed_literal = literal.trim_ascii_end();
        if let Some(after_literal) = self.remaining().strip_prefix(trimmed_literal)
            && tokens::line_end_length(after_literal).is_some()
        {
            self.state.offset += trimmed_literal.len();
            return Ok(());
        }

        if literal == b" " {
            return Err(self.error_expecting("a space"));
        }
        let shown_literal = text::one_line(literal, MAX_LITERAL_WIDTH);
        Err(self.error_expecting(&format!("`{shown_literal}`")))
    }

    pub(super) fn read_line_end(&mut self) -> ReadResult {
        // The end of the input counts as a line end of one byte, since a file may lack its last
        // newline. Reading that byte moves the offset past the end, so this works only once.
        let is_past_end = self.state.offset > self.input.len();
        if !is_past_end && let Some(length) = tokens::line_end_length(self.remaining()) {
            self.state.offset += length;
            return Ok(());
        }

        if self.is_reading_arguments() {
            return Err(self.error_expecting("no more arguments"));
        }
        // The error points at what follows any spaces, since spaces alone would be allowed.
        let spaces = self
            .remaining()
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
        self.state.offset += spaces;
        Err(self.error_expecting("the end of the line"))
    }

    pub(super) fn read_argument_end(&mut self) -> ReadResult {
        match self.remaining().first() {
            Some(&ARGUMENT_END) => {
                self.state.offset += 1;
                Ok(())
            }
            Some(b'\n') => Err(self.error_expecting("another argument")),
            _ => Err(self.error_expecting("the end of the argument")),
        }
    }

    /// Reads a number from exactly `length` bytes, and checks it against its bounds.
    pub(super) fn read_number(&mut self, number: &'a Number, length: usize) -> ReadResult {
        // In `{int 0..99}{int 0..9}`, the last digit may belong to the next field.
        if number.may_touch_digits && length > 1 {
            self.save_fork(Step::ReadNumber {
                number,
                length: length - 1,
            });
        }

        let decimals = number.decimals;
        let bounds = &number.bounds;
        let start = self.state.offset;
        // The units are the number without its decimal point: 1.50 has 150 units.
        let Some(units) = tokens::parse_number(&self.remaining()[..length], decimals) else {
            return Err(self.error_expecting_for(&describe_number(decimals, length), &bounds.quote));
        };
        let value = Decimal { units, decimals };
        self.state.offset += length;

        // The bounds may mention earlier fields, as in `1..n`, so they need those fields' values.
        let allowed = match bounds.interval(&self.state.name_values, decimals) {
            Some(allowed) if allowed.contains(units) => allowed,
            _ => {
                let complaint = format!("{value} is out of range");
                return Err(self.violation_at(start, &complaint, &bounds.quote));
            }
        };

        let event = self.record_choice(number.site, units, allowed);
        // If the field has a name, later fields can refer to its value.
        if let Some(name_index) = number.name {
            self.state.name_values[name_index] = value;
            self.state.name_events[name_index] = event;
        }
        Ok(())
    }

    /// Reads as many characters of a class as there are, up to the most that the count allows.
    pub(super) fn read_longest_run(&mut self, characters: &'a Characters) -> ReadResult {
        let class = self.description.character_class(characters.site);
        let allowed = self.allowed_lengths(&characters.count)?;
        let length = self
            .remaining()
            .iter()
            .take(allowed.max)
            .take_while(|byte| class.binary_search(byte).is_ok())
            .count();
        // `work_done` counts scanned bytes, so that the reader can give up on a long search.
        self.work_done += length;
        self.read_characters(characters, length)
    }

    /// Reads exactly `length` characters, which are already known to belong to the class.
    pub(super) fn read_characters(
        &mut self,
        characters: &'a Characters,
        length: usize,
    ) -> ReadResult {
        let allowed = self.allowed_lengths(&characters.count)?;
        if length < allowed.min {
            // The offset is moved so that the error points at the first missing character.
            self.state.offset += length;
            let missing = text::count(allowed.min - length, "more character");
            let expectation = format!("{missing} of the class");
            return Err(self.error_expecting_for(&expectation, characters.count.quote()));
        }
        if length > allowed.min {
            self.save_fork(Step::ReadCharacters {
                characters,
                length: length - 1,
            });
        }

        let count_event = self.record_length(&characters.count, length, allowed);
        self.accept_characters(characters, length, count_event);
        Ok(())
    }

    /// Moves past characters that have been checked, and records each one if shrinking needs that.
    /// `count_event` is the index of the event that chose how many there are.
    pub(super) fn accept_characters(
        &mut self,
        characters: &Characters,
        length: usize,
        count_event: Option<EventIndex>,
    ) {
        if self.recording == Recording::Everything {
            let site = characters.site;
            let class = self.description.character_class(site);
            for (index, byte) in self.remaining()[..length].iter().enumerate() {
                let choice = match class.binary_search(byte) {
                    Ok(index_in_class) => index_in_class as i128,
                    // A byte outside the class is a grid's marker, such as a start `S`. The marker
                    // hides the cell's own character, so the simplest character is assumed.
                    Err(_) => self.description.sites[site].plainest_choice(),
                };
                // Each character is also recorded as an item, which shrinking can remove.
                let event_index = self.events.len();
                self.record_choice(site, choice, Interval::of_indices(class.len()));
                self.record_item_end(count_event, index, event_index);
            }
            self.work_done += length;
        }
        self.state.offset += length;
    }
}

/// Says what kind of number was expected, where `token_length` bytes could not be read as one.
fn describe_number(decimals: u32, token_length: usize) -> String {
    if decimals > 0 {
        let count = text::count(decimals as usize, "decimal");
        format!("a number written with exactly {count}")
    } else if token_length > 1 {
        // Several digits were found, so the likely fault is a spelling such as `05`.
        "a whole number with no leading zero".to_owned()
    } else {
        "a whole number".to_owned()
    }
}
