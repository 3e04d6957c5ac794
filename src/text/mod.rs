//! Small functions on text that every other module uses.
//!
//! Start with `visible.rs`, which makes a student's text safe to print. `encoding.rs` reads files
//! however they were saved, `names.rs` compares ids and file names, and `words.rs` helps to phrase
//! messages.

mod encoding;
mod names;
mod visible;
mod words;

pub use encoding::{BOM, SavedAs, decode, is_text, normalise, to_utf8};
pub use names::{
    base_name, first_number, have_same_first_number, id_key, same_id, split_extension,
};
pub use visible::{draw_character, excerpt, one_line, printable};
pub use words::{count, format_number, list, list_with_unnamed, plain_words, wrap};

/// The number of the line that holds the byte at `offset`, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    let text_before = &text.as_bytes()[..offset.min(text.len())];
    memchr::memchr_iter(b'\n', text_before).count() + 1
}

/// Compiles a regular expression that stands in fleetgrade's source, and so is known to be valid.
pub fn regex(text: &'static str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is a valid constant")
}
