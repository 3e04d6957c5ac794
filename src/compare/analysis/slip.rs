//! Recognises a *slip*: one wrong letter in a word, or one wrong mark of punctuation, which is all
//! that sets an output apart from the answer.

use serde::{Deserialize, Serialize};

use super::units::{Unit, units};

/// Other marks, such as `-` and `*`, are more often a part of the result than of a sentence.
const PUNCTUATION: &[&str] = &[".", ",", ":", ";", "!", "?", "'", "\"", "=", "’"];

/// One of the two texts is empty if a mark is missing or extra.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub wanted: String,
    pub printed: String,
}

impl Slip {
    fn new(wanted: Option<Unit>, printed: Option<Unit>) -> Self {
        let text_of = |unit: Option<Unit>| {
            let bytes = unit.map_or(&[][..], |present| present.bytes);
            String::from_utf8_lossy(bytes).into_owned()
        };
        Self {
            wanted: text_of(wanted),
            printed: text_of(printed),
        }
    }

    pub fn is_in_punctuation(&self) -> bool {
        self.printed.is_empty() || PUNCTUATION.contains(&self.printed.as_str())
    }
}

/// Finds the slip, which may occur several times. `are_same` compares two units.
pub fn find_slip(
    answer: &[u8],
    output: &[u8],
    are_same: impl Fn(Unit, Unit) -> bool,
) -> Option<Slip> {
    let mut wanted_units = units(answer).peekable();
    let mut printed_units = units(output).peekable();
    let mut only_slip = None;
    loop {
        let slip = match (wanted_units.peek().copied(), printed_units.peek().copied()) {
            (None, None) => return only_slip,
            (Some(wanted), Some(printed)) if are_same(wanted, printed) => {
                wanted_units.next();
                printed_units.next();
                continue;
            }
            (Some(wanted), Some(printed)) if is_misspelling(wanted, printed) => {
                Slip::new(wanted_units.next(), printed_units.next())
            }
            // A printed mark that equals the answer's next one is not wrong, only early.
            _ => {
                let wanted_mark = wanted_units.next_if(is_punctuation);
                let next_wanted = wanted_units.peek().map(|unit| unit.bytes);
                let printed_mark = printed_units
                    .next_if(|unit| is_punctuation(unit) && Some(unit.bytes) != next_wanted);
                wanted_mark.or(printed_mark)?;
                Slip::new(wanted_mark, printed_mark)
            }
        };
        if *only_slip.get_or_insert_with(|| slip.clone()) != slip {
            return None;
        }
    }
}

fn is_punctuation(unit: &Unit) -> bool {
    PUNCTUATION.iter().any(|mark| mark.as_bytes() == unit.bytes)
}

/// Whether two words differ only in their capitals, in one letter, or in the order of two
/// neighbouring letters. They must share a letter, so `B` is no misspelling of `A`.
pub fn is_misspelling(wanted: Unit, printed: Unit) -> bool {
    const MAX_LETTER_BYTES: usize = 3;

    let length_difference = wanted.bytes.len().abs_diff(printed.bytes.len());
    if !wanted.is_word() || !printed.is_word() || length_difference > MAX_LETTER_BYTES {
        return false;
    }
    let wanted_letters = lower_case_letters(wanted);
    let printed_letters = lower_case_letters(printed);
    let mut wanted_rest = &wanted_letters[..];
    let mut printed_rest = &printed_letters[..];
    while !wanted_rest.is_empty() && wanted_rest.first() == printed_rest.first() {
        wanted_rest = &wanted_rest[1..];
        printed_rest = &printed_rest[1..];
    }
    while !wanted_rest.is_empty() && wanted_rest.last() == printed_rest.last() {
        wanted_rest = &wanted_rest[..wanted_rest.len() - 1];
        printed_rest = &printed_rest[..printed_rest.len() - 1];
    }

    let shares_a_letter = wanted_rest.len() < wanted_letters.len();
    let is_one_letter = wanted_rest.len() <= 1 && printed_rest.len() <= 1;
    let is_swap = wanted_rest.len() == 2 && wanted_rest.iter().eq(printed_rest.iter().rev());
    shares_a_letter && (is_one_letter || is_swap)
}

fn lower_case_letters(word: Unit) -> Vec<char> {
    let text = String::from_utf8_lossy(word.bytes);
    text.chars().flat_map(char::to_lowercase).collect()
}
