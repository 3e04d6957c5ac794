//! Text as people save it, and text made safe to show.

mod encoding;
mod visible;
mod words;

pub use encoding::{BOM, Encoding, clean, decode, to_utf8};
pub use visible::{draw_character, excerpt, one_line, printable};
pub use words::{count, folded, list, number, wrap};
