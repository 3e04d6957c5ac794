//! Reads a cell that says yes or no, as people type it and as spreadsheets save a tick box.

use super::numbers::parse_number;
use crate::text;

/// A spreadsheet saves `TRUE` and `FALSE` in its user's language. The words have no accents.
#[rustfmt::skip]
const YES_WORDS: &[&str] = &[
    "yes", "y", "true", "x", "ok",
    "si", "verdadero", "cert", "oui", "vrai", "ja", "wahr", "waar", "sim", "verdadeiro", "vero",
];
#[rustfmt::skip]
const NO_WORDS: &[&str] = &[
    "no", "n", "false",
    "falso", "fals", "non", "faux", "nein", "falsch", "nee", "onwaar", "nao",
];
const YES_SIGNS: &[&str] = &["✓", "✔", "☑", "✅"];
const NO_SIGNS: &[&str] = &["", "-", "–", "—", "☐"];

/// A phone may add this invisible character to a tick, to have it drawn in colour.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// Returns `None` if the cell is unclear, as `?`, `2` and `yes?` are. An empty cell says no.
pub fn parse_yes_or_no(cell: &str) -> Option<bool> {
    let cell = cell.trim().trim_end_matches(EMOJI_SELECTOR);
    if cell.contains('?') {
        return None;
    }
    let word = text::plain_words(cell);
    let number = parse_number(cell);
    if YES_SIGNS.contains(&cell) || YES_WORDS.contains(&word.as_str()) || number == Some(1.0) {
        return Some(true);
    }
    if NO_SIGNS.contains(&cell) || NO_WORDS.contains(&word.as_str()) || number == Some(0.0) {
        return Some(false);
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn yes_and_no_are_read_however_they_are_written() {
        for cell in [
            "Yes",
            "TRUE",
            "=TRUE()",
            "X",
            "1",
            "1,00",
            "Sí",
            "WAHR",
            "✓",
            "✔\u{FE0F}",
        ] {
            assert_eq!(parse_yes_or_no(cell), Some(true), "{cell}");
        }
        for cell in ["", " ", "No", "FALSE", "0", "0.0", "FALSO", "não", "-", "☐"] {
            assert_eq!(parse_yes_or_no(cell), Some(false), "{cell}");
        }
    }

    #[test]
    fn an_unclear_cell_is_neither() {
        for cell in [
            "?", "yes?", "2", "-1", "0.5", "later", "not ok", "✗", "#N/A",
        ] {
            assert_eq!(parse_yes_or_no(cell), None, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_yes_with_another_word_beside_it_is_unclear(
            yes in prop::sample::select(YES_WORDS),
            other_word in "[a-zA-Zé0-9]{1,6}",
        ) {
            prop_assert_eq!(parse_yes_or_no(&format!(" {} ", yes.to_uppercase())), Some(true));
            prop_assert_eq!(parse_yes_or_no(&format!("{other_word} {yes}")), None);
        }
    }
}
