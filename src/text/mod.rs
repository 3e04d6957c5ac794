//! Small functions on text that every other module uses.
//!
//! Start with `visible.rs`, which makes a student's text safe to print. `encoding.rs` reads files
//! however they were saved, `names.rs` compares ids and file names, and `words.rs` words messages.

mod encoding;
mod names;
mod visible;
mod words;

pub use encoding::{BOM, SavedAs, clean, decode, is_text, to_utf8};
pub use names::{base_name, first_number, id_key, same_id, share_a_number, split_extension};
pub use visible::{draw_character, excerpt, one_line, printable};
pub use words::{count, folded, list, number, wrap};

/// Compiles a regular expression that stands in fleetgrade's source, and so is known to be valid.
pub fn pattern(text: &'static str) -> regex::Regex {
    regex::Regex::new(text).expect("our own patterns are valid")
}
