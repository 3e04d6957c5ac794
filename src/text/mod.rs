//! Text as people save it, and text made safe to show.

mod encoding;
mod names;
mod visible;
mod words;

pub use encoding::{BOM, SavedAs, clean, decode, is_text, to_utf8};
pub use names::{base_name, first_number, id_key, same_id, share_a_number, split_extension};
pub use visible::{draw_character, excerpt, one_line, printable};
pub use words::{count, folded, list, number, wrap};

/// A regular expression that is written in our own source.
pub fn pattern(text: &'static str) -> regex::Regex {
    regex::Regex::new(text).expect("our own patterns are valid")
}
